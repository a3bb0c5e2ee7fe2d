//! Every input, in the order in which it was played.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::rules::Rejection;
use figurines_core::run::{Input, Outcome, Run};
use figurines_core::time::WallTime;
use figurines_core::town::{Release, Town};
use serde::{Deserialize, Serialize};

use super::archive::{self, Played};
use crate::db::Db;
use crate::towns::BASES;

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

/// The next entries, as they were played. Before the checkpoint, erasure may have left gaps.
pub async fn page(db: &Db, after: i64) -> Result<Vec<Played>> {
    Ok(archive::after(db, after.unsigned_abs()).await?.into_iter().map(Played::as_played).collect())
}
