//! Something to say in a text that has room to spare.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Wordings};
use crate::ids::AsideId;
use crate::time::TimeOfDay;

/// Each player reads it at most once, wherever they are.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aside {
    pub id: AsideId,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    pub text: Wordings,
}
