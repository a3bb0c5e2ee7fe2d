//! The one way in which content acts on a player.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Changes, Response, Side, Wordings};
use crate::ids::{
    CharacterId, CodeWordId, CriterionId, DilemmaId, LocalEventId, MissionId, ReactionId, ThingId,
    TopicId,
};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    pub text: Option<Wordings>,
    /// A change of health.
    #[schemars(range(min = -100, max = 100))]
    pub health: Option<i8>,
    /// A loss of health stops here.
    #[schemars(range(max = 100))]
    pub floor: Option<u8>,
    /// A gain of health stops here.
    #[schemars(range(max = 100))]
    pub ceiling: Option<u8>,
    /// Replaces the player's description. It completes "You are ...".
    pub description: Option<Wordings>,
    /// Goes after the player's description: "soaked to the skin".
    pub description_add: Option<Wordings>,
    /// Moves the player, whether or not the destination is open.
    #[serde(rename = "move")]
    pub moves: Option<Side>,
    /// Makes them put down what they carry.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lets_go: bool,
    #[serde(flatten)]
    pub changes: Changes,
}

impl Effect {
    pub fn is_harmful(&self) -> bool {
        self.health.is_some_and(|change| change < 0)
    }
}

/// Points at one effect by ids, so that it holds across releases and languages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EffectRef {
    pub source: Source,
    pub audience: Audience,
}

/// A piece of content that has effects.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    LocalEvent(LocalEventId),
    Dilemma(DilemmaId),
    Response(DilemmaId, Response),
    Thing(ThingId),
    Mission(MissionId),
    Criterion(MissionId, CriterionId),
    Reply(CharacterId, TopicId, ReactionId),
    Gift(CharacterId, ReactionId),
    Use(ThingId, ReactionId),
    Drop(ThingId, ReactionId),
    CodeWord(CodeWordId),
    Meeting(CharacterId),
}

/// Who an effect is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// The player whom it is all about; for a thing, its user when there is no subject.
    Player,
    /// The user of a thing, when there is a subject.
    User,
    /// The subject of a thing, or a mission's player in need.
    Subject,
    /// The others in the silo.
    Bystanders,
    /// Those in the other silos on that side.
    Nearby,
}

impl Source {
    pub fn on(&self, audience: Audience) -> EffectRef {
        EffectRef { source: self.clone(), audience }
    }

    /// The character whose words it is.
    pub fn character(&self) -> Option<&CharacterId> {
        if let Self::Reply(who, ..) | Self::Gift(who, _) | Self::Meeting(who) = self {
            Some(who)
        } else {
            None
        }
    }
}

/// Its path in the town.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LocalEvent(id) => write!(f, "event.{id}"),
            Self::Dilemma(id) => write!(f, "dilemma.{id}"),
            Self::Response(id, response) => write!(f, "dilemma.{id}.{}", response.key()),
            Self::Thing(id) => write!(f, "thing.{id}"),
            Self::Mission(id) => write!(f, "mission.{id}"),
            Self::Criterion(mission, id) => write!(f, "mission.{mission}.criterion.{id}"),
            Self::Reply(who, topic, id) => write!(f, "character.{who}.topic.{topic}.reply.{id}"),
            Self::Gift(who, id) => write!(f, "character.{who}.gift.{id}"),
            Self::Use(thing, id) => write!(f, "thing.{thing}.use.{id}"),
            Self::Drop(thing, id) => write!(f, "thing.{thing}.drop.{id}"),
            Self::Meeting(who) => write!(f, "character.{who}.on_meeting"),
            Self::CodeWord(id) => write!(f, "code_word.{id}"),
        }
    }
}
