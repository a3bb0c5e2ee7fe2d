//! Where players can go, and how it looks as the day goes by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, StoryDay, Wordings};
use crate::ids::{DescriptionId, DestinationId};
use crate::time::{GameTime, Span, TimeOfDay};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Destination {
    pub id: DestinationId,
    /// As it stands in a sentence: "the library".
    pub name: Name,
    /// For a player's first visit: "the library on Salt Street".
    pub long_name: Option<Name>,
    /// For the map: "Library".
    pub label: Option<Name>,
    /// What else players may call it.
    #[serde(default)]
    pub aliases: Vec<Name>,
    /// How many players see and hear each other here.
    #[serde(default = "usual_silo_size")]
    #[schemars(range(min = 1, max = 100))]
    pub silo_size: u8,
    /// Whether new players may start here.
    #[serde(default)]
    pub entry: bool,
    /// Makes it a hospital. The unhelped are carried to the town's first one.
    pub heals: Option<Healing>,
    #[serde(default, rename = "description")]
    pub descriptions: Vec<Description>,
}

fn usual_silo_size() -> u8 {
    5
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Healing {
    #[schemars(range(min = 1, max = 100))]
    pub amount: u8,
    /// In game time.
    pub every: Span,
}

/// How a destination looks for a part of the day.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Description {
    pub id: DescriptionId,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    /// Whether arriving players go inside, where there is an inside.
    #[serde(default = "usually_open")]
    pub open: bool,
    pub outside: Wordings,
    /// Sent where the long text does not fit.
    pub outside_short: Option<Wordings>,
    pub inside: Option<Wordings>,
    /// Sent where the long text does not fit.
    pub inside_short: Option<Wordings>,
}

fn usually_open() -> bool {
    true
}

/// How the way between destinations looks. Several may be valid at once.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HubDescription {
    pub id: DescriptionId,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    pub text: Wordings,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Inside,
    Outside,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Inside, Self::Outside];
}

impl Destination {
    pub fn label(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    /// All that a player may call it.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.label).chain(&self.aliases)
    }

    pub fn has_inside(&self) -> bool {
        self.descriptions.iter().any(|description| description.inside.is_some())
    }

    /// The description that holds at `time`. In a gap, the last one stays on.
    pub fn description_at(&self, day: StoryDay, time: GameTime) -> Option<&Description> {
        let begun = self.descriptions.iter().filter_map(|description| {
            let range = day.range(description.from, description.to);
            (*range.start() <= time).then_some(((time < *range.end(), *range.start()), description))
        });
        begun.max_by_key(|(rank, _)| *rank).map(|(_, description)| description)
    }

    /// Whether a player who arrives at `time` goes inside.
    pub fn is_open(&self, day: StoryDay, time: GameTime) -> bool {
        self.has_inside() && self.description_at(day, time).is_some_and(|current| current.open)
    }
}

impl Description {
    pub fn long(&self, side: Side) -> Option<&Wordings> {
        match side {
            Side::Inside => self.inside.as_ref(),
            Side::Outside => Some(&self.outside),
        }
    }

    pub fn short(&self, side: Side) -> Option<&Wordings> {
        match side {
            Side::Inside => self.inside_short.as_ref(),
            Side::Outside => self.outside_short.as_ref(),
        }
    }
}
