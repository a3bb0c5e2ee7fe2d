//! Texts as the phone network counts them (GSM 03.38).

mod spelling;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use spelling::{gsm_spelling, plain_punctuation, tidy};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    Gsm7,
    Ucs2,
}

/// What a text costs to send.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Size {
    pub encoding: Encoding,
    /// Septets, or UTF-16 units.
    pub units: u32,
    pub segments: u32,
}

impl Encoding {
    /// The units in a text of one segment.
    pub const fn single(self) -> u32 {
        match self {
            Self::Gsm7 => 160,
            Self::Ucs2 => 70,
        }
    }

    /// The units in each segment of a longer text, which loses some to a header.
    pub const fn part(self) -> u32 {
        match self {
            Self::Gsm7 => 153,
            Self::Ucs2 => 67,
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Self::Gsm7 => septets(character).unwrap_or(1),
            Self::Ucs2 => character.len_utf16() as u32,
        }
    }
}

pub fn measure(text: &str) -> Size {
    let (encoding, units) = match septets_in(text) {
        Some(septets) => (Encoding::Gsm7, septets),
        None => (Encoding::Ucs2, text.encode_utf16().count() as u32),
    };
    if units <= encoding.single() {
        return Size { encoding, units, segments: 1 };
    }
    // An escape pair or a surrogate pair is never split between segments.
    let (mut segments, mut filled) = (1, 0);
    for width in text.chars().map(|character| encoding.width(character)) {
        if filled + width > encoding.part() {
            (segments, filled) = (segments + 1, 0);
        }
        filled += width;
    }
    Size { encoding, units, segments }
}

pub fn segments(text: &str) -> u32 {
    measure(text).segments
}

pub fn is_gsm(text: &str) -> bool {
    septets_in(text).is_some()
}

fn septets_in(text: &str) -> Option<u32> {
    if is_plain(text) { Some(text.len() as u32) } else { text.chars().map(septets).sum() }
}

/// Whether it is all everyday ASCII, as nearly every text is. It has no branch for each character.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'Z' | b'a'..=b'z'))
}

/// Whether this, as a whole text, is a wish to get no more. The first eight are the carriers'.
pub fn is_opt_out(text: &str) -> bool {
    const WISHES: [&str; 12] = [
        "stop",
        "stopall",
        "unsubscribe",
        "cancel",
        "end",
        "quit",
        "revoke",
        "optout",
        "stoptexts",
        "stoptexting",
        "stoptextingme",
        "unsubscribeme",
    ];
    let is_manners = |word: &str| ["please", "pls"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !is_manners(it));
    // Most texts are no such wish, and need not be read to their end.
    let longest = WISHES.iter().map(|it| it.len()).max().unwrap_or_default();
    let letters = words.flat_map(str::bytes).map(|it| it.to_ascii_lowercase()).take(longest + 1);
    let letters = Vec::from_iter(letters);
    WISHES.iter().any(|wish| wish.as_bytes() == letters)
}

/// The septets that a character takes, if GSM has it.
pub fn septets(character: char) -> Option<u32> {
    const BEYOND_ASCII: &str = "£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà";
    match character {
        '\u{c}' | '^' | '{' | '}' | '\\' | '[' | '~' | ']' | '|' | '€' => Some(2),
        '`' => None,
        ' '..='z' | '\n' | '\r' => Some(1),
        _ => BEYOND_ASCII.contains(character).then_some(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_is_never_split_between_segments() {
        let letters = "a".repeat(152);
        assert_eq!(segments(&format!("{letters}€{letters}")), 3);
        assert_eq!(segments(&format!("{letters}ab{letters}")), 2);
        let letters = "a".repeat(66);
        assert_eq!(segments(&format!("{letters}😀{letters}")), 3);
    }

    #[test]
    fn the_basic_set_has_127_characters_and_the_extension_ten() {
        let with = |width| ('\0'..='\u{ffff}').filter(|&c| septets(c) == Some(width)).count();
        assert_eq!((with(1), with(2)), (127, 10));
    }
}
