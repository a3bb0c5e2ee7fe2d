//! A question with no safe answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Keyword, Scope, Wordings};
use crate::ids::{ArcId, DilemmaId};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dilemma {
    pub id: DilemmaId,
    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    /// Its text puts the question and names the letters.
    #[serde(flatten)]
    pub opening: Effect,
    /// The question in brief, for UPDATE.
    pub reminder: Option<Wordings>,
    pub a: Option<Effect>,
    pub b: Option<Effect>,
    pub c: Option<Effect>,
    /// What happens to a player who gives none of these answers.
    pub default: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Letter {
    A,
    B,
    C,
}

impl Letter {
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];

    pub fn keyword(self) -> Keyword {
        match self {
            Self::A => Keyword::AnswerA,
            Self::B => Keyword::AnswerB,
            Self::C => Keyword::AnswerC,
        }
    }

    /// Its key in a town file.
    pub fn key(self) -> &'static str {
        match self {
            Self::A => "a",
            Self::B => "b",
            Self::C => "c",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Chosen(Letter),
    Default,
}

impl Dilemma {
    pub fn response(&self, response: Response) -> Option<&Effect> {
        match response {
            Response::Chosen(Letter::A) => self.a.as_ref(),
            Response::Chosen(Letter::B) => self.b.as_ref(),
            Response::Chosen(Letter::C) => self.c.as_ref(),
            Response::Default => Some(&self.default),
        }
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        Letter::ALL.into_iter().filter(|&letter| self.response(Response::Chosen(letter)).is_some())
    }
}
