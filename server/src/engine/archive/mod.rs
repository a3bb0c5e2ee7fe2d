//! The histories, fresh and old. As JSON in rows of their own they would be nearly all of the
//! database, so old rows are packed: an *era* of consecutive rows at a time, sorted by player and cut
//! into packs. One player's story is then in one pack of each era, however many others play.
//!
//! A row is put in its pack before it is deleted, so a reader looks at the fresh rows first, and may
//! find some twice.

mod pack;
mod packing;
mod rows;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
pub use packing::{pack_what_is_old, rewrite};
pub use rows::{Filed, Happened, Played, Written};

use crate::db::{Db, Tx, listed, sql};

const PAGE: u32 = 1_000;
pub const ALL_TIME: RangeInclusive<WallTime> = WallTime(i64::MIN)..=WallTime(i64::MAX);

fn in_order<T: Filed>(mut rows: Vec<T>) -> Vec<T> {
    rows.sort_by_key(T::number);
    rows.dedup_by_key(|it| it.number());
    rows
}

/// Adds to some `fresh` rows of a player's their old ones from these times. It goes back only until
/// it has found `enough` of the old, and gives them all in order.
pub async fn with_old<T: Filed>(
    db: &Db,
    mut fresh: Vec<T>,
    player: PlayerId,
    times: RangeInclusive<WallTime>,
    enough: impl Fn(&[T]) -> bool,
) -> Result<Vec<T>> {
    let packs =
        "SELECT id FROM packs WHERE history = $1 AND first_player <= $2 AND last_player >= $2
        AND last_at >= $3 AND first_at <= $4 ORDER BY era_to DESC";
    let packs = sql!(packs, T::HISTORY.names().0, player, times.start(), times.end());
    let mut old = Vec::new();
    for id in db.all(packs, |row| row.get::<i64>("id")).await? {
        if enough(&old) {
            break;
        }
        // It goes with its run.
        let Some(found) =
            db.first(sql!("SELECT version, lines FROM packs WHERE id = $1", id)).await?
        else {
            break;
        };
        old.extend(
            pack::open::<T>(&found, |owner, _| owner == player.0)?
                .into_iter()
                .filter(|it| times.contains(&it.at())),
        );
    }
    fresh.append(&mut old);
    Ok(in_order(fresh))
}

/// The next rows after a number, in order: a page of fresh ones, or the rest of an era. None at the end.
pub async fn after<T: Filed>(db: &Db, mut last: u64) -> Result<Vec<T>> {
    let (table, number) = T::HISTORY.names();
    let fresh = format!("SELECT {} FROM {table} WHERE {number} > $1", T::COLUMNS);
    let mut snapshot = db.snapshot().await?;
    let rows = loop {
        let era =
            sql!("SELECT MIN(era_to) FROM packs WHERE history = $1 AND era_to > $2", table, last);
        let Some(era_to) = snapshot.value::<u64>(era).await? else {
            break snapshot
                .all(sql!(format!("{fresh} ORDER BY {number} LIMIT $2"), last, PAGE), T::read)
                .await?;
        };
        let mut rows = snapshot
            .all(sql!(format!("{fresh} AND {number} <= $2"), last, era_to), T::read)
            .await?;
        rows.extend(of_era::<T>(&mut snapshot, era_to, |number| number > last).await?);
        if !rows.is_empty() {
            break in_order(rows);
        }
        // What was left of that era has been erased.
        last = era_to;
    };
    ensure!(rows.last().is_none_or(|it| it.number() > last), "a row of `{table}` is damaged");
    snapshot.commit().await.map(|()| rows)
}

/// In order. Each era that has one of them is read whole, so it is for what is seldom asked.
pub async fn numbered<T: Filed>(tx: &mut Tx, numbers: &[u64]) -> Result<Vec<T>> {
    let (table, number) = T::HISTORY.names();
    let fresh = format!(
        "SELECT {} FROM {table} WHERE {number} IN ({})",
        T::COLUMNS,
        listed(numbers.iter().copied())
    );
    let mut rows = tx.all(sql!(fresh).once(), T::read).await?;
    if numbers.iter().any(|&wanted| rows.iter().all(|it| it.number() != wanted)) {
        let eras = sql!("SELECT DISTINCT era_from, era_to FROM packs WHERE history = $1", table);
        for era in tx.all(eras, |row| Ok(row.get("era_from")?..=row.get("era_to")?)).await? {
            if numbers.iter().any(|it| era.contains(it)) {
                rows.extend(of_era::<T>(tx, *era.end(), |it| numbers.contains(&it)).await?);
            }
        }
    }
    Ok(in_order(rows))
}

async fn of_era<T: Filed>(
    tx: &mut Tx,
    era_to: u64,
    is_wanted: impl Fn(u64) -> bool + Sync,
) -> Result<Vec<T>> {
    let packs = "SELECT version, lines FROM packs WHERE history = $1 AND era_to = $2";
    let packs = tx.all(sql!(packs, T::HISTORY.names().0, era_to), |row| {
        pack::open(row, |_, number| is_wanted(number))
    });
    Ok(packs.await?.into_iter().flatten().collect())
}
