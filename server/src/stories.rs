//! A player's history, as they read it.

use std::collections::HashMap;

use anyhow::{Context, Result};
use figurines_core::api::play::{Journey, Story};
use figurines_core::api::{Direction, Line};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::sms;
use figurines_core::time::WallTime;

use crate::host::Host;

const LINES_A_PAGE: u32 = 30;
/// A search, a download and a keepsake go back this far.
pub const MOST_LINES: u32 = 20_000;
const MOST_FOUND: usize = 100;

/// Without a search, it reads only the lines that it gives.
pub async fn page(
    host: &Host,
    player: PlayerId,
    before: Option<WallTime>,
    search: &str,
) -> Result<Story> {
    let plain = |text: &str| sms::gsm_spelling(text).to_lowercase();
    let search = plain(search.trim());
    let mut story =
        lines(host, player, before, if search.is_empty() { LINES_A_PAGE } else { MOST_LINES })
            .await?;
    if !search.is_empty() {
        story.lines.retain(|(_, line)| {
            [Some(&line.text), line.more.as_ref()]
                .into_iter()
                .flatten()
                .any(|it| plain(it).contains(&search))
        });
        story.lines.drain(..story.lines.len().saturating_sub(MOST_FOUND));
    }
    Ok(story)
}

pub async fn lines(
    host: &Host,
    player: PlayerId,
    before: Option<WallTime>,
    limit: u32,
) -> Result<Story> {
    let (lines, now) = (host.store().story(player, before, limit).await?, host.now());
    let Some((first, last)) =
        lines.first().zip(lines.last()).map(|(first, last)| (first.at, last.at))
    else {
        return Ok(Story { lines: Vec::new(), has_earlier: false });
    };
    let (written, earlier) = (
        host.store().written_to(player, first, last).await?,
        host.store().story(player, Some(first), 1).await?,
    );
    let story = host.ask(move |game| {
        let mut more: HashMap<_, _> = written
            .chunk_by(|a, b| a.wall == b.wall)
            .flat_map(|together| together.iter().map(move |text| (text, together)))
            .filter_map(|(text, together)| {
                Some((text.id.to_string(), game.left_out_of(text, together)?))
            })
            .collect();
        let lines = lines.into_iter().map(|line| {
            let more = if line.direction == Direction::Out { more.remove(&line.id) } else { None };
            (
                game.release().day().face(line.game.unwrap_or(game.game_time_at(now))),
                Line { more, reason: None, ..line },
            )
        });
        Story { lines: lines.collect(), has_earlier: !earlier.is_empty() }
    });
    story.await
}

pub async fn all_written(host: &Host, player: PlayerId) -> Result<Vec<OutgoingText>> {
    host.store().written_to(player, WallTime(i64::MIN), WallTime(i64::MAX)).await
}

pub async fn journey(host: &Host, player: PlayerId, written: &[OutgoingText]) -> Result<Journey> {
    let milestones = host.store().milestones(player).await?;
    let told = written
        .iter()
        .flat_map(|text| text.events.iter().map(|&event| (event, text.prose.clone())))
        .collect();
    host.ask(move |game| Journey::of(game, player, &milestones, &told))
        .await?
        .context("a pass's player has no record")
}
