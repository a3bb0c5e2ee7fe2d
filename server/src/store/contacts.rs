//! The one table that ties a phone to a player.

use std::fmt;

use anyhow::Result;
use figurines_core::api::PhoneKey;
use figurines_core::game::{Input, Registration};
use figurines_core::ids::PlayerId;

use super::{Arrival, InputKey, Store, inbox, player_from};

/// Where a player's texts come from and go to. It has no `Display`, so it cannot slip into a log.
#[derive(Clone, PartialEq)]
pub struct Address(String);

impl From<&PhoneKey> for Address {
    fn from(key: &PhoneKey) -> Self {
        Self(format!("simulator:{}", key.as_str()))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Address(..)")
    }
}

impl Store {
    pub async fn player_at(&self, address: &Address) -> Result<Option<PlayerId>> {
        let query = sqlx::query_scalar(
            "SELECT player FROM contacts WHERE address = $1 AND player IS NOT NULL",
        );
        query.bind(&address.0).fetch_optional(&self.readers).await?.map(player_from).transpose()
    }

    /// Puts a registration in the inbox, unless the address has one already, and gives its key.
    /// The engine's commit ties the address to the new player, or frees it.
    pub async fn sign_up(
        &self,
        address: &Address,
        registration: Registration,
        at: Arrival,
    ) -> Result<InputKey> {
        let (key, mut transaction) = (InputKey::sign_up()?, self.begin().await?);
        let added = sqlx::query(
            "INSERT INTO contacts (address, sign_up) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(&address.0)
        .bind(key.as_str())
        .execute(&mut *transaction)
        .await?;
        if added.rows_affected() == 0 {
            let earlier = sqlx::query_scalar("SELECT sign_up FROM contacts WHERE address = $1")
                .bind(&address.0);
            return Ok(InputKey(earlier.fetch_one(&mut *transaction).await?));
        }
        inbox::insert(&mut transaction, &key, at, Input::Register(Box::new(registration))).await?;
        transaction.commit().await?;
        Ok(key)
    }
}
