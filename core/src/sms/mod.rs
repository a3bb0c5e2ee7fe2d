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

    /// The units in a text of this many segments.
    pub(crate) fn room(self, segments: u32) -> u32 {
        if segments == 1 { self.single() } else { segments * self.part() }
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
    let mut segments = 1;
    let mut filled = 0;
    for width in text.chars().map(|character| encoding.width(character)) {
        if filled + width > encoding.part() {
            segments += 1;
            filled = 0;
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

/// Whether carriers take this text as STOP themselves, whatever the language.
pub fn is_carriers_stop(text: &str) -> bool {
    const WORDS: [&str; 8] =
        ["stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"];
    let letters = text.chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_lowercase());
    WORDS.iter().any(|word| letters.clone().eq(word.chars()))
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
