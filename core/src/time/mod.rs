//! The wall clock, the game clock, and the schedule that ties them together.

mod calendar;
mod clock;
mod instants;
mod span;
mod time_of_day;
mod zone;

pub use calendar::{Calendar, Session};
pub use clock::{Clock, Phase};
pub use instants::{GameTime, OpenTime, WallTime};
pub use span::Span;
pub use time_of_day::TimeOfDay;
pub use zone::{LocalDay, Zone};

use crate::schema::written_as_string;

written_as_string!(Span, "span");
written_as_string!(TimeOfDay, "time-of-day");
