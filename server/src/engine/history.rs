//! Reading back what has happened to a player.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::{Direction, Line};
use figurines_core::rules::GameEvent;
use figurines_core::run::Input;
use figurines_core::time::WallTime;

use super::JournalEntry;
use super::archive::{self, ALL_TIME, Filed, Happened, Played, Written};
use super::volumes::History;
use crate::db::{Db, Row, listed, sql};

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
    // The inbox comes first, as a text moves from there to the journal.
    let waiting = "SELECT delivery, version, body FROM inputs
        WHERE player = $1 AND seq IS NULL AND delivery IS NOT NULL AND arrival < $2 ORDER BY arrival";
    let mut waiting =
        db.all(sql!(waiting, player, before.0.saturating_mul(1_000)), unplayed).await?;
    let played = texts_in(db, player, before, more).await?.into_iter().filter_map(Played::line);
    let mut lines = Vec::from_iter(played.map(|(_, line)| line));
    waiting.retain(|it| lines.iter().all(|line| line.id != it.id));
    lines.append(&mut waiting);

    let theirs = History::Outbox.of_player();
    let fresh = format!(
        "SELECT {} FROM outbox WHERE {theirs} AND at < $2 ORDER BY at DESC, id DESC LIMIT $3",
        Written::COLUMNS
    );
    let fresh = db.all(sql!(fresh, player, before, more), Written::read).await?;
    let written = latest(db, fresh, player, before, more, |_| true).await?;
    lines.extend(written.into_iter().map(|it| it.line().1));

    lines.sort_by_key(|line| (line.at, line.direction));
    if let Some(cut) = lines.len().checked_sub(more as usize).map(|last_out| lines[last_out].at) {
        let from = lines.partition_point(|line| line.at <= cut);
        lines.drain(..if from < lines.len() { from } else { 0 });
    }
    Ok(lines)
}

fn unplayed(row: &Row) -> Result<Line> {
    let JournalEntry::Input(Input::Text { text, received, .. }) = row.body()? else {
        anyhow::bail!("an input with a delivery is no text");
    };
    Ok(Line::new(row.get("delivery")?, Direction::In, received, text))
}

async fn texts_in(db: &Db, player: PlayerId, before: WallTime, wanted: u32) -> Result<Vec<Played>> {
    let fresh = format!(
        "SELECT {} FROM inputs WHERE {} AND delivery IS NOT NULL AND arrival < $2 ORDER BY arrival DESC LIMIT $3",
        Played::COLUMNS,
        History::Journal.of_player(),
    );
    let fresh =
        db.all(sql!(fresh, player, before.0.saturating_mul(1_000), wanted), Played::read).await?;
    latest(db, fresh, player, before, wanted, |it| it.delivery.is_some()).await
}

/// At least the last `wanted` that count, of those from before a time.
async fn latest<T: Filed>(
    db: &Db,
    fresh: Vec<T>,
    player: PlayerId,
    before: WallTime,
    wanted: u32,
    counts: fn(&T) -> bool,
) -> Result<Vec<T>> {
    // An old row that is still fresh, such as a text that waits, may have packed ones after it.
    let from = fresh.iter().map(T::at).min().filter(|_| fresh.len() >= wanted as usize);
    let times = from.unwrap_or(*ALL_TIME.start())..=WallTime(before.0.saturating_sub(1));
    let fresh_times = Vec::from_iter(fresh.iter().map(T::at));
    let enough = move |old: &[T]| {
        let Some(latest_old) = old.iter().map(T::at).max() else { return false };
        old.iter().filter(|it| counts(it)).count()
            + fresh_times.iter().filter(|&&it| it > latest_old).count()
            >= wanted as usize
    };
    archive::with_old(db, fresh, player, times, enough).await
}

/// What the game wrote to a player from `from` to `to`, oldest first.
pub async fn written_to(
    db: &Db,
    player: PlayerId,
    from: WallTime,
    to: WallTime,
) -> Result<Vec<OutgoingText>> {
    let theirs = History::Outbox.of_player();
    let fresh =
        format!("SELECT {} FROM outbox WHERE {theirs} AND at >= $2 AND at <= $3", Written::COLUMNS);
    let fresh = db.all(sql!(fresh, player, from, to), Written::read).await?;
    Ok(archive::with_old(db, fresh, player, from..=to, |_| false)
        .await?
        .into_iter()
        .map(|it| it.text)
        .collect())
}

/// Their milestones, and these others of theirs.
async fn events(db: &Db, player: PlayerId, others: &HashSet<EventId>) -> Result<Vec<Happened>> {
    let select = format!("SELECT {} FROM events WHERE", Happened::COLUMNS);
    let milestones = format!("{select} {} AND is_milestone = 1", History::Events.of_player());
    let mut fresh = db.all(sql!(milestones, player), Happened::read).await?;
    if !others.is_empty() {
        let others = format!("{select} id IN ({})", listed(others.iter().map(|it| it.0)));
        fresh.extend(db.all(sql!(others).once(), Happened::read).await?);
    }
    let mut all = archive::with_old(db, fresh, player, ALL_TIME, |_| false).await?;
    all.retain(|it| it.event.what.is_milestone() || others.contains(&it.event.id));
    Ok(all)
}

pub async fn milestones(db: &Db, player: PlayerId) -> Result<Vec<GameEvent>> {
    Ok(events(db, player, &HashSet::new()).await?.into_iter().map(|it| it.event).collect())
}

/// What a player's own texts gave rise to, among their milestones and these other events. Each comes
/// with the id of that text's line.
pub async fn outcomes(
    db: &Db,
    player: PlayerId,
    others: &HashSet<EventId>,
) -> Result<Vec<(GameEvent, String)>> {
    let events = events(db, player, others).await?;
    let texts = texts_in(db, player, *ALL_TIME.end(), u32::MAX).await?;
    let lines =
        HashMap::<_, _>::from_iter(texts.into_iter().filter_map(|it| Some((it.seq, it.delivery?))));
    Ok(events
        .into_iter()
        .filter_map(|it| Some((it.event, lines.get(&it.input)?.clone())))
        .collect())
}

/// The ids of the lines in which a player wrote to staff, reported or blocked.
pub async fn private_lines(db: &Db, player: PlayerId) -> Result<HashSet<String>> {
    let outcomes = outcomes(db, player, &HashSet::new()).await?;
    Ok(outcomes
        .into_iter()
        .filter(|(event, _)| event.what.is_private())
        .map(|(_, line)| line)
        .collect())
}

/// Whether the game has played a text from the player's phone since a time.
pub async fn has_texted(db: &Db, player: PlayerId, since: WallTime) -> Result<bool> {
    let theirs = History::Journal.of_player();
    let fresh = format!("SELECT 1 FROM inputs WHERE {theirs} AND by_phone = 1 AND played_at >= $2");
    let has_one = |texts: &[Played]| texts.iter().any(|it| it.by_phone);
    Ok(db.has(sql!(fresh, player, since)).await?
        || has_one(
            &archive::with_old(db, Vec::new(), player, since..=*ALL_TIME.end(), has_one).await?,
        ))
}
