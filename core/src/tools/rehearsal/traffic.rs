//! How many texts there are, how full, and how long they would wait.

use super::Findings;
use crate::dice::Fingerprint;
use crate::ids::PlayerId;
use crate::protocol::Direction;
use crate::rules::Game;
use crate::sms;
use crate::time::{Span, WallTime};

/// In characters.
const SHORT: usize = 50;

#[derive(Debug, Default)]
pub struct Traffic {
    digest: Fingerprint,
    /// By player.
    today: Vec<Texts>,
    /// The units that texts used, and that their segments had room for.
    used: u64,
    room: u64,
    /// When the gateway will have sent all that it has been given.
    gateway_free: WallTime,
}

#[derive(Debug, Clone, Default)]
struct Texts {
    sent: u32,
    got: u32,
}

impl Traffic {
    pub fn count(
        &mut self,
        found: &mut Findings,
        now: WallTime,
        player: PlayerId,
        direction: Direction,
        text: &str,
    ) {
        self.digest = self.digest.number(now.0.unsigned_abs()).number(player.0).text(text);
        self.today.resize(self.today.len().max(player.0 as usize + 1), Texts::default());
        let today = &mut self.today[player.0 as usize];
        if direction == Direction::In {
            found.texts_in += 1;
            today.sent += 1;
            return;
        }
        found.texts_out += 1;
        found.short_texts += u64::from(text.chars().count() < SHORT);
        today.got += 1;
        let sms::Size { encoding, units, segments } = sms::measure(text);
        let room = encoding.room(segments);
        found.texts_by_fullness[(units * 10 / room).min(9) as usize] += 1;
        self.used += u64::from(units);
        self.room += u64::from(room);
    }

    /// For a text that goes by SMS.
    pub fn send(&mut self, found: &mut Findings, now: WallTime, segments: u32) {
        found.segments_out += u64::from(segments);
        found.longest_wait = found.longest_wait.max(self.gateway_free - now);
        self.gateway_free =
            self.gateway_free.max(now) + Span::hours(1).share(segments, found.sending_rate);
    }

    pub fn end_day(&mut self, found: &mut Findings, game: &Game) {
        for (id, player) in game.players() {
            let Texts { sent, got } =
                self.today.get_mut(id.0 as usize).map(std::mem::take).unwrap_or_default();
            found.player_days_texting += u64::from(sent > 0);
            if player.is_playing() || got > 0 {
                let days = &mut found.player_days_by_texts;
                days.resize(days.len().max(got as usize + 1), 0);
                days[got as usize] += 1;
            }
        }
    }

    pub fn conclude(&self, found: &mut Findings) {
        let days = &found.player_days_by_texts;
        let mut passed = 0;
        let all: u64 = days.iter().sum();
        let median = days.iter().position(|count| {
            passed += count;
            2 * passed >= all
        });
        found.median_texts_a_day = median.unwrap_or(0) as u32;
        found.most_texts_a_day = days.len().saturating_sub(1) as u32;
        found.fullness_percent = (100 * self.used / self.room.max(1)) as u32;
        found.digest = format!("{:016x}", self.digest.value());
    }
}
