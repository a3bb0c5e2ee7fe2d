//! From a player's text to a command. A wrong guess is worse than a question.

mod addresses;
mod chat;
mod conversation;
mod handling;
mod lexicon;
mod matching;
mod mentions;
mod opt_outs;
mod reading;
mod rest;
mod typos;
mod words;

pub use lexicon::Lexicon;
pub(crate) use matching::{Candidate, Leeway, nearest};
pub use mentions::mentions;
pub(crate) use opt_outs::OptOuts;
pub use opt_outs::Preference;
use serde::{Deserialize, Serialize};
use std::fmt;
pub(crate) use words::split;
pub use words::{fold, name_key};

use crate::ids::{CharacterId, CodeWordId, DestinationId, PlayerId, ThingId};
use crate::time::Span;
use crate::town::{Keyword, Letter};

/// The longest text that is read: ten segments, the most that gateways carry.
pub const MAX_TEXT_LENGTH: usize = 1_600;

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    Command(Command),
    /// A phone passing on that its owner liked a text.
    Reaction,
    NotUnderstood,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    Go(Target<DestinationId>),
    Say(String),
    Find(Target<PlayerId>),
    PickUp(Target<ThingId>),
    Drop,
    Use(Target<ThingId>),
    Update,
    /// With none, a letter that no dilemma offers.
    Answer(Option<Letter>),
    Rest(Option<Span>),
    Help(String),
    LeaveTown,
    Block(Target<PlayerId>),
    Report(String),
    /// With no target, to whoever is there.
    Talk(Target<CharacterId>),
    /// Whom, and the words for what about.
    Ask(Target<CharacterId>, String),
    /// The thing, if one is named, and to whom.
    Give(Option<ThingId>, Target<Noun>),
    LookAt(Target<Noun>),
    /// With none, the player wants the question again.
    Vote(Option<Letter>),
    CodeWord(CodeWordId),
}

/// Anything that a player may name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noun {
    Destination(DestinationId),
    Thing(ThingId),
    Player(PlayerId),
    Character(CharacterId),
}

/// Its id.
impl fmt::Display for Noun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Destination(id) => id.fmt(f),
            Self::Thing(id) => id.fmt(f),
            Self::Player(id) => id.fmt(f),
            Self::Character(id) => id.fmt(f),
        }
    }
}

impl Command {
    /// What tools call it. Players' words for it are the town's.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Go(_) => "go",
            Self::Say(_) => "say",
            Self::Find(_) => "find",
            Self::PickUp(_) => "pick_up",
            Self::Drop => "drop",
            Self::Use(_) => "use",
            Self::Update => "update",
            Self::Answer(_) => "answer",
            Self::Rest(_) => "rest",
            Self::Help(_) => "help",
            Self::LeaveTown => "leave_town",
            Self::Block(_) => "block",
            Self::Report(_) => "report",
            Self::Talk(_) => "talk",
            Self::Ask(..) => "ask",
            Self::Give(..) => "give",
            Self::LookAt(_) => "look_at",
            Self::Vote(_) => "vote",
            Self::CodeWord(_) => "code_word",
        }
    }

    /// The verb that it uses, if it has one.
    pub fn verb(&self) -> Option<Keyword> {
        Some(match self {
            Self::Go(_) => Keyword::Go,
            Self::Say(_) => Keyword::Say,
            Self::Find(_) => Keyword::Find,
            Self::PickUp(_) => Keyword::PickUp,
            Self::Drop => Keyword::Drop,
            Self::Use(_) => Keyword::Use,
            Self::Update => Keyword::Update,
            Self::Rest(_) => Keyword::Rest,
            Self::Help(_) => Keyword::Help,
            Self::LeaveTown => Keyword::LeaveTown,
            Self::Block(_) => Keyword::Block,
            Self::Report(_) => Keyword::Report,
            Self::Talk(_) => Keyword::Talk,
            Self::Ask(..) => Keyword::Ask,
            Self::Give(..) => Keyword::Give,
            Self::LookAt(_) => Keyword::LookAt,
            Self::Vote(_) => Keyword::Vote,
            Self::Answer(_) | Self::CodeWord(_) => return None,
        })
    }
}

/// What the words after a keyword name.
#[derive(Debug, Clone, PartialEq)]
pub enum Target<T> {
    Missing,
    Unknown,
    One(T),
    /// Each of these fits as well as the others.
    Several(Vec<T>),
}

impl<T> Target<T> {
    pub fn is_found(&self) -> bool {
        matches!(self, Self::One(_) | Self::Several(_))
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Target<U> {
        match self {
            Self::Missing => Target::Missing,
            Self::Unknown => Target::Unknown,
            Self::One(one) => Target::One(change(one)),
            Self::Several(all) => Target::Several(all.into_iter().map(change).collect()),
        }
    }
}

/// A command that takes a target, and so may have to ask for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Go,
    Find,
    PickUp,
    Use,
    Block,
    Talk,
    Ask,
    Give,
    LookAt,
}

/// What the parser may know of the writer's situation. It asks only when a text calls for it.
pub trait Situation {
    /// Whether the thing is held, or lies where the writer is.
    fn in_reach(&self, thing: &ThingId) -> bool;

    /// Whoever has exactly this [`name_key`].
    fn player_named(&self, key: &str) -> Option<PlayerId>;

    /// The players whose names the writer may be mistyping, once for each spelling.
    fn players_about(&self) -> Vec<(PlayerId, &str)>;

    fn here(&self) -> Option<&DestinationId>;

    /// The command that the game has just asked the writer to complete.
    fn asked(&self) -> Option<Verb>;

    fn characters_here(&self) -> Vec<CharacterId>;

    /// Whether a code word is anything but a word to the writer just now.
    fn may_send(&self, code_word: &CodeWordId) -> bool;
}

/// A writer with every thing in reach, and nobody about.
pub struct Anywhere;

impl Situation for Anywhere {
    fn in_reach(&self, _: &ThingId) -> bool {
        true
    }

    fn player_named(&self, _: &str) -> Option<PlayerId> {
        None
    }

    fn players_about(&self) -> Vec<(PlayerId, &str)> {
        Vec::new()
    }

    fn here(&self) -> Option<&DestinationId> {
        None
    }

    fn asked(&self) -> Option<Verb> {
        None
    }

    fn characters_here(&self) -> Vec<CharacterId> {
        Vec::new()
    }

    fn may_send(&self, _: &CodeWordId) -> bool {
        true
    }
}
