//! Single values that have no table of their own. Each is declared by the code that uses it.

use std::convert::Infallible;
use std::marker::PhantomData;

use anyhow::{Context, Result};
use figurines_core::protocol::Token;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Act, Db, Query, Tx, VERSION, body, sql};
use crate::secrets;

/// Until it is first set, it has its default.
pub struct Fact<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T: Default + Serialize + DeserializeOwned> Fact<T> {
    pub const fn named(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }

    pub async fn get(self, db: &Db) -> Result<T> {
        let query = sql!("SELECT version, body FROM facts WHERE name = $1", self.name);
        db.first(query).await?.map_or_else(|| Ok(T::default()), |row| row.body())
    }

    pub async fn set(self, db: &Db, value: &T) -> Result<()> {
        db.run(upsert(self.name, &body(value)?)).await.map(drop)
    }

    /// Gives it its default again.
    pub async fn clear(self, tx: &mut Tx) -> Result<()> {
        tx.run(sql!("DELETE FROM facts WHERE name = $1", self.name)).await.map(drop)
    }

    /// Changes it, while nobody else can.
    pub async fn change<R>(self, tx: &mut Tx, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let lock = "INSERT INTO facts (name, version, body) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET version = facts.version RETURNING version, body";
        let lock = sql!(lock, self.name, VERSION, body(&T::default())?);
        let mut value: T = tx.first(lock).await?.context("a fact has no row")?.body()?;
        let result = change(&mut value);
        tx.run(upsert(self.name, &body(&value)?)).await.map(|_| result)
    }

    /// The same in a transaction of its own.
    pub async fn update<R>(
        self,
        db: &Db,
        act: Option<&Act>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let Ok(result) = self.amend(db, act, |it| Ok::<_, Infallible>(change(it))).await?;
        Ok(result)
    }

    /// The same, but if `change` fails, nothing is stored.
    pub async fn amend<R, E>(
        self,
        db: &Db,
        act: Option<&Act>,
        change: impl FnOnce(&mut T) -> Result<R, E>,
    ) -> Result<Result<R, E>> {
        let mut tx = db.begin().await?;
        let changed = self.change(&mut tx, change).await?;
        if changed.is_ok() {
            if let Some(act) = act {
                act.write(&mut tx).await?;
            }
            tx.commit().await?;
        }
        Ok(changed)
    }
}

fn upsert(name: &str, body: &str) -> Query {
    let upsert = "INSERT INTO facts (name, version, body) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET version = excluded.version, body = excluded.body";
    sql!(upsert, name, VERSION, body)
}

/// What cards and pseudonyms are made with, so that they are the same throughout a run.
pub const SECRET: Fact<Option<Token>> = Fact::named("secret");

impl Fact<Option<Token>> {
    pub async fn get_or_make(self, db: &Db) -> Result<Token> {
        if let Some(secret) = Self::named(self.name).get(db).await? {
            return Ok(secret);
        }
        self.amend(db, None, |it| Ok(it.get_or_insert(secrets::token()?).clone())).await?
    }
}
