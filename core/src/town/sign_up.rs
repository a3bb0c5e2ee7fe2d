//! What authors may count on in the words that players give at sign-up.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In characters as a reader counts them. Authors size their texts by these.
pub const MAX_NICKNAME_LENGTH: usize = 20;
pub const MAX_DESCRIPTION_LENGTH: usize = 60;
pub const MAX_ANSWER_LENGTH: usize = 40;

/// In the order of a template's choices: `{player: he|she|they}`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pronouns {
    He,
    She,
    #[default]
    They,
}
