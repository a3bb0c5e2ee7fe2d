//! Inputs that are on disk, and wait for the engine.

use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::{Result, anyhow};
use figurines_core::api::Token;
use figurines_core::game::{Input, LATE, Rejection};
use figurines_core::ids::{PlayerId, TextId};
use figurines_core::time::WallTime;
use sqlx::{Any, AnyConnection, Transaction};

use super::rows::{Cell, Rows, row};
use super::{Act, Entry, Store, VERSION, player_column, player_from, read_body};

/// Makes an input unique, so that storing it twice has one effect.
#[derive(Debug, Clone, PartialEq)]
pub struct InputKey(pub(super) String);

pub(super) const TEXT: &str = "text:";

impl InputKey {
    /// `delivery` is the gateway's id for it.
    pub fn text(player: PlayerId, delivery: &str) -> Self {
        Self(format!("{TEXT}{player}:{delivery}"))
    }

    pub fn approval(player: PlayerId) -> Self {
        Self(format!("approval:{player}"))
    }

    pub(super) fn sign_up() -> Result<Self> {
        Ok(Self(format!("sign-up:{:x}", crate::secrets::random_seed()?)))
    }

    /// For the report that a text has left, or that it never will.
    pub(super) fn fate_of(text: TextId, has_left: bool) -> Self {
        Self(format!("{}:{text}", if has_left { "left" } else { "lost" }))
    }

    pub fn thrift(at: WallTime) -> Self {
        Self(format!("thrift:{}", at.0))
    }

    /// For what the engine does of its own accord.
    pub(super) fn step(seq: i64, entry: &Entry) -> Self {
        match entry {
            Entry::Input(Input::Text { player, .. }) => Self::text(*player, &format!("step-{seq}")),
            _ => Self(format!("step:{seq}")),
        }
    }

    pub fn wish(player: PlayerId, id: &Token) -> Self {
        Self(format!("wish:{player}:{}", id.as_str()))
    }

    pub fn order(id: &Token) -> Self {
        Self(format!("order:{}", id.as_str()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// When an input came in, in microseconds. No two in one process are equal, so texts that are sent
/// in quick succession are played in that order.
#[derive(Debug, Clone, Copy)]
pub struct Arrival(pub(super) i64);

impl Arrival {
    pub fn at(time: WallTime) -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let micros = time.0.saturating_mul(1_000);
        let next = |last: i64| {
            if (micros..micros.saturating_add(999)).contains(&last) { last + 1 } else { micros }
        };
        let last = LAST.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |last| Some(next(last)));
        Self(next(last.unwrap_or_else(|last| last)))
    }

    pub fn time(self) -> WallTime {
        WallTime(self.0 / 1_000)
    }
}

#[derive(Debug)]
pub struct Pending {
    pub key: InputKey,
    pub received: WallTime,
    pub entry: Result<Entry>,
}

#[derive(Debug)]
pub struct PlayerText {
    pub player: PlayerId,
    /// The gateway's id for it.
    pub delivery: String,
    pub text: String,
    pub sent: WallTime,
}

/// On SQLite, nothing else is written until it is committed or dropped.
pub struct OpenInbox(Transaction<'static, Any>);

impl OpenInbox {
    /// Returns once the texts are on disk.
    pub async fn commit(mut self, texts: Vec<PlayerText>, now: WallTime) -> Result<()> {
        let mut inputs = Rows::new(
            "inputs (key, arrival, player, version, body, by_phone)",
            "ON CONFLICT DO NOTHING",
        );
        for PlayerText { player, delivery, text, sent } in texts {
            // Short of being late, it is played as things now stand, open or closed.
            let received = if now - sent > LATE { sent } else { now };
            let key = InputKey::text(player, &super::plain(&delivery));
            let [key, arrival, player, version, body] =
                row_of(&key, Arrival::at(now), Input::Text { player, text, received })?;
            inputs.push([key, arrival, player, version, body, 1.into()]);
        }
        inputs.insert(&mut self.0).await?;
        Ok(self.0.commit().await?)
    }
}

/// What the engine made of an input: the player whom it was about, or why it had no effect.
pub type Verdict = Result<Option<PlayerId>, Rejection>;

impl Store {
    /// Returns once the input is on disk.
    pub async fn enqueue(&self, key: &InputKey, at: Arrival, input: Input) -> Result<()> {
        insert(&mut *self.writers.acquire().await?, key, at, input).await
    }

    /// The same for something that staff do, along with its line in the audit log.
    pub async fn enqueue_act(
        &self,
        key: &InputKey,
        input: impl Into<Entry>,
        act: &Act,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        act.write(&mut transaction).await?;
        insert(&mut transaction, key, Arrival::at(act.line.at), input).await?;
        Ok(transaction.commit().await?)
    }

    /// Waits for its turn to write.
    pub async fn open_inbox(&self) -> Result<OpenInbox> {
        self.begin().await.map(OpenInbox)
    }

    /// The oldest inputs that have not been played.
    pub async fn pending(&self, limit: u32) -> Result<Vec<Pending>> {
        let rows: Vec<(String, i64, i64, String)> =
            sqlx::query_as("SELECT key, arrival, version, body FROM inputs WHERE seq IS NULL ORDER BY arrival LIMIT $1")
                .bind(i64::from(limit))
                .fetch_all(&self.readers)
                .await?;
        let pending = rows.into_iter().map(|(key, arrival, version, body)| Pending {
            key: InputKey(key),
            received: Arrival(arrival).time(),
            entry: read_body(version, &body),
        });
        Ok(pending.collect())
    }

    /// None while the input waits.
    pub async fn verdict(&self, key: &InputKey) -> Result<Option<Verdict>> {
        let row: Option<(Option<i64>, Option<String>, Option<String>)> = sqlx::query_as(
            "SELECT player, rejection, fault FROM inputs WHERE key = $1 AND seq IS NOT NULL",
        )
        .bind(key.as_str())
        .fetch_optional(&self.readers)
        .await?;
        let verdict = row.map(|row| match row {
            (_, _, Some(fault)) => Err(anyhow!("the input was set aside: {fault}")),
            (_, Some(rejection), _) => Ok(Err(serde_json::from_str(&rejection)?)),
            (player, ..) => Ok(Ok(player.map(player_from).transpose()?)),
        });
        verdict.transpose()
    }

    /// Whether it has come, played or not.
    pub async fn has_input(&self, key: &InputKey) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM inputs WHERE key = $1").bind(key.as_str());
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }
}

pub(super) async fn insert(
    connection: &mut AnyConnection,
    key: &InputKey,
    at: Arrival,
    input: impl Into<Entry>,
) -> Result<()> {
    let mut inputs = rows();
    inputs.push(row_of(key, at, input)?);
    inputs.insert(connection).await
}

pub(super) fn rows() -> Rows<5> {
    Rows::new("inputs (key, arrival, player, version, body)", "ON CONFLICT DO NOTHING")
}

pub(super) fn row_of(key: &InputKey, at: Arrival, input: impl Into<Entry>) -> Result<[Cell; 5]> {
    let input: Entry = input.into();
    Ok(row![
        key.0.clone(),
        at.0,
        player_column(input.player()),
        VERSION,
        serde_json::to_string(&input)?
    ])
}
