//! Which of several servers runs the engine. Only the database's clock decides.

use std::path::Path;

use anyhow::{Context, Result};
use figurines_core::rules::Game;
use figurines_core::run::Input;
use figurines_core::time::WallTime;

use super::checkpoint::PROGRAM;
use super::commit::lease_from_now;
use super::{Batch, Hook, Step, Stored, checkpoint, commit, state};
use crate::db::{Db, Row, sql};
use crate::{secrets, towns};

/// Names a data folder. As one server at a time uses it, a restart need not wait for its own lease.
#[derive(Debug, Default)]
pub struct ServerId(String);

impl ServerId {
    /// A data folder has it once it has served a run.
    pub const FILE: &str = "server-id";

    pub fn kept_in(folder: &Path) -> Option<Self> {
        std::fs::read_to_string(folder.join(Self::FILE)).ok().filter(|id| !id.is_empty()).map(Self)
    }

    pub fn of(folder: &Path) -> Result<Self> {
        if let Some(id) = Self::kept_in(folder) {
            return Ok(id);
        }
        let path = folder.join(Self::FILE);
        let id = secrets::token()?.as_str().to_owned();
        towns::write(&path, &id).map(|()| Self(id))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the run is led by Figurines {0}, and this is {PROGRAM}, whose rules may differ; stop every \
     server, give them all one version, and start them again"
)]
pub struct OtherVersion(String);

/// A leader makes the checkpoint its own version's when it takes over.
const OTHER_LEADER: &str =
    "SELECT program FROM checkpoint, run WHERE program <> $1 AND holder <> $2
    AND lease > CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";

pub(super) async fn ensure_same_version(db: &Db, id: &ServerId) -> Result<()> {
    let other = db.value(sql!(OTHER_LEADER, PROGRAM, id.0)).await?;
    other.map_or(Ok(()), |program| Err(OtherVersion(program).into()))
}

/// The same before the database is opened, which would migrate it under that leader.
pub async fn ensure_same_version_at(url: &str, id: &ServerId) -> Result<()> {
    let other = Db::peek_on_postgres(url, sql!(OTHER_LEADER, PROGRAM, id.0)).await?;
    other.map_or(Ok(()), |program| Err(OtherVersion(program).into()))
}

/// Whether this server would take the lead from nobody.
pub(super) async fn is_free_for(db: &Db, id: &ServerId) -> Result<bool> {
    let query =
        format!("SELECT id FROM run WHERE lease <= {} OR holder = $1", lease_from_now(db, 0));
    Ok(!db.is_shared() || db.has(sql!(query, id.0)).await?)
}

/// Makes the caller the run's one writer. Any earlier engine's next commit fails.
pub async fn take_over(db: &Db, id: &ServerId) -> Result<Stored> {
    // Data that cannot be read is left untouched.
    let mut stored = state::load(db).await?;
    let raised = raise_fence(db, id, "TRUE").await?.context("there is no run")?;
    if stored.progress.last_input != raised.get::<i64>("last_input")? {
        stored = state::load(db).await?;
    }
    stored.progress.fence = raised.get("fence")?;
    Ok(stored)
}

/// Takes over, but only if the lease has run out.
pub(super) async fn take_lapsed(db: &Db, id: &ServerId) -> Result<Option<Stored>> {
    let Some(raised) = raise_fence(db, id, &format!("lease <= {}", lease_from_now(db, 0))).await?
    else {
        return Ok(None);
    };
    let mut stored = state::load(db).await?;
    stored.progress.fence = raised.get("fence")?;
    Ok(Some(stored))
}

async fn raise_fence(db: &Db, id: &ServerId, condition: &str) -> Result<Option<Row>> {
    // The first lease is longer, as the game has yet to be read.
    let raise = format!(
        "UPDATE run SET fence = fence + 1, holder = $1, lease = {} WHERE {condition} RETURNING fence, last_input",
        lease_from_now(db, 2)
    );
    let mut tx = db.begin().await?;
    let raised = tx.first(sql!(raise, id.0)).await?;
    if raised.is_some() {
        checkpoint::make_if_upgraded(&mut tx).await?;
    }
    tx.commit().await.map(|()| raised)
}

/// Lets another server take over at once.
pub(super) async fn give_up(db: &Db, fence: i64) -> Result<()> {
    db.run(sql!("UPDATE run SET lease = 0 WHERE fence = $1", fence)).await.map(drop)
}

/// Plays inputs with no engine running. `choose` gives their time, and them.
pub async fn play_alone(
    db: &Db,
    hooks: &[Hook],
    choose: impl FnOnce(&Game) -> (WallTime, Vec<Input>),
) -> Result<()> {
    let Stored { mut run, mut progress } = take_over(db, &ServerId::default()).await?;
    let (now, inputs) = choose(&run);
    let steps = inputs.into_iter().map(|input| {
        let outcome = run.step(now, &input);
        Step::own(run.now(), input, outcome)
    });
    let batch = Batch { steps: steps.collect(), is_rehearsed: false };
    progress.alive_at = progress.alive_at.max(run.now());
    commit(db, &mut run, &mut progress, &batch, hooks).await?;
    give_up(db, progress.fence).await
}
