//! Everything that can happen to a run from outside.

use serde::{Deserialize, Serialize};

use crate::ids::{DilemmaId, PlayerId};
use crate::narrator::{OutgoingText, Receipt};
use crate::rules::{
    BLANK, Channel, Culprit, Erasure, PlayTimes, Registration, StaffAction, Thrift,
};
use crate::time::WallTime;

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
    /// A player's text, and when the host acknowledged it or, if it is [late](crate::rules::LATE), when it was sent.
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
    /// Where a player now reads. To the game, notifications are the web.
    SetChannel {
        player: PlayerId,
        channel: Channel,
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
    /// Where players can see the map.
    SetMapLink(Option<String>),
    Staff(StaffAction),
}

impl Input {
    /// What the game must be told when this text has left, if anything.
    pub(crate) fn sending(text: &OutgoingText) -> Option<Self> {
        Some(Self::DilemmaSent { player: text.player, dilemma: text.asks.clone()? })
    }

    /// Blanks someone's name in another player's input, or in one from staff.
    pub fn forget(&mut self, erasure: &Erasure) {
        match self {
            Self::Text { text, .. }
            | Self::Staff(
                StaffAction::Write { text, .. } | StaffAction::Rename { description: text, .. },
            ) => erasure.blank_name(text),
            Self::Staff(StaffAction::Broadcast { text, translations, .. }) => {
                translations.values_mut().chain([text]).for_each(|it| erasure.blank_name(it));
            }
            Self::Register(it) => {
                let words = it.answers.values_mut().chain([&mut it.description]);
                words.for_each(|words| erasure.blank_name(words));
            }
            // A group may be named after its teacher.
            Self::Staff(StaffAction::KeepGroup { group, .. }) => *group = BLANK.into(),
            Self::Staff(StaffAction::Admit(party)) => {
                party.group = BLANK.into();
                for it in &mut party.members {
                    erasure.blank_name(&mut it.nickname);
                    erasure.blank_name(&mut it.description);
                }
            }
            Self::TextExpired { receipt, .. } => receipt.forget(erasure),
            _ => {}
        }
    }

    /// The player whom it is from or about.
    pub fn player(&self) -> Option<PlayerId> {
        use StaffAction::{
            Approve, Erase, Move, Remove, Rename, SetGroup, SetHealth, SetMuted, Write,
        };
        match self {
            Self::Text { player, .. }
            | Self::SetPlayTimes { player, .. }
            | Self::SetChannel { player, .. }
            | Self::DilemmaSent { player, .. }
            | Self::TextExpired { player, .. }
            | Self::Staff(
                Approve { player }
                | SetHealth { player, .. }
                | Move { player, .. }
                | SetMuted { player, .. }
                | SetGroup { player, .. }
                | Remove { player }
                | Rename { player, .. }
                | Erase { player }
                | Write { player, .. },
            ) => Some(*player),
            Self::Staff(StaffAction::SetQuality { player, .. }) => *player,
            _ => None,
        }
    }
}
