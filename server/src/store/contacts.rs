//! The one table that ties a phone to a player.

use std::collections::HashMap;

use anyhow::Result;
use figurines_core::api::play::Channel;
use figurines_core::api::{Token, from_word, word_for};
use figurines_core::game::{Input, Registration};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;

use super::{Act, Arrival, InputKey, Store, inbox, player_from};
use crate::address::Address;
use crate::secrets;

/// Whose an address is, before there is a player to name.
#[derive(Debug, Clone, PartialEq)]
pub struct Owner(pub(super) String);

pub(super) const ON_DUTY: &str = "duty";

impl Owner {
    /// Whoever holds this key. The key cannot be had back from it.
    pub fn of_key(key: &Token) -> Self {
        Self(secrets::hash(key))
    }

    /// How staff pages name a sign-up.
    pub fn id(&self) -> Option<Token> {
        self.0.clone().try_into().ok()
    }

    pub fn with_id(id: &Token) -> Self {
        Self(id.as_str().to_owned())
    }
}

impl Store {
    pub async fn player_at(&self, address: &Address) -> Result<Option<PlayerId>> {
        Ok(self.players_at(&[address]).await?.pop().flatten())
    }

    /// The same for several, in their order.
    pub async fn players_at(&self, addresses: &[&Address]) -> Result<Vec<Option<PlayerId>>> {
        // Few sizes of statement, so that each is prepared only once.
        let (size, mut reader) =
            (addresses.len().next_power_of_two(), self.readers.acquire().await?);
        let sql = format!(
            "SELECT address, player FROM contacts WHERE is_proved = 1 AND player IS NOT NULL AND address IN ({})",
            super::rows::places(&reader, 0, size)
        );
        let query = addresses
            .iter()
            .cycle()
            .take(size)
            .fold(sqlx::query_as(sqlx::AssertSqlSafe(sql)), |query, it| query.bind(it.reveal()));
        let players: HashMap<String, i64> =
            query.fetch_all(&mut *reader).await?.into_iter().collect();
        addresses
            .iter()
            .map(|it| players.get(it.reveal()).copied().map(player_from).transpose())
            .collect()
    }

    pub async fn address_of(&self, player: PlayerId) -> Result<Option<Address>> {
        let query = sqlx::query_scalar("SELECT address FROM contacts WHERE player = $1")
            .bind(i64::from(player.0));
        Ok(query.fetch_optional(&self.readers).await?.map(Address::stored))
    }

    pub async fn addresses(&self) -> Result<Vec<(PlayerId, Address)>> {
        let query = sqlx::query_as("SELECT player, address FROM contacts WHERE player IS NOT NULL");
        let rows: Vec<(i64, String)> = query.fetch_all(&self.readers).await?;
        rows.into_iter()
            .map(|(player, address)| Ok((player_from(player)?, Address::stored(address))))
            .collect()
    }

    /// Gives a simulated phone a contact, which needs no proof.
    pub async fn add_simulated(&self, key: &Token) -> Result<Owner> {
        let owner = Owner::of_key(key);
        sqlx::query("INSERT INTO contacts (owner, address, is_proved) VALUES ($1, $2, 1) ON CONFLICT DO NOTHING")
            .bind(&owner.0)
            .bind(Address::simulated(key).reveal())
            .execute(&self.writers)
            .await?;
        Ok(owner)
    }

    /// Puts a registration in the inbox, unless the owner has one already, and gives its key. The
    /// engine's commit ties the contact to the new player. Gives none without a proved contact.
    pub async fn register(
        &self,
        owner: &Owner,
        registration: Registration,
        at: Arrival,
    ) -> Result<Option<InputKey>> {
        let (key, mut transaction) = (InputKey::sign_up()?, self.begin().await?);
        let taken: Option<String> = sqlx::query_scalar(
            "UPDATE contacts SET input = COALESCE(input, $1) WHERE owner = $2 AND is_proved = 1 RETURNING input",
        )
        .bind(key.as_str())
        .bind(&owner.0)
        .fetch_optional(&mut *transaction)
        .await?;
        if taken.as_deref() == Some(key.as_str()) {
            inbox::insert(&mut transaction, &key, at, Input::Register(Box::new(registration)))
                .await?;
        }
        transaction.commit().await?;
        Ok(taken.map(InputKey))
    }

    /// Says whether it was done. It is not if the address is someone else's.
    pub async fn set_address(
        &self,
        player: PlayerId,
        address: &Address,
        act: &Act,
    ) -> Result<bool> {
        let (player, mut transaction) = (i64::from(player.0), self.begin().await?);
        let others = sqlx::query(
            "SELECT owner FROM contacts WHERE address = $1 AND is_proved = 1 AND COALESCE(player, 0) <> $2",
        );
        if others
            .bind(address.reveal())
            .bind(player)
            .fetch_optional(&mut *transaction)
            .await?
            .is_some()
        {
            return Ok(false);
        }
        sqlx::query(
            "INSERT INTO contacts (owner, address, is_proved, player) VALUES ($1, $2, 1, $3)
             ON CONFLICT (player) DO UPDATE SET address = excluded.address,
             is_stopped = CASE WHEN contacts.address = excluded.address THEN contacts.is_stopped ELSE 0 END",
        )
        .bind(secrets::token()?.as_str())
        .bind(address.reveal())
        .bind(player)
        .execute(&mut *transaction)
        .await?;
        act.write(&mut transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// None if they have not chosen.
    pub async fn channel(&self, player: PlayerId) -> Result<Option<Channel>> {
        let query = sqlx::query_scalar(
            "SELECT channel FROM contacts WHERE player = $1 AND channel IS NOT NULL",
        );
        let word: Option<String> =
            query.bind(i64::from(player.0)).fetch_optional(&self.readers).await?;
        Ok(word.as_deref().map(from_word).transpose()?)
    }

    pub async fn set_channel(&self, player: PlayerId, channel: Channel) -> Result<()> {
        let query = sqlx::query("UPDATE contacts SET channel = $1 WHERE player = $2")
            .bind(word_for(channel))
            .bind(i64::from(player.0));
        Ok(query.execute(&self.writers).await.map(drop)?)
    }

    /// Gives the time of the visit before.
    pub async fn visit(&self, player: PlayerId, now: WallTime) -> Result<Option<WallTime>> {
        let query = sqlx::query_scalar(
            "SELECT seen_at FROM contacts WHERE player = $1 AND seen_at IS NOT NULL",
        );
        let before = query.bind(i64::from(player.0)).fetch_optional(&self.readers).await?;
        sqlx::query("UPDATE contacts SET seen_at = $1 WHERE player = $2")
            .bind(now.0)
            .bind(i64::from(player.0))
            .execute(&self.writers)
            .await?;
        Ok(before.map(WallTime))
    }

    /// Who is texted about each report.
    pub async fn on_duty(&self) -> Result<Option<Address>> {
        let query =
            sqlx::query_scalar("SELECT address FROM contacts WHERE owner = $1").bind(ON_DUTY);
        Ok(query.fetch_optional(&self.readers).await?.map(Address::stored))
    }

    pub async fn set_duty(&self, address: Option<&Address>, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        sqlx::query("DELETE FROM contacts WHERE owner = $1")
            .bind(ON_DUTY)
            .execute(&mut *transaction)
            .await?;
        if let Some(address) = address {
            let query =
                sqlx::query("INSERT INTO contacts (owner, address, is_proved) VALUES ($1, $2, 0)");
            query.bind(ON_DUTY).bind(address.reveal()).execute(&mut *transaction).await?;
        }
        act.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }
}
