//! Deleted rows linger in a database's files until these are rewritten.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, Executor};

use super::{Fact, Store, facts};

/// Rewriting a larger database holds up the game, so it waits until the game is closed.
const QUICK_TO_SCRUB: u64 = 100 << 20;
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// Counts, so that neither a crash nor an erasure during a rewrite leaves one undone.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Scrubs {
    called_for: u64,
    done: u64,
}

/// Runs in the transaction that deletes something.
pub(super) async fn call_for(connection: &mut AnyConnection) -> Result<()> {
    let mut scrubs: Scrubs = facts::lock(connection, Fact::Scrubs).await?;
    scrubs.called_for += 1;
    facts::write(connection, Fact::Scrubs, &scrubs).await
}

pub(super) async fn was_ever_called_for(connection: &mut AnyConnection) -> Result<bool> {
    Ok(facts::read::<Scrubs>(connection, Fact::Scrubs).await?.is_some())
}

impl Store {
    pub async fn needs_scrubbing(&self) -> Result<bool> {
        Ok(self.scrubs_due().await?.is_some())
    }

    /// Rewrites the files, if that is called for and either quick or `may_take_long`. A long
    /// reader, such as a backup, puts it off until the next call.
    pub async fn scrub(&self, may_take_long: bool) -> Result<()> {
        let Some(called_for) = self.scrubs_due().await? else { return Ok(()) };
        if (may_take_long || self.bytes().await? < QUICK_TO_SCRUB) && self.rewrite_files().await? {
            let note = |scrubs: &mut Scrubs| {
                scrubs.done = scrubs.done.max(called_for);
                Ok(())
            };
            return self.amend(Fact::Scrubs, None, note).await?;
        }
        Ok(())
    }

    /// How many have been called for, unless all of those are done.
    async fn scrubs_due(&self) -> Result<Option<u64>> {
        let Scrubs { called_for, done } = self.fact(Fact::Scrubs).await?.unwrap_or_default();
        Ok((called_for > done).then_some(called_for))
    }

    /// Gives up, and says so, rather than wait for a reader: webhooks would queue behind it.
    async fn rewrite_files(&self) -> Result<bool> {
        let mut connection = self.writers.acquire().await?;
        // The settings below are for this job alone.
        connection.close_on_drop();
        if self.is_sqlite {
            connection
                .execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA busy_timeout = 500")
                .await?;
            let query = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
            let is_busy: i64 = query.fetch_one(&mut *connection).await?;
            return Ok(is_busy == 0);
        }
        connection.execute("SET lock_timeout = 500").await?;
        let vacuum = "VACUUM FULL contacts, sign_ups, needs, misunderstood, proposals, screen, inputs, events, outbox, records, checkpoint_records";
        match connection.execute(vacuum).await {
            Err(sqlx::Error::Database(it)) if it.code().as_deref() == Some(LOCK_NOT_AVAILABLE) => {
                Ok(false)
            }
            done => Ok(done.map(|_| true)?),
        }
    }
}
