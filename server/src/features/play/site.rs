//! Where a player is, what they do from their page, and what is kept of them.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;
use figurines_core::ids::{LanguageId, PlayerId};
use figurines_core::protocol::play::{
    DATA, GetNow, Now, Play, PlayerRequest, Printing, Situation, Subscribe, Visit,
};
use figurines_core::protocol::runs::RunId;
use figurines_core::protocol::{Access, Direction};
use figurines_core::rules::{Attendance, Channel, PlayTimes, Profile, StaffAction, Status};
use figurines_core::run::Input;
use figurines_core::time::WallTime;
use figurines_core::town::{Keyword, Phrase};
use serde::Serialize;

use super::pace::PLAYS;
use super::share;
use super::story::{MOST_LINES, NO_RECORD};
use crate::db::{Act, Db, sql};
use crate::engine::{EngineHandle, InputKey, Outline, history, state};
use crate::features::privacy;
use crate::http::{
    Answer, Api, Caller, Failure, PLAYER_COOKIE, Route, check_text_length, sentence,
};
use crate::messaging::contacts::{Contact, Medium};
use crate::messaging::push::subscriptions::{self, Browser};
use crate::messaging::{Messaging, contacts};
use crate::settings::Settings;
use crate::towns;

const BY_TEXT_ONLY: &str = "this run is played by text only";

pub fn routes(api: &mut Api) {
    api.call(now).call(visit).call(play).call(subscribe).call(share::share);
    api.add(Route::get(DATA, Access::Player, "All that is kept of the player."), data);
}

pub(super) async fn now(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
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
    let outline = engine.outline();
    let hours = settings.hours_to_play(&outline.release, &outline.calendar, now);
    let may_text = may_text(&contact, &settings);
    let link = share::link(&db, &caller, player).await?;
    let pass = caller.cookie(PLAYER_COOKIE).context("a player has no pass")?;
    let erasures = privacy::count_erasures(&db).await?;
    Ok(Now {
        situation,
        may_set_times: settings.offers_play_times(&outline.calendar, now),
        may_text,
        channel: has_choice.then(|| contact.channel.unwrap_or(settings.play.channel)),
        has_stopped: contact.is_stopped,
        is_shared: link.is_some(),
        share_link: link.flatten(),
        push_key: messaging.push_key().filter(|_| may_text),
        is_notified: subscriptions::has(&db, &pass).await?,
        open_hours: PlayTimes::marks(&hours, now),
        printing: Printing(RunId(state::created_at(&db).await?), player, erasures),
    })
}

/// The members of a group have none, and so play from their page in any run.
fn has_phone(contact: &Contact, settings: &Settings) -> bool {
    settings.has_gateway() && contact.medium != Some(Medium::Page)
}

fn may_text(contact: &Contact, settings: &Settings) -> bool {
    settings.play.from_page || !has_phone(contact, settings)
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
    let text = |text| messaging.receive_from_page(player, id.as_str(), text);
    match wish {
        PlayerRequest::Text(_) | PlayerRequest::Channel(_)
            if !settings.play.from_page
                && has_phone(&contacts::of_player(&db, player).await?, &settings) =>
        {
            return Err(Failure::conflict(BY_TEXT_ONLY));
        }
        PlayerRequest::Text(words) => text(check_text_length(&words).map(|()| words)?).await?,
        PlayerRequest::Rest if !engine.ask(|game| game.is_open()).await? => {
            return Err(Failure::conflict("the town is closed, so everyone is resting already"));
        }
        PlayerRequest::Rest => text(engine.release().command(Keyword::Rest, "")).await?,
        PlayerRequest::LeaveTown => text(engine.release().command(Keyword::LeaveTown, "")).await?,
        PlayerRequest::Channel(channel) => {
            let update = "UPDATE contacts SET channel = $1 WHERE player = $2";
            let mut tx = db.begin().await?;
            tx.run(sql!(update, channel, player)).await?;
            messaging.commit_reading(tx, [player]).await?;
        }
        PlayerRequest::PlayTimes(times) => {
            let language = engine.profile(player).await?.map(|it| it.language);
            check_play_times(times.as_ref(), language.as_ref(), &engine, &settings)?;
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

/// Someone whose times all fall while the town is closed would never hear from it.
pub fn check_play_times(
    times: Option<&PlayTimes>,
    language: Option<&LanguageId>,
    engine: &EngineHandle,
    settings: &Settings,
) -> Answer<()> {
    let Outline { release, calendar, .. } = &*engine.outline();
    let now = engine.now();
    let hours = settings.hours_to_play(release, calendar, now);
    let next = hours.sessions().iter().find(|it| it.closes > now);
    let Some(next) = next.filter(|_| times.is_some_and(|it| !it.suit(&hours, now))) else {
        return Ok(());
    };
    let [opens, closes] = [next.opens, next.closes].map(|it| hours.zone().time(it).to_string());
    let phrases = towns::phrases(release.edition(language.unwrap_or(&release.language)));
    Err(Failure::in_field(
        "play_times",
        phrases.fill(Phrase::ClosedThen, &[("opens", &opens), ("closes", &closes)]),
    ))
}

async fn subscribe(
    db: Db,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    Subscribe { subscription }: Subscribe,
) -> Answer<()> {
    let player = caller.player()?;
    PLAYS.count(&player)?;
    let pass = caller.cookie(PLAYER_COOKIE).context("a player has no pass")?;
    // Apple's service takes only HTTPS for whom a push is from, and a proxy may not say that it is.
    let site = caller.site().replacen("http://", "https://", 1);
    let browser = subscription.map(|it| Browser::of(&it, site, &settings.push)).transpose();
    let browser = browser.map_err(|why| Failure::in_field("subscription", sentence(why)))?;
    if browser.is_some() && !may_text(&contacts::of_player(&db, player).await?, &settings) {
        return Err(Failure::conflict(BY_TEXT_ONLY));
    }
    let mut tx = db.begin().await?;
    let before = match browser {
        Some(browser) => subscriptions::add(&mut tx, &pass, player, &browser, caller.now()).await?,
        None => subscriptions::remove(&mut tx, &pass).await?,
    };
    Ok(messaging
        .commit_reading(tx, before.filter(|&it| it != player).into_iter().chain([player]))
        .await?)
}

#[derive(Serialize)]
struct Data {
    figurine: PlayerId,
    /// Whoever holds the card can download this, and operators print cards.
    number_ends: Option<String>,
    channel: Option<Channel>,
    /// Their browsers that are notified.
    subscriptions: usize,
    play_times: Option<PlayTimes>,
    /// A change counts from the next day.
    play_times_tomorrow: Option<PlayTimes>,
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

async fn data(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
) -> Answer<impl IntoResponse> {
    let player = caller.player()?;
    let record = engine.ask(move |game| game.player(player).cloned()).await?.context(NO_RECORD)?;
    let contact = contacts::of_player(&db, player).await?;
    let lines = history::story(&db, player, None, MOST_LINES).await?;
    let today = engine.outline().calendar.zone().day(caller.now());
    let [play_times, play_times_tomorrow] = engine
        .ask(move |game| [today, today.next()].map(|day| game.play_times_on(player, day).cloned()))
        .await?;
    let browsers = subscriptions::of_players(&db, [player], &settings.push).await?;
    let data = Data {
        figurine: player,
        number_ends: contact.number_ends(),
        channel: contact.channel,
        subscriptions: browsers.values().map(Vec::len).sum(),
        play_times,
        play_times_tomorrow,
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
