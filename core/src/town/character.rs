//! Someone in the story whom players can talk to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reaction::usually_taken;
use super::{Condition, Effect, Name, OneOrMany, Pronouns, Reaction, Scope, Side, Wordings};
use crate::ids::{ArcId, CharacterId, ThingId, TopicId};
use crate::time::Span;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Character {
    pub id: CharacterId,
    pub arc: Option<ArcId>,
    pub name: Name,
    /// What else players may call them.
    #[serde(default)]
    pub aliases: Vec<Name>,
    #[serde(default)]
    pub pronouns: Pronouns,
    /// Where they are, and when.
    #[serde(default)]
    pub scopes: Vec<Scope>,
    /// Without it, they are met on both sides of the door.
    pub side: Option<Side>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// They are in one of their scopes' places at a time, and move on after this much game time.
    pub roams: Option<Span>,
    /// Whether nothing can be picked up while they are there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guards: bool,
    /// On a player who arrives where they are, or to whom they roam.
    pub on_meeting: Option<Effect>,
    /// For LOOK AT.
    pub look: Wordings,
    /// For TALK TO. The topics follow it.
    pub greeting: Wordings,
    /// For a question that fits no topic.
    pub unknown: Wordings,
    /// For a thing that they have no use for.
    pub declines: Option<Wordings>,
    #[serde(default, rename = "topic")]
    pub topics: Vec<Topic>,
    #[serde(default, rename = "gift")]
    pub gifts: Vec<Gift>,
}

/// What a character can be asked about.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Topic {
    pub id: TopicId,
    /// As it follows ASK ABOUT: "the bell".
    pub name: Name,
    #[serde(default)]
    pub aliases: Vec<Name>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// Whether a greeting leaves it out.
    #[serde(default)]
    pub secret: bool,
    /// The first that holds and is new to the player is given, or else the one heard longest ago.
    #[serde(default, rename = "reply")]
    pub replies: Vec<Reaction>,
}

/// What comes of giving a character a thing.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gift {
    #[serde(flatten)]
    pub reaction: Reaction,
    /// Without it, anything.
    pub thing: Option<OneOrMany<ThingId>>,
    /// Whether the thing is used up. If not, the player keeps it.
    #[serde(default = "usually_taken")]
    pub taken: bool,
}

impl Character {
    pub fn topic(&self, id: &TopicId) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.id == *id)
    }
}

impl Gift {
    pub fn is_of(&self, thing: &ThingId) -> bool {
        self.thing.as_ref().is_none_or(|things| things.contains(thing))
    }
}
