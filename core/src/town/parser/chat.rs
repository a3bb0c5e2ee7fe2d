//! Telling a phone's reaction to a text from something that its owner wrote.

use super::{Lexicon, fold};
use crate::sms;
use crate::town::Keyword;

/// A quotation this long is one of the game's own texts.
const LONG_QUOTATION: usize = 4;
/// `Liked`, `Removed a heart from`, `A ajouté un « J'aime » à`.
const LONGEST_INTRODUCTION: usize = 6;

impl Lexicon {
    /// Phones react in their own language, which need not be one of the town's. So the shape
    /// counts as well as the words: a few words that are no command, and then a quotation.
    pub(super) fn is_reaction(&self, text: &str) -> bool {
        let text = sms::plain_punctuation(text).replace(['「', '」'], "\"");
        let Some((before, rest)) = text.split_once('"') else { return false };
        let (quoted, after) = rest.rsplit_once('"').unwrap_or((rest, ""));
        let introduction = fold(before);
        let request = self.without(&introduction, &[Keyword::Courtesy, Keyword::LeadIn]);
        if self.leading(&request).any(|(keyword, _)| keyword.is_verb()) {
            return false;
        }
        let around = introduction.len() + fold(after).len();
        let has_emoji = before.chars().any(|c| !c.is_ascii() && !c.is_alphanumeric());
        let is_long = fold(quoted).len() >= LONG_QUOTATION;
        self.begins(&introduction, &[Keyword::Reaction]).is_some()
            || (around <= LONGEST_INTRODUCTION && (has_emoji || (is_long && around > 0)))
    }
}
