//! Why a player's text came to nothing.

use serde::{Deserialize, Serialize};

use crate::ids::{CharacterId, DestinationId, PlayerId, ThingId, VoteId};
use crate::time::WallTime;
use crate::town::parser::{Noun, Verb};

/// A command that failed. This is ordinary play, and the narrator gives it words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    NoTarget(Verb),
    Ambiguous(Verb, Vec<Noun>),
    TooWeak(Verb),
    NoSuchDestination,
    AlreadyThere {
        shut_out: bool,
    },
    NothingSaid,
    SpeechTooLong,
    SpeechUsedUp,
    SpeechHasContact,
    Muted,
    NoSuchPlayer,
    PlayerElsewhere(PlayerId),
    PlayerGone(PlayerId),
    PlayerResting(PlayerId),
    FindOnTheWay,
    NotHere,
    NothingHere,
    NothingHeld,
    AlreadyHeld(ThingId),
    NothingHappens(ThingId),
    NoDilemma,
    NobodyToBlock,
    BlockedTooMany,
    /// A destination that has no inside, and is closed to the player.
    Shut(DestinationId),
    CharacterElsewhere(CharacterId),
    Declined(CharacterId, ThingId),
    NotCarried(ThingId),
    HandsFull(PlayerId),
    TooWeakToTake(PlayerId),
    NoVote,
    CodeWordUsed,
    CodeWordTaken,
    NoUseTo(PlayerId, ThingId),
    /// The thing was to be used on something that is nobody.
    NoSuchSubject(ThingId),
    NoWayYet,
    StillOnTheWay,
    Guarded(CharacterId),
    AnsweredAlready,
    /// No letter that it offers, for a vote that has no text to send again.
    LetterWanted(VoteId),
}

impl Refusal {
    pub fn is_of_block(&self) -> bool {
        match self {
            Self::NoTarget(verb) | Self::Ambiguous(verb, _) => *verb == Verb::Block,
            other => matches!(other, Self::NobodyToBlock | Self::BlockedTooMany),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ignored {
    Reaction,
    AutoReply,
    /// It has no words of its sender's own.
    Empty,
    /// Error replies are paused.
    NotUnderstood,
}

/// Why a player's texts are not being played.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standstill {
    NotStarted,
    /// The text was held up for hours on its way.
    Late,
    Closed {
        since: WallTime,
        reopens: Option<WallTime>,
    },
    Ended,
    Dead,
    Gone,
}
