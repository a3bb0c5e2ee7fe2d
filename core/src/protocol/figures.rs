//! Numbers as staff read them, in reports and on pages.

use crate::time::Span;

pub fn grouped(number: impl Into<u64>) -> String {
    match number.into() {
        number @ ..1_000 => number.to_string(),
        number => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}

pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

pub fn roughly(span: Span) -> String {
    match span.millis() / 1_000 {
        seconds @ ..90 => format!("{seconds} s"),
        seconds @ ..7_200 => format!("{} min", (seconds + 30) / 60),
        seconds @ ..172_800 => format!("{:.1} hours", seconds as f64 / 3_600.0),
        seconds => format!("{} days", (seconds + 43_200) / 86_400),
    }
}

/// An amount with two decimals, and no currency.
pub fn money(amount: f64) -> String {
    let cents = (amount * 100.0).round() as u64;
    format!("{}.{:02}", grouped(cents / 100), cents % 100)
}
