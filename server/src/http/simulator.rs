//! The simulator: a gateway whose phones are drawn on a page.

use anyhow::Result;
use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::{HeaderMap, StatusCode, header};
use figurines_core::api::{Join, Joined, PhoneKey, PhoneView, SimulatedText, TownClock};
use figurines_core::game::{Registration, Status};
use figurines_core::ids::PlayerId;
use figurines_core::parser::MAX_TEXT_LENGTH;

use super::Failure;
use crate::host::Host;

/// A phone shows this many of its latest texts.
const MOST_LINES: u32 = 200;
const MAX_ID_LENGTH: usize = 64;

pub async fn join(
    State(host): State<Host>,
    body: Result<Json<Join>, JsonRejection>,
) -> Result<Json<Joined>, Failure> {
    let Json(Join { phone, registration }) = body?;
    let registration = Registration { is_staff: false, ..registration };
    // What can be refused at once is never written down.
    let release = host.ask(|game| game.release().clone()).await?;
    registration.profile(&release).map_err(figurines_core::game::Rejection::from)?;
    Ok(Json(Joined { player: host.admit(&(&phone).into(), registration).await?? }))
}

pub async fn receive(
    State(host): State<Host>,
    body: Result<Json<SimulatedText>, JsonRejection>,
) -> Result<(), Failure> {
    let Json(SimulatedText { id, from, text }) = body?;
    if !(1..=MAX_ID_LENGTH).contains(&id.len())
        || !id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
    {
        return Err(Failure::in_field(
            "id",
            format!("An id is up to {MAX_ID_LENGTH} letters, digits and dashes."),
        ));
    }
    if text.chars().count() > MAX_TEXT_LENGTH {
        return Err(Failure::in_field(
            "text",
            format!("A text can have up to {MAX_TEXT_LENGTH} characters."),
        ));
    }
    Ok(host.receive(owner(&host, &from).await?, &id, text).await?)
}

pub async fn phone(
    State(host): State<Host>,
    headers: HeaderMap,
) -> Result<Json<PhoneView>, Failure> {
    let bearer =
        headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
    let key = bearer.and_then(|key| PhoneKey::try_from(key.to_owned()).ok());
    let key = key.ok_or_else(|| {
        Failure::new(StatusCode::UNAUTHORIZED, "Give the phone's key as a bearer token.")
    })?;
    Ok(Json(view(&host, owner(&host, &key).await?).await?))
}

/// A stranger's text goes no further than this.
async fn owner(host: &Host, phone: &PhoneKey) -> Result<PlayerId, Failure> {
    let player = host.store().player_at(&phone.into()).await?;
    player.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "This phone has not joined the town."))
}

pub async fn view(host: &Host, player: PlayerId) -> Result<PhoneView> {
    let (store, now) = (host.store(), host.now());
    let mut lines =
        [store.texts_from(player, MOST_LINES).await?, store.texts_to(player, MOST_LINES).await?]
            .concat();
    lines.reverse();
    lines.sort_by_key(|line| (line.at, line.direction));
    lines.drain(..lines.len().saturating_sub(MOST_LINES as usize));
    let view = host.ask(move |game| {
        let record = game.player(player)?;
        Some(PhoneView {
            player,
            nickname: record.profile.nickname.clone(),
            figurine: record.profile.figurine.clone(),
            is_over: matches!(record.status, Status::Gone | Status::Dead),
            clock: TownClock::of(game, now),
            lines,
            hints: game.hints(player),
        })
    });
    view.await?.ok_or_else(|| anyhow::anyhow!("player {player} has a phone but no record"))
}
