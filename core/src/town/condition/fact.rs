//! What a condition can read.

use crate::ids::{
    CharacterId, CodeWordId, DilemmaId, LocalEventId, MissionId, QualityId, TurningPointId, VoteId,
    WordId,
};
use crate::town::Keyword;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Quality(QualityId),

    // Of the town.
    /// Of the run, from 1.
    Day,
    /// In minutes of the story.
    Time,
    /// Those who have played lately.
    Players,
    Happened(TurningPointId),
    Ending,
    Variant(WordId),

    // Of one player.
    Health,
    Others,
    Place,
    Side,
    Held,
    WithInNeed,
    Answered(DilemmaId),
    Voted(VoteId),
    Mission(MissionId),
    Seen(LocalEventId),
    Met(CharacterId),
    Found(CodeWordId),
    Used(Keyword),
    /// Whether collecting their words in this quality would add to it.
    NewTo(QualityId),
}

impl Fact {
    /// Whether it differs from player to player. For a quality, that depends on its owner.
    pub fn is_personal(&self) -> bool {
        *self >= Self::Health
    }

    /// Whether a text that turns on it must stay off the spectator screen.
    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Voted(_))
    }
}
