//! The latest lines that may go on the screen.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use figurines_core::protocol::screen::{Clearance, ScreenLine};
use figurines_core::rules::Happening;

use crate::db::{Db, Query, Row, Rows, Tx, VERSION, body, row, sql};
use crate::engine::Commit;

const KEPT: u32 = 2_000;
/// A line's id is made of its batch's last input and its place in that batch.
const MOST_A_BATCH: usize = 8;

pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    let mut rows = Rows::new("screen (id, player, clearance, version, body)", "");
    for ((line, clearance), id) in
        last_lines(commit).into_iter().rev().zip(commit.last_input * MOST_A_BATCH as i64..)
    {
        rows.push(row![id, line.player, clearance, VERSION, body(&line)?]);
    }
    rows.insert(tx).await?;
    for event in commit.events() {
        if matches!(
            event.what,
            Happening::Removed | Happening::Renamed | Happening::MutedChanged { muted: true }
        ) {
            tx.run(sql!("DELETE FROM screen WHERE player = $1", event.player)).await?;
        }
    }
    Ok(())
}

/// Newest first.
fn last_lines(commit: &Commit<'_>) -> Vec<(ScreenLine, Clearance)> {
    let lines = commit.steps.iter().rev().filter_map(|step| {
        let input = step.entry.input()?;
        // The screen can do without a line, and the batch must not be lost for one.
        catch_unwind(AssertUnwindSafe(|| ScreenLine::of(commit.game, input, &step.outcome))).ok()
    });
    // What is sent to many at once is shown once.
    let mut seen = HashSet::new();
    let latest = lines.flatten().take(4 * MOST_A_BATCH);
    latest.filter(|(it, _)| seen.insert(it.text.clone())).take(MOST_A_BATCH).collect()
}

/// What the screen shows, newest first.
pub async fn shown(db: &Db, also: Clearance, limit: u32) -> Result<Vec<(u64, ScreenLine)>> {
    let query = "SELECT id, version, body FROM screen WHERE clearance IN ($1, $2)
        ORDER BY COALESCE(place, id) DESC, id LIMIT $3";
    db.all(sql!(query, Clearance::Approved, also, limit), |row| Ok((row.get("id")?, row.body()?)))
        .await
}

/// A line that is let through goes to the end, as the screen has long since moved past its place.
pub fn decide(line: u64, clearance: Clearance) -> Query {
    let update = "UPDATE screen SET clearance = $1, place = (SELECT MAX(COALESCE(place, id)) + 1 FROM screen)
        WHERE id = $2";
    sql!(update, clearance, line)
}

/// For operators, newest first: those that are held, those that have been decided, and the others.
pub async fn listed(
    db: &Db,
    up_to: u64,
    held: u32,
    others: u32,
) -> Result<Vec<(u64, ScreenLine, Clearance)>> {
    let mut lines = Vec::new();
    for (which, limit) in [
        ("clearance = $2 ORDER BY id", held),
        ("clearance <> $2 AND place IS NOT NULL ORDER BY place", held),
        ("clearance <> $2 AND place IS NULL ORDER BY id", others),
    ] {
        let query = format!(
            "SELECT id, clearance, version, body FROM screen WHERE id <= $1 AND {which} DESC LIMIT $3"
        );
        let read = |row: &Row| Ok((row.get("id")?, row.body()?, row.get("clearance")?));
        lines.extend(db.all(sql!(query, up_to, Clearance::Flagged, limit), read).await?);
    }
    Ok(lines)
}

pub async fn count_after(db: &Db, id: u64) -> Result<u64> {
    db.count(sql!("SELECT COUNT(*) FROM screen WHERE id > $1", id)).await
}

pub async fn count_flagged(db: &Db) -> Result<u64> {
    db.count(sql!("SELECT COUNT(*) FROM screen WHERE clearance = $1", Clearance::Flagged)).await
}

pub async fn forget_old_lines(db: &Db) -> Result<()> {
    let delete =
        "DELETE FROM screen WHERE id < (SELECT id FROM screen ORDER BY id DESC LIMIT 1 OFFSET $1)";
    db.run(sql!(delete, KEPT)).await.map(drop)
}
