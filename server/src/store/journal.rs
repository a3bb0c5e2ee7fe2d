//! Every input in the order in which it was played, and the checkpoint to replay it from.

use std::ops::RangeInclusive;

use anyhow::Result;
use figurines_core::game::{Culprit, Game, GameEvent, Input, Outcome, Rejection};
use figurines_core::ids::{EventId, PlayerId, TextId};
use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;
use figurines_core::town::{self, Town};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use super::{Store, read_body};
use crate::towns::{self, BASES};

const PROGRAM: &str = env!("CARGO_PKG_VERSION");
const PAGE: i64 = 1_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Input(Input),
    Publish(Box<Town>),
}

impl Entry {
    pub fn play(&self, game: &mut Game, at: WallTime, rules: crate::engine::Rules) -> Outcome {
        let town = match self {
            Self::Input(input) => return rules(game, at, input),
            Self::Publish(town) => serde_json::to_value(town).unwrap_or_default(),
        };
        let release =
            towns::playable(town::load_json(&town, &BASES)).map_err(|error| format!("{error:#}"));
        let published =
            release.and_then(|release| game.publish(release).map_err(|why| why.to_string()));
        published.unwrap_or_else(|why| Outcome {
            rejection: Some(Rejection::Unpublishable(why)),
            ..Outcome::default()
        })
    }

    pub fn player(&self) -> Option<PlayerId> {
        match self {
            Self::Input(input) => input.player(),
            Self::Publish(_) => None,
        }
    }
}

/// One row of the journal.
#[derive(Debug)]
pub struct Played {
    pub seq: i64,
    pub at: WallTime,
    pub entry: Entry,
}

impl Store {
    /// Plays the journal again from the checkpoint, and shows `observe` what each entry gave.
    pub async fn replay(&self, mut observe: impl FnMut(Outcome)) -> Result<Game> {
        let super::Running { mut game, mut progress } = self.load_checkpoint().await?;
        loop {
            let page = self.journal(progress.last_input).await?;
            let Some(last) = page.last() else { return Ok(game) };
            progress.last_input = last.seq;
            page.iter().for_each(|it| observe(it.entry.play(&mut game, it.at, Game::step)));
        }
    }

    /// The next page of entries. Before the checkpoint, erasure may have left gaps.
    pub async fn journal(&self, after: i64) -> Result<Vec<Played>> {
        let query = sqlx::query_as(
            "SELECT seq, played_at, version, body, fault FROM inputs WHERE seq > $1 ORDER BY seq LIMIT $2",
        );
        let rows: Vec<(i64, i64, i64, String, Option<String>)> =
            query.bind(after).bind(PAGE).fetch_all(&self.readers).await?;
        let played = rows.into_iter().map(|(seq, at, version, body, fault)| {
            let entry = match (read_body(version, &body), fault) {
                (Ok(entry @ Entry::Input(Input::SetAside(_))), _) => entry,
                (_, Some(_)) => Entry::Input(Input::SetAside(Culprit::Input)),
                (entry, None) => entry?,
            };
            Ok(Played { seq, at: WallTime(at), entry })
        });
        played.collect()
    }

    /// The stored events that have these ids, and the inputs that caused them.
    pub async fn events_between(
        &self,
        first: EventId,
        last: EventId,
    ) -> Result<Vec<(i64, GameEvent)>> {
        let query = sqlx::query_as(
            "SELECT input, version, body FROM events WHERE id >= $1 AND id <= $2 ORDER BY id",
        );
        let rows: Vec<(i64, i64, String)> = query
            .bind(i64::try_from(first.0)?)
            .bind(i64::try_from(last.0)?)
            .fetch_all(&self.readers)
            .await?;
        rows.iter().map(|(input, version, body)| Ok((*input, read_body(*version, body)?))).collect()
    }

    pub async fn texts_between(&self, first: TextId, last: TextId) -> Result<Vec<OutgoingText>> {
        let query = sqlx::query_as(
            "SELECT version, body FROM outbox WHERE id >= $1 AND id <= $2 ORDER BY id",
        );
        let query = query.bind(i64::try_from(first.0)?).bind(i64::try_from(last.0)?);
        let rows: Vec<(i64, String)> = query.fetch_all(&self.readers).await?;
        rows.iter().map(|(version, body)| read_body(*version, body)).collect()
    }

    /// How many stored events these inputs caused.
    pub async fn count_events_of(&self, inputs: RangeInclusive<i64>) -> Result<u64> {
        let query =
            sqlx::query_scalar("SELECT COUNT(*) FROM events WHERE input >= $1 AND input <= $2");
        let count: i64 =
            query.bind(*inputs.start()).bind(*inputs.end()).fetch_one(&self.readers).await?;
        Ok(count.unsigned_abs())
    }
}

/// New rules may play old inputs differently, so replay starts afresh after an upgrade.
pub(super) async fn checkpoint_if_upgraded(connection: &mut AnyConnection) -> Result<()> {
    let program: String =
        sqlx::query_scalar("SELECT program FROM checkpoint").fetch_one(&mut *connection).await?;
    if program == PROGRAM { Ok(()) } else { checkpoint(connection).await }
}

pub(super) async fn checkpoint(connection: &mut AnyConnection) -> Result<()> {
    for statement in [
        "DELETE FROM checkpoint",
        "DELETE FROM checkpoint_records",
        "INSERT INTO checkpoint_records (kind, id, version, body) SELECT kind, id, version, body FROM records",
    ] {
        sqlx::query(statement).execute(&mut *connection).await?;
    }
    sqlx::query("INSERT INTO checkpoint (id, program, release, last_input) SELECT 1, $1, release, last_input FROM run")
        .bind(PROGRAM)
        .execute(connection)
        .await?;
    Ok(())
}

impl From<Input> for Entry {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}
