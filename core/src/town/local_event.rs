//! Something that happens at a place and a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Scope};
use crate::ids::{ArcId, LocalEventId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LocalEvent {
    pub id: LocalEventId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    #[serde(flatten)]
    pub effect: Effect,
}
