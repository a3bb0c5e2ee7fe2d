//! A phone that is drawn on a page. Its texts take the same way as real ones.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TownClock;
use crate::game::Registration;
use crate::ids::{FigurineId, PlayerId};
use crate::time::WallTime;

/// What a simulated phone has in place of a number. The page makes it up and keeps it secret,
/// because whoever knows it can play that figurine.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct PhoneKey(String);

impl PhoneKey {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for PhoneKey {
    type Error = &'static str;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        let is_valid = (16..=64).contains(&key.len())
            && key.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        is_valid.then_some(Self(key)).ok_or("a phone's key is 16 to 64 letters, digits and dashes")
    }
}

impl fmt::Debug for PhoneKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PhoneKey(..)")
    }
}

/// Sending it again for the same phone has no further effect.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    pub phone: PhoneKey,
    pub registration: Registration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Joined {
    pub player: PlayerId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SimulatedText {
    /// Up to 64 letters, digits and dashes. A repeat of an id has no effect.
    pub id: String,
    pub from: PhoneKey,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PhoneView {
    pub player: PlayerId,
    pub nickname: String,
    pub figurine: Option<FigurineId>,
    pub is_over: bool,
    pub clock: TownClock,
    /// The latest texts in and out, oldest first.
    pub lines: Vec<Line>,
    /// Commands that make sense just now.
    pub hints: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    /// For a text to the game, the id that the phone gave it.
    pub id: String,
    pub direction: Direction,
    pub at: WallTime,
    pub text: String,
}

/// As the game sees it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    In,
    Out,
}
