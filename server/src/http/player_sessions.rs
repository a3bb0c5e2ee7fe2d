//! Signing a player in, by a texted code or by their card.

use std::net::IpAddr;

use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, State};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::{Extension, Json};
use figurines_core::api::play::{AskForCode, Enter, Exit, GetPhrases, PageWords};
use figurines_core::api::{Access, Token};
use figurines_core::ids::PlayerId;
use figurines_core::time::Span;
use figurines_core::town::Phrase;

use super::gate::PLAYER_COOKIE;
use super::sessions::cookie;
use super::{Answer, Api, Caller, Failure, Route};
use crate::address::{Address, western_digit};
use crate::host::Host;
use crate::store::PassKind;
use crate::{inbound, secrets, towns};

const CODE_DIGITS: u32 = 6;

pub fn routes(api: &mut Api) {
    api.call(phrases)
        .call(ask_for_code)
        .add(Route::of::<Enter>(), enter)
        .add(Route::of::<Exit>(), exit);
    api.add(
        Route::get(
            "/play/enter/{token}",
            Access::Anyone,
            "The link on a player's card. It signs them in.",
        ),
        by_card,
    );
}

pub async fn phrases(host: Host, caller: Caller, _: GetPhrases) -> Answer<PageWords> {
    let player = caller.player;
    let (release, own) = host
        .ask(move |game| {
            (
                game.release().clone(),
                player.and_then(|it| Some(game.player(it)?.profile.language.clone())),
            )
        })
        .await?;
    let edition =
        own.map_or_else(|| caller.edition(&release), |language| release.edition(&language));
    Ok(PageWords {
        language: edition.language.clone(),
        phrases: towns::phrases(edition),
        sends_codes: host.settings().has_gateway(),
    })
}

async fn ask_for_code(host: Host, caller: Caller, AskForCode { number }: AskForCode) -> Answer<()> {
    host.limits().code_requests.count(&caller.knock.address())?;
    let address = Address::typed(&number, host.settings().region())?;
    // The answer does not wait, so not even its timing says who is playing.
    tokio::spawn(async move {
        send_code(&host, &address)
            .await
            .inspect_err(|error| tracing::error!("a code was not sent: {error:#}"))
    });
    Ok(())
}

async fn send_code(host: &Host, to: &Address) -> anyhow::Result<()> {
    let Some(player) = host.store().player_at(to).await? else { return Ok(()) };
    let (release, language) = (host.release(), inbound::language_of(host, Some(player)).await?);
    let (edition, code) = (release.edition(&language), secrets::code(CODE_DIGITS)?);
    let text = towns::phrases(edition)
        .fill(Phrase::CodeText, &[("code", &code), ("town", &edition.town.about.name)]);
    host.store().send_code(player, &code, &text, host.now()).await?;
    host.wake_outbox();
    Ok(())
}

async fn enter(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    body: Result<Json<Enter>, JsonRejection>,
) -> Answer<Response> {
    let Json(Enter { number, code }) = body?;
    let code: String = code.chars().map(western_digit).filter(char::is_ascii_digit).collect();
    let address = Address::typed(&number, host.settings().region())?;
    match guess(&host, caller.knock.address(), &address, &code).await? {
        Some(player) => open(&host, &caller, player, Json(())).await,
        None => Err(Failure::in_field(
            "code",
            phrases(host, caller, GetPhrases {}).await?.phrases.get(Phrase::WrongCode),
        )),
    }
}

/// Whose code it is, if it is right.
async fn guess(
    host: &Host,
    from: IpAddr,
    number: &Address,
    code: &str,
) -> Answer<Option<PlayerId>> {
    let mut guesses = host.limits().codes.lock().await;
    guesses.allow(&from)?;
    guesses.count_wrong(from);
    if let Some(player) = host.store().player_at(number).await?
        && let Some(slips) = host.store().try_code(player, code, host.now()).await?
    {
        guesses.forgive(&from, 1 + slips);
        return Ok(Some(player));
    }
    Ok(None)
}

async fn by_card(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Path(token): Path<String>,
) -> Answer<Response> {
    let player = match Token::try_from(token) {
        Ok(token) => host.store().player_with(PassKind::Card, &token, host.now()).await?,
        Err(_) => None,
    };
    match player {
        Some(player) => open(&host, &caller, player, Redirect::to("/play")).await,
        None => Ok(Redirect::to("/play").into_response()),
    }
}

async fn open(
    host: &Host,
    caller: &Caller,
    player: PlayerId,
    then: impl IntoResponse,
) -> Answer<Response> {
    caller.refuse_kiosk(host)?;
    host.store().forgive_codes(player).await?;
    let token = host.store().issue(PassKind::Player, player.0, host.now()).await?;
    Ok((
        AppendHeaders([cookie(
            host,
            caller,
            PLAYER_COOKIE,
            Some(&token),
            PassKind::Player.lasts(),
        )]),
        then,
    )
        .into_response())
}

async fn exit(State(host): State<Host>, Extension(caller): Extension<Caller>) -> Answer<Response> {
    if let Some(token) = caller.knock.cookie(PLAYER_COOKIE) {
        host.store().withdraw(&token).await?;
        // Their other tabs learn of it at once.
        host.announce(caller.player.into_iter().collect());
    }
    Ok((AppendHeaders([cookie(&host, &caller, PLAYER_COOKIE, None, Span::ZERO)]), Json(()))
        .into_response())
}
