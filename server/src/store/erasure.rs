//! Taking a person out of everything that is stored.

use anyhow::{Context, Result};
use figurines_core::game::GameEvent;
use figurines_core::narrator::OutgoingText;
use sqlx::AnyConnection;

use super::{Store, journal, player_column, read_body, scrubbing};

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
    scrubbing::call_for(connection).await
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
            scrubbing::call_for(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
