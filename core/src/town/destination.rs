//! Where players can go, and how it looks as the day goes by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Facts, Name, Wordings};
use crate::ids::{ArcId, DescriptionId, DestinationId};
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
    /// It is shut to a player until this holds.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// Tells them why.
    pub shut: Option<Wordings>,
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
    pub arc: Option<ArcId>,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    /// While this and its hours hold, it is chosen over those that have none.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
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
    pub arc: Option<ArcId>,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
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

    /// Its word in a town file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Inside => "inside",
            Self::Outside => "outside",
        }
    }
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

    /// The description that holds at `time`. In a gap, the last one without an `if` stays on.
    pub fn description_at(&self, time: GameTime, facts: &impl Facts) -> Option<&Description> {
        let day = facts.day();
        let begun = self.descriptions.iter().filter_map(|it| {
            let (start, end) = day.range(it.from, it.to).into_inner();
            let is_conditional = it.condition.is_some();
            let fits = !is_conditional
                || (day.is_within(it.from, it.to, time) && facts.allow(&it.condition));
            (start <= time && fits).then_some(((is_conditional, time < end, start), it))
        });
        begun.max_by_key(|(rank, _)| *rank).map(|(_, description)| description)
    }

    /// Whether its description takes a player who arrives at `time` inside.
    pub fn is_open(&self, time: GameTime, facts: &impl Facts) -> bool {
        self.has_inside() && self.description_at(time, facts).is_some_and(|current| current.open)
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
