//! When a run is open, and how fast it plays.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tuning;
use crate::ids::ScheduleId;
use crate::time::{Calendar, LocalDay, Session, Span, TimeOfDay, WallTime, Zone};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Schedule {
    pub id: ScheduleId,
    /// Without it, the run starts on the day that it is set up.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub first_day: Option<Date>,
    /// How many days it is open.
    #[schemars(range(min = 1, max = 366))]
    pub days: u16,
    pub opens: TimeOfDay,
    /// At or before `opens`, this is on the next day.
    pub closes: TimeOfDay,
    /// Later hours of the same day, after a break. Each has an opening and a closing text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Period>,
    pub closed_on: Vec<Weekday>,
    /// Dates that differ from the usual hours.
    #[serde(rename = "special_day")]
    pub special_days: Vec<SpecialDay>,
    /// In place of days and hours: one session of this length, which opens at once.
    pub lasts: Option<Span>,
    /// With `lasts`: it waits for a host to start it, who can pause it and skip ahead.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hosted: bool,
    #[serde(flatten)]
    pub tuning: Tuning,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            id: "default".into(),
            first_day: None,
            days: 24,
            opens: TimeOfDay::new(10, 0),
            closes: TimeOfDay::new(20, 0),
            also: Vec::new(),
            closed_on: Vec::new(),
            special_days: Vec::new(),
            lasts: None,
            hosted: false,
            tuning: Tuning::default(),
        }
    }
}

/// A part of a day, in the venue's time. It may cross midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    pub from: TimeOfDay,
    pub to: TimeOfDay,
}

impl Period {
    pub fn contains(self, time: TimeOfDay) -> bool {
        self.from.until(time) < self.length()
    }

    fn length(self) -> Span {
        if self.from == self.to { Span::DAY } else { self.from.until(self.to) }
    }

    fn on(self, day: LocalDay, zone: &Zone) -> Session {
        let closing_day = if self.to <= self.from { day.next() } else { day };
        Session { opens: zone.at(day, self.from), closes: zone.at(closing_day, self.to) }
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpecialDay {
    #[schemars(with = "String", extend("format" = "date"))]
    pub date: Date,
    #[serde(default)]
    pub closed: bool,
    pub opens: Option<TimeOfDay>,
    pub closes: Option<TimeOfDay>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum CalendarError {
    #[error("the schedule is never open; give it at least one day that is not in `closed_on`")]
    NeverOpen,
    #[error("the hours of {0} begin before the hours before them have ended; shorten one")]
    Overlap(Date),
    #[error("the run's last day is past; give it a later first day, or more days")]
    Past,
    #[error("the run opened on {0}, so its first day cannot move; close it until a later day")]
    HasOpened(Date),
    #[error("the run has opened, so its time zone cannot change")]
    ZoneIsFixed,
}

/// How far ahead a schedule may reach.
const MAX_DAYS: i64 = 3 * 366;

impl Schedule {
    pub const MOST_DAYS: u16 = 366;

    /// Lays it out from its first day, or else from the first one that has not yet closed.
    pub fn calendar(&self, zone: Zone, now: WallTime) -> Result<Calendar, CalendarError> {
        let sessions = self.sessions(&zone, now);
        Ok(Self::in_order(zone, sessions)?.hosted_for(self.hosted_length()))
    }

    pub fn hosted_length(&self) -> Option<Span> {
        self.lasts.filter(|&it| self.hosted && it > Span::ZERO)
    }

    pub(super) fn sessions(&self, zone: &Zone, now: WallTime) -> Vec<Session> {
        if let Some(length) = self.lasts.filter(|&length| length > Span::ZERO) {
            return vec![Session { opens: now, closes: now + length }];
        }
        let first = self.first_day.map_or(zone.day(now), LocalDay::from);
        let is_to_come =
            |it: &Session| it.closes > it.opens && (self.first_day.is_some() || it.closes > now);
        let days = (0..MAX_DAYS).map(|days| first.plus(days)).map(|day| {
            let sessions = self.periods_on(day.date()).into_iter().map(|it| it.on(day, zone));
            Vec::from_iter(sessions.filter(is_to_come))
        });
        days.filter(|sessions| !sessions.is_empty()).take(self.days.into()).flatten().collect()
    }

    pub(super) fn in_order(zone: Zone, sessions: Vec<Session>) -> Result<Calendar, CalendarError> {
        match sessions.windows(2).find(|pair| pair[1].opens < pair[0].closes) {
            Some(pair) => Err(CalendarError::Overlap(zone.day(pair[1].opens).date())),
            None if sessions.is_empty() => Err(CalendarError::NeverOpen),
            None => Ok(Calendar::new(zone, sessions)),
        }
    }

    /// About how long it is open in all. Special days are left out.
    pub fn open_time(&self) -> Span {
        let day: i64 = self.usual_periods().iter().map(|it| it.length().millis()).sum();
        self.lasts.unwrap_or(Span::from_millis(day * i64::from(self.days)))
    }

    fn usual_periods(&self) -> Vec<Period> {
        [&[Period { from: self.opens, to: self.closes }], &self.also[..]].concat()
    }

    /// A special day that gives hours has only those.
    fn periods_on(&self, date: Date) -> Vec<Period> {
        let weekday = date.weekday().to_monday_zero_offset();
        match self.special_days.iter().find(|special| special.date == date) {
            Some(special) if special.closed => Vec::new(),
            Some(SpecialDay { opens: None, closes: None, .. }) => self.usual_periods(),
            Some(it) => vec![Period {
                from: it.opens.unwrap_or(self.opens),
                to: it.closes.unwrap_or(self.closes),
            }],
            None if self.closed_on.iter().any(|&closed| closed as i8 == weekday) => Vec::new(),
            None => self.usual_periods(),
        }
    }
}
