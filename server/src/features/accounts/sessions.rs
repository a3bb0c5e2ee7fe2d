//! Signing in and out.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::Result;
use axum::Json;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use figurines_core::protocol::accounts::{
    Accept, Account, ChangePassword, GetSession, MAX_ACCOUNT_NAME_LENGTH, PASSWORD_LENGTH,
    ReadInvitation, SignIn, SignOut, Standing,
};
use figurines_core::protocol::{Access, Role};
use tokio::sync::Mutex;

use super::manager::{Refusal, tidy_name};
use super::queries;
use crate::db::{Act, Db};
use crate::http::limits::Guesses;
use crate::http::passes::{InLink, PassKind};
use crate::http::{Answer, Api, Asked, Caller, Failure, Route, Services, cookie_name};
use crate::notifier::Notifier;
use crate::secrets;

/// It is held while a guess is checked, so that many at once cannot slip past it.
static GUESSES: Mutex<PasswordGuesses> = Mutex::const_new(PasswordGuesses {
    at_from: Guesses::new(5, Duration::from_secs(30)),
    at: Guesses::new(30, Duration::from_secs(10)),
    from: Guesses::new(30, Duration::from_secs(2)),
});

/// At one name from one address, at one name from anywhere, and from one address.
struct PasswordGuesses {
    at_from: Guesses<(String, IpAddr)>,
    at: Guesses<String>,
    from: Guesses<IpAddr>,
}

pub fn routes(api: &mut Api) {
    api.call(session).call(invitation).call(change_password);
    api.add(Route::of::<SignIn>(), sign_in)
        .add(Route::of::<SignOut>(), sign_out)
        .add(Route::of::<Accept>(), accept);
    let summary = "A display's link. It signs in, and leads to the page.";
    api.add(Route::get("/enter/{token}", Access::Anyone, summary).path::<InLink>(), enter);
}

async fn session(caller: Caller, _: GetSession) -> Answer<Vec<Account>> {
    Ok(caller.sessions.into_iter().map(|session| session.account).collect())
}

async fn sign_in(browser: Browser, Asked(typed): Asked<SignIn>) -> Answer<impl IntoResponse> {
    let wrong = || Failure::in_field("password", "That name and password do not go together.");
    let account = guess(&browser.db, &browser.caller, &typed.name, typed.password).await?;
    let account = account.ok_or_else(wrong)?;
    Act::new(&account.name, "signed in", browser.caller.now())?.note(&browser.db).await?;
    Ok((browser.open(&account).await?, Json(account)))
}

/// The account, if this is its password.
async fn guess(db: &Db, caller: &Caller, name: &str, password: String) -> Answer<Option<Account>> {
    let at: String = name.trim().to_lowercase().chars().take(MAX_ACCOUNT_NAME_LENGTH).collect();
    let from = caller.address();
    let at_from = (at.clone(), from);
    let mut guesses = GUESSES.lock().await;
    guesses.from.allow(&from).and(guesses.at_from.allow(&at_from)).and(guesses.at.allow(&at))?;
    // Counted first, as a guesser may hang up once a right answer would have come.
    guesses.from.count_wrong(from);
    guesses.at_from.count_wrong(at_from.clone());
    guesses.at.count_wrong(at.clone());
    let is_right = secrets::is_password(password, queries::password(db, name).await?).await?;
    let account =
        queries::named(db, name).await?.filter(|it| is_right && it.standing == Standing::Active);
    if account.is_some() {
        guesses.from.forgive(&from, 1);
        guesses.at_from.forgive(&at_from, 1);
        guesses.at.forgive(&at, 1);
    }
    Ok(account)
}

async fn change_password(db: Db, caller: Caller, call: ChangePassword) -> Answer<()> {
    let session = caller.session()?;
    check_length(&call.password)?;
    if guess(&db, &caller, &session.account.name, call.current).await?.is_none() {
        return Err(Failure::in_field("current", "That is not your password."));
    }
    let hash = secrets::hash_password(call.password).await?;
    let act = caller.act("changed their password")?;
    Ok(queries::change_password(&db, session, &hash, &act).await?)
}

fn check_length(password: &str) -> Answer<()> {
    let (least, most) = PASSWORD_LENGTH.into_inner();
    let words = format!("A password has from {least} to {most} characters.");
    let fits = PASSWORD_LENGTH.contains(&password.chars().count());
    if fits { Ok(()) } else { Err(Failure::in_field("password", words)) }
}

async fn sign_out(browser: Browser) -> Answer<impl IntoResponse> {
    Ok((browser.close().await?, Json(())))
}

async fn invitation(db: Db, caller: Caller, call: ReadInvitation) -> Answer<Account> {
    PassKind::Invitation.account(&db, &call.token, caller.now()).await?.ok_or_else(spent)
}

async fn accept(browser: Browser, Asked(call): Asked<Accept>) -> Answer<impl IntoResponse> {
    let Browser { db, caller, .. } = &browser;
    let Accept { token, name, password } = call;
    let invited =
        PassKind::Invitation.account(db, &token, caller.now()).await?.ok_or_else(spent)?;
    let account = Account { name: tidy_name(&name)?, standing: Standing::Active, ..invited };
    if queries::named(db, &account.name).await?.is_some_and(|other| other.id != account.id) {
        return Err(Refusal::NameTaken.into());
    }
    check_length(&password)?;
    let hash = secrets::hash_password(password).await?;
    let act = Act::new(&account.name, "chose a password", caller.now())?;
    if !queries::accept(db, &token, &account, &hash, &act).await? {
        return Err(spent());
    }
    Ok((browser.open(&account).await?, Json(account)))
}

fn spent() -> Failure {
    Failure::not_found(
        "This link has been used, or is over a week old. Please ask an admin for a new one.",
    )
}

async fn enter(browser: Browser, Path(link): Path<InLink>) -> Answer<Response> {
    if let Some(account) = link.account(&browser.db, PassKind::Link, browser.caller.now()).await? {
        let cookies = browser.open(&account).await?;
        return Ok((cookies, Redirect::to(account.role.home())).into_response());
    }
    let words = "This link has been withdrawn, or its display is disabled. Please ask an admin.";
    Ok((StatusCode::NOT_FOUND, words).into_response())
}

/// A caller whose sessions are to change.
struct Browser {
    db: Db,
    caller: Caller,
    notifier: Notifier,
    is_in_demo: bool,
}

impl FromRequestParts<Services> for Browser {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, services: &Services) -> Answer<Self> {
        let Services { db, notifier, settings, .. } = services.clone();
        let caller = Caller::from_request_parts(parts, services).await?;
        Ok(Self { caller, db, notifier, is_in_demo: settings.demo })
    }
}

impl Browser {
    /// Outside a demo it ends the other sessions, so that a kiosk keeps none of an admin's.
    async fn open(&self, account: &Account) -> Result<CookieJar> {
        let cookies = if self.is_in_demo { self.caller.cookies() } else { self.close().await? };
        let token = queries::open_session(&self.db, account, self.caller.now()).await?;
        let kind = PassKind::session_of(account.role);
        Ok(cookies.add(self.caller.cookie_for(cookie_name(account.role), &token, kind)))
    }

    async fn close(&self) -> Result<CookieJar> {
        let mut cookies = self.caller.cookies();
        for name in Role::ALL.map(cookie_name) {
            cookies = self.caller.sign_out(&self.db, cookies, name).await?;
        }
        // Its other tabs learn of it at once.
        self.notifier.announce([]);
        Ok(cookies)
    }
}
