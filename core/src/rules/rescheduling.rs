//! Changing the calendar of a run. The game clock never goes back: the rest of the story is spread
//! over the hours that then remain.

use super::{Game, Happening, Rejection, days};
use crate::time::{Calendar, Phase, WallTime};
use crate::town::{CalendarError, Timetable};

impl Game {
    pub fn has_opened(&self) -> bool {
        self.is_open() || self.open_time().0 > 0
    }

    /// The calendar that it would have, if it went over to `timetable` at `now`.
    pub fn calendar_under(
        &self,
        timetable: &Timetable,
        now: WallTime,
    ) -> Result<Calendar, CalendarError> {
        let length = timetable.schedule.hosted_length();
        if self.is_hosted() && (self.has_opened() || length == self.calendar.hosted()) {
            let zone = timetable.zone.as_ref().unwrap_or(self.calendar.zone()).clone();
            return Ok(Calendar::new(zone, self.calendar.sessions().to_vec())
                .hosted_for(self.calendar.hosted()));
        } else if self.has_opened() {
            return timetable.calendar_after(&self.calendar, now);
        }
        let mut timetable = timetable.clone();
        let first = self.calendar.first_day().map(|it| it.date());
        timetable.schedule.first_day = timetable.schedule.first_day.or(first);
        timetable.calendar(timetable.zone.as_ref().unwrap_or(self.calendar.zone()).clone(), now)
    }
}

pub(super) fn reschedule(game: &mut Game, timetable: &Timetable) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    let now = game.now();
    let new = game.calendar_under(timetable, now).map_err(Rejection::Calendar)?;
    let old = std::mem::replace(&mut game.calendar, new);
    game.is_calendar_unstored = true;
    game.announce(Happening::Rescheduled);
    let phase = match game.world.held.unwrap_or(game.phase()) {
        Phase::Open { closes } => closing_under(game, &old, closes).map(|new| {
            if game.world.day.until == closes {
                game.world.day.until = new;
            }
            Phase::Open { closes: new }
        }),
        _ => Some(Phase::Closed { since: now, reopens: reopening(game) }),
    };
    let reopens = days::next_opening(game);
    if phase.is_none() {
        game.world.day.until = game.world.day.until.min(now);
    }
    match phase {
        _ if game.is_held() => {
            game.world.held = phase.or(Some(Phase::Closed { since: now, reopens }));
        }
        Some(Phase::Open { closes }) => game.world.clock.start(now, closes, &game.calendar),
        Some(Phase::Closed { reopens, .. }) => game.world.clock.stop(now, reopens),
        _ => days::close(game, false, reopens),
    }
    Ok(())
}

/// When an open town closes, unless that is now. A time that staff have given by hand stands.
fn closing_under(game: &Game, old: &Calendar, closes: WallTime) -> Option<WallTime> {
    let now = game.now();
    let was = old.current_or_next(now);
    let is = game.calendar.current_or_next(now);
    match (was, is) {
        _ if was == is => Some(closes),
        (Some(was), _) if was.closes != closes && was.opens > now => Some(closes),
        (_, Some(is)) if is.opens <= now => Some(is.closes),
        // Staff have opened early, for a day that is still to be.
        (Some(was), Some(is)) if was.opens > now => {
            (old.zone().day(was.opens) == old.zone().day(is.opens)).then_some(is.closes)
        }
        _ => None,
    }
}

/// A town that staff have paused or closed for the day stays so.
fn reopening(game: &Game) -> Option<WallTime> {
    let now = game.now();
    match game.calendar.current_or_next(now) {
        Some(first) if !game.has_opened() && !game.is_hosted() => Some(first.opens.max(now)),
        _ => days::next_opening(game),
    }
}
