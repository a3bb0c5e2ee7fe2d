//! Where a player's texts come from and go to.

use std::fmt;

use figurines_core::api::Token;
use phonenumber::country::Id as Region;
use phonenumber::metadata::DATABASE;
use phonenumber::{Mode, PhoneNumber};
use unicode_normalization::UnicodeNormalization;

const MOST_TYPED: usize = 60;
const SHOWN_DIGITS: usize = 3;

/// It has no `Display`, so it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address(String);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NotANumber {
    #[error("Give a mobile number, in digits.")]
    NoDigits,
    #[error("Start with + and the country code, such as +44.")]
    NoCountry,
    #[error("That is not a whole mobile number. Check it, and start with + if it is from abroad.")]
    WrongLength,
    #[error("This run cannot send texts to that country. Please give another number.")]
    Abroad,
}

impl Address {
    /// A number as people type it. All spellings of one number give the same address.
    pub fn typed(typed: &str, region: Option<Region>) -> Result<Self, NotANumber> {
        let plain: String = typed.nfkc().take(MOST_TYPED).map(western_digit).collect();
        let digits: String = plain.chars().filter(char::is_ascii_digit).collect();
        if digits.is_empty()
            || plain.trim().trim_start_matches("tel:").contains(char::is_alphabetic)
        {
            return Err(NotANumber::NoDigits);
        }
        let international = |digits: &str| phonenumber::parse(None, format!("+{digits}")).ok();
        let readings = match plain.contains('+') {
            true => vec![international(&digits)],
            false => vec![
                digits.strip_prefix("00").and_then(international),
                region.and_then(|region| phonenumber::parse(Some(region), &digits).ok()),
                international(&digits).filter(|it| region.is_none() || it.is_valid()),
            ],
        };
        let readings = || readings.iter().flatten().filter(|number| is_as_long_as_a_mobile(number));
        // New ranges outrun the tables, and the visitor proves the number anyway.
        let number = readings().find(|number| number.is_valid()).or(readings().next());
        let lacks_country = region.is_none() && !plain.contains('+');
        let number = number.ok_or(if lacks_country {
            NotANumber::NoCountry
        } else {
            NotANumber::WrongLength
        })?;
        Ok(Self(number.format().mode(Mode::E164).to_string()))
    }

    /// The demo's phones have keys, and staff characters have no phone at all.
    pub fn simulated(key: &Token) -> Self {
        Self(format!("simulator:{}", key.as_str()))
    }

    pub(crate) fn stored(address: String) -> Self {
        Self(address)
    }

    /// For the store, a gateway or an admin, and nothing else.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The whole of it, if it is a phone number.
    pub fn number(&self) -> Option<&str> {
        self.0.starts_with('+').then_some(&self.0)
    }

    /// A number that the tables cannot place goes by its country code alone.
    pub fn is_in(&self, region: Region) -> bool {
        let has_code =
            |code| DATABASE.by_id(region.as_ref()).is_some_and(|it| it.country_code() == code);
        phonenumber::parse(None, &self.0).is_ok_and(|it| {
            it.country().id().map_or_else(|| has_code(it.code().value()), |id| id == region)
        })
    }

    /// As a gateway gives it, which is nearly always in the form that is stored.
    pub fn from_gateway(from: &str, region: Option<Region>) -> Option<Self> {
        let is_whole = from.strip_prefix('+').is_some_and(|it| {
            (7..=15).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_digit())
        });
        if is_whole { Some(Self(from.to_owned())) } else { Self::typed(from, region).ok() }
    }

    /// All that an operator sees of a number.
    pub fn ending(&self) -> Option<String> {
        self.number()
            .and_then(|it| it.get(it.len().saturating_sub(SHOWN_DIGITS)..))
            .map(str::to_owned)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Address(..)")
    }
}

pub fn region_named(letters: &str) -> Option<Region> {
    letters.trim().to_uppercase().replace("UK", "GB").parse().ok()
}

fn is_as_long_as_a_mobile(number: &PhoneNumber) -> bool {
    let length = number.national().to_string().len() as u16;
    let regions = DATABASE.by_code(&number.code().value()).unwrap_or_default();
    regions
        .iter()
        .filter_map(|region| region.descriptors().mobile())
        .any(|it| it.possible_length().contains(&length))
}

/// Arabic, Persian, Devanagari and Bengali keyboards have digits of their own.
pub fn western_digit(character: char) -> char {
    let values = [0x660, 0x6f0, 0x966, 0x9e6].map(|zero| u32::from(character).wrapping_sub(zero));
    values.into_iter().find_map(|value| char::from_digit(value, 10)).unwrap_or(character)
}
