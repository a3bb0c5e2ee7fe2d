//! What a clock on the wall shows, in the venue or in the story.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::Span;

/// A time of day, to the minute. Written `06:10`, `6:10` or `6.10pm`.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
)]
pub struct TimeOfDay(u16);

const MINUTES_A_DAY: i64 = 24 * 60;

impl TimeOfDay {
    /// Wraps round at midnight.
    pub const fn new(hour: u8, minute: u8) -> Self {
        Self((hour as u16 * 60 + minute as u16) % MINUTES_A_DAY as u16)
    }

    pub fn since_midnight(self) -> Span {
        Span::minutes(self.0.into())
    }

    /// What the clock shows `span` later.
    pub fn after(self, span: Span) -> Self {
        let minutes = (i64::from(self.0) + span.millis() / 60_000) % MINUTES_A_DAY;
        Self(minutes as u16)
    }

    /// How long until the clock next shows `later`: under a day.
    pub fn until(self, later: Self) -> Span {
        Span::minutes((i64::from(later.0) - i64::from(self.0)).rem_euclid(MINUTES_A_DAY))
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is not a time of day; write it like \"06:10\" or \"6.10pm\"")]
pub struct NotATime(String);

impl FromStr for TimeOfDay {
    type Err = NotATime;

    fn from_str(text: &str) -> Result<Self, NotATime> {
        read(text).ok_or_else(|| NotATime(text.to_owned()))
    }
}

fn read(text: &str) -> Option<TimeOfDay> {
    let text = text.to_ascii_lowercase().replace(char::is_whitespace, "");
    let digits_end = text.find(['a', 'p']).unwrap_or(text.len());
    let (digits, suffix) = text.split_at(digits_end);
    let afternoon = match suffix.replace('.', "").as_str() {
        "" => None,
        "am" => Some(false),
        "pm" => Some(true),
        _ => return None,
    };
    let (hour, minute) = match digits.split([':', '.']).collect::<Vec<_>>()[..] {
        [digits] if digits.len() == 4 => digits.split_at_checked(2)?,
        [digits] if digits.len() == 3 && afternoon.is_some() => digits.split_at_checked(1)?,
        // A bare `6` could be morning or evening.
        [hour] if afternoon.is_some() => (hour, "00"),
        [hour, minute] | [hour, minute, "00"] if minute.len() == 2 => (hour, minute),
        _ => return None,
    };
    let hour = hour.parse::<u8>().ok()?;
    let minute = minute.parse::<u8>().ok()?;
    let hour = match afternoon {
        None if hour < 24 || (hour, minute) == (24, 0) => hour,
        Some(afternoon) if (1..=12).contains(&hour) => hour % 12 + 12 * u8::from(afternoon),
        _ => return None,
    };
    (minute < 60).then(|| TimeOfDay::new(hour, minute))
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 60, self.0 % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_times_as_people_write_them() {
        for (text, meant) in [
            ("06:10", "06:10"),
            ("6:10", "06:10"),
            ("6.10pm", "18:10"),
            ("6:10 P.M.", "18:10"),
            ("6:10\u{202f}AM", "06:10"),
            ("12am", "00:00"),
            ("12:30pm", "12:30"),
            ("24:00", "00:00"),
            ("06:10:00", "06:10"),
        ] {
            assert_eq!(text.parse::<TimeOfDay>().unwrap().to_string(), meant, "{text}");
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess() {
        for text in ["6", "6.1", "25:00", "13pm", "06:60", "06:10:30", "noonish", ""] {
            assert!(text.parse::<TimeOfDay>().is_err(), "{text}");
        }
    }
}
