//! The named values that a story remembers.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Name;
use crate::ids::{QualityId, WordId};

/// With `one_of` it is one of those words, with `max` it is a number, and with neither a flag.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quality {
    /// Whether each player has their own, or all share one.
    pub of: Owner,
    /// Makes it a number, which stops here.
    #[schemars(range(min = -1_000_000_000, max = 1_000_000_000))]
    pub max: Option<i32>,
    /// The least that a number can be. Without it, 0.
    #[schemars(range(min = -1_000_000_000, max = 1_000_000_000))]
    pub min: Option<i32>,
    /// Makes it one of these words.
    pub one_of: Vec<WordId>,
    /// Without it: false, 0 or its first word.
    pub starts: Option<Level>,
    /// Makes it public: a player's on their page, the town's on the screen and the site.
    pub label: Option<Name>,
    /// How each of its words is shown.
    pub shown_as: Vec<Name>,
    /// The game keeps one of the town's up to date, from one of the players'.
    pub follows: Option<Tally>,
    /// Makes a number count the different words of these qualities that effects `collect` in it.
    pub collects: Vec<QualityId>,
}

/// For `most` and `fewest`, a word that the players' quality lacks stands for a tie, and one that only
/// it has is not counted. With no word for it, a tie changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    /// The word that most players have.
    Most(QualityId),
    /// Of those that any has, the word that fewest have.
    Fewest(QualityId),
    /// How many different values they have.
    Variety(QualityId),
    /// How many have the commonest value.
    Largest(QualityId),
    /// The highest number that any has.
    Highest(QualityId),
}

impl Tally {
    pub fn source(&self) -> &QualityId {
        let (Self::Most(id)
        | Self::Fewest(id)
        | Self::Variety(id)
        | Self::Largest(id)
        | Self::Highest(id)) = self;
        id
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Player,
    Town,
}

/// The value of a quality.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Level {
    Flag(bool),
    Number(i64),
    Word(#[schemars(with = "String")] SmolStr),
}

pub enum QualityKind<'a> {
    Flag,
    Number(RangeInclusive<i64>),
    Words(&'a [WordId]),
}

/// What an effect does to qualities.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    /// Gives qualities these values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<QualityId, Level>,
    /// Adds these to qualities that are numbers, or with a minus takes them away.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub add: BTreeMap<QualityId, Amount>,
    /// Gives qualities the values that these others have.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub copy: BTreeMap<QualityId, QualityId>,
    /// Adds the player's words to each of these, which `collects` them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub collect: Vec<QualityId>,
}

impl Changes {
    /// Amounts are summed. Of two values for one quality, the other's holds.
    pub fn include(&mut self, other: &Self) {
        self.set.extend(other.set.clone());
        self.copy.extend(other.copy.clone());
        self.collect.extend(other.collect.clone());
        for (id, amount) in &other.add {
            let sum = self.add.entry(id.clone()).or_insert(Amount(0));
            sum.0 = sum.0.saturating_add(amount.0);
        }
    }

    /// Every quality that it may change.
    pub fn targets(&self) -> impl Iterator<Item = &QualityId> {
        self.set.keys().chain(self.add.keys()).chain(self.copy.keys()).chain(&self.collect)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Amount(#[schemars(range(min = -1_000_000_000, max = 1_000_000_000))] pub i32);

/// Who counts in `players`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Turnout {
    /// Those count who have texted in this game hour, or in this many before it.
    #[schemars(range(max = 24))]
    pub lately: u8,
    /// The count is never less than this, so that a goal is not met by one early player.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub at_least: u32,
}

impl Default for Turnout {
    fn default() -> Self {
        Self { lately: 3, at_least: 10 }
    }
}

impl Quality {
    /// Of heads or of words, which only the game may change.
    pub fn is_a_count(&self) -> bool {
        self.follows.is_some() || !self.collects.is_empty()
    }

    pub fn kind(&self) -> QualityKind<'_> {
        match self.max {
            _ if !self.one_of.is_empty() => QualityKind::Words(&self.one_of),
            Some(max) => QualityKind::Number(self.min.unwrap_or(0).min(max).into()..=max.into()),
            None => QualityKind::Flag,
        }
    }

    pub fn start(&self) -> Level {
        self.starts.clone().unwrap_or_else(|| match self.kind() {
            QualityKind::Flag => Level::Flag(false),
            QualityKind::Number(bounds) => Level::Number(0.clamp(*bounds.start(), *bounds.end())),
            QualityKind::Words(words) => Level::word(&words[0]),
        })
    }

    /// The nearest that it can come to `level`. None for a word that it lacks, or another kind.
    pub fn nearest(&self, level: &Level) -> Option<Level> {
        match (self.kind(), level) {
            (QualityKind::Number(bounds), Level::Number(number)) => {
                Some(Level::Number(*number.clamp(bounds.start(), bounds.end())))
            }
            (QualityKind::Flag, Level::Flag(_)) => Some(level.clone()),
            _ => self.position_of(level).map(|_| level.clone()),
        }
    }

    pub fn can_be(&self, level: &Level) -> bool {
        self.nearest(level).as_ref() == Some(level)
    }

    /// Of a word, in `one_of`.
    pub fn position_of(&self, level: &Level) -> Option<usize> {
        self.one_of.iter().position(|word| Level::word(word) == *level)
    }

    /// As a reader sees it.
    pub fn show(&self, level: &Level) -> String {
        let shown = self.position_of(level).and_then(|nth| self.shown_as.get(nth));
        shown.map_or_else(|| level.to_string(), |it| it.to_string())
    }
}

impl fmt::Display for QualityKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("true or false"),
            Self::Number(it) => write!(f, "a number from {} to {}", it.start(), it.end()),
            Self::Words(words) => {
                let words = Vec::from_iter(words.iter().map(|word| format!("`{word}`")));
                write!(f, "one of {}", words.join(", "))
            }
        }
    }
}

impl Level {
    pub fn word(word: impl AsRef<str>) -> Self {
        Self::Word(word.as_ref().into())
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// As someone would type it.
impl From<&str> for Level {
    fn from(typed: &str) -> Self {
        let typed = typed.trim().to_lowercase();
        let plain = typed.parse().map(Self::Flag).or_else(|_| typed.parse().map(Self::Number));
        plain.unwrap_or_else(|_| Self::word(typed))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
