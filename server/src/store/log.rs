//! Folding SQLite's write-ahead log into its database.

use anyhow::Result;

use super::Store;

/// A page that several commits have changed is copied once.
const PAGES_TO_FOLD: i64 = 3_000;

impl Store {
    /// Left to itself, SQLite does this at the end of a commit, and webhooks wait for both. This
    /// queues for the writer behind them, and runs while the engine plays its next batch.
    pub fn fold_log_soon(&self) {
        if self.is_sqlite {
            let store = self.clone();
            // A failure loses nothing: the log grows until SQLite folds it, or a commit fails.
            tokio::spawn(async move { _ = store.fold_log().await });
        }
    }

    async fn fold_log(&self) -> Result<()> {
        let mut writer = self.writers.acquire().await?;
        let (_, pages, _): (i64, i64, i64) =
            sqlx::query_as("PRAGMA wal_checkpoint(NOOP)").fetch_one(&mut *writer).await?;
        if pages >= PAGES_TO_FOLD {
            sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(&mut *writer).await?;
        }
        Ok(())
    }
}
