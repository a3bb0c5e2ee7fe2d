//! A change to the whole town, which comes once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Changes, Condition, Template, Wordings};
use crate::ids::{ArcId, DestinationId, TurningPointId};
use crate::time::TimeOfDay;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TurningPoint {
    pub id: TurningPointId,
    pub arc: Option<ArcId>,
    /// Without it, it fires when its `if` first holds.
    pub at: Option<TimeOfDay>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    #[serde(flatten)]
    pub outcome: Consequence,
    /// What comes of it if its `if` fails at its hour.
    pub otherwise: Option<Consequence>,
}

/// What a turning point does.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Consequence {
    /// Goes to everyone in town.
    pub text: Option<Wordings>,
    /// In its place, for a dormant player to read when they come back.
    pub recap: Option<Wordings>,
    /// For the stage, until another takes its place.
    pub caption: Option<Template>,
    #[serde(flatten)]
    pub changes: Changes,
    /// These are open from now on, whatever their own hours and `if` say.
    pub open: Vec<DestinationId>,
    /// These are shut from now on.
    pub close: Vec<DestinationId>,
    /// Whether the story ends here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends: bool,
}

/// Which way a turning point went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Branch {
    Held,
    Otherwise,
}

impl TurningPoint {
    pub fn consequence(&self, branch: Branch) -> Option<&Consequence> {
        match branch {
            Branch::Held => Some(&self.outcome),
            Branch::Otherwise => self.otherwise.as_ref(),
        }
    }
}
