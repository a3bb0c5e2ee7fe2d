//! Moments on the three clocks. Each has its own type, so they cannot be mixed up.

use std::ops::{Add, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Span;

macro_rules! instants {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        pub struct $name(pub i64);

        impl Add<Span> for $name {
            type Output = Self;

            fn add(self, span: Span) -> Self {
                Self(self.0.saturating_add(span.millis()))
            }
        }

        impl Sub<Span> for $name {
            type Output = Self;

            fn sub(self, span: Span) -> Self {
                Self(self.0.saturating_sub(span.millis()))
            }
        }

        impl Sub for $name {
            type Output = Span;

            /// The time since `earlier`, or none if that is still to come.
            fn sub(self, earlier: Self) -> Span {
                Span::from_millis(self.0.saturating_sub(earlier.0))
            }
        }
    )*};
}

instants! {
    /// Real time, in milliseconds since 1970.
    WallTime,
    /// Real time during which the game was open, in milliseconds since the run began.
    OpenTime,
    /// Story time, in milliseconds since the town's day began.
    GameTime,
}

impl From<jiff::Timestamp> for WallTime {
    fn from(timestamp: jiff::Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl WallTime {
    /// The time between two moments, whichever is first.
    pub fn apart_from(self, other: Self) -> Span {
        self.max(other) - self.min(other)
    }

    /// The same moment for `jiff`, if it lies within its ten thousand years.
    pub fn timestamp(self) -> Option<jiff::Timestamp> {
        jiff::Timestamp::from_millisecond(self.0).ok()
    }
}
