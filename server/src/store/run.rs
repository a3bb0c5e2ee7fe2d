//! Starting a run, and picking it up again. Recovery reads state, and replays no rule.

use std::sync::Arc;

use anyhow::{Context, Result};
use figurines_core::game::{Game, Record, RecordKind};
use figurines_core::ids::ReleaseId;
use figurines_core::time::WallTime;
use figurines_core::town::{self, Release, SourceFile};

use super::{Store, commit, journal};
use crate::towns::{self, BASES};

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
    pub async fn has_run(&self) -> Result<bool> {
        Ok(sqlx::query("SELECT id FROM run").fetch_optional(&self.readers).await?.is_some())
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
    pub async fn take_over(&self) -> Result<Running> {
        // Data that cannot be read is left untouched.
        let mut running = self.load().await?;
        let mut transaction = self.begin().await?;
        let (fence, last_input): (i64, i64) =
            sqlx::query_as("UPDATE run SET fence = fence + 1 RETURNING fence, last_input")
                .fetch_one(&mut *transaction)
                .await?;
        journal::checkpoint_if_upgraded(&mut transaction).await?;
        transaction.commit().await?;
        if last_input != running.progress.last_input {
            running = self.load().await?;
        }
        running.progress.fence = fence;
        Ok(running)
    }

    /// The game as of the last commit.
    pub async fn load(&self) -> Result<Running> {
        let (fence, release, last_input, alive_at): (i64, i64, i64, i64) =
            sqlx::query_as("SELECT fence, release, last_input, alive_at FROM run")
                .fetch_one(&self.readers)
                .await?;
        let progress = Progress {
            fence,
            release: ReleaseId(release.try_into()?),
            last_input,
            alive_at: WallTime(alive_at),
        };
        let game =
            self.restore(progress.release, "SELECT kind, id, version, body FROM records").await?;
        Ok(Running { game, progress })
    }

    pub(super) async fn restore(&self, release: ReleaseId, records: &'static str) -> Result<Game> {
        let rows: Vec<(String, i64, i64, String)> =
            sqlx::query_as(records).fetch_all(&self.readers).await?;
        let records = rows.into_iter().map(|(kind, id, version, body)| {
            let known = RecordKind::ALL.into_iter().find(|known| known.name() == kind);
            let kind = known.with_context(|| {
                format!("a `{kind}` record was stored by a newer Figurines; upgrade")
            })?;
            Ok(Record { kind, id: id.try_into()?, version: version.try_into()?, body: Some(body) })
        });
        let records = records.collect::<Result<Vec<Record>>>()?;
        Ok(Game::restore(self.release(release).await?, records)?)
    }

    pub async fn release(&self, id: ReleaseId) -> Result<Arc<Release>> {
        let query =
            sqlx::query_scalar("SELECT town FROM releases WHERE id = $1").bind(i64::from(id.0));
        let json: String = query.fetch_one(&self.readers).await?;
        towns::playable(town::load(&[SourceFile::new(format!("release-{id}.json"), json)], &BASES))
    }
}
