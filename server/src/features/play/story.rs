//! A player's history, as they read it.

use std::collections::HashMap;

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::play::{GetJourney, GetStory, Journey, Story};
use figurines_core::protocol::{Direction, Line};
use figurines_core::sms;
use figurines_core::time::WallTime;

use crate::db::Db;
use crate::engine::{EngineHandle, history};
use crate::http::{Answer, Caller};

const LINES_A_PAGE: u32 = 30;
/// A search, a download and a keepsake go back this far.
pub const MOST_LINES: u32 = 20_000;
const MOST_FOUND: usize = 100;
pub const NO_RECORD: &str = "a pass's player has no record";

/// Without a search, it reads only the lines that it gives.
pub async fn page(db: Db, engine: EngineHandle, caller: Caller, call: GetStory) -> Answer<Story> {
    let plain = |text: &str| sms::gsm_spelling(text).to_lowercase();
    let search = plain(call.search.trim());
    let limit = if search.is_empty() { LINES_A_PAGE } else { MOST_LINES };
    let mut story = lines(&db, &engine, caller.player()?, call.before, limit).await?;
    if !search.is_empty() {
        story.lines.retain(|(_, line)| {
            line.more.iter().chain([&line.text]).any(|it| plain(it).contains(&search))
        });
        story.lines.drain(..story.lines.len().saturating_sub(MOST_FOUND));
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
    let story = engine.ask(move |run| {
        let mut more: HashMap<_, _> = written
            .chunk_by(|a, b| a.wall == b.wall)
            .flat_map(|together| together.iter().map(move |text| (text, together)))
            .filter_map(|(text, together)| {
                Some((text.id.to_string(), run.reader(player)?.left_out_of(text, together)?))
            })
            .collect();
        let lines = lines.into_iter().map(|line| {
            let more = if line.direction == Direction::Out { more.remove(&line.id) } else { None };
            let town_time = run.release().day().face(line.game.unwrap_or(run.game_time_at(now)));
            (town_time, Line { more, reason: None, ..line })
        });
        Story { lines: lines.collect(), has_earlier }
    });
    story.await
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
