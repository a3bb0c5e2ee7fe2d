//! Every word that a town knows, in all of its languages at once.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::addresses::Addresses;
use super::typos::Spelling;
use super::{Candidate, fold};
use crate::ids::{CharacterId, CodeWordId, DestinationId, ThingId, TopicId};
use crate::town::{Edition, Keyword, Name};

#[derive(Debug, Clone, Default)]
pub struct Lexicon {
    /// Phrases by their first word, the longest first.
    phrases: BTreeMap<SmolStr, Vec<(Vec<SmolStr>, Keyword)>>,
    /// Commands with their spaces taken out, to be matched despite a typo.
    pub(super) verbs: Vec<(Spelling, Keyword)>,
    pub(super) numbers: BTreeMap<SmolStr, i64>,
    pub(super) destinations: Vec<Candidate<DestinationId>>,
    pub(super) things: Vec<Candidate<ThingId>>,
    pub(super) characters: Vec<Candidate<CharacterId>>,
    pub(super) topics: BTreeMap<CharacterId, Vec<Candidate<TopicId>>>,
    pub(super) code_words: BTreeMap<Vec<SmolStr>, CodeWordId>,
    addresses: Addresses,
}

impl Lexicon {
    pub(crate) fn new<'a>(editions: impl Iterator<Item = &'a Edition> + Clone) -> Self {
        let mut lexicon = Self { addresses: Addresses::new(editions.clone()), ..Self::default() };
        let keywords = editions.clone().flat_map(|edition| &edition.voice.keywords);
        for (&keyword, phrases) in keywords {
            if keyword != Keyword::Address && !keyword.is_about_texting() {
                lexicon.learn(keyword, phrases);
            }
        }
        for edition in editions {
            for it in &edition.town.destinations {
                let others = it.long_name.iter().chain(&it.label).chain(&it.aliases);
                lexicon.destinations.extend(lexicon.candidates(&it.id, &it.name, others));
            }
            for it in &edition.town.things {
                let long = it.long_name.iter().chain(&it.long_plural);
                let others = long.chain([&it.plural]).chain(&it.aliases);
                lexicon.things.extend(lexicon.candidates(&it.id, &it.name, others));
            }
            for it in &edition.town.characters {
                lexicon.characters.extend(lexicon.candidates(&it.id, &it.name, it.aliases.iter()));
                let topics = it
                    .topics
                    .iter()
                    .flat_map(|it| lexicon.candidates(&it.id, &it.name, it.aliases.iter()));
                let topics = Vec::from_iter(topics);
                lexicon.topics.entry(it.id.clone()).or_default().extend(topics);
            }
            lexicon
                .code_words
                .extend(edition.town.code_words.iter().map(|it| (fold(&it.word), it.id())));
        }
        lexicon
    }

    pub(super) fn learn(&mut self, keyword: Keyword, phrases: &[String]) {
        for (phrase, position) in phrases.iter().map(|phrase| fold(phrase)).zip(1..) {
            let Some(first) = phrase.first().cloned() else { continue };
            if keyword == Keyword::Numbers {
                self.numbers.insert(first.clone(), position);
            } else if keyword.is_verb() {
                self.verbs.push((Spelling::new(&phrase.concat()), keyword));
            }
            let known = self.phrases.entry(first).or_default();
            let place = known.partition_point(|(other, _)| other.len() >= phrase.len());
            known.insert(place, (phrase, keyword));
        }
    }

    /// Whether a person should look at `text` before a room does, lest it tells where someone lives.
    pub fn may_hold_an_address(&self, text: &str) -> bool {
        self.addresses.may_be_in(text)
    }

    fn candidates<'a, T: Clone>(
        &self,
        id: &T,
        name: &'a Name,
        others: impl Iterator<Item = &'a Name>,
    ) -> Vec<Candidate<T>> {
        let names = std::iter::once((name, true)).chain(others.map(|alias| (alias, false)));
        let candidates = names.map(|(name, is_name)| {
            let words = fold(name);
            let telling = self.telling(&words);
            Candidate::new(id.clone(), if telling.is_empty() { &words } else { &telling }, is_name)
        });
        candidates.collect()
    }

    /// The phrases that `words` begin with, the longest first, each with its length.
    pub(super) fn leading<'a>(
        &'a self,
        words: &'a [SmolStr],
    ) -> impl Iterator<Item = (Keyword, usize)> + 'a {
        let phrases = words.first().and_then(|first| self.phrases.get(first)).into_iter().flatten();
        let fitting = phrases.filter(|(phrase, _)| words.starts_with(phrase));
        fitting.map(|(phrase, keyword)| (*keyword, phrase.len()))
    }

    /// The length of the longest phrase of one of these kinds that `words` begin with.
    pub(super) fn begins(&self, words: &[SmolStr], kinds: &[Keyword]) -> Option<usize> {
        self.leading(words).find(|(keyword, _)| kinds.contains(keyword)).map(|(_, length)| length)
    }

    pub(super) fn is(&self, word: &SmolStr, kind: Keyword) -> bool {
        self.begins(std::slice::from_ref(word), &[kind]).is_some()
    }

    pub(super) fn without(&self, mut words: &[SmolStr], kinds: &[Keyword]) -> Vec<SmolStr> {
        let mut kept = Vec::new();
        while let Some(first) = words.first() {
            let skipped = self.begins(words, kinds);
            kept.extend(skipped.is_none().then(|| first.clone()));
            words = &words[skipped.unwrap_or(1)..];
        }
        kept
    }

    /// The words that could name something.
    pub(crate) fn telling(&self, words: &[SmolStr]) -> Vec<SmolStr> {
        self.without(words, &[Keyword::Filler, Keyword::Courtesy])
    }
}
