//! Running totals, so that no chart or bill has to read the whole history. No rule reads them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Game, GameEvent, Happening};
use crate::ids::PlayerId;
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
    pub fn tallies(&self) -> &[DayTally] {
        &self.world.tallies
    }
}

pub(super) fn count_event(game: &mut Game, event: &GameEvent) {
    use Happening::{Approved, Arrived, Died, LeftTown, Registered, Removed};
    match (event.player, &event.what) {
        (Some(player), Registered) => {
            game.players.edit(player).attendance.joined = event.wall;
            today(game).sign_ups += 1;
        }
        (Some(player), Approved | Arrived(_) | Died | LeftTown | Removed) => {
            game.players.edit(player).attendance.last_move = event.wall;
        }
        _ => {}
    }
}

pub(super) fn count_text_in(game: &mut Game, player: PlayerId) {
    let now = game.now();
    let zone = game.calendar.zone();
    let attendance = &mut game.players.edit(player).attendance;
    let is_first =
        attendance.last_text.replace(now).is_none_or(|last| zone.day(last) != zone.day(now));
    attendance.days += u32::from(is_first);
    attendance.texts_in = attendance.texts_in.saturating_add(1);
    let today = today(game);
    today.players += u32::from(is_first);
    today.texts_in += 1;
}

pub(crate) fn count_text_out(game: &mut Game, player: PlayerId, segments: u32) {
    let attendance = &mut game.players.edit(player).attendance;
    attendance.texts_out = attendance.texts_out.saturating_add(1);
    attendance.segments = attendance.segments.saturating_add(segments);
    let today = today(game);
    today.texts_out += 1;
    today.segments += u64::from(segments);
}

fn today(game: &mut Game) -> &mut DayTally {
    let day = game.calendar.zone().day(game.now());
    let tallies = &mut game.world.tallies;
    let position = tallies.partition_point(|tally| tally.day < day);
    if tallies.get(position).is_none_or(|tally| tally.day != day) {
        tallies.insert(position, DayTally { day, ..DayTally::default() });
    }
    &mut tallies[position]
}
