//! Which of several servers runs the engine. Only the database's clock decides.

use std::path::Path;

use anyhow::{Context, Result};
use sqlx::AssertSqlSafe;

use super::{Running, Store};

/// Each commit renews it.
const LEASE_MILLIS: u32 = 5_000;
const POSTGRES_NOW: &str = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";

/// Names a data folder. As one server at a time uses it, a restart need not wait for its own lease.
#[derive(Debug, Default)]
pub struct Holder(String);

impl Holder {
    /// A data folder has it once it has served a run.
    pub const FILE: &str = "server-id";

    pub fn of(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if let Some(id) = std::fs::read_to_string(&path).ok().filter(|id| !id.is_empty()) {
            return Ok(Self(id));
        }
        let id = crate::secrets::token()?.as_str().to_owned();
        std::fs::write(&path, &id).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(id))
    }
}

impl Store {
    /// SQL for the moment that is `leases` leases from now.
    pub(super) fn lease_from_now(&self, leases: u32) -> String {
        if self.is_sqlite {
            "0".into()
        } else {
            format!("{POSTGRES_NOW} + {}", leases * LEASE_MILLIS)
        }
    }

    /// Whether `holder` would take the lead from nobody.
    pub async fn is_free_for(&self, holder: &Holder) -> Result<bool> {
        let sql =
            format!("SELECT id FROM run WHERE lease <= {} OR holder = $1", self.lease_from_now(0));
        Ok(self.is_sqlite
            || sqlx::query(AssertSqlSafe(sql))
                .bind(&holder.0)
                .fetch_optional(&self.readers)
                .await?
                .is_some())
    }

    /// Takes over, but only if the lease has run out.
    pub async fn take_lapsed(&self, holder: &Holder) -> Result<Option<Running>> {
        let condition = format!("lease <= {}", self.lease_from_now(0));
        let Some((fence, _)) = self.raise_fence(holder, &condition).await? else { return Ok(None) };
        let mut running = self.load().await?;
        running.progress.fence = fence;
        Ok(Some(running))
    }

    /// Gives the new fence, and the last input that was played before it.
    pub(super) async fn raise_fence(
        &self,
        holder: &Holder,
        condition: &str,
    ) -> Result<Option<(i64, i64)>> {
        // The first lease is longer, as the game has yet to be read.
        let sql = format!(
            "UPDATE run SET fence = fence + 1, holder = $1, lease = {} WHERE {condition} RETURNING fence, last_input",
            self.lease_from_now(2)
        );
        let mut transaction = self.begin().await?;
        let raised = sqlx::query_as(AssertSqlSafe(sql))
            .bind(&holder.0)
            .fetch_optional(&mut *transaction)
            .await?;
        if raised.is_some() {
            super::journal::checkpoint_if_upgraded(&mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(raised)
    }

    /// Lets another server take over at once.
    pub async fn give_up(&self, fence: i64) -> Result<()> {
        Ok(sqlx::query("UPDATE run SET lease = 0 WHERE fence = $1")
            .bind(fence)
            .execute(&self.writers)
            .await
            .map(drop)?)
    }
}
