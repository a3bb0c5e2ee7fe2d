//! Reading back what has happened to a player.

use std::collections::HashSet;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::{Direction, Line};
use figurines_core::rules::GameEvent;
use figurines_core::run::Input;
use figurines_core::time::WallTime;

use super::journal::JournalEntry;
use super::volumes::History;
use crate::db::{Db, Row, sql};

/// What [`text_in`] reads of a row of `inputs`.
pub const TEXT_IN: &str = "delivery, version, body, played_game";
/// What [`text_out`] reads of a row of `outbox`.
pub const TEXT_OUT: &str = "version, body, status, reason";

/// None for an input that is no player's text.
pub fn text_in(row: &Row) -> Result<Option<(PlayerId, Line)>> {
    let JournalEntry::Input(Input::Text { player, text, received }) = row.body()? else {
        return Ok(None);
    };
    let line = Line {
        game: row.get("played_game")?,
        ..Line::new(row.get("delivery")?, Direction::In, received, text)
    };
    Ok(Some((player, line)))
}

pub fn text_out(row: &Row) -> Result<(PlayerId, Line)> {
    let text: OutgoingText = row.body()?;
    let line = Line { delivery: row.get("status")?, reason: row.get("reason")?, ..Line::of(&text) };
    Ok((text.player, line))
}

/// A player's last texts in and out from before a time, oldest first, whether or not they have been
/// played or sent. It may give a few fewer than `limit`, so that texts of one moment stay together.
pub async fn story(
    db: &Db,
    player: PlayerId,
    before: Option<WallTime>,
    limit: u32,
) -> Result<Vec<Line>> {
    let before = before.unwrap_or(WallTime(i64::MAX));
    let more = limit + 1;
    let among = |rows: &str| {
        format!(
            "SELECT {TEXT_IN}, arrival FROM inputs WHERE {rows} AND delivery IS NOT NULL AND arrival < $2"
        )
    };
    let texts_in = format!(
        "SELECT {TEXT_IN} FROM ({} UNION ALL {}) texts ORDER BY arrival DESC LIMIT $3",
        among(&History::Journal.of_player()),
        among("player = $1 AND seq IS NULL"),
    );
    let texts_out = format!(
        "SELECT {TEXT_OUT} FROM outbox WHERE {} AND at < $2 ORDER BY at DESC, id DESC LIMIT $3",
        History::Outbox.of_player()
    );
    let texts_in =
        db.all(sql!(texts_in, player, before.0.saturating_mul(1_000), more), text_in).await?;
    let texts_out = db.all(sql!(texts_out, player, before, more), text_out).await?;
    let mut lines =
        Vec::from_iter(texts_in.into_iter().flatten().chain(texts_out).map(|(_, line)| line).rev());
    lines.sort_by_key(|line| (line.at, line.direction));
    if let Some(cut) = lines.len().checked_sub(more as usize).map(|last_out| lines[last_out].at) {
        let from = lines.partition_point(|line| line.at <= cut);
        lines.drain(..if from < lines.len() { from } else { 0 });
    }
    Ok(lines)
}

/// What the game wrote to a player from `from` to `to`, oldest first.
pub async fn written_to(
    db: &Db,
    player: PlayerId,
    from: WallTime,
    to: WallTime,
) -> Result<Vec<OutgoingText>> {
    let query = format!(
        "SELECT version, body FROM outbox WHERE {} AND at >= $2 AND at <= $3 ORDER BY at, id",
        History::Outbox.of_player()
    );
    db.all(sql!(query, player, from, to), Row::body).await
}

pub async fn milestones(db: &Db, player: PlayerId) -> Result<Vec<GameEvent>> {
    let query = format!(
        "SELECT version, body FROM events WHERE {} AND is_milestone = 1 ORDER BY id",
        History::Events.of_player()
    );
    db.all(sql!(query, player), Row::body).await
}

/// The ids of the lines in which a player wrote to staff, reported or blocked.
pub async fn private_lines(db: &Db, player: PlayerId) -> Result<HashSet<String>> {
    let query = format!(
        "SELECT version, body, (SELECT delivery FROM inputs WHERE seq = input) AS line FROM events
         WHERE {} AND is_milestone = 1",
        History::Events.of_player(),
    );
    let lines = db.all(sql!(query, player), |row| {
        let is_private = row.body::<GameEvent>()?.what.is_private();
        Ok(row.get::<Option<String>>("line")?.filter(|_| is_private))
    });
    Ok(lines.await?.into_iter().flatten().collect())
}

/// When the game last played a text that came from the player's phone.
pub async fn last_texted(db: &Db, player: PlayerId) -> Result<Option<WallTime>> {
    let theirs = History::Journal.of_player();
    let query = format!("SELECT MAX(played_at) FROM inputs WHERE {theirs} AND by_phone = 1");
    db.value(sql!(query, player)).await
}
