//! A value takes hundreds of bytes in memory, and as few as two in a file. So values are counted
//! before anything is built of them.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::town::Town;

/// About twenty times the bundled town's.
const MOST_VALUES: usize = 600_000;
/// The parser keeps every space and line break too, at about this many to the cost of a value.
const TOKENS_TO_A_VALUE: usize = 6;

/// Each language is a whole copy of the town, which takes some ten times its JSON.
const MOST_BYTES_IN_ALL_LANGUAGES: usize = 24 << 20;
const BYTES_OF_A_VOICE: usize = 100_000;

/// Why a town cannot be held in all of its languages, if it cannot.
pub(super) fn too_many_languages(town: &Town) -> Option<String> {
    let count = 1 + (!town.translations.is_empty()).then_some(town.translations.len())?;
    let bytes = serde_json::to_vec(&town.without_voices_or_pictures()).ok()?.len();
    let most = (MOST_BYTES_IN_ALL_LANGUAGES / (bytes + BYTES_OF_A_VOICE)).max(1);
    (count > most)
        .then(|| format!("this town has {count} languages, and one of its size can have {most}"))
}

/// How much has been read, in tokens.
#[derive(Debug, Default)]
pub struct Allowance {
    spent: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("this is more than a town can hold, which is {MOST_VALUES} values")]
pub struct TooLarge;

impl Allowance {
    /// Counts what is in a text of TOML, or of JSON, whose strings and marks are lexed alike.
    pub fn spend_on(&mut self, text: &str) -> Result<(), TooLarge> {
        use TokenKind::{Comma, Dot, Equals, LeftCurlyBracket, LeftSquareBracket};
        for token in Source::new(text).lex() {
            self.spent += match token.kind() {
                Comma | Equals | LeftSquareBracket => TOKENS_TO_A_VALUE,
                // Each opens a table, which costs the most.
                Dot | LeftCurlyBracket => TOKENS_TO_A_VALUE * 2,
                _ => 1,
            };
            if self.spent > MOST_VALUES * TOKENS_TO_A_VALUE {
                return Err(TooLarge);
            }
        }
        Ok(())
    }
}
