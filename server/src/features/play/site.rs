//! Where a player is, what they do from their page, and what is kept of them.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Context;
use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::play::{
    Channel, DATA, GetNow, Now, Play, PlayerRequest, Share, Situation, Visit,
};
use figurines_core::protocol::{Access, Direction};
use figurines_core::rules::{Attendance, Profile, StaffAction, Status};
use figurines_core::run::Input;
use figurines_core::time::WallTime;
use figurines_core::town::Keyword;
use serde::Serialize;

use super::story::{MOST_LINES, NO_RECORD};
use crate::db::{Act, Db, sql};
use crate::engine::{EngineHandle, InputKey, history};
use crate::features::privacy;
use crate::http::limits::Limit;
use crate::http::passes::{Holder, PassKind};
use crate::http::{Answer, Api, Caller, Failure, Route, check_text_length, passes};
use crate::messaging::contacts::{Contact, Medium};
use crate::messaging::{Messaging, contacts};
use crate::settings::Settings;

static PLAYS: LazyLock<Limit<PlayerId>> = LazyLock::new(|| Limit::new(30, Duration::from_secs(2)));

pub fn routes(api: &mut Api) {
    api.call(now).call(visit).call(play).call(share);
    api.add(Route::get(DATA, Access::Player, "All that is kept of the player."), data);
}

async fn now(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    _: GetNow,
) -> Answer<Now> {
    let player = caller.player()?;
    let now = caller.now();
    let outline = engine.outline();
    let situation = engine
        .ask(move |run| Situation::of(run, player, now, &outline.scene))
        .await?
        .context(NO_RECORD)?;
    let contact = contacts::of_player(&db, player).await?;
    let has_phone = has_phone(&contact, &settings);
    let has_choice = settings.play.from_page && has_phone;
    Ok(Now {
        situation,
        may_set_times: settings.offers_play_times(&engine.outline().calendar, now),
        may_text: settings.play.from_page || !has_phone,
        channel: has_choice.then(|| contact.channel.unwrap_or(settings.play.channel)),
        has_stopped: contact.is_stopped,
        is_shared: PassKind::Share.count(&db, player).await? > 0,
    })
}

/// The members of a group have none, and so play from their page in any run.
fn has_phone(contact: &Contact, settings: &Settings) -> bool {
    settings.has_gateway() && contact.medium != Some(Medium::Page)
}

/// Gives the time of the visit before.
async fn visit(db: Db, caller: Caller, _: Visit) -> Answer<Option<WallTime>> {
    let player = caller.player()?;
    let before = db.value(sql!("SELECT seen_at FROM contacts WHERE player = $1", player)).await?;
    db.run(sql!("UPDATE contacts SET seen_at = $1 WHERE player = $2", caller.now(), player))
        .await?;
    Ok(before)
}

async fn play(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    Play { id, wish }: Play,
) -> Answer<()> {
    let player = caller.player()?;
    PLAYS.count(&player)?;
    let key = InputKey::new("wish", format_args!("{player}:{}", id.as_str()));
    let text = |text| engine.receive(player, id.as_str(), text);
    match wish {
        PlayerRequest::Text(_) | PlayerRequest::Channel(_)
            if !settings.play.from_page
                && has_phone(&contacts::of_player(&db, player).await?, &settings) =>
        {
            return Err(Failure::conflict("this run is played by text only"));
        }
        PlayerRequest::Text(words) => text(check_text_length(&words).map(|()| words)?).await?,
        PlayerRequest::Rest if !engine.ask(|game| game.is_open()).await? => {
            return Err(Failure::conflict("the town is closed, so everyone is resting already"));
        }
        PlayerRequest::Rest => text(engine.release().command(Keyword::Rest, "")).await?,
        PlayerRequest::LeaveTown => text(engine.release().command(Keyword::LeaveTown, "")).await?,
        PlayerRequest::Channel(channel) => {
            let update = "UPDATE contacts SET channel = $1 WHERE player = $2";
            db.run(sql!(update, channel, player)).await?;
        }
        PlayerRequest::PlayTimes(times) => {
            engine.submit(&key, Input::SetPlayTimes { player, times }).await?;
            engine.result(&key).await??;
        }
        PlayerRequest::Erase => {
            let act = Act::new("The player", "erased themselves", caller.now())?.to(player);
            engine.order(&key, Input::Staff(StaffAction::Erase { player }), &act).await??;
            privacy::see_erased(&db, &messaging).await?;
        }
    }
    Ok(())
}

async fn share(db: Db, caller: Caller, Share { on }: Share) -> Answer<Option<String>> {
    let player = caller.player()?;
    PLAYS.count(&player)?;
    db.run(PassKind::Share.withdraw_from(player)).await?;
    if !on {
        return Ok(None);
    }
    let token = passes::issue(&db, PassKind::Share, Holder::Player(player), caller.now()).await?;
    Ok(Some(format!("{}/keepsake/{}", caller.site(), token.as_str())))
}

#[derive(Serialize)]
struct Data {
    figurine: PlayerId,
    /// Whoever holds the card can download this, and operators print cards.
    number_ends: Option<String>,
    channel: Option<Channel>,
    profile: Profile,
    status: Status,
    attendance: Attendance,
    texts: Vec<Text>,
}

#[derive(Serialize)]
struct Text {
    direction: Direction,
    at: Option<jiff::Timestamp>,
    text: String,
}

async fn data(db: Db, engine: EngineHandle, caller: Caller) -> Answer<impl IntoResponse> {
    let player = caller.player()?;
    let record = engine.ask(move |game| game.player(player).cloned()).await?.context(NO_RECORD)?;
    let contact = contacts::of_player(&db, player).await?;
    let lines = history::story(&db, player, None, MOST_LINES).await?;
    let data = Data {
        figurine: player,
        number_ends: contact.number_ends(),
        channel: contact.channel,
        profile: record.profile,
        status: record.status,
        attendance: record.attendance,
        texts: lines
            .into_iter()
            .map(|it| Text { direction: it.direction, at: it.at.timestamp(), text: it.text })
            .collect(),
    };
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], Json(data)))
}
