//! Where a player's texts come from and go to.

use std::fmt;

use figurines_core::protocol::Token;
use figurines_core::town::Phrase;
use phonenumber::country::Id as Region;
use phonenumber::metadata::{DATABASE, Descriptor};
use phonenumber::{Metadata, Mode, PhoneNumber};
use unicode_normalization::UnicodeNormalization;

const MOST_TYPED: usize = 60;
const SHOWN_DIGITS: usize = 3;
/// Until 2019 a Mexican mobile had a 1 after its country code, and carriers and people still give it.
const OLD_MEXICAN_MOBILE: &str = "521";

/// The likeliest reading first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    /// Or a number that may be one, where the two cannot be told apart.
    Mobile,
    Landline,
    Service,
    Unlisted,
}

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
    #[error("That is a landline, which cannot get texts. Please give a mobile number.")]
    Landline,
    #[error(
        "That is a premium-rate or service number, which is never texted. Please give a mobile number."
    )]
    Service,
}

impl NotANumber {
    /// The same, for a visitor.
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::NoDigits => Phrase::NeedDigits,
            Self::NoCountry => Phrase::NeedCountry,
            Self::WrongLength => Phrase::NeedWholeNumber,
            Self::Abroad => Phrase::NumberAbroad,
            Self::Landline => Phrase::NumberLandline,
            Self::Service => Phrase::NumberService,
        }
    }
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
        let readings = match plain.contains('+') {
            true => vec![whole(&digits)],
            false => vec![
                digits.strip_prefix("00").and_then(whole),
                region.and_then(|region| phonenumber::parse(Some(region), &digits).ok()),
                // That takes the 39 of Italy's 392 123 4567 for the country code.
                region.and_then(code_of).and_then(|code| whole(&format!("{code}{digits}"))),
                whole(&digits).filter(|it| region.is_none() || line_of(it) != Line::Unlisted),
            ],
        };
        // New ranges outrun the tables, and the visitor proves the number anyway.
        let is_possible =
            |it: &&PhoneNumber| line_of(it) != Line::Unlisted || is_as_long_as_a_mobile(it);
        let number = readings.iter().flatten().filter(is_possible).min_by_key(|it| line_of(it));
        let lacks_country = region.is_none() && !plain.contains('+');
        let fault = if lacks_country { NotANumber::NoCountry } else { NotANumber::WrongLength };
        Ok(Self(number.ok_or(fault)?.format().mode(Mode::E164).to_string()))
    }

    /// The demo's phones have keys, and staff characters have no phone at all.
    pub fn simulated(key: &Token) -> Self {
        Self(format!("simulator:{}", key.as_str()))
    }

    pub(crate) fn stored(address: String) -> Self {
        Self(address)
    }

    /// For the database, a gateway or an admin, and nothing else.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The whole of it, if it is a phone number.
    pub fn number(&self) -> Option<&str> {
        self.0.starts_with('+').then_some(&self.0)
    }

    pub fn region(&self) -> Option<Region> {
        let number = whole(self.0.strip_prefix('+')?)?;
        let listed = listings(&number).first().map(|(region, _)| *region);
        listed.or(DATABASE.by_code(&number.code().value())?.first().copied())?.id().parse().ok()
    }

    /// Whether it may be texted. With no countries given, any will do.
    pub fn vet(&self, countries: &[Region]) -> Result<(), NotANumber> {
        let Some(digits) = self.0.strip_prefix('+') else { return Ok(()) };
        let number = whole(digits).ok_or(NotANumber::WrongLength)?;
        // A number that the tables cannot place goes by its country code alone.
        let listings = listings(&number);
        let is_in = |country: &Region| match listings.is_empty() {
            true => code_of(*country) == Some(number.code().value()),
            false => listings.iter().any(|(region, _)| region.id() == country.as_ref()),
        };
        match line_of(&number) {
            Line::Landline => Err(NotANumber::Landline),
            Line::Service => Err(NotANumber::Service),
            Line::Unlisted if !is_as_long_as_a_mobile(&number) => Err(NotANumber::WrongLength),
            _ if countries.is_empty() || countries.iter().any(is_in) => Ok(()),
            _ => Err(NotANumber::Abroad),
        }
    }

    /// As a gateway gives it, which is nearly always in the form that is stored.
    pub fn from_gateway(from: &str, region: Option<Region>) -> Option<Self> {
        let is_whole = from.strip_prefix('+').is_some_and(|it| {
            (7..=15).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_digit())
        });
        if is_whole && !from[1..].starts_with(OLD_MEXICAN_MOBILE) {
            Some(Self(from.to_owned()))
        } else {
            Self::typed(from, region).ok()
        }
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

/// `digits` begin with the country code.
fn whole(digits: &str) -> Option<PhoneNumber> {
    let digits = match digits.strip_prefix(OLD_MEXICAN_MOBILE) {
        Some(national) if national.len() == 10 => format!("52{national}"),
        _ => digits.to_owned(),
    };
    phonenumber::parse(None, format!("+{digits}")).ok()
}

/// The regions that have the number, which may share a range, and what it is in each. The crate's
/// own answer loses a leading zero, as Italy's landlines have.
fn listings(number: &PhoneNumber) -> Vec<(&'static Metadata, Line)> {
    let national = number.national().to_string();
    // The crate is content if a pattern matches the start of a number.
    let has = |range: Option<&Descriptor>| range.is_some_and(|it| it.is_match(&national));
    let has_whole = |range: Option<&Descriptor>| {
        let matched = range.and_then(|it| it.national_number().find(&national));
        has(range) && matched.is_some_and(|it| it.end() == national.len())
    };
    let regions = DATABASE.by_code(&number.code().value()).unwrap_or_default();
    let listings = regions.into_iter().filter_map(|region| {
        let it = region.descriptors();
        let services = [
            it.premium_rate(),
            it.shared_cost(),
            it.toll_free(),
            it.personal_number(),
            it.pager(),
            it.uan(),
            it.voip(),
            it.voicemail(),
        ];
        let ranges = [
            (services.into_iter().any(has_whole), Line::Service),
            (has(it.mobile()), Line::Mobile),
            (has(it.fixed_line()), Line::Landline),
            (services.into_iter().any(has), Line::Service),
        ];
        Some((region, ranges.into_iter().find(|(has_it, _)| *has_it)?.1))
    });
    listings.collect()
}

fn line_of(number: &PhoneNumber) -> Line {
    listings(number).into_iter().map(|(_, line)| line).min().unwrap_or(Line::Unlisted)
}

fn code_of(region: Region) -> Option<u16> {
    DATABASE.by_id(region.as_ref()).map(Metadata::country_code)
}

fn is_as_long_as_a_mobile(number: &PhoneNumber) -> bool {
    let length = number.national().to_string().len() as u16;
    let regions = DATABASE.by_code(&number.code().value()).unwrap_or_default();
    let mut mobiles = regions.iter().filter_map(|region| region.descriptors().mobile());
    mobiles.any(|it| it.possible_length().contains(&length))
}

/// Arabic, Persian, Devanagari and Bengali keyboards have digits of their own.
pub fn western_digit(character: char) -> char {
    let values = [0x660, 0x6f0, 0x966, 0x9e6].map(|zero| u32::from(character).wrapping_sub(zero));
    values.into_iter().find_map(|value| char::from_digit(value, 10)).unwrap_or(character)
}
