//! Running totals, so that no chart or bill has to read the whole history.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Game, Happening, Input, Outcome};
use crate::sms;
use crate::time::{LocalDay, WallTime};

/// One date in the venue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DayTally {
    pub day: LocalDay,
    pub sign_ups: u32,
    /// The players who sent a text.
    pub players: u32,
    pub texts_in: u64,
    pub texts_out: u64,
    pub segments: u64,
}

/// One player's part in the run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attendance {
    pub joined: WallTime,
    pub last_text: Option<WallTime>,
    /// When they last came somewhere, or went offboard.
    pub last_move: WallTime,
    /// The dates on which they sent a text.
    pub days: u32,
    pub texts_in: u32,
    pub texts_out: u32,
    pub segments: u32,
}

impl Game {
    /// In order of date. A date on which nothing happened is left out.
    pub fn ledger(&self) -> &[DayTally] {
        &self.world.ledger
    }

    pub(super) fn keep_ledger(&mut self, input: &Input, outcome: &Outcome) {
        let now = self.now();
        match (input, &outcome.rejection) {
            (Input::Register(_), None) => {
                self.players.edit(self.world.last.player).attendance.joined = now;
                self.tally(now).sign_ups += 1;
            }
            (Input::Text { player, .. }, None) => {
                let (zone, attendance) =
                    (self.calendar.zone(), &mut self.players.edit(*player).attendance);
                let is_first = attendance
                    .last_text
                    .replace(now)
                    .is_none_or(|last| zone.day(last) != zone.day(now));
                attendance.days += u32::from(is_first);
                attendance.texts_in = attendance.texts_in.saturating_add(1);
                let today = self.tally(now);
                today.players += u32::from(is_first);
                today.texts_in += 1;
            }
            _ => {}
        }
        for event in &outcome.events {
            use Happening::{Approved, Arrived, Died, LeftTown, Removed};
            if let (Some(player), Approved | Arrived(_) | Died | LeftTown | Removed) =
                (event.player, &event.what)
            {
                self.players.edit(player).attendance.last_move = event.wall;
            }
        }
        for text in &outcome.texts {
            let segments = sms::segments(text.prose.as_str());
            let attendance = &mut self.players.edit(text.player).attendance;
            attendance.texts_out = attendance.texts_out.saturating_add(1);
            attendance.segments = attendance.segments.saturating_add(segments);
            let day = self.tally(text.wall);
            day.texts_out += 1;
            day.segments += u64::from(segments);
        }
    }

    fn tally(&mut self, at: WallTime) -> &mut DayTally {
        let (day, ledger) = (self.calendar.zone().day(at), &mut self.world.ledger);
        let position = ledger.partition_point(|tally| tally.day < day);
        if ledger.get(position).is_none_or(|tally| tally.day != day) {
            ledger.insert(position, DayTally { day, ..DayTally::default() });
        }
        &mut ledger[position]
    }
}
