//! Who wants no texts, and strangers who have had their one.

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::time::{Span, WallTime};

use super::{Act, Store, outbox};
use crate::address::Address;

/// So that nobody can run up the bill from many numbers.
const MOST_STRANGERS_A_DAY: i64 = 200;

impl Store {
    pub async fn is_stopped(&self, address: &Address) -> Result<bool> {
        let query = sqlx::query(
            "SELECT owner FROM contacts WHERE address = $1 AND is_proved = 1 AND is_stopped = 1",
        );
        Ok(query.bind(address.reveal()).fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn has_stopped(&self, player: PlayerId) -> Result<bool> {
        let query = sqlx::query("SELECT owner FROM contacts WHERE player = $1 AND is_stopped = 1");
        Ok(query.bind(i64::from(player.0)).fetch_optional(&self.readers).await?.is_some())
    }

    /// A repeat of `act` does nothing, so a late copy of STOP cannot undo START.
    pub async fn set_stopped(&self, address: &Address, is_stopped: bool, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query("UPDATE contacts SET is_stopped = $1 WHERE address = $2")
            .bind(i64::from(is_stopped));
        if query.bind(address.reveal()).execute(&mut *transaction).await?.rows_affected() > 0
            && act.write(&mut transaction).await?
        {
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Does nothing for a number that has been answered within a day.
    pub async fn answer_stranger(
        &self,
        address: &Address,
        words: &str,
        now: WallTime,
    ) -> Result<()> {
        let owner = format!("stranger:{}", crate::secrets::digest(address.reveal()));
        let mut transaction = self.begin().await?;
        let query = sqlx::query(
            "INSERT INTO contacts (owner, address, is_proved, seen_at) SELECT $1, $2, 0, $3
             WHERE (SELECT COUNT(*) FROM contacts WHERE owner LIKE 'stranger:%') < $4
             AND NOT EXISTS (SELECT 1 FROM contacts WHERE address = $2 AND is_proved = 1) ON CONFLICT DO NOTHING",
        );
        let query =
            query.bind(&owner).bind(address.reveal()).bind(now.0).bind(MOST_STRANGERS_A_DAY);
        if query.execute(&mut *transaction).await?.rows_affected() == 1 {
            outbox::note(&mut transaction, &owner, TextKind::Closing, words, now).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn forget_strangers(&self, now: WallTime) -> Result<()> {
        for statement in [
            "DELETE FROM outbox WHERE id < 0 AND contact LIKE 'stranger:%' AND at < $1",
            "DELETE FROM contacts WHERE owner LIKE 'stranger:%' AND seen_at < $1",
        ] {
            sqlx::query(statement).bind(now.0 - Span::DAY.millis()).execute(&self.writers).await?;
        }
        Ok(())
    }
}
