//! An engaged player gets quick answers; a silent one gets little.

use crate::game::Game;
use crate::ids::PlayerId;

impl Game {
    /// Worked out when asked, so that nobody has to be visited for falling silent.
    pub fn is_dormant(&self, player: PlayerId) -> bool {
        let limit = self.tuning().delays.dormant_after.unwrap_or_else(|| self.calendar.open_day());
        self.player(player).filter(|player| player.is_playing()).is_some_and(|player| {
            player.texting.is_capped || self.open_time() - player.texting.last_at > limit
        })
    }

    pub(super) fn end_dormancy(&mut self, player: PlayerId) {
        let now = self.open_time();
        let texting = &mut self.players.edit(player).texting;
        (texting.last_at, texting.is_capped, texting.unasked) = (now, false, Default::default());
    }

    /// Counts a text that was no reply towards the daily cap.
    pub(crate) fn count_unasked(&mut self, player: PlayerId) {
        let (day, cap) =
            (self.world.day.id, self.world.thrift.daily_cap(self.tuning().limits.daily_texts));
        let texting = &mut self.players.edit(player).texting;
        texting.unasked.add(day, 1);
        texting.is_capped |= texting.unasked.on(day) >= cap;
    }
}
