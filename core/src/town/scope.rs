//! Where and when content can happen.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::OneOrMany;
use crate::ids::DestinationId;
use crate::time::TimeOfDay;

/// Names the hub in a scope, so no destination may have this id.
pub const HUB: &str = "hub";

/// Without `from` it starts with the day, and without `to` it ends with it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// Destinations, or "hub".
    pub at: OneOrMany<DestinationId>,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
}
