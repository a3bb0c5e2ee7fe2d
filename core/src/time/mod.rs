//! The wall clock, the game clock, and the schedule that ties them together.

mod calendar;
mod clock;
mod instants;
mod span;
mod time_of_day;
mod zone;

pub use calendar::{Calendar, CalendarError, Session};
pub use clock::{Clock, Phase};
pub use instants::{GameTime, OpenTime, WallTime};
pub use span::Span;
pub use time_of_day::TimeOfDay;
pub use zone::{LocalDay, Zone};

/// Gives a type that has `Display` and `FromStr` the string form that authors write.
macro_rules! written_as_string {
    ($name:ident, $format:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "format": $format })
            }
        }
    };
}

written_as_string!(Span, "span");
written_as_string!(TimeOfDay, "time-of-day");
