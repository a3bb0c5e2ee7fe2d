//! Deleted rows linger in a database's files until they are written over.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AssertSqlSafe, Executor};

use super::{Db, Fact, Tx, listed, sql};

const PAGES_A_STEP: u64 = 256;
/// Rewriting a table locks it, and one of this size takes a fraction of a second.
const QUICK_TO_REWRITE: u64 = 16 << 20;
const LOCK_NOT_AVAILABLE: &str = "55P03";
const SCRUBS: Fact<Scrubs> = Fact::named("scrubs");

/// Counts, so that neither a crash nor an erasure during a rewrite leaves one undone.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Scrubs {
    called_for: u64,
    done: u64,
}

/// Runs in the transaction that deletes something.
pub async fn call_for(tx: &mut Tx) -> Result<()> {
    SCRUBS.change(tx, |scrubs| scrubs.called_for += 1).await
}

/// The same, if one has ever been called for.
pub async fn call_for_again(tx: &mut Tx) -> Result<()> {
    SCRUBS.change(tx, |scrubs| scrubs.called_for += scrubs.called_for.min(1)).await
}

pub async fn is_due(db: &Db) -> Result<bool> {
    SCRUBS.get(db).await.map(|it| it.called_for > it.done)
}

/// Scrubs the files of these tables, if that is called for. A long reader, such as a backup, puts
/// it off until the next call: webhooks would queue behind a wait for it.
pub async fn scrub(db: &Db, tables: &[&str]) -> Result<()> {
    let Scrubs { called_for, done } = SCRUBS.get(db).await?;
    let is_done = match db.is_sqlite {
        _ if called_for <= done => return Ok(()),
        true => {
            wipe_pages(db).await?;
            empty_log(db).await?
        }
        false => vacuum(db, tables).await?,
    };
    if is_done {
        SCRUBS.update(db, None, |scrubs| scrubs.done = scrubs.done.max(called_for)).await?;
    }
    Ok(())
}

/// SQLite zeroes the rows that it deletes, but not the copies that it leaves behind when it moves
/// rows between pages.
async fn wipe_pages(db: &Db) -> Result<()> {
    if db.count(sql!("SELECT sqlite_compileoption_used('ENABLE_DBPAGE_VTAB')")).await? == 0 {
        // Without the flag in docs/hosting.md, only a rewrite reaches them, and writes must wait.
        db.writers.execute("PRAGMA temp_store = FILE; VACUUM").await?;
        return Ok(());
    }
    let pages = db.count(sql!("SELECT page_count FROM pragma_page_count")).await?;
    // The first holds only the schema.
    for first in (2..=pages).step_by(PAGES_A_STEP as usize) {
        let numbers = listed(first..(first + PAGES_A_STEP).min(pages + 1));
        let soiled = soiled_pages(&mut *db.readers.acquire().await?, &numbers).await?;
        if soiled.is_empty() {
            continue;
        }
        // They are read again under the lock, as they may have changed.
        let mut tx = db.begin().await?;
        let numbers = listed(soiled.into_iter().map(|(number, _)| number));
        for (number, wiped) in soiled_pages(&mut tx.0, &numbers).await? {
            let query = sqlx::query("UPDATE sqlite_dbpage SET data = $1 WHERE pgno = $2");
            query.bind(wiped).bind(number).execute(&mut *tx.0).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

/// The log holds pages as they were.
async fn empty_log(db: &Db) -> Result<bool> {
    db.readers.execute("PRAGMA wal_checkpoint(PASSIVE)").await?;
    let mut connection = db.writers.acquire().await?;
    // The setting is for this job alone.
    connection.close_on_drop();
    connection.execute("PRAGMA busy_timeout = 200").await?;
    let query = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
    let is_busy: i64 = query.fetch_one(&mut *connection).await?;
    Ok(is_busy == 0)
}

async fn vacuum(db: &Db, tables: &[&str]) -> Result<bool> {
    let mut connection = db.snapshots.acquire().await?;
    connection.close_on_drop();
    connection.execute("SET lock_timeout = 200").await?;
    for table in tables {
        let size = db.count(sql!(format!("SELECT pg_total_relation_size('{table}')"))).await?;
        let how = if size < QUICK_TO_REWRITE { "FULL" } else { "TRUNCATE false" };
        match connection.execute(AssertSqlSafe(format!("VACUUM ({how}) {table}"))).await {
            Err(sqlx::Error::Database(it)) if it.code().as_deref() == Some(LOCK_NOT_AVAILABLE) => {
                return Ok(false);
            }
            done => done?,
        };
    }
    Ok(true)
}

/// Those of these pages that have anything in their unused middle, each with that wiped.
async fn soiled_pages(
    connection: &mut AnyConnection,
    numbers: &str,
) -> Result<Vec<(i64, Vec<u8>)>> {
    let sql = format!("SELECT pgno, data FROM sqlite_dbpage WHERE pgno IN ({numbers})");
    let query = sqlx::query_as(AssertSqlSafe(sql)).persistent(false);
    let mut pages: Vec<(i64, Vec<u8>)> = query.fetch_all(connection).await?;
    pages.retain_mut(|(_, page)| {
        let unused = unused_part(page).and_then(|bytes| page.get_mut(bytes)).unwrap_or_default();
        let is_soiled = unused.iter().any(|&byte| byte != 0);
        unused.fill(0);
        is_soiled
    });
    Ok(pages)
}

/// In a page of a b-tree, what lies between the cells' offsets and the cells, as "Database File
/// Format" has it. Any other page begins with a page number, and so with 0 or 1 in a file under 128 GB.
fn unused_part(page: &[u8]) -> Option<Range<usize>> {
    let &[kind, _, _, cells_high, cells_low, start_high, start_low, ..] = page else { return None };
    let header = match kind {
        2 | 5 => 12,
        10 | 13 => 8,
        _ => return None,
    };
    let number = |high, low| usize::from(u16::from_be_bytes([high, low]));
    Some(header + 2 * number(cells_high, cells_low)..number(start_high, start_low))
}
