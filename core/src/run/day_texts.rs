//! What opening, closing, pausing or ending would send.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::rules::{Status, Thrift};
use crate::time::WallTime;

/// How many players would be sent a text by each way of changing the day, if it were done now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DayTexts {
    pub open: u32,
    pub close: u32,
    /// Replies that were waiting go out first.
    pub pause: u32,
    pub end: u32,
}

impl Run {
    pub fn day_texts(&self, now: WallTime) -> DayTexts {
        let mut texts = DayTexts::default();
        let today = self.world.day.id;
        for (id, player) in self.players() {
            let is_awaiting = player.is_active() && self.narrator.has_pending(id);
            let gets_closing = player.is_active()
                && player.hours.began == today
                && player.hours.ended < today
                && self.thrift() < Thrift::NoClosingTexts
                && !self.is_dormant(id);
            let is_up = player.is_playing() && !self.should_rest(id, now);
            texts.open += u32::from(is_up || player.status == Status::Approved);
            texts.close += u32::from(gets_closing || is_awaiting);
            texts.pause += u32::from(is_awaiting);
            texts.end += u32::from(player.is_playing() || player.status == Status::Dead);
        }
        texts
    }
}
