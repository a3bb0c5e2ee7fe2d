//! Folding SQLite's write-ahead log into its database.

use anyhow::Result;
use sqlx::AnyPool;

use super::Store;

/// A page that several commits have changed is copied once.
const PAGES_TO_FOLD: i64 = 3_000;
const MEASURE: &str = "PRAGMA wal_checkpoint(NOOP)";
const FOLD: &str = "PRAGMA wal_checkpoint(PASSIVE)";

impl Store {
    /// Does nothing until the log is long. Left to itself, SQLite folds it at the end of a commit,
    /// and webhooks wait for both.
    pub async fn fold_log(&self) -> Result<()> {
        if self.is_sqlite && checkpoint(&self.readers, MEASURE).await? >= PAGES_TO_FOLD {
            checkpoint(&self.readers, FOLD).await?;
            // The log starts afresh only when all of it is folded, and texts came in meanwhile.
            checkpoint(&self.writers, FOLD).await?;
        }
        Ok(())
    }
}

/// Gives the log's length in pages.
async fn checkpoint(pool: &AnyPool, pragma: &'static str) -> Result<i64> {
    let (_, pages, _): (i64, i64, i64) = sqlx::query_as(pragma).fetch_one(pool).await?;
    Ok(pages)
}
