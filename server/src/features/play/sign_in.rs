//! Signing a player in, by a texted code, by their card, or from a browser that is signed in already.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Result;
use axum::Json;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use axum_extra::extract::CookieJar;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::play::{
    AskForCode, Enter, Exit, GetPhrases, HandOver, PageWords, TakeOver,
};
use figurines_core::protocol::{Access, Token};
use figurines_core::town::Phrase;
use tokio::sync::Mutex;

use super::codes;
use super::keepsake::{BY_OLD_CARD, Kept, OLD_CARD_COOKIE};
use super::pace::PLAYS;
use crate::address::{Address, western_digit};
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::http::limits::{Guesses, Limit};
use crate::http::passes::{Holder, InLink, PassKind};
use crate::http::{Answer, Api, Asked, Caller, Failure, PLAYER_COOKIE, Route, passes};
use crate::messaging::push::subscriptions;
use crate::messaging::{Messaging, contacts};
use crate::notifier::{Bell, Notifier};
use crate::settings::Settings;
use crate::{secrets, towns};

const CODE_DIGITS: u32 = 6;
/// It comes with no number, so any guess is a guess at everyone's.
const HANDOVER_DIGITS: u32 = 12;

/// Each player has a far lower limit of their own.
static REQUESTS: LazyLock<Limit<IpAddr>> =
    LazyLock::new(|| Limit::new(1_000, Duration::from_millis(400)));
/// It is held while a guess is checked, so that many at once cannot slip past it.
static GUESSES: Mutex<Guesses<IpAddr>> = Mutex::const_new(Guesses::new(30, Duration::from_secs(5)));

pub fn routes(api: &mut Api) {
    api.call(phrases).call(ask_for_code).call(hand_over);
    api.add(Route::of::<TakeOver>(), take_over);
    api.add(Route::of::<Enter>(), enter).add(Route::of::<Exit>(), exit);
    let summary = "The link on a player's card. It signs them in.";
    api.add(Route::get("/play/enter/{token}", Access::Anyone, summary).path::<InLink>(), by_card);
}

pub(super) async fn phrases(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    _: GetPhrases,
) -> Answer<PageWords> {
    let player = caller.player;
    let own = engine.ask(move |game| Some(game.player(player?)?.profile.language.clone())).await?;
    let release = engine.release();
    let edition =
        own.map_or_else(|| caller.edition(&release), |language| release.edition(&language));
    Ok(PageWords {
        language: edition.language.clone(),
        phrases: towns::phrases(edition),
        sends_codes: settings.sending() != Sending::Off,
        has_old_keepsake: Kept::find(&db, caller.cookie(PLAYER_COOKIE).as_ref(), caller.now())
            .await?
            .is_some(),
    })
}

async fn ask_for_code(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    AskForCode { number }: AskForCode,
) -> Answer<()> {
    REQUESTS.count(&caller.address())?;
    let address = Address::typed(&number, settings.region())
        .map_err(|it| mistake("number", it.phrase(), &engine, &caller))?;
    // The answer does not wait, so not even its timing says who is playing.
    tokio::spawn(async move {
        match send_code(&db, &engine, &address).await {
            Ok(()) => notifier.ring(Bell::Outbox),
            Err(error) => tracing::error!("a code was not sent: {error:#}"),
        }
    });
    Ok(())
}

async fn send_code(db: &Db, engine: &EngineHandle, to: &Address) -> Result<()> {
    let Some(player) = contacts::player_at(db, to).await? else { return Ok(()) };
    let Some(profile) = engine.profile(player).await? else { return Ok(()) };
    let release = engine.release();
    let edition = release.edition(&profile.language);
    let code = secrets::code(CODE_DIGITS)?;
    let text = towns::phrases(edition)
        .fill(Phrase::CodeText, &[("code", &code), ("town", &edition.town.about.name)]);
    codes::send(db, player, &code, &text, engine.now()).await
}

async fn enter(
    db: Db,
    messaging: Messaging,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    Asked(Enter { number, code }): Asked<Enter>,
) -> Answer<impl IntoResponse> {
    let address = Address::typed(&number, settings.region())
        .map_err(|it| mistake("number", it.phrase(), &engine, &caller))?;
    match guess(&db, &caller, &address, &digits(&code)).await? {
        Some(player) => Ok((open(&db, &messaging, &caller, player).await?, Json(()))),
        None => Err(mistake("code", Phrase::WrongCode, &engine, &caller)),
    }
}

fn digits(typed: &str) -> String {
    typed.chars().map(western_digit).filter(char::is_ascii_digit).collect()
}

