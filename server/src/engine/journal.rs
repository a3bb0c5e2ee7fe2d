//! Every input, in the order in which it was played.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::rules::{Culprit, Rejection};
use figurines_core::run::{Input, Outcome, Run};
use figurines_core::time::WallTime;
use figurines_core::town::{Release, Town};
use serde::{Deserialize, Serialize};

use crate::db::{Db, sql};
use crate::towns::BASES;

const PAGE: u32 = 1_000;

/// [`Run::step`], unless a test stands in rules that panic.
pub type Rules = fn(&mut Run, WallTime, &Input) -> Outcome;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JournalEntry {
    Input(Input),
    /// It was checked before it was put in the inbox.
    Publish(Box<Town>),
}

impl JournalEntry {
    pub fn play(&self, run: &mut Run, at: WallTime, rules: Rules) -> Outcome {
        match self {
            Self::Input(input) => rules(run, at, input),
            Self::Publish(town) => {
                let published = run.publish(Arc::new(Release::published((**town).clone(), &BASES)));
                published.unwrap_or_else(|why| Outcome {
                    rejection: Some(Rejection::Unpublishable(why.to_string())),
                    ..Outcome::default()
                })
            }
        }
    }

    pub fn input(&self) -> Option<&Input> {
        match self {
            Self::Input(input) => Some(input),
            Self::Publish(_) => None,
        }
    }

    pub fn player(&self) -> Option<PlayerId> {
        self.input()?.player()
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Input(Input::Text { .. }))
    }
}

impl From<Input> for JournalEntry {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

/// One row of the journal.
#[derive(Debug)]
pub struct Played {
    pub seq: i64,
    pub at: WallTime,
    pub entry: JournalEntry,
}

/// The next entries. Before the checkpoint, erasure may have left gaps.
pub async fn page(db: &Db, after: i64) -> Result<Vec<Played>> {
    let query = "SELECT seq, played_at, version, body, fault FROM inputs WHERE seq > $1 ORDER BY seq LIMIT $2";
    db.all(sql!(query, after, PAGE), |row| {
        let entry = match (row.body(), row.get::<Option<String>>("fault")?) {
            (Ok(entry @ JournalEntry::Input(Input::SetAside(_))), _) => entry,
            (_, Some(_)) => Input::SetAside(Culprit::Input).into(),
            (entry, None) => entry?,
        };
        Ok(Played { seq: row.get("seq")?, at: row.get("played_at")?, entry })
    })
    .await
}
