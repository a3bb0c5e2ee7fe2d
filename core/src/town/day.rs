//! The town's one day, and how its clocks' faces relate to game time.

use std::ops::RangeInclusive;

use crate::time::{GameTime, Span, TimeOfDay};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StoryDay {
    starts: TimeOfDay,
    length: Span,
}

impl StoryDay {
    pub fn new(starts: TimeOfDay, hours: u8) -> Self {
        Self { starts, length: Span::hours(hours.into()) }
    }

    pub fn ends(self) -> GameTime {
        GameTime(0) + self.length
    }

    pub fn face(self, time: GameTime) -> TimeOfDay {
        self.starts.after(time - GameTime(0))
    }

    pub fn time(self, face: TimeOfDay) -> GameTime {
        GameTime(0) + self.starts.until(face)
    }

    /// How many minutes into the story the clocks show this.
    pub fn minute(self, face: TimeOfDay) -> i64 {
        self.starts.until(face).millis() / Span::minutes(1).millis()
    }

    /// Whether `time` is at or after `from`, and before `to` unless that ends the day.
    pub fn is_within(self, from: Option<TimeOfDay>, to: Option<TimeOfDay>, time: GameTime) -> bool {
        let (start, end) = self.range(from, to).into_inner();
        start <= time && (time < end || end == self.ends())
    }

    /// A missing `from` is the start of the day and a missing `to` its end. So is a `to` that
    /// shows the same as the start, for the hands have then gone all the way round.
    pub fn range(self, from: Option<TimeOfDay>, to: Option<TimeOfDay>) -> RangeInclusive<GameTime> {
        let to = to.filter(|&to| to != self.starts);
        from.map_or(GameTime(0), |from| self.time(from))
            ..=to.map_or(self.ends(), |to| self.time(to))
    }
}
