//! A schedule as one venue keeps it, which may change while the run goes on.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{CalendarError, Schedule};
use crate::time::{Calendar, Session, WallTime, Zone};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timetable {
    pub schedule: Schedule,
    /// Without it, the run keeps its own.
    pub zone: Option<Zone>,
    pub closures: Vec<Closure>,
}

/// A time for which the town is shut, whatever its hours.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Closure {
    pub from: WallTime,
    pub until: WallTime,
}

impl Closure {
    pub fn holds(self, at: WallTime) -> bool {
        (self.from..self.until).contains(&at)
    }

    fn cut(self, Session { opens, closes }: Session) -> impl Iterator<Item = Session> {
        let before = Session { opens, closes: closes.min(self.from) };
        let after = Session { opens: opens.max(self.until), closes };
        [before, after].into_iter().filter(|it| it.opens < it.closes)
    }
}

impl Timetable {
    /// For a run that has yet to open. With no first day, it begins on the first that is to come.
    pub fn calendar(&self, zone: Zone, now: WallTime) -> Result<Calendar, CalendarError> {
        if self.schedule.hosted_length().is_some() {
            return self.schedule.calendar(zone, now);
        }
        let sessions = self.sessions(self.schedule.first_day, &zone, now)?;
        self.finish(zone, sessions, now)
    }

    /// For a run that has opened. What is past stays as it was, and the rest is laid out afresh.
    pub fn calendar_after(&self, old: &Calendar, now: WallTime) -> Result<Calendar, CalendarError> {
        let zone = old.zone();
        let first = old.first_day().ok_or(CalendarError::NeverOpen)?.date();
        let shows_the_same = |new: &Zone| {
            let mut ahead = old.sessions().iter().map(|it| it.opens.max(now));
            ahead.all(|at| (new.day(at), new.time(at)) == (zone.day(at), zone.time(at)))
        };
        if !self.zone.as_ref().is_none_or(shows_the_same) {
            return Err(CalendarError::ZoneIsFixed);
        } else if self.schedule.first_day.is_some_and(|it| it != first)
            && self.schedule.calendar(zone.clone(), now)?.first_day() != old.first_day()
        {
            return Err(CalendarError::HasOpened(first));
        }
        let planned = match (self.schedule.lasts, old.sessions().first()) {
            (Some(_), Some(began)) => self.sessions(None, zone, began.opens)?,
            _ => self.sessions(Some(first), zone, now)?,
        };
        let begun = old.sessions().iter().filter(|it| it.opens < now);
        let mut sessions =
            Vec::from_iter(begun.map(|&it| Session { closes: it.closes.min(now), ..it }));
        for Session { opens, closes } in planned.into_iter().filter(|it| it.closes > now) {
            match sessions.last_mut().filter(|last| last.closes == now && opens <= now) {
                Some(in_progress) => in_progress.closes = closes,
                None => sessions.push(Session { opens: opens.max(now), closes }),
            }
        }
        self.finish(zone.clone(), sessions, now)
    }

    /// More days than are wanted, as closures may take some.
    fn sessions(
        &self,
        first_day: Option<Date>,
        zone: &Zone,
        now: WallTime,
    ) -> Result<Vec<Session>, CalendarError> {
        let days = self.schedule.days.saturating_add(Schedule::MOST_DAYS);
        let schedule = Schedule { first_day, days, ..self.schedule.clone() };
        let sessions = schedule.sessions(zone, now);
        let cut = |sessions: Vec<_>, closure: &Closure| {
            sessions.into_iter().flat_map(|it| closure.cut(it)).collect()
        };
        Some(self.closures.iter().fold(sessions, cut))
            .filter(|it| !it.is_empty())
            .ok_or(CalendarError::NeverOpen)
    }

    fn finish(
        &self,
        zone: Zone,
        sessions: Vec<Session>,
        now: WallTime,
    ) -> Result<Calendar, CalendarError> {
        let all = Calendar::new(zone, sessions);
        let days =
            if self.schedule.lasts.is_some() { usize::MAX } else { self.schedule.days.into() };
        let sessions = all.days().take(days).flatten().copied().collect();
        let calendar = Schedule::in_order(all.zone().clone(), sessions)?;
        (calendar.last_closing() > now).then_some(calendar).ok_or(CalendarError::Past)
    }
}
