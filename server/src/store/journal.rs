//! Every input in the order in which it was played, and the checkpoint to replay it from.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use figurines_core::game::{Culprit, Game, GameEvent, Input, Outcome, Rejection};
use figurines_core::ids::{EventId, PlayerId, TextId};
use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;
use figurines_core::town::{Release, Town};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use super::rows::{Rows, row};
use super::{Store, read_body};
use crate::towns::BASES;

const PROGRAM: &str = env!("CARGO_PKG_VERSION");
const PAGE: i64 = 1_000;
const RECORDS_A_STEP: usize = 256;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Input(Input),
    Publish(Box<Town>),
}

impl Entry {
    pub fn play(&self, game: &mut Game, at: WallTime, rules: crate::engine::Rules) -> Outcome {
        match self {
            Self::Input(input) => rules(game, at, input),
            // It was checked before it was put in the inbox.
            Self::Publish(town) => {
                let published =
                    game.publish(Arc::new(Release::published((**town).clone(), &BASES)));
                published.unwrap_or_else(|why| Outcome {
                    rejection: Some(Rejection::Unpublishable(why.to_string())),
                    ..Outcome::default()
                })
            }
        }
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
    // There is none while an erasure is being swept, and the sweep makes the next.
    let program: Option<String> = sqlx::query_scalar("SELECT program FROM checkpoint")
        .fetch_optional(&mut *connection)
        .await?;
    if program.is_none_or(|it| it == PROGRAM) { Ok(()) } else { checkpoint(connection).await }
}

/// Records that have been copied for a checkpoint, and how far the game had come with them.
pub(super) struct Copied {
    release: i64,
    last_input: i64,
}

impl Store {
    /// Copies the records of one moment, a few at a time, while there is no checkpoint.
    pub(super) async fn copy_records(&self) -> Result<Copied> {
        let some = "DELETE FROM checkpoint_records WHERE (kind, id) IN (SELECT kind, id FROM checkpoint_records LIMIT $1)";
        let delete = || sqlx::query(some).bind(RECORDS_A_STEP as i64).execute(&self.writers);
        while delete().await?.rows_affected() > 0 {}
        let mut snapshot = self.snapshot().await?;
        let query = sqlx::query_as("SELECT release, last_input FROM run");
        let (release, last_input) = query.fetch_one(&mut *snapshot).await?;
        let mut pages = sqlx::query_as::<_, (String, i64, i64, String)>(
            "SELECT kind, id, version, body FROM records",
        )
        .fetch(&mut *snapshot)
        .try_chunks(RECORDS_A_STEP);
        while let Some(page) = pages.try_next().await.map_err(|error| error.1)? {
            let mut rows = Rows::new("checkpoint_records (kind, id, version, body)", "");
            page.into_iter()
                .for_each(|(kind, id, version, body)| rows.push(row![kind, id, version, body]));
            let mut transaction = self.begin().await?;
            rows.insert(&mut transaction).await?;
            transaction.commit().await?;
        }
        Ok(Copied { release, last_input })
    }
}

impl Copied {
    /// Makes them the checkpoint, unless someone else has been erased meanwhile.
    pub async fn adopt(self, connection: &mut AnyConnection) -> Result<()> {
        sqlx::query(
            "INSERT INTO checkpoint (id, program, release, last_input) SELECT 1, $1, $2, $3
             WHERE NOT EXISTS (SELECT 1 FROM erasures WHERE body IS NOT NULL)",
        )
        .bind(PROGRAM)
        .bind(self.release)
        .bind(self.last_input)
        .execute(connection)
        .await?;
        Ok(())
    }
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
