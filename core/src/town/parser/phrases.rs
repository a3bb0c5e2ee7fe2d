//! The words of a language that name nothing: its keywords, its manners and its filler.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::fold;
use crate::town::Keyword;

/// In a keyword, where a name must stand: `read ...`, `put ... down`.
pub const SLOT: &str = "...";

#[derive(Debug, Clone)]
pub struct Phrase {
    pub keyword: Keyword,
    pub words: Vec<SmolStr>,
    /// If it has a slot, the words after that.
    pub particle: Option<Vec<SmolStr>>,
}

impl Phrase {
    pub fn new(keyword: Keyword, written: &str) -> Self {
        let slot = written.split_once(SLOT).or_else(|| written.split_once('…'));
        let words = fold(slot.map_or(written, |(before, _)| before));
        Self { keyword, words, particle: slot.map(|(_, after)| fold(after)) }
    }

    /// Longer phrases are tried first, and then those that need no name.
    fn precedence(&self) -> (usize, bool) {
        (self.words.len() + self.particle.as_ref().map_or(0, Vec::len), self.particle.is_none())
    }
}

/// By their first word.
#[derive(Debug, Clone, Default)]
pub struct Phrases(FxHashMap<SmolStr, Vec<Phrase>>);

impl Phrases {
    pub fn learn(&mut self, phrase: Phrase) {
        let Some(first) = phrase.words.first() else { return };
        let known = self.0.entry(first.clone()).or_default();
        let place = known.partition_point(|it| it.precedence() >= phrase.precedence());
        known.insert(place, phrase);
    }

    /// Those that `words` begin with, slots and all.
    pub fn at<'a>(&'a self, words: &'a [SmolStr]) -> impl Iterator<Item = &'a Phrase> + 'a {
        let phrases = words.first().and_then(|first| self.0.get(first)).into_iter().flatten();
        phrases.filter(|it| words.starts_with(&it.words))
    }

    /// Those with no slot that `words` begin with, the longest first, each with its length.
    pub fn leading<'a>(
        &'a self,
        words: &'a [SmolStr],
    ) -> impl Iterator<Item = (Keyword, usize)> + 'a {
        self.at(words).filter(|it| it.particle.is_none()).map(|it| (it.keyword, it.words.len()))
    }

    /// The length of the longest phrase of one of these kinds that `words` begin with.
    pub fn begins(&self, words: &[SmolStr], kinds: &[Keyword]) -> Option<usize> {
        self.leading(words).find(|(keyword, _)| kinds.contains(keyword)).map(|(_, length)| length)
    }

    pub fn begins_with_a_verb(&self, words: &[SmolStr]) -> bool {
        self.at(words).any(|it| it.keyword.is_verb())
    }

    pub fn is_a_verb(&self, word: &SmolStr) -> bool {
        self.leading(std::slice::from_ref(word)).any(|(keyword, _)| keyword.is_verb())
    }

    pub fn is(&self, word: &SmolStr, kind: Keyword) -> bool {
        self.begins(std::slice::from_ref(word), &[kind]).is_some()
    }

    /// Where the first phrase of one of these kinds begins, and its length.
    pub fn find(&self, words: &[SmolStr], kinds: &[Keyword]) -> Option<(usize, usize)> {
        (0..words.len()).find_map(|at| Some((at, self.begins(&words[at..], kinds)?)))
    }

    pub fn has(&self, words: &[SmolStr], kind: Keyword) -> bool {
        self.find(words, &[kind]).is_some()
    }

    /// What is left after the phrases of these kinds that `words` begin with.
    pub fn past<'a>(&self, mut words: &'a [SmolStr], kinds: &[Keyword]) -> &'a [SmolStr] {
        while let Some(length) = self.begins(words, kinds) {
            words = &words[length..];
        }
        words
    }

    pub fn are_all(&self, words: &[SmolStr], kinds: &[Keyword]) -> bool {
        self.past(words, kinds).is_empty()
    }

    pub fn without(&self, mut words: &[SmolStr], kinds: &[Keyword]) -> Vec<SmolStr> {
        let mut kept = Vec::new();
        while let Some((first, rest)) = self.past(words, kinds).split_first() {
            kept.push(first.clone());
            words = rest;
        }
        kept
    }

    /// The words that could name something.
    pub fn telling(&self, words: &[SmolStr]) -> Vec<SmolStr> {
        self.without(words, &[Keyword::Filler, Keyword::Courtesy])
    }

    /// Whether the words are no more than `one of these`, or none at all.
    pub fn name_nothing(&self, words: &[SmolStr]) -> bool {
        self.are_all(words, &[Keyword::Filler, Keyword::Courtesy, Keyword::Vague])
    }
}
