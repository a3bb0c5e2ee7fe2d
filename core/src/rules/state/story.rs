//! What the town remembers, and what each player's story does.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::ids::{
    CharacterId, CodeWordId, DestinationId, DilemmaId, DrainId, EndingId, QualityId, ReactionId,
    TopicId, TurningPointId, VoteId, WordId,
};
use crate::time::GameTime;
use crate::town::{Branch, Level};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub fired: BTreeMap<TurningPointId, Branch>,
    /// What turning points have opened and shut.
    pub doors: BTreeMap<DestinationId, Door>,
    /// The votes that have opened.
    pub polls: BTreeMap<VoteId, Poll>,
    /// Of those that work once for the town.
    pub code_words: BTreeSet<CodeWordId>,
    pub ending: Option<EndingId>,
    /// Each takes a round of the players. The first may be under way.
    pub announcements: VecDeque<Announcement>,
    /// The rooms of a dark map.
    pub explored: BTreeSet<DestinationId>,
    pub roamers: BTreeMap<CharacterId, DestinationId>,
    pub collected: BTreeMap<QualityId, BTreeSet<(QualityId, WordId)>>,
    /// Whose is on the stage.
    pub caption: Option<Caption>,
    /// Of the stage's teams, as each vote opened.
    pub sizes: Vec<Vec<u32>>,
    /// Nobody had a chance to slow the drains before this, so those that are still due are passed over.
    pub skipped_to: Option<GameTime>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caption {
    Turn(TurningPointId, Branch),
    Drain(DrainId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Door {
    Open,
    Shut,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Poll {
    /// By letter.
    pub counts: [u32; 3],
    pub is_closed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Announcement {
    Turn(TurningPointId, Branch),
    Vote,
}

/// Each is a record, so that storing one change costs the same however many there are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TownQuality {
    pub id: QualityId,
    pub level: Level,
}

/// What one character has said to one player.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Talk {
    pub greetings: u32,
    /// How often they have not known.
    pub shrugs: u32,
    /// The one heard longest ago comes first.
    pub replies: Vec<HeardReply>,
}

/// With how often it has been given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HeardReply(pub TopicId, pub ReactionId, pub u32);

/// A dilemma that waits for the open question to be over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Queued {
    pub dilemma: DilemmaId,
    /// It lapses if the player is no longer here.
    pub at: Option<DestinationId>,
}

impl Talk {
    pub fn position(&self, topic: &TopicId, reply: &ReactionId) -> Option<usize> {
        self.replies.iter().position(|it| it.0 == *topic && it.1 == *reply)
    }

    pub fn times_heard(&self, topic: &TopicId, reply: &ReactionId) -> u32 {
        self.position(topic, reply).map_or(0, |at| self.replies[at].2)
    }
}
