//! The name of one item of a draft: its path in the town.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Shape;

/// `town`, `event.low-tide`, `destination.pier.description.dawn`, `map.footprint.pier` or
/// `translation.de.text.event.low-tide.text`.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Key(pub String);

impl Key {
    const MAX_LENGTH: usize = 300;

    pub fn new(kind: &str, id: &str) -> Self {
        Self(format!("{kind}.{id}"))
    }

    pub fn parts(&self) -> Vec<&str> {
        self.steps().collect()
    }

    /// The last may be a path of its own.
    fn steps(&self) -> impl Iterator<Item = &str> {
        self.0.splitn(if self.0.starts_with("renamed.") { 2 } else { 4 }, '.')
    }

    /// The key of the list that it is in: `event`, `description`, `footprint` or `text`.
    pub fn kind(&self) -> &str {
        match self.parts()[..] {
            [_, _, kind, _] | [_, kind, _] | [kind, ..] => kind,
            [] => "",
        }
    }

    pub fn id(&self) -> &str {
        self.steps().last().unwrap_or_default()
    }

    /// The path of the list that it is in.
    pub(crate) fn holder(&self) -> &str {
        self.0[..self.0.len() - self.id().len()].trim_end_matches('.')
    }

    /// The path that it has something to say about, if it is a translation or the like.
    pub fn subject(&self) -> Option<&str> {
        matches!(self.parts()[..], ["renamed", _] | ["translation", _, _, _]).then(|| self.id())
    }

    /// The items that it is no use without, the outermost first.
    pub fn owners(&self) -> Vec<Self> {
        let mut owners = match self.parts()[..] {
            ["destination", id, _, _] | ["map", _, id] => vec![Self::new("destination", id)],
            ["translation", language, _, _] => vec![Self::new("translation", language)],
            _ => Vec::new(),
        };
        match Vec::from_iter(self.subject().unwrap_or_default().splitn(5, '.'))[..] {
            ["destination", at, "description", id, ..] => {
                owners.push(Self::new("destination", at));
                owners.push(Self(format!("destination.{at}.description.{id}")));
            }
            // Without these, the base's words are there to be translated.
            ["wording" | "keywords" | "pages", ..] => {}
            [kind, id, ..] if Self::is_cut_up(kind) => owners.push(Self::new(kind, id)),
            _ => {}
        }
        owners
    }

    /// Its sibling with another id.
    pub fn with_id(&self, id: &str) -> Self {
        Self(format!("{}{id}", &self.0[..self.0.len() - self.id().len()]))
    }

    /// The field of its value that repeats its id, if one does.
    pub fn id_field(&self) -> Option<&'static str> {
        match self.parts()[..] {
            ["hour", _] => Some("at"),
            ["map", _, _] => Some("destination"),
            _ => self.shape()?.field("id").map(|_| "id"),
        }
    }

    /// None if no town can have such an item.
    pub fn shape(&self) -> Option<&'static Shape> {
        let parts = self.parts();
        let is_allowed = match parts[..] {
            [whole] => !Self::is_cut_up(whole) && whole != "format",
            [kind, _] => Self::is_cut_up(kind),
            ["map", "footprint", _]
            | ["destination", _, "description", _]
            | ["translation", _, "text" | "stale", _] => true,
            _ => false,
        };
        let is_tidy = self.0.len() <= Self::MAX_LENGTH
            && !self.0.contains(char::is_control)
            && !parts.contains(&"");
        parts.into_iter().try_fold(Shape::town(), Shape::within).filter(|_| is_allowed && is_tidy)
    }

    /// Whether each member of this part of a town is an item of its own.
    pub fn is_cut_up(part: &str) -> bool {
        match Shape::town().within(part) {
            Some(Shape::List(member, _)) => member.field("id").or(member.field("at")).is_some(),
            Some(Shape::Map(_)) => true,
            _ => matches!(part, "wording" | "keywords" | "pages" | "pictures"),
        }
    }
}

impl From<&str> for Key {
    fn from(path: &str) -> Self {
        Self(path.to_owned())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
