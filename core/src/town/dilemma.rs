//! A question with no safe answer.

use crate::schema::written_as_string;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Effect, Keyword, Scope, Wordings};
use crate::ids::{ArcId, DilemmaId};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dilemma {
    pub id: DilemmaId,
    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// At a destination: "30%" of arrivals, or "draw" for only when the hub promises one. Without it, always.
    pub chance: Option<Chance>,
    /// Its text puts the question and names the letters.
    #[serde(flatten)]
    pub opening: Effect,
    /// The question in brief, for UPDATE.
    pub reminder: Option<Wordings>,
    pub a: Option<DilemmaOption>,
    pub b: Option<DilemmaOption>,
    pub c: Option<DilemmaOption>,
    /// What happens to a player who gives none of these answers.
    pub default: Effect,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DilemmaOption {
    /// While this fails, its letter is not offered.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Chance {
    Percent(u8),
    Draw,
}

impl TryFrom<String> for Chance {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let percent = written.trim().trim_end_matches('%').trim_end().parse();
        match percent {
            Ok(percent @ 1..=100) => Ok(Self::Percent(percent)),
            _ if written.trim().eq_ignore_ascii_case("draw") => Ok(Self::Draw),
            _ => Err(format!("`{written}` is not a chance; write from 1% to 100%, or `draw`")),
        }
    }
}

impl From<Chance> for String {
    fn from(chance: Chance) -> Self {
        match chance {
            Chance::Percent(percent) => format!("{percent}%"),
            Chance::Draw => "draw".into(),
        }
    }
}

written_as_string!(Chance, "chance");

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

impl Response {
    /// Its key in a town file.
    pub fn key(self) -> &'static str {
        if let Self::Chosen(letter) = self { letter.key() } else { "default" }
    }
}

impl Dilemma {
    pub fn option(&self, letter: Letter) -> Option<&DilemmaOption> {
        match letter {
            Letter::A => self.a.as_ref(),
            Letter::B => self.b.as_ref(),
            Letter::C => self.c.as_ref(),
        }
    }

    pub fn response(&self, response: Response) -> Option<&Effect> {
        match response {
            Response::Chosen(letter) => Some(&self.option(letter)?.effect),
            Response::Default => Some(&self.default),
        }
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        Letter::ALL.into_iter().filter(|&letter| self.option(letter).is_some())
    }
}
