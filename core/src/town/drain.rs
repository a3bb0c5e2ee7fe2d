//! What the clock does to the town, again and again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Chance, Changes, Condition, StoryDay, Template};
use crate::ids::{ArcId, DrainId};
use crate::time::{GameTime, Span, TimeOfDay};

/// In game time. It bounds the moments of a day.
pub const SHORTEST_BEAT: Span = Span::seconds(5);

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drain {
    pub id: DrainId,
    pub arc: Option<ArcId>,
    /// In game time, counted from the start of the story.
    pub every: Span,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// Such as "20%" of those times. Without it, each.
    pub chance: Option<Chance>,
    /// For the stage.
    pub caption: Option<Template>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl StoryDay {
    pub(super) fn beats(self, every: Span) -> impl Iterator<Item = GameTime> {
        (0..self.ends().0).step_by(every.max(SHORTEST_BEAT).millis() as usize).map(GameTime)
    }
}

pub fn is_on_the_beat(time: GameTime, every: Span) -> bool {
    time.0 % every.max(SHORTEST_BEAT).millis() == 0
}
