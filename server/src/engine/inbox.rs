//! Inputs that are on disk, and wait for the engine.

use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::{Result, bail};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::rules::Rejection;
use figurines_core::run::Input;
use figurines_core::time::WallTime;

use super::journal::JournalEntry;
use crate::db::{Db, Rows, Tx, VERSION, body, columns, read_body, row, sql};

/// Makes an input unique, so that storing it twice has one effect. Nothing is read out of it.
#[derive(Debug, Clone, PartialEq)]
pub struct InputKey {
    key: String,
    /// For a player's text, the id that its gateway or page gave it.
    pub(super) delivery: Option<String>,
}

impl InputKey {
    pub fn text(player: PlayerId, delivery: &str) -> Self {
        Self { key: format!("text:{player}:{delivery}"), delivery: Some(delivery.to_owned()) }
    }

    /// For any other input. `kind` keeps the ids of different senders apart.
    pub fn new(kind: &str, id: impl std::fmt::Display) -> Self {
        Self::stored(format!("{kind}:{id}"))
    }

    /// For a request from staff.
    pub fn order(id: &Token) -> Self {
        Self::new("order", id.as_str())
    }

    pub fn stored(key: String) -> Self {
        Self { key, delivery: None }
    }

    /// For what the engine does of its own accord.
    pub(super) fn step(seq: i64, entry: &JournalEntry) -> Self {
        match entry {
            JournalEntry::Input(Input::Text { player, .. }) => {
                Self::text(*player, &format!("step-{seq}"))
            }
            _ => Self::new("step", seq),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.key
    }
}

/// When an input came in, in microseconds. No two in one process are equal, so texts that are sent
/// in quick succession are played in that order.
#[derive(Debug, Clone, Copy)]
pub struct Arrival(i64);

impl Arrival {
    pub fn at(time: WallTime) -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let micros = time.0.saturating_mul(1_000);
        let next = |last: i64| {
            if (micros..micros.saturating_add(999)).contains(&last) { last + 1 } else { micros }
        };
        Self(next(LAST.update(Ordering::Relaxed, Ordering::Relaxed, next)))
    }
}

/// What the engine made of an input: the player whom it was about, or why it had no effect.
pub type InputResult = Result<Option<PlayerId>, Rejection>;

pub(super) struct Pending {
    pub key: InputKey,
    pub received: WallTime,
    pub entry: Result<JournalEntry>,
}

/// Inputs that go into the inbox together.
pub struct NewInputs(Rows<7>);

impl Default for NewInputs {
    fn default() -> Self {
        let columns = "inputs (key, delivery, arrival, player, version, body, by_phone)";
        Self(Rows::new(columns, "ON CONFLICT DO NOTHING"))
    }
}

/// How an input came.
#[derive(Clone, Copy, PartialEq)]
pub enum Via {
    Phone,
    Server,
}

impl NewInputs {
    pub fn push(
        &mut self,
        key: &InputKey,
        at: Arrival,
        via: Via,
        entry: impl Into<JournalEntry>,
    ) -> Result<()> {
        let entry = entry.into();
        let InputKey { key, delivery } = key;
        let body = body(&entry)?;
        self.0.push(row![key, delivery, at.0, entry.player(), VERSION, body, via == Via::Phone]);
        Ok(())
    }

    pub async fn insert(self, tx: &mut Tx) -> Result<()> {
        self.0.insert(tx).await.map(drop)
    }
}

pub async fn add(
    tx: &mut Tx,
    key: &InputKey,
    at: Arrival,
    entry: impl Into<JournalEntry>,
) -> Result<()> {
    let mut inputs = NewInputs::default();
    inputs.push(key, at, Via::Server, entry)?;
    inputs.insert(tx).await
}

/// The oldest inputs that have not been played.
pub(super) async fn pending(db: &Db, limit: u32) -> Result<Vec<Pending>> {
    let query = "SELECT key, delivery, arrival, version, body FROM inputs
        WHERE seq IS NULL ORDER BY arrival LIMIT $1";
    db.all(sql!(query, limit), |row| {
        let received = WallTime(row.get::<i64>("arrival")? / 1_000);
        Ok(Pending { key: columns!(row, InputKey { key, delivery }), received, entry: row.body() })
    })
    .await
}

pub async fn count(db: &Db) -> Result<u64> {
    db.count(sql!("SELECT COUNT(*) FROM inputs WHERE seq IS NULL")).await
}

/// Whether it has come, played or not.
pub async fn has(db: &Db, key: &InputKey) -> Result<bool> {
    db.has(sql!("SELECT 1 FROM inputs WHERE key = $1", key.key)).await
}

/// None while the input waits.
pub async fn result(db: &Db, key: &InputKey) -> Result<Option<InputResult>> {
    let query = "SELECT player, rejection_version, rejection, fault FROM inputs WHERE key = $1 AND seq IS NOT NULL";
    let Some(row) = db.first(sql!(query, key.key)).await? else { return Ok(None) };
    if let Some(fault) = row.get::<Option<String>>("fault")? {
        bail!("the input was set aside: {fault}");
    }
    Ok(Some(match row.get::<Option<String>>("rejection")? {
        Some(rejection) => Err(read_body(row.get("rejection_version")?, &rejection)?),
        None => Ok(row.get("player")?),
    }))
}
