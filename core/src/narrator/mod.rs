//! From game events to texts. The narrator reads the game and cannot change it.
//!
//! An event becomes [`news`] for those it concerns. News waits in the reader's mind until
//! [`pacing`] says that it is due. Then [`compose`] packs it into texts and adds the [`filler`].

mod compose;
mod elements;
mod filler;
mod guidance;
mod item;
mod lists;
mod mind;
mod news;
mod notices;
mod pacing;
mod page;
mod prose;
mod reader;
mod recap;
mod refusals;
mod story;
mod top_up;

use std::collections::BTreeSet;

pub(crate) use mind::Mind;
pub use mind::Receipt;
pub use prose::{Prose, Quote};
pub use reader::Reader;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::{DilemmaId, EventId, PlayerId, TextId};
use crate::rules::is_default;
use crate::rules::{Channel, Erasure, Game, Records, Spot};
use crate::time::{GameTime, WallTime};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Narrator {
    /// Every player has one.
    pub minds: Records<PlayerId, Mind>,
    /// Derived from the minds.
    due: BTreeSet<(WallTime, PlayerId)>,
    pub last_text: TextId,
}

impl Narrator {
    pub fn restore(minds: Records<PlayerId, Mind>, last_text: TextId) -> Self {
        let due = minds.iter().filter_map(|(player, mind)| Some((mind.due?, player))).collect();
        Self { minds, due, last_text }
    }

    pub fn mind(&self, player: PlayerId) -> &Mind {
        &self.minds[player]
    }

    pub fn reader<'a>(&'a self, game: &'a Game, player: PlayerId) -> Reader<'a> {
        Reader { game, id: player, mind: self.mind(player) }
    }

    pub fn has_pending(&self, player: PlayerId) -> bool {
        !self.mind(player).pending.is_empty()
    }

    /// Whose news is next due, and when. None is while the game is closed.
    pub fn next_due(&self, game: &Game) -> Option<(WallTime, PlayerId)> {
        let &(at, player) = self.due.first().filter(|_| game.is_open())?;
        Some((at.max(game.now()), player))
    }

    pub fn set_due(&mut self, player: PlayerId, due: Option<WallTime>) {
        if self.mind(player).due != due {
            if let Some(before) = std::mem::replace(&mut self.minds.edit(player).due, due) {
                self.due.remove(&(before, player));
            }
            self.due.extend(due.map(|at| (at, player)));
        }
    }
}

/// One text for one player's phone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutgoingText {
    pub id: TextId,
    pub player: PlayerId,
    pub wall: WallTime,
    pub game: GameTime,
    pub kind: TextKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub prominence: Prominence,
    pub prose: Prose,
    /// What it would cost without its filler.
    pub news_segments: u32,
    /// The events that it tells of.
    pub events: Vec<EventId>,
    /// Whether it says that a text of the player's came to nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tells_of_slip: bool,
    /// Whether it may show how the player voted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_secret: bool,
    /// The host reports when this text has left, as that starts the dilemma's timer.
    pub asks: Option<DilemmaId>,
    /// The host hands this back if the text never leaves.
    pub receipt: Receipt,
    /// Where it tells of arriving, for the description that it may have had no room for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<Spot>,
}

impl OutgoingText {
    /// Blanks all that someone wrote, and their name whoever wrote it.
    pub fn forget(&mut self, erasure: &Erasure) {
        self.prose.forget(erasure, self.kind);
        self.receipt.forget(erasure);
    }
}

/// How far a text goes beyond its reader's page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prominence {
    /// No phone stirs for it. Its reader is away, and will find it in their story.
    Quiet,
    #[default]
    Usual,
    /// The first of its reader's day, whenever that begins and whatever else it tells.
    Daily,
}

impl Channel {
    /// Whether such a text goes by SMS, and so costs money.
    pub fn texts(self, kind: TextKind, prominence: Prominence) -> bool {
        match (self, prominence) {
            (Self::Web, _) | (_, Prominence::Quiet) => false,
            (Self::Sms, _) | (_, Prominence::Daily) => true,
            (Self::WebAndDaily, _) => matches!(kind, TextKind::Opening | TextKind::Ending),
        }
    }
}

/// Why a text was sent, the most pressing first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TextKind {
    /// The reply to HELP, REPORT or BLOCK, which no budget may hold back.
    Safety,
    Staff,
    Reply,
    News,
    Speech,
    /// From staff, to many players at once.
    Broadcast,
    /// The start of a day, which everyone gets at once.
    Opening,
    Closing,
    /// The epilogue, for which a budget sets money aside.
    Ending,
}

impl TextKind {
    /// Whether it is worth having late.
    pub fn keeps(self) -> bool {
        matches!(self, Self::Safety | Self::Staff | Self::Ending)
    }

    /// Whether staff may have typed it.
    pub fn is_from_staff(self) -> bool {
        matches!(self, Self::Staff | Self::Broadcast)
    }

    /// Whether it answers something that the player sent.
    pub fn is_asked_for(self) -> bool {
        matches!(self, Self::Safety | Self::Reply)
    }
}
