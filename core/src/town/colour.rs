//! Colours, and how well one reads on another.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::schema::written_as_string;

/// Written `#f2b75c`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour([u8; 3]);

written_as_string!(Colour, "colour");

impl Colour {
    pub const BLACK: Self = Self::rgb(0);
    pub const WHITE: Self = Self::rgb(0xff_ffff);
    /// The contrast that WCAG asks of ordinary text.
    pub const LEGIBLE: f64 = 4.5;

    pub const fn rgb(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue])
    }

    /// With so many percent of `other`.
    pub fn mixed(self, other: Self, percent: u16) -> Self {
        let part = |colour: Self, nth: usize, share: u16| u16::from(colour.0[nth]) * share;
        Self([0, 1, 2].map(|nth| {
            ((part(self, nth, 100 - percent) + part(other, nth, percent) + 50) / 100) as u8
        }))
    }

    /// From 1 to 21, as WCAG 2 defines it.
    pub fn contrast(self, other: Self) -> f64 {
        let [a, b] = [self, other].map(|it| it.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    pub fn is_dark(self) -> bool {
        self.contrast(Self::WHITE) > self.contrast(Self::BLACK)
    }

    /// Moved no further towards `goal` than gives this contrast with `ground`.
    pub fn standing_out(self, ground: Self, contrast: f64, goal: Self) -> Self {
        let mut steps = (0..=50).map(|step| self.mixed(goal, 2 * step));
        steps.find(|it| it.contrast(ground) >= contrast).unwrap_or(goal)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|it| f64::from(it) / 255.0).map(|it| match it {
            ..=0.04045 => it / 12.92,
            _ => ((it + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').unwrap_or_default();
        let is_valid = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let hex = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
        hex.map(Self::rgb).ok_or("write a colour like #f2b75c")
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contrast_is_as_wcag_has_it() {
        let on_white = |hex| (Colour::rgb(hex).contrast(Colour::WHITE) * 100.0).round();
        assert_eq!(
            [0, 0x76_7676, 0xff_0000, 0xff_ffff].map(on_white),
            [2_100.0, 454.0, 400.0, 100.0]
        );
    }
}
