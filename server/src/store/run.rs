//! Starting a run, and picking it up again. Recovery reads state, and replays no rule.

use std::sync::Arc;

use anyhow::{Context, Result};
use figurines_core::game::{Game, Record, RecordKind};
use figurines_core::ids::ReleaseId;
use figurines_core::time::WallTime;
use figurines_core::town::Release;
use futures_util::TryStreamExt;

use super::{Holder, Store, commit, journal};
use crate::towns::BASES;

/// How far an engine has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub fence: i64,
    pub release: ReleaseId,
    /// The engine numbers inputs itself, because PostgreSQL's ids commit out of order.
    pub last_input: i64,
    pub alive_at: WallTime,
}

#[derive(Debug)]
pub struct Running {
    pub game: Game,
    pub progress: Progress,
}

impl Store {
    /// It fails for a run that a newer program has played, which must be left untouched.
    pub async fn has_run(&self) -> Result<bool> {
        // Each batch writes the world's record.
        let query =
            sqlx::query_scalar("SELECT (SELECT version FROM records WHERE kind = $1) FROM run");
        let run: Option<Option<i64>> =
            query.bind(RecordKind::World.name()).fetch_optional(&self.readers).await?;
        run.flatten().map(super::check_version).transpose()?;
        Ok(run.is_some())
    }

    /// When the run was made.
    pub async fn created_at(&self) -> Result<WallTime> {
        let query = sqlx::query_scalar("SELECT published_at FROM releases ORDER BY id LIMIT 1");
        Ok(WallTime(query.fetch_one(&self.readers).await?))
    }

    /// Stores a game that has just been made.
    pub async fn create_run(&self, game: &mut Game) -> Result<()> {
        let mut transaction = self.begin().await?;
        sqlx::query(
            "INSERT INTO run (id, fence, release, last_input, alive_at) VALUES (1, 0, $1, 0, $2)",
        )
        .bind(i64::from(game.release_id().0))
        .bind(game.now().0)
        .execute(&mut *transaction)
        .await?;
        commit::write_release(
            &mut transaction,
            game.release_id(),
            game.release().authored(),
            game.now(),
        )
        .await?;
        commit::write_records(&mut transaction, &game.take_changes()).await?;
        journal::checkpoint(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Makes the caller the run's one writer. Any earlier engine's next commit fails.
    pub async fn take_over(&self, holder: &Holder) -> Result<Running> {
        // Data that cannot be read is left untouched.
        let mut running = self.load().await?;
        let (fence, last_input) =
            self.raise_fence(holder, "TRUE").await?.context("there is no run")?;
        if last_input != running.progress.last_input {
            running = self.load().await?;
        }
        running.progress.fence = fence;
        Ok(running)
    }

    /// The game as of the last commit.
    pub async fn load(&self) -> Result<Running> {
        self.read_state(
            "SELECT fence, release, last_input, alive_at FROM run",
            "SELECT kind, id, version, body FROM records",
        )
        .await
    }

    /// The game from which the journal can be replayed.
    pub async fn load_checkpoint(&self) -> Result<Running> {
        anyhow::ensure!(
            self.count("SELECT COUNT(*) FROM checkpoint").await? > 0,
            "an erasure is under way, and there is a new checkpoint once the server has finished it"
        );
        let progress = "SELECT fence, checkpoint.release, checkpoint.last_input, alive_at FROM checkpoint, run";
        self.read_state(progress, "SELECT kind, id, version, body FROM checkpoint_records").await
    }

    pub async fn alive_at(&self) -> Result<Option<WallTime>> {
        Ok(sqlx::query_scalar("SELECT alive_at FROM run")
            .fetch_optional(&self.readers)
            .await?
            .map(WallTime))
    }

    async fn read_state(&self, progress: &'static str, records: &'static str) -> Result<Running> {
        let mut snapshot = self.snapshot().await?;
        let (fence, release, last_input, alive_at): (i64, i64, i64, i64) =
            sqlx::query_as(progress).fetch_one(&mut *snapshot).await?;
        let progress = Progress {
            fence,
            release: ReleaseId(release.try_into()?),
            last_input,
            alive_at: WallTime(alive_at),
        };
        let rows: Vec<(String, i64, i64, String)> =
            sqlx::query_as(records).fetch_all(&mut *snapshot).await?;
        snapshot.commit().await?;
        let records = rows.into_iter().map(|(kind, id, version, body)| {
            let known = RecordKind::ALL.into_iter().find(|known| known.name() == kind);
            let kind = known.with_context(|| {
                format!("a `{kind}` record was stored by a newer Figurines; upgrade")
            })?;
            Ok(Record { kind, id: id.try_into()?, version: version.try_into()?, body: Some(body) })
        });
        let records = records.collect::<Result<Vec<Record>>>()?;
        Ok(Running {
            game: Game::restore(self.release(progress.release).await?, records)?,
            progress,
        })
    }

    pub async fn release(&self, id: ReleaseId) -> Result<Arc<Release>> {
        let query =
            sqlx::query_scalar("SELECT town FROM releases WHERE id = $1").bind(i64::from(id.0));
        let json: String = query.fetch_one(&self.readers).await?;
        let town =
            serde_json::from_str(&json).with_context(|| format!("release {id} cannot be read"))?;
        Ok(Arc::new(Release::published(town, &BASES)))
    }

    /// The release whose stored form has this digest.
    pub async fn release_with(&self, digest: &str) -> Result<Option<ReleaseId>> {
        let mut rows = sqlx::query_as::<_, (i64, String)>("SELECT id, town FROM releases")
            .fetch(&self.readers);
        while let Some((id, town)) = rows.try_next().await? {
            if crate::secrets::digest(&town) == digest {
                return Ok(Some(ReleaseId(id.try_into()?)));
            }
        }
        Ok(None)
    }
}
