//! Opening hours on real dates.

use serde::{Deserialize, Serialize};

use super::{LocalDay, Span, WallTime, Zone};

/// One stretch of opening hours.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Session {
    pub opens: WallTime,
    pub closes: WallTime,
}

/// When a run is open. Sessions are in order and do not overlap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    zone: Zone,
    sessions: Vec<Session>,
    /// The length of a run that a host starts and pauses. Its one session moves with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hosted: Option<Span>,
}

impl Calendar {
    pub(crate) fn new(zone: Zone, sessions: Vec<Session>) -> Self {
        Self { zone, sessions, hosted: None }
    }

    pub(crate) fn hosted_for(self, hosted: Option<Span>) -> Self {
        Self { hosted, ..self }
    }

    pub fn hosted(&self) -> Option<Span> {
        self.hosted
    }

    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn sessions(&self) -> &[Session] {
        &self.sessions
    }

    pub fn first_day(&self) -> Option<LocalDay> {
        Some(self.zone.day(self.sessions.first()?.opens))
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
            at = session.closes;
            span = (from + span) - session.closes;
        }
    }

    pub fn open_time(&self) -> Span {
        self.hosted.unwrap_or_else(|| {
            self.sessions
                .iter()
                .fold(Span::ZERO, |sum, session| sum + (session.closes - session.opens))
        })
    }

    /// The length of an ordinary day's opening hours.
    pub fn open_day(&self) -> Span {
        let length =
            |day: &[Session]| day.iter().fold(Span::ZERO, |sum, it| sum + (it.closes - it.opens));
        self.hosted.or(self.days().map(length).max()).unwrap_or(Span::DAY)
    }

    /// The sessions of each date on which it opens.
    pub fn days(&self) -> impl Iterator<Item = &[Session]> {
        self.sessions.chunk_by(|one, next| self.zone.day(one.opens) == self.zone.day(next.opens))
    }

    /// How many of those have begun by `at`.
    pub fn days_begun(&self, at: WallTime) -> usize {
        self.days().take_while(|day| day[0].opens <= at).count()
    }
}
