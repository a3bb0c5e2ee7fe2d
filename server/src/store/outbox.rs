//! Texts that the game has written, and what became of them.

use anyhow::Result;
use figurines_core::api::{Direction, Line};
use figurines_core::game::Input;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;

use super::{Arrival, InputKey, Store, inbox, read_body};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Delivered,
    /// It went stale before it could leave.
    Expired,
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
            let (status, report) = match fate {
                Fate::Delivered => {
                    ("delivered", asks.map(|dilemma| Input::DilemmaSent { player, dilemma }))
                }
                Fate::Expired => {
                    ("expired", Some(Input::TextExpired { player, receipt, asked: asks }))
                }
            };
            sqlx::query("UPDATE outbox SET status = $1, settled_at = $2 WHERE id = $3 AND status = 'queued'")
                .bind(status)
                .bind(now.0)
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

    /// The last texts that reached a player, newest first.
    pub async fn texts_to(&self, player: PlayerId, limit: u32) -> Result<Vec<Line>> {
        let rows: Vec<(i64, String, i64)> = sqlx::query_as(
            "SELECT version, body, settled_at FROM outbox WHERE player = $1 AND status = 'delivered'
             ORDER BY id DESC LIMIT $2",
        )
        .bind(i64::from(player.0))
        .bind(i64::from(limit))
        .fetch_all(&self.readers)
        .await?;
        let lines = rows.iter().map(|(version, body, at)| {
            let OutgoingText { id, prose, .. } = read_body(*version, body)?;
            Ok(Line {
                id: id.to_string(),
                direction: Direction::Out,
                at: WallTime(*at),
                text: prose.as_str().into(),
            })
        });
        lines.collect()
    }
}
