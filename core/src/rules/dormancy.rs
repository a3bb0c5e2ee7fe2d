//! An engaged player gets quick answers; a silent one gets little.

use super::state::Batch;
use super::{Cause, Game, GameEvent, Happening, World};
use crate::ids::PlayerId;
use crate::sms::Encoding;

/// About what the speaker's name and the town's words add to a remark, in characters.
const BESIDE_A_REMARK: u32 = 20;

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
        texting.last_at = now;
        texting.is_capped = false;
        texting.unasked = Default::default();
    }
}

/// Counts news that nobody asked for towards its readers' daily cap. It counts what happened, and
/// not the texts that tell of it, so that no wording can make anyone dormant.
pub(crate) fn count_unasked(game: &mut Game, events: &[GameEvent]) {
    for event in events {
        let own = event.player.filter(|_| event.what.is_news());
        for &reader in own.iter().chain(event.audience()) {
            let is_reading = game.players[reader].is_active() && !game.is_dormant(reader);
            if is_reading && event.cause != Cause::Text(reader) {
                count(game, reader, &event.what);
            }
        }
    }
}

fn count(game: &mut Game, reader: PlayerId, what: &Happening) {
    let World { now, ref tuning, day, .. } = game.world;
    let thrift = game.thrift_for(reader);
    let texting = &mut game.players.edit(reader).texting;
    let Batch { due, speech } = texting.batch;
    let room = tuning.limits.speech_segments.saturating_mul(Encoding::Gsm7.part());
    let (is_new, batch) = match what {
        Happening::Said { words } => {
            let length = words.chars().count() as u32 + BESIDE_A_REMARK;
            let gathered = Batch { due, speech: speech.saturating_add(length) };
            let next = now.max(due + tuning.delays.gather_speech);
            match now < due {
                true if gathered.speech <= room => (false, gathered),
                true => (true, Batch { due, speech: length }),
                false => (true, Batch { due: next, speech: length }),
            }
        }
        _ => (now > due, Batch { due: now, speech: 0 }),
    };
    texting.batch = batch;
    texting.unasked.add(day.id, u32::from(is_new));
    texting.is_capped |= texting.unasked.on(day.id) >= thrift.daily_cap(tuning.limits.daily_texts);
}
