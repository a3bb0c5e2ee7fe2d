//! Signing in and out.

use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::{Extension, Json};
use figurines_core::api::accounts::{
    Accept, Account, ChangePassword, GetSession, MAX_ACCOUNT_NAME_LENGTH, PASSWORD_LENGTH,
    ReadInvitation, SignIn, SignOut, Standing,
};
use figurines_core::api::{Access, Role, Token};
use figurines_core::time::Span;

use super::gate::cookie_name;
use super::{Answer, Api, Caller, Failure, Route};
use crate::accounts::{Refusal, tidy_name};
use crate::host::Host;
use crate::secrets;
use crate::store::{Act, PassKind};

type Cookies = AppendHeaders<Vec<(HeaderName, String)>>;
type Body<T> = Result<Json<T>, JsonRejection>;

pub fn routes(api: &mut Api) {
    api.call(session).call(invitation).call(change_password);
    api.add(Route::of::<SignIn>(), sign_in)
        .add(Route::of::<SignOut>(), sign_out)
        .add(Route::of::<Accept>(), accept);
    api.add(
        Route::get(
            "/enter/{token}",
            Access::Anyone,
            "A display's link. It signs in, and leads to the page.",
        ),
        enter,
    );
}

async fn session(_: Host, caller: Caller, _: GetSession) -> Answer<Vec<Account>> {
    Ok(caller.sessions.into_iter().map(|session| session.account).collect())
}

async fn sign_in(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    body: Body<SignIn>,
) -> Answer<Response> {
    let Json(SignIn { name, password }) = body?;
    let account = guess(&host, &caller, &name, password).await?;
    let account = account.ok_or_else(|| {
        Failure::in_field("password", "That name and password do not go together.")
    })?;
    host.store().note(&Act::new(&account.name, "signed in", host.now())?).await?;
    Ok((open(&host, &caller, &account).await?, Json(account)).into_response())
}

/// The account, if this is its password.
async fn guess(
    host: &Host,
    caller: &Caller,
    name: &str,
    password: String,
) -> Answer<Option<Account>> {
    let guessed: String =
        name.trim().to_lowercase().chars().take(MAX_ACCOUNT_NAME_LENGTH).collect();
    let (mut guesses, from) = (host.limits().passwords.lock().await, caller.knock.address());
    guesses.allow(&guessed, from)?;
    // Counted first, as a guesser may hang up once a right answer would have come.
    guesses.count_wrong(&guessed, from);
    let (account, hash) = host.store().account_named(name).await?.unzip();
    let is_right = secrets::is_password(password, hash.flatten()).await?;
    let account = account.filter(|account| is_right && account.standing == Standing::Active);
    if account.is_some() {
        guesses.forgive(&guessed, from);
    }
    Ok(account)
}

async fn change_password(
    host: Host,
    caller: Caller,
    ChangePassword { current, password }: ChangePassword,
) -> Answer<()> {
    let session = caller.session()?;
    check_length(&password)?;
    if guess(&host, &caller, &session.account.name, current).await?.is_none() {
        return Err(Failure::in_field("current", "That is not your password."));
    }
    let (hash, act) =
        (secrets::hash_password(password).await?, caller.act(&host, "changed their password")?);
    Ok(host.store().change_password(session, &hash, &act).await?)
}

fn check_length(password: &str) -> Answer<()> {
    let (least, most) = PASSWORD_LENGTH.into_inner();
    let wrong = || {
        Failure::in_field("password", format!("A password has from {least} to {most} characters."))
    };
    PASSWORD_LENGTH.contains(&password.chars().count()).then_some(()).ok_or_else(wrong)
}

async fn sign_out(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
) -> Answer<Response> {
    Ok((close(&host, &caller).await?, Json(())).into_response())
}

async fn invitation(
    host: Host,
    _: Caller,
    ReadInvitation { token }: ReadInvitation,
) -> Answer<Account> {
    invited(&host, &token).await
}

async fn accept(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    body: Body<Accept>,
) -> Answer<Response> {
    let Json(Accept { token, name, password }) = body?;
    let account = invited(&host, &token).await?;
    let name = tidy_name(&name).map_err(anyhow::Error::from)?;
    if host.store().account_named(&name).await?.is_some_and(|(other, _)| other.id != account.id) {
        return Err(anyhow::Error::from(Refusal::NameTaken).into());
    }
    check_length(&password)?;
    let (hash, act) =
        (secrets::hash_password(password).await?, Act::new(&name, "chose a password", host.now())?);
    if !host.store().accept(&token, account.id, &name, &hash, &act).await? {
        return Err(spent());
    }
    let account = Account { name, standing: Standing::Active, ..account };
    Ok((open(&host, &caller, &account).await?, Json(account)).into_response())
}

async fn enter(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Path(token): Path<String>,
) -> Answer<Response> {
    let account = match Token::try_from(token) {
        Ok(token) => host.store().account_with(PassKind::Link, &token, host.now()).await?,
        Err(_) => None,
    };
    let Some(account) = account else {
        return Ok((
            StatusCode::NOT_FOUND,
            "This link has been withdrawn, or its display is disabled. Please ask an admin.",
        )
            .into_response());
    };
    Ok((open(&host, &caller, &account).await?, Redirect::to(account.role.home())).into_response())
}

async fn invited(host: &Host, token: &Token) -> Answer<Account> {
    host.store().account_with(PassKind::Invitation, token, host.now()).await?.ok_or_else(spent)
}

fn spent() -> Failure {
    Failure::not_found(
        "This link has been used, or is over a week old. Please ask an admin for a new one.",
    )
}

/// Outside a demo it ends the browser's other sessions, so that a kiosk keeps none of an admin's.
async fn open(host: &Host, caller: &Caller, account: &Account) -> Answer<Cookies> {
    let mut cookies =
        if host.settings().demo { AppendHeaders(Vec::new()) } else { close(host, caller).await? };
    let (name, session) =
        (cookie_name(account.role), host.store().open_session(account.clone(), host.now()).await?);
    cookies.0.retain(|(_, cookie)| !cookie.starts_with(&name));
    cookies.0.push(cookie(
        host,
        caller,
        &name,
        Some(&session.token),
        PassKind::session_of(account).lasts(),
    ));
    Ok(cookies)
}

async fn close(host: &Host, caller: &Caller) -> Answer<Cookies> {
    let mut cookies = Vec::new();
    for name in Role::ALL.map(cookie_name) {
        if let Some(token) = caller.knock.cookie(&name) {
            host.store().withdraw(&token).await?;
            cookies.push(cookie(host, caller, &name, None, Span::ZERO));
        }
    }
    // The browser's other tabs learn of it at once.
    host.announce([].into());
    Ok(AppendHeaders(cookies))
}

pub fn cookie(
    host: &Host,
    caller: &Caller,
    name: &str,
    token: Option<&Token>,
    lasts: Span,
) -> (HeaderName, String) {
    let (value, seconds) = (token.map_or("", Token::as_str), lasts.millis() / 1_000);
    let secure = if caller.knock.is_secure(host) { "; Secure" } else { "" };
    (
        header::SET_COOKIE,
        format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"),
    )
}
