//! Saving money by saying less.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much the game leaves unsaid to save money. Each step includes those before it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Thrift {
    #[default]
    None,
    NoClosingTexts,
    NoHubDescriptions,
    NoAcknowledgements,
    HalfCap,
    QuarterCap,
    CapOfOne,
}

impl Thrift {
    pub const ALL: [Self; 7] = [
        Self::None,
        Self::NoClosingTexts,
        Self::NoHubDescriptions,
        Self::NoAcknowledgements,
        Self::HalfCap,
        Self::QuarterCap,
        Self::CapOfOne,
    ];

    /// The daily cap on unasked texts, where it would usually be `cap`.
    pub fn daily_cap(self, cap: u32) -> u32 {
        match self {
            Self::HalfCap => cap.div_ceil(2),
            Self::QuarterCap => cap.div_ceil(4),
            Self::CapOfOne => 1,
            _ => cap,
        }
    }
}
