//! SAY.

use super::has_contact_details;
use crate::game::{Game, Happening, Refusal};
use crate::ids::PlayerId;
use crate::{narrator, sms};

/// How much of what a player heard goes with their report.
const REMEMBERED: usize = 10;

impl Game {
    pub(super) fn say(&mut self, player: PlayerId, words: &str) -> Result<(), Refusal> {
        // Within its double quotes, speech must not be able to pass for the game or for others.
        let words = sms::tidy(words).replace('"', "'");
        let (record, limits, day) =
            (&self.players[player], &self.tuning().limits, self.world.day.id);
        let hearers = self.company(player);
        let segments = narrator::speech_segments(self, player, &hearers, &words);
        let allowance = limits.daily_speech.saturating_sub(record.texting.spoken.on(day));
        if words.is_empty() {
            return Err(Refusal::NothingSaid);
        } else if record.is_muted {
            return Err(Refusal::Muted);
        } else if has_contact_details(&words) {
            return Err(Refusal::SpeechHasContact);
        } else if allowance == 0 {
            return Err(Refusal::SpeechUsedUp);
        } else if segments > limits.speech_segments.min(allowance) {
            return Err(Refusal::SpeechTooLong);
        }
        if !hearers.is_empty() {
            self.players.edit(player).texting.spoken.add(day, segments);
        }
        self.note_speech(player, &hearers);
        self.prolong_meeting(player);
        self.emit_in_silo(player, Happening::Said { words });
        for hearer in hearers {
            if self.is_dormant(hearer) {
                continue;
            }
            let heard = &mut self.players.edit(hearer).past.heard;
            heard.push_back(self.world.last.event);
            heard.drain(..heard.len().saturating_sub(REMEMBERED));
        }
        Ok(())
    }
}
