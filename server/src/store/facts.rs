//! Single values that have no table of their own.

use anyhow::Result;
use figurines_core::api::{Token, word_for};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;

use super::{Act, Store, VERSION, read_body};
use crate::secrets;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// What pseudonyms are made with, so that they are the same in every export.
    Secret,
    /// Whether something has been deleted since the database's files were last scrubbed.
    Scrubs,
    /// Each of the demo's pages, and the path that signs in to it.
    DemoLinks,
    Table,
    /// A digest of the town that `serve --town` was last given, if `TownFolder` is not yet known.
    GivenTown,
    /// The town that `serve --town` last brought in.
    TownFolder,
    /// Where the ledger is written, so that a backup can say.
    LedgerPath,
    /// Whether sending waits for an admin, after a restore.
    SendingHeld,
    /// A fault of the gateway's whole account, which it gave in a report.
    Suspension,
    /// From when the gateway's list of incoming texts is next to be read.
    CaughtUp,
    /// When the run was last restored.
    RestoredAt,
    /// The machine's time, when an admin last said that it was right.
    TrustedTime,
    /// What is wrong with sending, for every server's console.
    SendingTroubles,
    /// The draft's last.
    Revision,
    Underlay,
    UnderlaySince,
    Look,
    Spotlight,
    Calibrations,
    /// Whether every line of the spectator screen waits for an operator.
    ApprovesEverything,
}

impl Store {
    pub async fn fact<T: DeserializeOwned>(&self, fact: Fact) -> Result<Option<T>> {
        read(&mut *self.readers.acquire().await?, fact).await
    }

    pub async fn set_fact(&self, fact: Fact, value: &impl Serialize) -> Result<()> {
        write(&mut *self.writers.acquire().await?, fact, value).await
    }

    /// Changes a fact, which starts as its default. Nobody else changes it in the meantime, and if
    /// `change` fails nothing is stored.
    pub async fn amend<T: Default + Serialize + DeserializeOwned, R, E>(
        &self,
        fact: Fact,
        act: Option<&Act>,
        change: impl FnOnce(&mut T) -> Result<R, E>,
    ) -> Result<Result<R, E>> {
        let mut transaction = self.begin().await?;
        let mut value = lock(&mut transaction, fact).await?;
        let changed = change(&mut value);
        if changed.is_ok() {
            write(&mut transaction, fact, &value).await?;
            if let Some(act) = act {
                act.write(&mut transaction).await?;
            }
            transaction.commit().await?;
        }
        Ok(changed)
    }

    /// The run's own secret, which is made when it is first wanted.
    pub async fn secret(&self) -> Result<Token> {
        if let Some(secret) = self.fact(Fact::Secret).await? {
            return Ok(secret);
        }
        let keep = |secret: &mut Option<Token>| Ok(secret.get_or_insert(secrets::token()?).clone());
        self.amend(Fact::Secret, None, keep).await?
    }
}

pub(super) async fn read<T: DeserializeOwned>(
    connection: &mut AnyConnection,
    fact: Fact,
) -> Result<Option<T>> {
    let query =
        sqlx::query_as("SELECT version, body FROM facts WHERE name = $1").bind(word_for(fact));
    let row: Option<(i64, String)> = query.fetch_optional(connection).await?;
    row.map(|(version, body)| read_body(version, &body)).transpose()
}

/// Reads a fact, and holds its row until the transaction ends.
pub(super) async fn lock<T: Default + Serialize + DeserializeOwned>(
    connection: &mut AnyConnection,
    fact: Fact,
) -> Result<T> {
    let query = sqlx::query_as(
        "INSERT INTO facts (name, version, body) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET version = facts.version RETURNING version, body",
    );
    let query =
        query.bind(word_for(fact)).bind(VERSION).bind(serde_json::to_string(&T::default())?);
    let (version, body): (i64, String) = query.fetch_one(connection).await?;
    read_body(version, &body)
}

pub(super) async fn write(
    connection: &mut AnyConnection,
    fact: Fact,
    value: &impl Serialize,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO facts (name, version, body) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET version = excluded.version, body = excluded.body",
    );
    query
        .bind(word_for(fact))
        .bind(VERSION)
        .bind(serde_json::to_string(value)?)
        .execute(connection)
        .await?;
    Ok(())
}
