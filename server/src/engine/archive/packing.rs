//! Making packs, and changing them. One task of the leader's does both, so neither overtakes the other.

use anyhow::{Result, ensure};
use figurines_core::time::WallTime;
use tokio::task::spawn_blocking;

use super::{Filed, Happened, Played, Written, pack};
use crate::db::{Db, Fact, VERSION, listed, sql};
use crate::engine::Fenced;
use crate::engine::volumes::History;

/// Enough for the town's sentences to recur, and few enough to be opened in a few milliseconds.
const ROWS_A_PACK: usize = 2_048;
/// So that a player's story is in about as many packs, however large the audience.
const ERA_ROWS_A_PLAYER: u64 = 8;
const SHORTEST_ERA: u64 = 4_096;
/// An era is in memory while it is packed or read through.
const LONGEST_ERA: u64 = 100_000;
const DELETED_AT_A_TIME: usize = 500;

/// Packs an era of each history that has one old enough, and says whether any had.
pub async fn pack_what_is_old(db: &Db, fence: i64, players: u64, now: WallTime) -> Result<bool> {
    let rows = (players * ERA_ROWS_A_PLAYER).clamp(SHORTEST_ERA, LONGEST_ERA);
    Ok(pack_era::<Played>(db, fence, rows, now).await?
        | pack_era::<Happened>(db, fence, rows, now).await?
        | pack_era::<Written>(db, fence, rows, now).await?)
}

async fn pack_era<T: Filed>(db: &Db, fence: i64, length: u64, now: WallTime) -> Result<bool> {
    let (table, number) = T::HISTORY.names();
    let after = db.count(sql!("SELECT MAX(era_to) FROM packs WHERE history = $1", table)).await?;
    finish_deleting::<T>(db, fence, after).await?;
    let select = format!("SELECT {} FROM {table} WHERE {number} > $1", T::COLUMNS);
    let next = db
        .all(sql!(format!("{select} ORDER BY {number} LIMIT 1"), after + length), T::read)
        .await?;
    let Some(next) = next.first().filter(|it| now - it.at() > T::FRESH_FOR) else {
        return Ok(false);
    };
    let era_to = next.number() - 1;
    let mut rows = Vec::new();
    for from in (after..era_to).step_by(ROWS_A_PACK) {
        let page = sql!(
            format!("{select} AND {number} <= $2"),
            from,
            era_to.min(from + ROWS_A_PACK as u64)
        );
        rows.extend(db.all(page, T::read).await?.into_iter().filter(T::is_settled));
    }
    let packs = spawn_blocking(move || packs_of(rows)).await??;

    let mut tx = db.begin().await?;
    ensure!(tx.run(sql!("UPDATE run SET id = id WHERE fence = $1", fence)).await? == 1, Fenced);
    let last_id = tx.count(sql!("SELECT MAX(id) FROM packs")).await?;
    let insert = "INSERT INTO packs
        (id, history, era_from, era_to, first_player, last_player, first_at, last_at, version, lines)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
    for (Pack { players, times, lines }, id) in packs.into_iter().zip(last_id + 1..) {
        tx.run(sql!(
            insert,
            id,
            table,
            after + 1,
            era_to,
            players[0],
            players[1],
            times[0],
            times[1],
            VERSION,
            lines
        ))
        .await?;
    }
    undeleted::<T>().change(&mut tx, |it| *it = true).await?;
    tx.commit().await?;
    finish_deleting::<T>(db, fence, era_to).await.map(|()| true)
}

/// Whether rows of the latest era may still be in their table too.
fn undeleted<T: Filed>() -> Fact<bool> {
    Fact::named(match T::HISTORY {
        History::Journal => "undeleted_inputs",
        History::Events => "undeleted_events",
        History::Outbox => "undeleted_outbox",
    })
}

/// It deletes only what it has read back out of the packs, and a little at a time.
async fn finish_deleting<T: Filed>(db: &Db, fence: i64, era_to: u64) -> Result<()> {
    if !undeleted::<T>().get(db).await? {
        return Ok(());
    }
    let (table, number) = T::HISTORY.names();
    let mut numbers = Vec::new();
    for id in ids::<T>(db, era_to).await? {
        numbers.extend(read::<T>(db, id).await?.iter().map(T::number));
    }
    numbers.sort_unstable();
    for some in numbers.chunks(DELETED_AT_A_TIME) {
        let some = listed(some.iter().copied());
        let delete = format!(
            "DELETE FROM {table} WHERE {number} IN ({some}) AND (SELECT fence FROM run) = $1"
        );
        db.run(sql!(delete, fence).once()).await?;
    }
    undeleted::<T>().set(db, &false).await
}

struct Pack {
    players: [u32; 2],
    times: [WallTime; 2],
    lines: Vec<u8>,
}

/// No player's rows are split between two. There is always one, by which the era is known.
fn packs_of<T: Filed>(mut rows: Vec<T>) -> Result<Vec<Pack>> {
    rows.sort_by_key(|it| (pack::owner(it), it.number()));
    let mut packs = Vec::new();
    let mut rest = &rows[..];
    while packs.is_empty() || !rest.is_empty() {
        let last_player = rest.get(ROWS_A_PACK).or(rest.last()).map_or(0, pack::owner);
        let some;
        (some, rest) = rest.split_at(rest.partition_point(|it| pack::owner(it) <= last_player));
        let times = [some.iter().map(T::at).min(), some.iter().map(T::at).max()]
            .map(Option::unwrap_or_default);
        packs.push(Pack {
            players: [some.first().map_or(0, pack::owner), last_player],
            times,
            lines: pack::close(some)?,
        });
    }
    Ok(packs)
}

/// Those of this era and all later ones.
async fn ids<T: Filed>(db: &Db, era_to: u64) -> Result<Vec<i64>> {
    let query = sql!(
        "SELECT id FROM packs WHERE history = $1 AND era_to >= $2",
        T::HISTORY.names().0,
        era_to
    );
    db.all(query, |row| row.get("id")).await
}

async fn read<T: Filed>(db: &Db, id: i64) -> Result<Vec<T>> {
    let found = db.first(sql!("SELECT version, lines FROM packs WHERE id = $1", id)).await?;
    found.map_or(Ok(Vec::new()), |it| pack::open(&it, |_, _| true))
}

/// Gives `keep` each packed row, to change or to do away with.
pub async fn rewrite<T: Filed>(db: &Db, keep: impl Fn(&mut T) -> bool) -> Result<()> {
    for id in ids::<T>(db, 0).await? {
        let stored = read::<T>(db, id).await?;
        let mut rows = stored.clone();
        rows.retain_mut(&keep);
        if rows != stored {
            db.run(sql!(
                "UPDATE packs SET version = $1, lines = $2 WHERE id = $3",
                VERSION,
                pack::close(&rows)?,
                id
            ))
            .await?;
        }
    }
    Ok(())
}
