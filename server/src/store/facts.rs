//! Single values that have no table of their own.

use anyhow::Result;
use figurines_core::api::{Token, word_for};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;

use super::Store;
use crate::secrets;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// What pseudonyms are made with, so that they are the same in every export.
    Secret,
    /// Something has been erased since the database's files were last rewritten.
    NeedsScrubbing,
}

impl Store {
    pub async fn fact<T: DeserializeOwned>(&self, fact: Fact) -> Result<Option<T>> {
        read(&mut *self.readers.acquire().await?, fact).await
    }

    pub async fn set_fact(&self, fact: Fact, value: &impl Serialize) -> Result<()> {
        write(&mut *self.writers.acquire().await?, fact, value).await
    }

    /// The run's own secret, which is made when it is first wanted.
    pub async fn secret(&self) -> Result<Token> {
        loop {
            if let Some(secret) = self.fact(Fact::Secret).await? {
                return Ok(secret);
            }
            let query = sqlx::query(
                "INSERT INTO facts (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            );
            let secret = serde_json::to_string(&secrets::token()?)?;
            query.bind(word_for(Fact::Secret)).bind(secret).execute(&self.writers).await?;
        }
    }
}

pub(super) async fn read<T: DeserializeOwned>(
    connection: &mut AnyConnection,
    fact: Fact,
) -> Result<Option<T>> {
    let query = sqlx::query_scalar("SELECT value FROM facts WHERE name = $1").bind(word_for(fact));
    let value: Option<String> = query.fetch_optional(connection).await?;
    Ok(value.as_deref().map(serde_json::from_str).transpose()?)
}

pub(super) async fn write(
    connection: &mut AnyConnection,
    fact: Fact,
    value: &impl Serialize,
) -> Result<()> {
    sqlx::query("INSERT INTO facts (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value")
        .bind(word_for(fact))
        .bind(serde_json::to_string(value)?)
        .execute(connection)
        .await?;
    Ok(())
}
