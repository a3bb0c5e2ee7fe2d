//! Taking a person out of everything that is stored. What can be found at once goes in the commit
//! that erases them. The histories are left to a [sweep](super::sweep), so that no write waits.

use anyhow::Result;
use figurines_core::api::console::Evidence;
use figurines_core::game::Erasure;
use figurines_core::time::WallTime;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::{Store, VERSION, scrubbing};

/// Runs in the commit that holds the erasure, after all else has been written.
pub(super) async fn erase(
    connection: &mut AnyConnection,
    erasure: &Erasure,
    at: WallTime,
) -> Result<()> {
    let player = i64::from(erasure.player.0);
    sqlx::query(
        "INSERT INTO erasures (player, at, contact, version, body)
         VALUES ($1, $2, (SELECT owner FROM contacts WHERE player = $1), $3, $4)
         ON CONFLICT (player) DO UPDATE SET at = excluded.at, contact = excluded.contact, version = excluded.version, body = excluded.body",
    )
    .bind(player)
    .bind(at.0)
    .bind(VERSION)
    .bind(serde_json::to_string(erasure)?)
    .execute(&mut *connection)
    .await?;
    let contact = sqlx::query_scalar("SELECT owner FROM contacts WHERE player = $1").bind(player);
    if let Some::<String>(contact) = contact.fetch_optional(&mut *connection).await? {
        forget_contact(connection, &contact).await?;
    }
    for statement in [
        "DELETE FROM codes WHERE player = $1",
        "DELETE FROM passes WHERE holder = $1 AND kind IN ('player', 'card', 'share')",
        "DELETE FROM needs WHERE player = $1 AND kind <> 'report'",
        "DELETE FROM inputs WHERE seq IS NULL AND player = $1",
    ] {
        sqlx::query(statement).bind(player).execute(&mut *connection).await?;
    }
    // Any line of the screen may name them, and the journal is about to have gaps.
    for statement in ["DELETE FROM screen", "DELETE FROM checkpoint"] {
        sqlx::query(statement).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Forgets the contact's number, under whatever name it is kept, unless as the one on duty.
pub(super) async fn forget_contact(connection: &mut AnyConnection, contact: &str) -> Result<()> {
    const OWNERS: &str = "SELECT owner FROM contacts WHERE owner <> 'duty' AND address = (SELECT address FROM contacts WHERE owner = $1)";
    for rows in [
        "outbox WHERE id < 0 AND contact",
        "sign_ups WHERE id",
        "stops WHERE contact",
        "contacts WHERE owner",
    ] {
        let statement = AssertSqlSafe(format!("DELETE FROM {rows} IN ({OWNERS})"));
        sqlx::query(statement).bind(contact).execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    /// Blanks a name in what waits for staff. A report keeps its words: erasing oneself must not
    /// destroy the evidence of what one did.
    pub(super) async fn blank_needs(&self, erasure: &Erasure) -> Result<()> {
        let query = sqlx::query_as("SELECT kind, player, id, words, evidence FROM needs");
        let rows: Vec<(String, i64, i64, String, String)> = query.fetch_all(&self.readers).await?;
        for (kind, player, id, mut words, evidence) in rows {
            let mut evidence: Vec<Evidence> = serde_json::from_str(&evidence)?;
            let all = evidence.iter_mut().map(|it| &mut it.words).chain([&mut words]);
            let naming = Vec::from_iter(all.filter(|it| erasure.is_named_in(it)));
            if naming.is_empty() {
                continue;
            }
            naming.into_iter().for_each(|it| erasure.blank_name(it));
            sqlx::query("UPDATE needs SET words = $1, evidence = $2 WHERE kind = $3 AND player = $4 AND id = $5")
                .bind(words)
                .bind(serde_json::to_string(&evidence)?)
                .bind(kind)
                .bind(player)
                .bind(id)
                .execute(&self.writers)
                .await?;
        }
        Ok(())
    }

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
