//! The simulator: a gateway whose phones are drawn on a page.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Json;
use axum::extract::rejection::JsonRejection;
use figurines_core::protocol::traffic::{MOST_SCRIPT_BYTES, PlayScript, TimedText};
use figurines_core::protocol::{
    Access, Delivery, Join, Joined, PhoneView, ReadPhone, SIMULATOR, Simulate, SimulatedText,
    Token, TownClock,
};
use figurines_core::rules::{Registration, Status};

use crate::address::Address;
use crate::db::Db;
use crate::engine::{EngineHandle, history};
use crate::features::{play, sign_up};
use crate::http::{Answer, Api, Caller, Failure, Route, check_text_length};
use crate::messaging::incoming::Origin;
use crate::messaging::{Messaging, contacts};
use crate::settings::{GatewayKind, Settings};

/// A phone shows this many of its latest texts.
const MOST_LINES: u32 = 200;
const MAX_ID_LENGTH: usize = 64;

pub fn routes(api: &mut Api) {
    api.call(join).call(read).call(simulate);
    let summary = "Send a text from a simulated phone. It is on disk once this answers.";
    api.add(Route::post(SIMULATOR, Access::Demo, summary).body::<SimulatedText>(), receive);
    api.allowing(MOST_SCRIPT_BYTES, |api| api.call(play_script));
}

async fn join(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    Join { phone, registration }: Join,
) -> Answer<Joined> {
    let registration = Registration { is_staff: false, ..registration };
    // What can be refused at once is never written down.
    registration.profile(&engine.release())?;
    Ok(Joined {
        player: sign_up::admit_simulated(&db, &engine, &messaging, &phone, registration).await??,
    })
}

async fn receive(
    messaging: Messaging,
    body: Result<Json<SimulatedText>, JsonRejection>,
) -> Answer<Json<()>> {
    let Json(SimulatedText { id, from, text }) = body?;
    let is_plain = id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    if !is_plain || !(1..=MAX_ID_LENGTH).contains(&id.len()) {
        let words = format!("An id is up to {MAX_ID_LENGTH} letters, digits and dashes.");
        return Err(Failure::in_field("id", words));
    }
    check_text_length(&text)?;
    match messaging.receive_simulated(&Address::simulated(&from), &id, text).await? {
        Origin::Known => Ok(Json(())),
        Origin::Stranger => Err(stranger()),
    }
}

async fn simulate(
    db: Db,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    Simulate { id, number, text }: Simulate,
) -> Answer<()> {
    if settings.gateway_kind() != GatewayKind::Simulator {
        return Err(Failure::conflict("only a run on the simulator takes simulated texts"));
    }
    check_text_length(&text)?;
    messaging
        .receive_simulated(&Address::typed(&number, settings.region())?, id.as_str(), text)
        .await?;
    Ok(caller.act("sent a simulated text")?.with_id(id).note(&db).await?)
}

async fn play_script(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    PlayScript { id, script }: PlayScript,
) -> Answer<usize> {
    if settings.gateway_kind() != GatewayKind::Simulator {
        return Err(Failure::conflict("only a run on the simulator takes texts in players' names"));
    }
    let texts = TimedText::read_all(&script).map_err(|why| Failure::in_field("script", why))?;
    texts.iter().try_for_each(|it| check_text_length(&it.text))?;
    let players = Vec::from_iter(texts.iter().map(|it| it.player));
    if let Some(player) =
        engine.ask(move |game| players.into_iter().find(|&it| game.player(it).is_none())).await?
    {
        return Err(Failure::in_field("script", format!("There is no player {player}.")));
    }
    caller.act("played simulated texts")?.with_id(id.clone()).note(&db).await?;
    let count = texts.len();
    tokio::spawn(async move {
        for (TimedText { wait, player, text }, nth) in texts.into_iter().zip(1_u32..) {
            tokio::time::sleep(wait.into()).await;
            if let Err(error) =
                engine.receive(player, &format!("{}-{nth}", id.as_str()), text).await
            {
                return tracing::error!("the timed texts have stopped: {error:#}");
            }
        }
    });
    Ok(count)
}

async fn read(db: Db, engine: EngineHandle, ReadPhone { phone }: ReadPhone) -> Answer<PhoneView> {
    view(&db, &engine, &phone).await?.ok_or_else(stranger)
}

fn stranger() -> Failure {
    Failure::not_found("This phone has not joined the town.")
}

/// None for a phone that has not joined.
pub async fn view(db: &Db, engine: &EngineHandle, phone: &Token) -> Result<Option<PhoneView>> {
    let Some(player) = contacts::player_at(db, &Address::simulated(phone)).await? else {
        return Ok(None);
    };
    let mut lines = history::story(db, player, None, MOST_LINES).await?;
    lines.retain(|line| {
        line.delivery
            .is_none_or(|it| matches!(it, Delivery::Delivered | Delivery::Sent | Delivery::Shown))
    });
    let now = engine.now();
    let page = play::card_path(db, player, now).await?;
    let view = engine.ask(move |run| {
        let record = run.player(player)?;
        Some(PhoneView {
            player,
            nickname: record.profile.nickname.clone(),
            figurine: record.profile.figurine.clone(),
            is_over: matches!(record.status, Status::Gone | Status::Dead),
            clock: TownClock::of(run, now),
            lines,
            page,
            hints: run.hints(player),
        })
    });
    view.await?.with_context(|| format!("player {player} has a phone but no record")).map(Some)
}
