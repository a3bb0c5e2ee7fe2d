//! The copy of the records from which the journal can be replayed.

use anyhow::{Context, Result};
use figurines_core::ids::ReleaseId;
use futures_util::TryStreamExt;

use crate::db::{Db, Rows, Tx, columns, row, sql};

pub(super) const PROGRAM: &str = env!("CARGO_PKG_VERSION");
const RECORDS_A_STEP: u32 = 256;

/// Makes one of the records as they are.
pub(super) async fn make(tx: &mut Tx) -> Result<()> {
    tx.run(sql!("DELETE FROM checkpoint")).await?;
    tx.run(sql!("DELETE FROM checkpoint_records")).await?;
    let copy = "INSERT INTO checkpoint_records (kind, id, version, body)
        SELECT kind, id, version, body FROM records";
    tx.run(sql!(copy)).await?;
    let head = "INSERT INTO checkpoint (id, program, release, last_input) SELECT 1, $1, release, last_input FROM run";
    tx.run(sql!(head, PROGRAM)).await.map(drop)
}

/// New rules may play old inputs differently, so replay starts afresh after an upgrade.
pub(super) async fn make_if_upgraded(tx: &mut Tx) -> Result<()> {
    // There is none while an erasure is being swept, and the sweep makes the next.
    let is_upgraded = tx.has(sql!("SELECT 1 FROM checkpoint WHERE program <> $1", PROGRAM)).await?;
    if is_upgraded { make(tx).await } else { Ok(()) }
}

/// Records that have been copied for a checkpoint, and how far the game had come with them.
pub struct Copied {
    release: ReleaseId,
    last_input: i64,
}

/// Copies the records of one moment, a few at a time, while there is no checkpoint.
pub async fn copy_records(db: &Db) -> Result<Copied> {
    let some = "DELETE FROM checkpoint_records WHERE (kind, id) IN (SELECT kind, id FROM checkpoint_records LIMIT $1)";
    while db.run(sql!(some, RECORDS_A_STEP)).await? > 0 {}
    let mut snapshot = db.snapshot().await?;
    let run = snapshot.first(sql!("SELECT release, last_input FROM run")).await?;
    let run = run.context("there is no run")?;
    let records = sql!("SELECT kind, id, version, body FROM records");
    let mut pages = snapshot.pages(records, RECORDS_A_STEP as usize);
    while let Some(page) = pages.try_next().await? {
        let mut rows = Rows::new("checkpoint_records (kind, id, version, body)", "");
        for it in page {
            rows.push(row![
                it.get::<String>("kind")?,
                it.get::<u64>("id")?,
                it.get::<u32>("version")?,
                it.get::<String>("body")?
            ]);
        }
        let mut tx = db.begin().await?;
        rows.insert(&mut tx).await?;
        tx.commit().await?;
    }
    Ok(columns!(run, Copied { release, last_input }))
}

impl Copied {
    pub async fn adopt(self, tx: &mut Tx) -> Result<()> {
        let head =
            "INSERT INTO checkpoint (id, program, release, last_input) VALUES (1, $1, $2, $3)";
        tx.run(sql!(head, PROGRAM, self.release, self.last_input)).await.map(drop)
    }
}
