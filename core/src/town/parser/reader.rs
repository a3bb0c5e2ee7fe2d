//! A stretch of a text, with all that is needed to read it.

use std::ops::Range;

use smol_str::SmolStr;

use super::phrases::Phrases;
use super::{Lexicon, Situation};

/// How sure it is that the keyword was meant as one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sureness {
    /// It begins the text.
    Direct,
    /// It follows `i want to` or the like, as it also might in chat.
    LedIn,
    /// It has a typo in it, or is part of an idiom.
    Guessed,
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub phrases: &'a Phrases,
    pub situation: &'a dyn Situation,
    pub words: &'a [SmolStr],
    /// Whether every word must be accounted for.
    pub is_strict: bool,
    /// It ends where the stretch does.
    text: &'a str,
    /// Where the stretch begins in the text.
    start: usize,
    /// Where each word ends in the text.
    ends: &'a [usize],
}

impl<'a> Reader<'a> {
    pub fn new(
        lexicon: &'a Lexicon,
        situation: &'a dyn Situation,
        text: &'a str,
        words: &'a [SmolStr],
        ends: &'a [usize],
    ) -> Self {
        let phrases = &lexicon.phrases;
        Self { lexicon, phrases, situation, words, is_strict: false, text, start: 0, ends }
    }

    pub fn strictly(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// These words, and the punctuation after them.
    pub fn part(self, words: Range<usize>) -> Self {
        Self {
            words: &self.words[words.clone()],
            text: &self.text[..self.start_of(words.end)],
            start: if words.start == 0 { self.start } else { self.start_of(words.start) },
            ends: &self.ends[words],
            ..self
        }
    }

    pub fn from(self, word: usize) -> Self {
        self.part(word..self.words.len())
    }

    /// As it was typed.
    pub fn text(&self) -> &'a str {
        self.text_after(0)
    }

    pub fn text_after(&self, words: usize) -> &'a str {
        &self.text[self.end_before(words)..]
    }

    /// The spaces and marks that stand before a word.
    pub fn gap_before(&self, word: usize) -> &'a str {
        &self.text[self.end_before(word)..self.start_of(word)]
    }

    fn end_before(&self, word: usize) -> usize {
        word.checked_sub(1).and_then(|last| self.ends.get(last)).copied().unwrap_or(self.start)
    }

    fn start_of(&self, word: usize) -> usize {
        let from = self.end_before(word);
        match self.ends.get(word) {
            Some(&end) => from + self.text[from..end].find(char::is_alphanumeric).unwrap_or(0),
            None => self.text.len(),
        }
    }
}
