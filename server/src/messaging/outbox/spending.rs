//! What has been spent, in segments: in all, and today, so that a restart does not begin the day afresh.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;

use super::outgoing::Queued;
use crate::db::{Db, Rows, Tx, columns, row, sql};
use crate::engine::Fenced;

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub segments: i64,
    /// Those that answered the player's own texts.
    pub replies: i64,
}

/// All that a gateway may have charged for.
pub async fn total(db: &Db) -> Result<u64> {
    db.count(sql!("SELECT spent FROM run")).await
}

/// By player, and under none for notes. A day is known by how many are left, itself included.
pub async fn today(db: &Db, days_left: u64) -> Result<Vec<(Option<PlayerId>, Spent)>> {
    let query =
        sql!("SELECT player, segments, replies FROM spending WHERE days_left = $1", days_left);
    db.all(query, |row| Ok((row.get("player")?, columns!(row, Spent { segments, replies })))).await
}

/// It fails unless `fence` is still the leader's.
pub(super) async fn add(
    tx: &mut Tx,
    fence: i64,
    days_left: u64,
    attempts: &[Queued],
    retractions: &[Queued],
) -> Result<()> {
    let mut sums = BTreeMap::<Option<PlayerId>, Spent>::new();
    let attempts = attempts.iter().map(|it| (it, 1));
    for (text, sign) in attempts.chain(retractions.iter().map(|it| (it, -1))) {
        let spent = sums.entry(text.player).or_default();
        let cost = sign * i64::from(text.segments);
        spent.segments += cost;
        spent.replies += if text.kind == TextKind::Reply { cost } else { 0 };
    }
    let cost: i64 = sums.values().map(|it| it.segments).sum();
    let update = sql!("UPDATE run SET spent = spent + $1 WHERE fence = $2", cost, fence);
    ensure!(tx.run(update).await? > 0, Fenced);
    let mut rows = Rows::new(
        "spending (days_left, player, segments, replies)",
        "ON CONFLICT (days_left, COALESCE(player, 0)) DO UPDATE
         SET segments = spending.segments + excluded.segments, replies = spending.replies + excluded.replies",
    );
    for (player, spent) in sums {
        rows.push(row![days_left, player, spent.segments, spent.replies]);
    }
    rows.insert(tx).await.map(drop)
}

/// When days are added or taken away, today is known by another number.
pub async fn renumber_today(tx: &mut Tx, from: u64, to: u64) -> Result<()> {
    tx.run(sql!("DELETE FROM spending WHERE days_left <> $1", from)).await?;
    tx.run(sql!("UPDATE spending SET days_left = $1", to)).await.map(drop)
}
