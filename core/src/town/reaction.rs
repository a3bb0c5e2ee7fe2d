//! How content answers something that a player does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Effect};
use crate::ids::{DilemmaId, MissionId, ReactionId};

/// Of several, the first that holds is the one.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reaction {
    pub id: ReactionId,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    #[serde(flatten)]
    pub effect: Effect,
    /// A dilemma to put. It holds only for a player who has not had that.
    pub dilemma: Option<DilemmaId>,
    /// A mission to start. It holds only for a player who can be given that.
    pub mission: Option<MissionId>,
}

pub(super) fn usually_taken() -> bool {
    true
}
