//! Starting a run, and picking it up again. Recovery reads state, and replays no rule.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use figurines_core::ids::ReleaseId;
use figurines_core::run::{Record, RecordKind, Run};
use figurines_core::time::WallTime;
use figurines_core::town::{Release, Town};

use super::checkpoint;
use crate::db::{Db, Row, Rows, Tx, body, columns, listed, row, sql};
use crate::towns::BASES;

/// How far an engine has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub fence: i64,
    /// The engine numbers inputs itself, because PostgreSQL's ids commit out of order.
    pub last_input: i64,
    pub alive_at: WallTime,
}

#[derive(Debug)]
pub struct Stored {
    pub run: Run,
    pub progress: Progress,
}

/// It fails for a run that a newer program has played, which must be left untouched.
pub async fn exists(db: &Db) -> Result<bool> {
    // Each batch writes the world's record.
    let query = "SELECT (SELECT version FROM records WHERE kind = $1) FROM run";
    let run: Option<Option<u32>> = db.value(sql!(query, RecordKind::World.name())).await?;
    run.flatten().map(crate::db::check_version).transpose()?;
    Ok(run.is_some())
}

/// When the run was made.
pub async fn created_at(db: &Db) -> Result<WallTime> {
    db.value(sql!("SELECT created_at FROM run")).await?.context("there is no run")
}

/// When it was last known to be running.
pub async fn alive_at(db: &Db) -> Result<Option<WallTime>> {
    db.value(sql!("SELECT alive_at FROM run")).await
}

/// Stores a run that has just been made.
pub async fn create(db: &Db, run: &mut Run) -> Result<Progress> {
    let mut tx = db.begin().await?;
    let insert = "INSERT INTO run (id, fence, release, last_input, alive_at, created_at) VALUES (1, 0, $1, 0, $2, $2)";
    tx.run(sql!(insert, run.release_id(), run.now())).await?;
    write_release(&mut tx, run.release_id(), run.release().authored(), run.now()).await?;
    write_records(&mut tx, run.take_changes()).await?;
    checkpoint::make(&mut tx).await?;
    tx.commit().await.map(|()| Progress { fence: 0, last_input: 0, alive_at: run.now() })
}

/// Stops any engine from committing. Until `tx` ends, none can start.
pub async fn fence_out(tx: &mut Tx) -> Result<()> {
    tx.run(sql!("UPDATE run SET fence = fence + 1, lease = 0")).await.map(drop)
}

/// Puts a new run in the place of the stored one, whose history goes. Its releases stay.
pub async fn replace(tx: &mut Tx, run: &mut Run) -> Result<()> {
    for table in ["records", "inputs", "events", "outbox", "packs"] {
        tx.run(sql!(format!("DELETE FROM {table}"))).await?;
    }
    let begin =
        "UPDATE run SET release = $1, last_input = 0, spent = 0, alive_at = $2, created_at = $2";
    tx.run(sql!(begin, run.release_id(), run.now())).await?;
    if !tx.has(sql!("SELECT 1 FROM releases WHERE id = $1", run.release_id())).await? {
        write_release(tx, run.release_id(), run.release().authored(), run.now()).await?;
    }
    write_records(tx, run.take_changes()).await?;
    checkpoint::make(tx).await
}

/// As of the last commit.
pub async fn load(db: &Db) -> Result<Stored> {
    read(db, "SELECT fence, release, last_input, alive_at FROM run", "records")
        .await?
        .context("there is no run")
}

/// As it was where the journal can be replayed from.
pub async fn load_checkpoint(db: &Db) -> Result<Stored> {
    let progress =
        "SELECT fence, checkpoint.release, checkpoint.last_input, alive_at FROM checkpoint, run";
    let stored = read(db, progress, "checkpoint_records").await?;
    stored.context(
        "an erasure is under way, and there is a new checkpoint once the server has finished it",
    )
}

async fn read(db: &Db, progress: &'static str, table: &str) -> Result<Option<Stored>> {
    let mut snapshot = db.snapshot().await?;
    let Some(head) = snapshot.first(sql!(progress)).await? else { return Ok(None) };
    let records =
        snapshot.all(sql!(format!("SELECT kind, id, version, body FROM {table}")), record).await?;
    snapshot.commit().await?;
    let progress = columns!(head, Progress { fence, last_input, alive_at });
    let release =
        release(db, head.get("release")?).await?.context("the run's release is missing")?;
    Ok(Some(Stored { run: Run::restore(release, records)?, progress }))
}

fn record(row: &Row) -> Result<Record> {
    let kind: String = row.get("kind")?;
    let known = RecordKind::ALL.into_iter().find(|known| known.name() == kind);
    let kind = known
        .with_context(|| format!("a `{kind}` record was stored by a newer Figurines; upgrade"))?;
    Ok(Record { kind, id: row.get("id")?, version: row.get("version")?, body: row.get("body")? })
}

/// Gives how many it wrote.
pub(super) async fn write_records(tx: &mut Tx, records: Vec<Record>) -> Result<u64> {
    let mut changed = Rows::new(
        "records (kind, id, version, body)",
        "ON CONFLICT (kind, id) DO UPDATE SET version = excluded.version, body = excluded.body",
    );
    let mut removed = BTreeMap::<_, Vec<_>>::new();
    for Record { kind, id, version, body } in records {
        match body {
            Some(body) => changed.push(row![kind.name(), id, version, body]),
            None => removed.entry(kind.name()).or_default().push(id),
        }
    }
    let mut written = changed.insert(tx).await?;
    for (kind, ids) in removed {
        let delete = format!("DELETE FROM records WHERE kind = $1 AND id IN ({})", listed(ids));
        written += tx.run(sql!(delete, kind).once()).await?;
    }
    Ok(written)
}

pub async fn release(db: &Db, id: ReleaseId) -> Result<Option<Arc<Release>>> {
    let Some(json) =
        db.value::<String>(sql!("SELECT town FROM releases WHERE id = $1", id)).await?
    else {
        return Ok(None);
    };
    let town =
        serde_json::from_str(&json).with_context(|| format!("release {id} cannot be read"))?;
    Ok(Some(Arc::new(Release::published(town, &BASES))))
}

/// The town holds the version of its own format.
pub(super) async fn write_release(
    tx: &mut Tx,
    id: ReleaseId,
    town: &Town,
    at: WallTime,
) -> Result<()> {
    let insert = "INSERT INTO releases (id, published_at, town) VALUES ($1, $2, $3)";
    tx.run(sql!(insert, id, at, body(town)?)).await.map(drop)
}
