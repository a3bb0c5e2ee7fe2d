//! What a text can mean.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::{CharacterId, CodeWordId, DestinationId, PlayerId, ThingId};
use crate::time::Span;
use crate::town::{Keyword, Letter};

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    Command(Command),
    /// A command, and the rest of the text, to be read once that has been carried out.
    Chain(Command, String),
    Noise(Noise),
    NotUnderstood,
}

impl Reading {
    /// The first, if there are several.
    pub fn command(self) -> Option<Command> {
        match self {
            Self::Command(command) | Self::Chain(command, _) => Some(command),
            Self::Noise(_) | Self::NotUnderstood => None,
        }
    }
}

/// A text that its sender did not write.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    /// A phone passing on that its owner liked a text.
    Reaction,
    AutoReply,
    /// A picture, an emoji, or no more than a quotation or a footer.
    Empty,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Go(Target<DestinationId>),
    Say(String),
    /// Speech that is meant for one player, and so is not made without them.
    Tell(PlayerId, String),
    Find(Target<PlayerId>),
    PickUp(Target<ThingId>),
    Drop(Target<ThingId>),
    /// What, and on whom.
    Use(Target<ThingId>, Target<Noun>),
    Update,
    Enquire(Enquiry),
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

/// A question about playing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Enquiry {
    Greeting,
    HowToPlay,
    /// How to give one command.
    HowTo(Keyword),
    WhereTo,
    WhatHeld,
    WhoIsHere,
    WhatIsHere,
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
            Self::Say(_) | Self::Tell(..) => "say",
            Self::Find(_) => "find",
            Self::PickUp(_) => "pick_up",
            Self::Drop(_) => "drop",
            Self::Use(..) => "use",
            Self::Help(_)
            | Self::Enquire(Enquiry::Greeting | Enquiry::HowToPlay | Enquiry::HowTo(_)) => "help",
            Self::Update | Self::Enquire(_) => "update",
            Self::Answer(_) => "answer",
            Self::Rest(_) => "rest",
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
            Self::Say(_) | Self::Tell(..) => Keyword::Say,
            Self::Find(_) => Keyword::Find,
            Self::PickUp(_) => Keyword::PickUp,
            Self::Drop(_) => Keyword::Drop,
            Self::Use(..) => Keyword::Use,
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
            Self::Answer(_) | Self::CodeWord(_) | Self::Enquire(_) => return None,
        })
    }

    /// What it acts on, or for GIVE on whom. None if it takes no target.
    pub fn target(&self) -> Option<Target<Noun>> {
        Some(match self {
            Self::Go(to) => to.clone().map(Noun::Destination),
            Self::PickUp(it) | Self::Drop(it) | Self::Use(it, _) => it.clone().map(Noun::Thing),
            Self::Find(whom) | Self::Block(whom) => whom.clone().map(Noun::Player),
            Self::Talk(to) | Self::Ask(to, _) => to.clone().map(Noun::Character),
            Self::Give(_, noun) | Self::LookAt(noun) => noun.clone(),
            Self::Tell(whom, _) => Target::One(Noun::Player(*whom)),
            _ => return None,
        })
    }

    /// Whether the words after its keyword name something.
    pub(super) fn has_found(&self) -> bool {
        matches!(self, Self::Use(Target::Missing, Target::One(_)) | Self::Give(Some(_), _))
            || self.target().is_some_and(|it| it.is_found())
    }

    /// Whether it can be carried out with no more said.
    pub(super) fn is_whole(&self) -> bool {
        match (self, self.target()) {
            (Self::Drop(_) | Self::Use(..) | Self::Talk(_) | Self::Ask(..), target) => {
                target != Some(Target::Unknown)
            }
            (_, target) => target.is_none_or(|it| it.is_found()),
        }
    }

    /// Whether all that follows its keyword is the player's own words.
    pub(super) fn is_verbatim(&self) -> bool {
        matches!(self, Self::Say(_) | Self::Tell(..) | Self::Help(_) | Self::Report(_))
    }
}

/// What the words after a keyword name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target<T> {
    Missing,
    Unknown,
    One(T),
    /// Each of these fits about as well as the others. If there is only one, it fits too poorly to act on.
    Several(Vec<T>),
}

impl<T> Target<T> {
    /// With none, it is missing.
    pub fn of(mut all: Vec<T>) -> Self {
        match all.len() {
            0 => Self::Missing,
            1 => Self::One(all.remove(0)),
            _ => Self::Several(all),
        }
    }

    pub fn into_vec(self) -> Vec<T> {
        match self {
            Self::Missing | Self::Unknown => Vec::new(),
            Self::One(one) => vec![one],
            Self::Several(all) => all,
        }
    }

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

impl Verb {
    pub fn keyword(self) -> Keyword {
        match self {
            Self::Go => Keyword::Go,
            Self::Find => Keyword::Find,
            Self::PickUp => Keyword::PickUp,
            Self::Use => Keyword::Use,
            Self::Block => Keyword::Block,
            Self::Talk | Self::Ask => Keyword::Talk,
            Self::Give => Keyword::Give,
            Self::LookAt => Keyword::LookAt,
        }
    }
}
