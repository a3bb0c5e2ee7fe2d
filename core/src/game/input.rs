//! Everything that can happen to a game from outside.

use serde::{Deserialize, Serialize};

use super::{PlayTimes, Registration, RegistrationError, Spot};
use crate::ids::{DestinationId, DilemmaId, GroupId, PlayerId};
use crate::narrator::Receipt;
use crate::time::WallTime;
use crate::town::Tuning;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Time has passed: do up to this many of the things that are due.
    Tick {
        limit: u32,
    },
    /// The engine panicked on something, which the host now passes over.
    SetAside(Culprit),
    /// The host was not running from `since` until now.
    Resumed {
        since: WallTime,
    },
    /// The run has been restored from a backup, and closes until staff or the schedule open it.
    Restored,
    /// The host's clock has jumped. The game stands still until it is known what the time is.
    ClockDoubted,
    ClockTrusted,
    /// A player's text, and when the host acknowledged it or, if it is [late](super::LATE), when it was sent.
    Text {
        player: PlayerId,
        text: String,
        received: WallTime,
    },
    Register(Box<Registration>),
    /// With none, the player plays whenever the game is open.
    SetPlayTimes {
        player: PlayerId,
        times: Option<PlayTimes>,
    },
    /// A text that asks this dilemma has left for the player's phone.
    DilemmaSent {
        player: PlayerId,
        dilemma: DilemmaId,
    },
    /// A text never left, so the player wasn't told after all.
    TextExpired {
        player: PlayerId,
        receipt: Receipt,
        asked: Option<DilemmaId>,
    },
    SetThrift(Thrift),
    Staff(StaffAction),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    /// An input, in whose place this one stands.
    Input,
    /// The next thing that is due.
    Timer,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StaffAction {
    /// Opens now, or if the game is open changes when it closes. Without `until`, it closes at
    /// the next closing in the schedule.
    Open {
        silently: bool,
        until: Option<WallTime>,
    },
    /// Without `until`, it opens again at the next opening in the schedule.
    Close {
        silently: bool,
        until: Option<WallTime>,
    },
    End,
    Tune(Box<Tuning>),
    Approve {
        player: PlayerId,
    },
    SetHealth {
        player: PlayerId,
        health: u8,
    },
    Move {
        player: PlayerId,
        to: Spot,
    },
    SetMuted {
        player: PlayerId,
        muted: bool,
    },
    /// Within one group, adults and under-18s mix.
    SetGroup {
        player: PlayerId,
        group: Option<GroupId>,
    },
    Remove {
        player: PlayerId,
    },
    Write {
        player: PlayerId,
        text: String,
    },
    /// To everyone in town, or at one destination. Those who are resting get it when they wake.
    Broadcast {
        at: Option<DestinationId>,
        text: String,
    },
    /// Takes the player out of town without a word, and forgets all that they said of themselves.
    Erase {
        player: PlayerId,
    },
}

/// How much the game leaves unsaid to save money. Each step includes those before it.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Thrift {
    #[default]
    None,
    NoClosingTexts,
    NoHubDescriptions,
    NoAcknowledgements,
    HalfCap,
    QuarterCap,
    CapOfOne,
}

impl Thrift {
    pub const ALL: [Self; 7] = [
        Self::None,
        Self::NoClosingTexts,
        Self::NoHubDescriptions,
        Self::NoAcknowledgements,
        Self::HalfCap,
        Self::QuarterCap,
        Self::CapOfOne,
    ];

    /// The daily cap on unasked texts, where it would usually be `cap`.
    pub fn daily_cap(self, cap: u32) -> u32 {
        match self {
            Self::HalfCap => cap.div_ceil(2),
            Self::QuarterCap => cap.div_ceil(4),
            Self::CapOfOne => 1,
            _ => cap,
        }
    }
}

/// Why an input had no effect. A player's text is never rejected: it gets a reply instead.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    #[error(transparent)]
    Registration(#[from] RegistrationError),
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
    #[error("health runs from 0 to 100")]
    HealthOutOfRange,
    #[error("a text from staff has from 1 to {} characters", crate::parser::MAX_TEXT_LENGTH)]
    TextOutOfRange,
    #[error("give a time that is still to come, and within a week")]
    TimeOutOfRange,
    #[error(
        "the server's clock has jumped, so the town stays closed until an admin says what the time is"
    )]
    ClockInDoubt,
    #[error("the game is already closed")]
    AlreadyClosed,
    #[error("{0}")]
    Unpublishable(String),
    #[error("the game has ended")]
    Ended,
}

impl Input {
    /// The player whom it is from or about.
    pub fn player(&self) -> Option<PlayerId> {
        use StaffAction::{Approve, Erase, Move, Remove, SetGroup, SetHealth, SetMuted, Write};
        match self {
            Self::Text { player, .. }
            | Self::SetPlayTimes { player, .. }
            | Self::DilemmaSent { player, .. }
            | Self::TextExpired { player, .. }
            | Self::Staff(
                Approve { player }
                | SetHealth { player, .. }
                | Move { player, .. }
                | SetMuted { player, .. }
                | SetGroup { player, .. }
                | Remove { player }
                | Erase { player }
                | Write { player, .. },
            ) => Some(*player),
            _ => None,
        }
    }
}
