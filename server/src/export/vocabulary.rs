//! The words that can give nobody away. No list holds every name that a player might say, so an
//! export keeps the town's own common words, and blanks the rest.

use std::collections::HashSet;

use anyhow::Result;
use figurines_core::narrator::BLANK;
use figurines_core::parser::name_key;
use figurines_core::town::Release;
use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

/// As in `rest 12`.
const MOST_DIGITS: usize = 2;

pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of(release: &Release) -> Result<Self> {
        let mut vocabulary = Self(HashSet::new());
        for edition in release.editions() {
            vocabulary.gather(&serde_json::to_value((&edition.town, &edition.voice))?);
            let places = edition.town.destinations.iter().map(|it| &it.name);
            let names = places.chain(edition.town.things.iter().map(|it| &it.name));
            vocabulary.0.extend(names.flat_map(|it| it.unicode_words()).map(name_key));
        }
        Ok(vocabulary)
    }

    /// A word that the town writes only with a capital may be a person's name.
    fn gather(&mut self, value: &Value) {
        match value {
            Value::String(text) => {
                let is_common =
                    |word: &&str| !word.contains(|it: char| it.is_uppercase() || it.is_numeric());
                self.0.extend(text.unicode_words().filter(is_common).map(name_key));
            }
            Value::Array(items) => items.iter().for_each(|it| self.gather(it)),
            Value::Object(fields) => fields.values().for_each(|it| self.gather(it)),
            _ => {}
        }
    }

    pub fn sift(&self, text: &str) -> String {
        let is_safe = |piece: &str| {
            let key = name_key(piece);
            let is_small_number =
                key.len() <= MOST_DIGITS && key.bytes().all(|it| it.is_ascii_digit());
            is_small_number || self.0.contains(&key)
        };
        text.split_word_bounds().map(|piece| if is_safe(piece) { piece } else { BLANK }).collect()
    }
}
