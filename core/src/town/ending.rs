//! How the story comes out, for the town and for each player.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Name, Template, Wordings};
use crate::ids::{EndingId, EpilogueId};

/// The first that holds at the last closing is the town's. The last has no `if`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ending {
    pub id: EndingId,
    /// For the spectator screen and the keepsake, once it is reached.
    pub name: Name,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    pub text: Wordings,
    /// Tells each player what they did towards it.
    pub part: Option<Wordings>,
    /// For the stage.
    pub caption: Option<Template>,
}

/// The first that holds for a player is their last word from the town.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Epilogue {
    pub id: EpilogueId,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    pub text: Wordings,
}
