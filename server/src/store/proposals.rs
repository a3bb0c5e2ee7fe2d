//! Texts that the game did not understand, and those that operators would have it learn.

use anyhow::Result;
use figurines_core::api::statistics::{Misunderstood, Proposal};
use figurines_core::game::Erasure;
use figurines_core::time::WallTime;

use super::{Act, Store, plain};

const LOOKED_AT: i64 = 5_000;
const LISTED: i64 = 20;

impl Store {
    pub async fn misunderstood(&self) -> Result<Vec<Misunderstood>> {
        let rows: Vec<(String, i64, i64)> = sqlx::query_as(
            "SELECT text, COUNT(*), (SELECT COUNT(*) FROM proposals WHERE proposals.text = latest.text)
             FROM (SELECT event, text FROM misunderstood ORDER BY event DESC LIMIT $1) AS latest WHERE text <> ''
             GROUP BY text ORDER BY COUNT(*) DESC, MAX(event) DESC LIMIT $2",
        )
        .bind(LOOKED_AT)
        .bind(LISTED)
        .fetch_all(&self.readers)
        .await?;
        let row = |(text, times, proposals): (_, i64, i64)| Misunderstood {
            text,
            times: times.unsigned_abs(),
            is_proposed: proposals > 0,
        };
        Ok(rows.into_iter().map(row).collect())
    }

    /// Forgets the texts that someone sent, and those that name them.
    pub(super) async fn forget_misunderstood(&self, erasure: &Erasure) -> Result<()> {
        let query = sqlx::query_as("SELECT event, player, text FROM misunderstood");
        let rows: Vec<(i64, i64, String)> = query.fetch_all(&self.readers).await?;
        for (event, player, text) in rows {
            if player == i64::from(erasure.player.0) || erasure.is_named_in(&text) {
                self.dismiss(&text).await?;
                let query = sqlx::query("DELETE FROM misunderstood WHERE event = $1");
                query.bind(event).execute(&self.writers).await?;
            }
        }
        Ok(())
    }

    /// Only a text that some player has sent can be proposed.
    pub async fn propose(&self, text: &str, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        let added = sqlx::query(
            "INSERT INTO proposals (text, proposer, at) SELECT text, $1, $2 FROM misunderstood WHERE text = $3 LIMIT 1
             ON CONFLICT DO NOTHING",
        );
        if added
            .bind(&act.line.by)
            .bind(act.line.at.0)
            .bind(plain(text))
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            == 1
        {
            act.write(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn proposals(&self) -> Result<Vec<Proposal>> {
        let query =
            sqlx::query_as("SELECT text, proposer, at FROM proposals ORDER BY at DESC LIMIT 200");
        let rows: Vec<(String, String, i64)> = query.fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(text, by, at)| Proposal { text, by, at: WallTime(at) }).collect())
    }

    pub async fn dismiss(&self, text: &str) -> Result<()> {
        sqlx::query("DELETE FROM proposals WHERE text = $1")
            .bind(plain(text))
            .execute(&self.writers)
            .await?;
        Ok(())
    }
}
