//! What `it`, `there`, `back`, `again` and `the second one` may stand for.

use std::mem::discriminant;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::matching::distinct;
use super::{Command, Lexicon, Noun, Target, fold};
use crate::ids::DestinationId;

/// A question names this many of the things that may have been meant.
pub const MOST_CHOICES: usize = 5;
const MOST_NAMED: usize = 12;

/// It holds ids, and none of a player's words.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recall {
    /// By the player's last command, or by the last text that they were sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<Noun>,
    /// What the game has just asked them to choose from, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Noun>,
    pub came_from: Option<DestinationId>,
    /// Their last command, if it can be given again.
    pub last: Option<Command>,
}

impl Recall {
    pub const NOTHING: &Self =
        &Self { named: Vec::new(), choices: Vec::new(), came_from: None, last: None };

    pub fn note_command(&mut self, command: &Command) {
        self.choices.clear();
        if let Some(Target::One(noun)) = command.target() {
            self.named.retain(|it| !is_alike(it, &noun));
            self.named.push(noun);
        }
        let is_repeatable = !matches!(
            command,
            Command::Answer(_)
                | Command::Vote(_)
                | Command::Ask(..)
                | Command::Block(_)
                | Command::CodeWord(_)
                | Command::LeaveTown
        );
        self.last = (is_repeatable && !command.is_verbatim()).then(|| command.clone());
    }

    /// A reply goes on with the player's own subject, unless it names only others of that kind.
    pub fn note_text(&mut self, named: Vec<Noun>, is_reply: bool) {
        let mut named = distinct(named.iter());
        for own in self.named.iter().filter(|_| is_reply) {
            let is_sole = self.named.iter().all(|it| it == own || !is_alike(it, own));
            if is_sole && (named.contains(own) || !named.iter().any(|it| is_alike(it, own))) {
                named.retain(|it| !is_alike(it, own));
                named.insert(0, own.clone());
            }
        }
        named.truncate(MOST_NAMED);
        self.named = named;
    }
}

fn is_alike(one: &Noun, other: &Noun) -> bool {
    discriminant(one) == discriminant(other)
}

/// Names as they stand in a sentence, by their first word, the longest first.
#[derive(Debug, Clone, Default)]
pub(super) struct Names(FxHashMap<SmolStr, Vec<Name>>);

#[derive(Debug, Clone)]
struct Name {
    words: Vec<SmolStr>,
    of: Noun,
    is_alias: bool,
}

impl Names {
    pub fn add(&mut self, words: &[SmolStr], of: Noun, is_alias: bool) {
        let Some(first) = words.first() else { return };
        let known = self.0.entry(first.clone()).or_default();
        let place = known.partition_point(|it| it.words.len() >= words.len());
        known.insert(place, Name { words: words.to_vec(), of, is_alias });
    }
}

impl Lexicon {
    /// The destinations, things and characters in a text. An alias may be any everyday word, so it
    /// counts only where nothing of its kind is called by name.
    pub fn named_in(&self, text: &str) -> Vec<Noun> {
        let words = fold(text);
        let mut rest = &words[..];
        let mut found = Vec::<&Name>::new();
        while let Some(first) = rest.first() {
            let names = self.names.0.get(first).into_iter().flatten();
            let mut fitting = names.filter(|it| rest.starts_with(&it.words)).peekable();
            let length = fitting.peek().map_or(1, |it| it.words.len());
            found.extend(fitting.take_while(|it| it.words.len() == length));
            rest = &rest[length..];
        }
        let is_outranked =
            |alias: &Name| found.iter().any(|it| !it.is_alias && is_alike(&it.of, &alias.of));
        distinct(found.iter().filter(|it| !it.is_alias || !is_outranked(it)).map(|it| &it.of))
    }
}
