//! The venue's time zone, as a list of offsets that the host looked up once.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Span, TimeOfDay, WallTime};

const DAY: i64 = Span::DAY.millis();
const EPOCH: Date = Date::constant(1970, 1, 1);

/// A date in the venue, as days since 1970.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize, JsonSchema,
)]
pub struct LocalDay(i64);

impl LocalDay {
    /// From `2027-03-01`.
    pub fn read(date: &str) -> Option<Self> {
        date.trim().parse::<Date>().ok().map(Self::from)
    }

    pub fn next(self) -> Self {
        self.plus(1)
    }

    pub fn plus(self, days: i64) -> Self {
        Self(self.0.saturating_add(days))
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }

    pub fn date(self) -> Date {
        EPOCH.saturating_add(jiff::SignedDuration::from_millis(self.0.saturating_mul(DAY)))
    }
}

impl From<Date> for LocalDay {
    fn from(date: Date) -> Self {
        Self(date.duration_since(EPOCH).as_hours() / 24)
    }
}

/// Offsets from UTC in milliseconds. The default is UTC itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Zone {
    first: i64,
    changes: Vec<(WallTime, i64)>,
}

impl Zone {
    /// Notes what `zone` does from shortly before `from` until well after the longest run.
    pub fn record(zone: &TimeZone, from: jiff::Timestamp) -> Self {
        let millis = |offset: jiff::tz::Offset| i64::from(offset.seconds()) * 1_000;
        let from = (WallTime::from(from) - Span::hours(48)).timestamp().unwrap_or(from);
        let changes = zone.following(from).take(16);
        Self {
            first: millis(zone.to_offset(from)),
            changes: changes.map(|at| (at.timestamp().into(), millis(at.offset()))).collect(),
        }
    }

    pub fn day(&self, at: WallTime) -> LocalDay {
        LocalDay(self.local(at).div_euclid(DAY))
    }

    pub fn time(&self, at: WallTime) -> TimeOfDay {
        TimeOfDay::default().after(Span::from_millis(self.local(at).rem_euclid(DAY)))
    }

    /// When the clocks show `time` on `day`. If they show it twice, the first time; if they skip
    /// it, the moment that they would have.
    pub fn at(&self, day: LocalDay, time: TimeOfDay) -> WallTime {
        let local = day.0.saturating_mul(DAY).saturating_add(time.since_midnight().millis());
        let by_offset_near = |near: WallTime| WallTime(local.saturating_sub(self.offset(near)));
        let before = by_offset_near(WallTime(local) - Span::DAY);
        let after = by_offset_near(WallTime(local) + Span::DAY);
        [before, after].into_iter().find(|&at| self.local(at) == local).unwrap_or(before)
    }

    /// The first moment after `after` at which the clocks show `time`.
    pub fn next(&self, time: TimeOfDay, after: WallTime) -> WallTime {
        let today = self.day(after);
        self.at(if self.at(today, time) > after { today } else { today.next() }, time)
    }

    fn local(&self, at: WallTime) -> i64 {
        at.0.saturating_add(self.offset(at))
    }

    fn offset(&self, at: WallTime) -> i64 {
        let past = self.changes.iter().take_while(|(when, _)| *when <= at);
        past.last().map_or(self.first, |(_, offset)| *offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_zone_database_around_both_clock_changes() {
        for name in ["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kolkata"] {
            let real = TimeZone::get(name).unwrap();
            let zone = Zone::record(&real, "2027-01-01T00:00Z".parse().unwrap());
            for day in 0..365 {
                let day = LocalDay::from(Date::constant(2027, 1, 1)).plus(day);
                for (hour, minute) in [(0, 0), (1, 30), (2, 15), (10, 0), (23, 30)] {
                    let expected = real.to_timestamp(day.date().at(hour, minute, 0, 0)).unwrap();
                    let time = TimeOfDay::new(hour as u8, minute as u8);
                    assert_eq!(zone.at(day, time), expected.into(), "{name} {day:?} {time}");
                }
            }
        }
    }
}