fn mistake(field: &str, words: Phrase, engine: &EngineHandle, caller: &Caller) -> Failure {
    Failure::in_field(field, towns::phrases(caller.edition(&engine.release())).get(words))
}

async fn hand_over(db: Db, caller: Caller, _: HandOver) -> Answer<String> {
    let player = caller.player()?;
    PLAYS.count(&player)?;
    let code = secrets::code(HANDOVER_DIGITS)?;
    db.run(PassKind::Handover.withdraw_from(player)).await?;
    db.run(PassKind::Handover.grant(&handover_pass(&code)?, Holder::Player(player), caller.now()))
        .await?;
    Ok(code)
}

fn handover_pass(code: &str) -> Result<Token> {
    Token::try_from(secrets::digest(code)).map_err(anyhow::Error::msg)
}

async fn take_over(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    caller: Caller,
    Asked(TakeOver { code }): Asked<TakeOver>,
) -> Answer<impl IntoResponse> {
    caller.refuse_kiosk()?;
    let pass = handover_pass(&digits(&code))?;
    let from = caller.address();
    let mut guesses = GUESSES.lock().await;
    guesses.allow(&from)?;
    guesses.count_wrong(from);
    match PassKind::Handover.player(&db, &pass, caller.now()).await? {
        Some(player) if db.run(passes::withdraw(&pass)).await? == 1 => {
            guesses.forgive(&from, 1);
            drop(guesses);
            Ok((open(&db, &messaging, &caller, player).await?, Json(())))
        }
        _ => Err(mistake("code", Phrase::WrongCode, &engine, &caller)),
    }
}

/// Whose code it is, if it is right.
async fn guess(db: &Db, caller: &Caller, number: &Address, code: &str) -> Answer<Option<PlayerId>> {
    let from = caller.address();
    let mut guesses = GUESSES.lock().await;
    guesses.allow(&from)?;
    guesses.count_wrong(from);
    if let Some(player) = contacts::player_at(db, number).await?
        && let Some(slips) = codes::try_one(db, player, code, caller.now()).await?
    {
        guesses.forgive(&from, 1 + slips);
        return Ok(Some(player));
    }
    Ok(None)
}

async fn by_card(
    db: Db,
    messaging: Messaging,
    caller: Caller,
    Path(link): Path<InLink>,
) -> Answer<impl IntoResponse> {
    if let Some(token) = link.token()
        && Kept::find(&db, Some(&token), caller.now()).await?.is_some_and(|it| it.is_owners())
    {
        caller.refuse_kiosk()?;
        let cookie = caller.cookie_for(OLD_CARD_COOKIE.into(), &token, PassKind::Player);
        return Ok((caller.cookies().add(cookie), Redirect::to(BY_OLD_CARD)));
    }
    let cookies = match link.player(&db, PassKind::Card, caller.now()).await? {
        Some(player) => open(&db, &messaging, &caller, player).await?,
        None => caller.cookies(),
    };
    Ok((cookies, Redirect::to("/play")))
}

pub async fn open(
    db: &Db,
    messaging: &Messaging,
    caller: &Caller,
    player: PlayerId,
) -> Answer<CookieJar> {
    caller.refuse_kiosk()?;
    codes::forgive(db, player).await?;
    let token = passes::issue(db, PassKind::Player, Holder::Player(player), caller.now()).await?;
    // Whoever had this browser before must not go on being notified in it.
    if let Some(old) = caller.cookie(PLAYER_COOKIE) {
        let mut tx = db.begin().await?;
        subscriptions::carry_over(&mut tx, player, &old, &token).await?;
        let other = subscriptions::remove(&mut tx, &old).await?;
        messaging.commit_reading(tx, other).await?;
    }
    Ok(caller.cookies().add(caller.cookie_for(PLAYER_COOKIE.into(), &token, PassKind::Player)))
}

async fn exit(db: Db, messaging: Messaging, caller: Caller) -> Answer<impl IntoResponse> {
    let cookies = caller.sign_out(&db, caller.cookies(), PLAYER_COOKIE.into()).await?;
    let mut tx = db.begin().await?;
    if let Some(pass) = caller.cookie(PLAYER_COOKIE) {
        subscriptions::remove(&mut tx, &pass).await?;
    }
    tx.run(PassKind::Handover.withdraw_from(caller.player()?)).await?;
    // By this their other tabs learn of it at once.
    messaging.commit_reading(tx, caller.player).await?;
    Ok((cookies, Json(())))
}
