//! A length of time.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

/// A length of time in whole milliseconds, never negative. Written `90s`, `5m` or `1h 30m`.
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
pub struct Span(i64);

impl Span {
    pub const ZERO: Self = Self(0);
    pub const DAY: Self = Self::hours(24);

    pub const fn from_millis(millis: i64) -> Self {
        Self(if millis < 0 { 0 } else { millis })
    }

    pub const fn seconds(seconds: i64) -> Self {
        Self::from_millis(seconds.saturating_mul(1_000))
    }

    pub const fn minutes(minutes: i64) -> Self {
        Self::from_millis(minutes.saturating_mul(60_000))
    }

    pub const fn hours(hours: i64) -> Self {
        Self::from_millis(hours.saturating_mul(3_600_000))
    }

    /// `parts` in `whole` of it.
    pub fn share(self, parts: u32, whole: u32) -> Self {
        let millis = i128::from(self.0) * i128::from(parts) / i128::from(whole.max(1));
        Self(millis.try_into().unwrap_or(i64::MAX))
    }

    pub const fn millis(self) -> i64 {
        self.0
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl From<Span> for std::time::Duration {
    fn from(span: Span) -> Self {
        Self::from_millis(span.0.unsigned_abs())
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is not a length of time; write it like \"90s\", \"5m\" or \"1h 30m\"")]
pub struct NotASpan(String);

impl FromStr for Span {
    type Err = NotASpan;

    fn from_str(text: &str) -> Result<Self, NotASpan> {
        let duration = text.trim().to_lowercase().parse::<jiff::SignedDuration>().ok();
        duration
            .filter(|duration| !duration.is_negative())
            .and_then(|duration| i64::try_from(duration.as_millis()).ok())
            .map(Self)
            .ok_or_else(|| NotASpan(text.to_owned()))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", jiff::SignedDuration::from_millis(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_authors_write_and_what_it_wrote() {
        for (text, span) in [
            ("90s", Span::seconds(90)),
            ("5 min", Span::minutes(5)),
            ("1h 30m", Span::minutes(90)),
            ("2 Hours", Span::hours(2)),
            ("1.5h", Span::minutes(90)),
            ("0s", Span::ZERO),
            ("250ms", Span::from_millis(250)),
        ] {
            assert_eq!(text.parse(), Ok(span), "{text}");
            assert_eq!(span.to_string().parse(), Ok(span));
        }
    }

    #[test]
    fn refuses_a_bare_number_and_a_negative_length() {
        assert!("5".parse::<Span>().is_err());
        assert!("-5m".parse::<Span>().is_err());
    }
}
