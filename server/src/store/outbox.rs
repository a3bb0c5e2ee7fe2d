//! Texts that the game has written, and what became of them.

use anyhow::Result;
use figurines_core::api::word_for;
use figurines_core::game::{Alert, Input};

use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;

use super::rows::row;
use super::{Arrival, InputKey, Store, inbox, needs, read_body};

#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    Delivered,
    /// It went stale before it could leave.
    Expired,
    Failed(String),
}

impl Store {
    /// The oldest texts that have yet to leave.
    pub async fn queued(&self, limit: u32) -> Result<Vec<OutgoingText>> {
        let rows: Vec<(i64, String)> = sqlx::query_as(
            "SELECT version, body FROM outbox WHERE status = 'queued' ORDER BY id LIMIT $1",
        )
        .bind(i64::from(limit))
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(|(version, body)| read_body(*version, body)).collect()
    }

    /// Records each text's fate and, in the same transaction, whatever the game must hear of it.
    pub async fn settle(&self, fates: Vec<(OutgoingText, Fate)>, now: WallTime) -> Result<()> {
        let mut transaction = self.begin().await?;
        for (OutgoingText { id, player, asks, receipt, .. }, fate) in fates {
            let reason = if let Fate::Failed(reason) = &fate { Some(reason.clone()) } else { None };
            let (status, report) = match fate {
                Fate::Failed(reason) => {
                    let (mut need, id) = (needs::rows(), i64::try_from(id.0)?);
                    need.push(row![
                        word_for(Alert::FailedDelivery),
                        i64::from(player.0),
                        id,
                        now.0,
                        reason,
                        "[]".to_owned()
                    ]);
                    need.insert(&mut transaction).await?;
                    ("failed", Some(Input::TextExpired { player, receipt, asked: None }))
                }
                Fate::Delivered => {
                    ("delivered", asks.map(|dilemma| Input::DilemmaSent { player, dilemma }))
                }
                Fate::Expired => {
                    ("expired", Some(Input::TextExpired { player, receipt, asked: asks }))
                }
            };
            sqlx::query("UPDATE outbox SET status = $1, settled_at = $2, reason = $3 WHERE id = $4 AND status = 'queued'").bind(status).bind(now.0).bind(reason)
                .bind(i64::try_from(id.0)?)
                .execute(&mut *transaction)
                .await?;
            if let Some(report) = report {
                inbox::insert(&mut transaction, &InputKey::fate_of(id), Arrival::at(now), report)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn count_queued(&self) -> Result<u64> {
        let count: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM outbox WHERE status = 'queued'")
            .fetch_one(&self.readers)
            .await?;
        Ok(count.unsigned_abs())
    }

    pub async fn deliver_notes(&self) -> Result<()> {
        let queued = sqlx::query("SELECT id FROM notes WHERE status = 'queued'")
            .fetch_optional(&self.readers);
        if queued.await?.is_some() {
            sqlx::query("UPDATE notes SET status = 'delivered' WHERE status = 'queued'")
                .execute(&self.writers)
                .await?;
        }
        Ok(())
    }
}
