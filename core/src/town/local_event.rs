//! Something that happens at a place and a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Effect, Scope};
use crate::ids::{ArcId, LocalEventId};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LocalEvent {
    pub id: LocalEventId,

    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,

    #[serde(flatten)]
    pub effect: Effect,
}
