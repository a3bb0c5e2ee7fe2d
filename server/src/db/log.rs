//! Folding SQLite's write-ahead log into its database.

use anyhow::Result;

use super::{Db, sql};

/// A page that several commits have changed is copied once.
const PAGES_TO_FOLD: i64 = 3_000;
const FOLD: &str = "PRAGMA wal_checkpoint(PASSIVE)";

impl Db {
    /// Does nothing until the log is long. Left to itself, SQLite folds it at the end of a commit,
    /// and webhooks wait for both.
    pub async fn fold_log(&self) -> Result<()> {
        if self.is_sqlite
            && let Some(measure) = self.first(sql!("PRAGMA wal_checkpoint(NOOP)")).await?
            && measure.get::<i64>("log")? >= PAGES_TO_FOLD
        {
            self.first(sql!(FOLD)).await?;
            // The log starts afresh only when all of it is folded, and texts came in meanwhile.
            self.run(sql!(FOLD)).await?;
        }
        Ok(())
    }
}
