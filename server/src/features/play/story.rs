//! A player's history, as they read it.

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::journey::Journey;
use figurines_core::protocol::play::{GetJourney, GetStory, Story};
use figurines_core::sms;
use figurines_core::time::WallTime;

use crate::db::Db;
use crate::engine::{EngineHandle, history};
use crate::http::{Answer, Caller, Failure};

pub const LINES_A_PAGE: u32 = 30;
/// A search, a download and a keepsake go back this far.
pub const MOST_LINES: u32 = 20_000;
const FOUND_A_PAGE: u32 = 100;
const MOST_A_PAGE: u32 = 500;
pub const NO_RECORD: &str = "a pass's player has no record";

/// Without a search, it reads only the lines that it gives.
pub async fn page(db: Db, engine: EngineHandle, caller: Caller, call: GetStory) -> Answer<Story> {
    let plain = |text: &str| sms::gsm_spelling(text).to_lowercase();
    let search = plain(call.search.trim());
    let wanted = call.lines.unwrap_or(if search.is_empty() { LINES_A_PAGE } else { FOUND_A_PAGE });
    if !(1..=MOST_A_PAGE).contains(&wanted) {
        return Err(Failure::in_field("lines", format!("Ask for 1 to {MOST_A_PAGE} lines.")));
    }
    let limit = if search.is_empty() { wanted } else { MOST_LINES };
    let mut story = lines(&db, &engine, caller.player()?, call.before, limit).await?;
    if !search.is_empty() {
        let lines = &mut story.lines;
        lines.retain(|(_, line)| {
            line.more.iter().chain([&line.text]).any(|it| plain(it).contains(&search))
        });
        // Lines of one moment stay together, so that the next page can begin before it.
        let first = lines.get(lines.len().saturating_sub(wanted as usize)).map(|(_, it)| it.at);
        story.has_earlier |=
            lines.drain(..lines.partition_point(|(_, it)| Some(it.at) < first)).len() > 0;
    }
    Ok(story)
}

pub async fn lines(
    db: &Db,
    engine: &EngineHandle,
    player: PlayerId,
    before: Option<WallTime>,
    limit: u32,
) -> Result<Story> {
    let lines = history::story(db, player, before, limit).await?;
    let Some((first, last)) = lines.first().zip(lines.last()) else {
        return Ok(Story { lines: Vec::new(), has_earlier: false });
    };
    let written = history::written_to(db, player, first.at, last.at).await?;
    let has_earlier = !history::story(db, player, Some(first.at), 1).await?.is_empty();
    let now = engine.now();
    let lines = engine.ask(move |run| Story::shown(run, player, lines, &written, now)).await?;
    Ok(Story { lines, has_earlier })
}

pub async fn own_journey(
    db: Db,
    engine: EngineHandle,
    caller: Caller,
    _: GetJourney,
) -> Answer<Journey> {
    let player = caller.player()?;
    Ok(journey(&db, &engine, player, &all_written(&db, player).await?).await?)
}

pub async fn all_written(db: &Db, player: PlayerId) -> Result<Vec<OutgoingText>> {
    history::written_to(db, player, WallTime(i64::MIN), WallTime(i64::MAX)).await
}

pub async fn journey(
    db: &Db,
    engine: &EngineHandle,
    player: PlayerId,
    written: &[OutgoingText],
) -> Result<Journey> {
    let milestones = history::milestones(db, player).await?;
    let told =
        written.iter().flat_map(|text| text.events.iter().map(|&it| (it, text.prose.clone())));
    let told = told.collect();
    let journey = engine.ask(move |game| Journey::of(game, player, &milestones, &told)).await?;
    journey.context(NO_RECORD)
}
