//! A schedule laid over real dates.

use serde::{Deserialize, Serialize};

use super::{LocalDay, Span, TimeOfDay, WallTime, Zone};
use crate::town::Schedule;

/// One stretch of opening hours.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub opens: WallTime,
    pub closes: WallTime,
}

/// When a run is open. Sessions are in order and do not overlap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    zone: Zone,
    sessions: Vec<Session>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CalendarError {
    #[error("the schedule is never open; give it at least one day that is not in `closed_on`")]
    NeverOpen,
    #[error("the hours of {0} begin before those of the day before have ended; shorten one")]
    Overlap(jiff::civil::Date),
}

/// How far ahead a schedule may reach.
const MAX_DAYS: i64 = 3 * 366;

impl Calendar {
    /// Lays `schedule` out from its first day, or else from the first one that has not yet closed.
    pub fn plan(schedule: &Schedule, zone: Zone, now: WallTime) -> Result<Self, CalendarError> {
        if let Some(length) = schedule.lasts.filter(|&length| length > Span::ZERO) {
            return Ok(Self { zone, sessions: vec![Session { opens: now, closes: now + length }] });
        }
        let first = schedule.first_day.map_or(zone.day(now), LocalDay::from);
        let sessions: Vec<Session> = (0..MAX_DAYS)
            .filter_map(|days| {
                let day = first.plus(days);
                let (opens, closes) = schedule.hours_on(day.date())?;
                Some(session(&zone, day, opens, closes))
            })
            .filter(|session| schedule.first_day.is_some() || session.closes > now)
            .filter(|session| session.closes > session.opens)
            .take(schedule.days.into())
            .collect();
        if let Some(pair) = sessions.windows(2).find(|pair| pair[1].opens < pair[0].closes) {
            return Err(CalendarError::Overlap(zone.day(pair[1].opens).date()));
        }
        if sessions.is_empty() {
            return Err(CalendarError::NeverOpen);
        }
        Ok(Self { zone, sessions })
    }

    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn sessions(&self) -> &[Session] {
        &self.sessions
    }

    pub fn last_closing(&self) -> WallTime {
        self.sessions.last().map_or(WallTime(i64::MIN), |session| session.closes)
    }

    /// The session that holds `at`, or else the next one.
    pub fn current_or_next(&self, at: WallTime) -> Option<Session> {
        self.sessions.get(self.sessions.partition_point(|session| session.closes <= at)).copied()
    }

    /// The one that holds `at` included.
    pub fn days_left(&self, at: WallTime) -> u64 {
        self.sessions.iter().filter(|session| session.closes > at).count() as u64
    }

    /// The sessions that have not begun before `at`.
    pub fn opening_from(&self, at: WallTime) -> &[Session] {
        &self.sessions[self.sessions.partition_point(|session| session.opens < at)..]
    }

    /// The moment at which the game will have been open for `span` more, if it will be.
    pub fn after_open(&self, mut at: WallTime, mut span: Span) -> Option<WallTime> {
        loop {
            let session = self.current_or_next(at)?;
            let from = at.max(session.opens);
            if from + span < session.closes {
                return Some(from + span);
            }
            (at, span) = (session.closes, (from + span) - session.closes);
        }
    }

    pub fn open_time(&self) -> Span {
        self.sessions.iter().fold(Span::ZERO, |sum, session| sum + (session.closes - session.opens))
    }

    /// The length of an ordinary day's opening hours.
    pub fn open_day(&self) -> Span {
        let lengths = self.sessions.iter().map(|session| session.closes - session.opens);
        lengths.max().unwrap_or(Span::DAY)
    }
}

/// Hours that close at or before their opening run past midnight.
fn session(zone: &Zone, day: LocalDay, opens: TimeOfDay, closes: TimeOfDay) -> Session {
    let closing_day = if closes <= opens { day.next() } else { day };
    Session { opens: zone.at(day, opens), closes: zone.at(closing_day, closes) }
}
