//! Taking a person out of everything that is stored.

use anyhow::{Context, Result};
use figurines_core::game::GameEvent;
use figurines_core::narrator::OutgoingText;
use sqlx::{AnyConnection, Executor};

use super::{Fact, Store, facts, journal, player_column, read_body};

/// Rewriting a larger database holds up the game, so it waits until the game is closed.
const QUICK_TO_SCRUB: u64 = 100 << 20;
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// Runs in the commit that holds `erased`, after all else has been written.
pub(super) async fn erase(connection: &mut AnyConnection, erased: &GameEvent) -> Result<()> {
    let author = erased.player.context("nobody was erased")?;
    for statement in [
        "DELETE FROM outbox WHERE id < 0 AND contact IN (SELECT owner FROM contacts WHERE player = $1)",
        "DELETE FROM sign_ups WHERE id IN (SELECT owner FROM contacts WHERE address IN (SELECT address FROM contacts WHERE player = $1))",
        "DELETE FROM contacts WHERE owner <> 'duty' AND address IN (SELECT address FROM contacts WHERE player = $1)",
        "DELETE FROM outbox WHERE player = $1",
        "DELETE FROM codes WHERE player = $1",
        "DELETE FROM passes WHERE holder = $1 AND kind IN ('player', 'card', 'share')",
        "DELETE FROM events WHERE player = $1",
        "DELETE FROM needs WHERE player = $1 AND kind <> 'report'",
        "DELETE FROM proposals WHERE text IN (SELECT text FROM misunderstood WHERE player = $1)",
        "DELETE FROM misunderstood WHERE player = $1",
        // The order to erase stays, so that whoever gave it learns that it is done.
        "DELETE FROM inputs WHERE player = $1 AND body NOT LIKE '{\"input\":{\"staff\":{\"erase\"%'",
    ] {
        sqlx::query(statement).bind(player_column(Some(author))).execute(&mut *connection).await?;
    }
    // Any line may name them.
    sqlx::query("DELETE FROM screen").execute(&mut *connection).await?;
    let quoting = format!("%\"author\":{author}}}%");
    // A report that a text expired quotes that text. Refused registrations are nobody's.
    sqlx::query(
        "DELETE FROM inputs WHERE body LIKE $1 OR (key LIKE 'sign-up:%' AND rejection IS NOT NULL)",
    )
    .bind(&quoting)
    .execute(&mut *connection)
    .await?;
    let rows: Vec<(i64, i64, String)> =
        sqlx::query_as("SELECT id, version, body FROM outbox WHERE id > 0 AND body LIKE $1")
            .bind(&quoting)
            .fetch_all(&mut *connection)
            .await?;
    for (id, version, body) in rows {
        let mut text: OutgoingText = read_body(version, &body)?;
        text.forget(author);
        let query = sqlx::query("UPDATE outbox SET body = $1 WHERE id = $2");
        query.bind(serde_json::to_string(&text)?).bind(id).execute(&mut *connection).await?;
    }
    journal::checkpoint(connection).await?;
    facts::write(connection, Fact::NeedsScrubbing, &true).await
}

impl Store {
    /// Forgets every number, and the guardians' names. Players' cards still open their stories.
    pub async fn purge_numbers(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        let purged =
            sqlx::query("UPDATE contacts SET address = 'purged:' || owner WHERE address LIKE '+%'")
                .execute(&mut *transaction)
                .await?;
        let entries = sqlx::query("DELETE FROM sign_ups").execute(&mut *transaction).await?;
        if purged.rows_affected() + entries.rows_affected() > 0 {
            facts::write(&mut transaction, Fact::NeedsScrubbing, &true).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Deleted rows linger in a database's files until these are rewritten. This does that, if it
    /// is called for and either quick or `may_take_long`. A long reader, such as a backup, puts it
    /// off until the next call.
    pub async fn scrub(&self, may_take_long: bool) -> Result<()> {
        if self.fact(Fact::NeedsScrubbing).await? != Some(true)
            || !(may_take_long || self.bytes().await? < QUICK_TO_SCRUB)
        {
            return Ok(());
        }
        // It is marked first, so that an erasure in the meantime is not overlooked.
        self.set_fact(Fact::NeedsScrubbing, &false).await?;
        let rewritten = self.rewrite_files().await;
        if !matches!(rewritten, Ok(true)) {
            self.set_fact(Fact::NeedsScrubbing, &true).await?;
        }
        rewritten.map(drop)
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
