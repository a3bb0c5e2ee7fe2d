//! A word that is found in the real world, and texted to the town.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Owner, Reaction};
use crate::ids::{ArcId, CodeWordId};
use crate::time::TimeOfDay;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CodeWord {
    #[serde(flatten)]
    pub reaction: Reaction,
    /// What players text, in any case and with or without its accents.
    pub word: String,
    pub arc: Option<ArcId>,
    /// Whether it works once for each player, or only for the first to send it.
    #[serde(default = "each_player")]
    pub once_for: Owner,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    /// Makes it no secret: while it works, a player's page has a button that says this.
    pub button: Option<Name>,
}

fn each_player() -> Owner {
    Owner::Player
}

impl CodeWord {
    pub fn id(&self) -> CodeWordId {
        self.reaction.id.as_str().into()
    }
}
