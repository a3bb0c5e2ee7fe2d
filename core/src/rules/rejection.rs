//! What staff and hosts are told when the game will not do as they ask.

use super::registration::MOST_PERIODS;
use serde::{Deserialize, Serialize};

use super::RegistrationError;
use crate::ids::{CharacterId, DestinationId, PlayerId, QualityId};
use crate::town::parser::Unteachable;

/// Why an input had no effect. A player's text is never rejected: it gets a reply instead.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    #[error(transparent)]
    Registration(#[from] RegistrationError),
    #[error(transparent)]
    Unteachable(#[from] Unteachable),
    #[error("there is no player {0}")]
    NoSuchPlayer(PlayerId),
    #[error("player {0} is not in the town")]
    NotPlaying(PlayerId),
    #[error("player {0} is not waiting for approval")]
    NotAwaitingApproval(PlayerId),
    #[error("there is no destination `{0}`")]
    NoSuchDestination(DestinationId),
    #[error("`{0}` has no inside")]
    NoInside(DestinationId),
    #[error("there is no character `{0}`")]
    NoSuchCharacter(CharacterId),
    #[error("the town has no quality `{0}`")]
    NoSuchQuality(QualityId),
    #[error("`{0}` is {1}")]
    LevelOutOfRange(QualityId, String),
    #[error("the game counts `{0}` itself, so it cannot be set")]
    CountedByTheGame(QualityId),
    #[error("a player has up to {MOST_PERIODS} periods of play in a day")]
    TooManyPeriods,
    #[error("health runs from 0 to 100")]
    HealthOutOfRange,
    #[error("a text from staff has from 1 to {} characters", crate::town::parser::MAX_TEXT_LENGTH)]
    TextOutOfRange,
    #[error("give a time that is still to come, and within a week")]
    TimeOutOfRange,
    #[error(
        "the server's clock has jumped, so the town stays closed until an admin says what the time is"
    )]
    ClockInDoubt,
    #[error("the game is already closed")]
    AlreadyClosed,
    #[error("only a hosted run can skip ahead, and only while it is running")]
    CannotSkip,
    #[error("there is nothing left to skip to, but the end")]
    NothingToSkipTo,
    #[error("{0}")]
    Unpublishable(String),
    #[error("{0}")]
    Calendar(crate::town::CalendarError),
    #[error("the game has ended")]
    Ended,
}
