//! Every word that a town knows, in all of its languages at once.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::addresses::Addresses;
use super::matching::Rank;
use super::options::{OptionWords, QuestionId};
use super::phrases::{Phrase, Phrases};
use super::recall::Names;
use super::typos::{Ear, Spelling};
use super::{Candidate, Noun, fold};
use crate::ids::{CharacterId, CodeWordId, DestinationId, ThingId, TopicId};
use crate::town::{Edition, Keyword, Name, Town};

#[derive(Debug, Clone, Default)]
pub struct Lexicon {
    pub(super) phrases: Phrases,
    pub(super) ear: Ear,
    /// Commands with their spaces taken out, to be matched despite a typo.
    pub(super) verbs: Vec<(Spelling, Keyword)>,
    /// The words that the game teaches for its commands.
    pub(super) taught_verbs: Vec<Vec<SmolStr>>,
    pub(super) numbers: BTreeMap<SmolStr, i64>,
    pub(super) destinations: Vec<Candidate<DestinationId>>,
    pub(super) things: Vec<Candidate<ThingId>>,
    pub(super) characters: Vec<Candidate<CharacterId>>,
    pub(super) topics: BTreeMap<CharacterId, Vec<Candidate<TopicId>>>,
    pub(super) code_words: BTreeMap<Vec<SmolStr>, CodeWordId>,
    pub(super) options: BTreeMap<QuestionId, Vec<OptionWords>>,
    /// All the words of each question.
    pub(super) settings: BTreeMap<QuestionId, BTreeSet<SmolStr>>,
    pub(super) names: Names,
    /// Every word of every name and topic.
    pub(super) vocabulary: FxHashSet<SmolStr>,
    addresses: Addresses,
}

impl Lexicon {
    pub(crate) fn new<'a>(editions: impl Iterator<Item = &'a Edition> + Clone) -> Self {
        let mut lexicon = Self {
            addresses: Addresses::new(editions.clone()),
            ear: Ear::new(editions.clone().map(|it| &it.voice)),
            ..Self::default()
        };
        for (&keyword, phrases) in editions.clone().flat_map(|it| &it.voice.keywords) {
            if keyword == Keyword::Numbers {
                let firsts = phrases.iter().map(|it| fold(it).into_iter().next());
                lexicon.numbers.extend(firsts.zip(1..).filter_map(|(it, nth)| Some((it?, nth))));
            } else if keyword.is_verb() {
                lexicon.taught_verbs.extend(phrases.first().map(|it| fold(it)));
            }
            if keyword.is_a_phrase_of_play() {
                phrases.iter().for_each(|phrase| lexicon.learn(keyword, phrase));
            }
        }
        for edition in editions {
            lexicon.learn_names(&edition.town);
            lexicon.learn_options(edition);
        }
        lexicon
    }

    pub(super) fn learn(&mut self, keyword: Keyword, written: &str) {
        let phrase = Phrase::new(keyword, written);
        if (keyword.is_verb() || (keyword.is_an_enquiry() && phrase.words.len() > 1))
            && phrase.particle.is_none()
        {
            self.verbs.push((self.ear.spelling(&phrase.words.concat()), keyword));
        }
        self.phrases.learn(phrase);
    }

    fn learn_names(&mut self, town: &Town) {
        for it in &town.destinations {
            let names = ranked(&it.name, it.label.iter(), it.long_name.iter(), &it.aliases);
            let noun = Noun::Destination(it.id.clone());
            names.for_each(|(name, rank)| self.learn_name(&noun, name, rank));
        }
        for it in &town.things {
            let long = it.long_name.iter().chain(&it.long_plural);
            let names = ranked(&it.name, [&it.plural].into_iter(), long, &it.aliases);
            let noun = Noun::Thing(it.id.clone());
            names.for_each(|(name, rank)| self.learn_name(&noun, name, rank));
        }
        for it in &town.characters {
            let noun = Noun::Character(it.id.clone());
            self.learn_name(&noun, &it.name, Rank::Name);
            it.aliases.iter().for_each(|alias| self.learn_name(&noun, alias, Rank::Alias));
            for topic in &it.topics {
                self.vocabulary
                    .extend(topic.aliases.iter().chain([&topic.name]).flat_map(|it| fold(it)));
                let names = ranked(&topic.name, [].into_iter(), topic.aliases.iter(), &[]);
                let names = names.map(|(name, rank)| self.candidate(&topic.id, name, rank));
                let names = Vec::from_iter(names);
                self.topics.entry(it.id.clone()).or_default().extend(names);
            }
        }
        self.code_words.extend(town.code_words.iter().map(|it| (fold(&it.word), it.id())));
    }

    pub(super) fn learn_name(&mut self, noun: &Noun, name: &str, rank: Rank) {
        let words = fold(name);
        // `The old well` is `the well` too, though that word is elsewhere passed over.
        if let [_, .., last] = &self.phrases.without(&words, &[Keyword::Filler])[..]
            && rank == Rank::Name
            && self.phrases.is(last, Keyword::Courtesy)
            && !self.phrases.is(last, Keyword::SignOff)
        {
            self.learn_name(noun, last, Rank::Alias);
        }
        self.vocabulary.extend(words.iter().cloned());
        match noun {
            Noun::Destination(id) => self.destinations.push(self.candidate(id, name, rank)),
            Noun::Thing(id) => self.things.push(self.candidate(id, name, rank)),
            // Few are ever present, so a part of any of their names is enough.
            Noun::Character(id) => {
                self.characters.push(self.candidate(id, name, rank.min(Rank::Long)));
            }
            Noun::Player(_) => return,
        }
        let bare = self.phrases.past(&words, &[Keyword::Filler]);
        self.names.add(bare, noun.clone(), rank == Rank::Alias);
    }

    pub(super) fn candidate<T: Clone>(&self, id: &T, name: &str, rank: Rank) -> Candidate<T> {
        let words = Some(self.essence(name)).filter(|it| !it.is_empty());
        Candidate::new(id.clone(), &words.unwrap_or_else(|| fold(name)), rank, &self.ear)
    }

    /// The words by which a name is known. `The well` has only a courtesy.
    fn essence(&self, name: &str) -> Vec<SmolStr> {
        let words = fold(name);
        let telling = self.phrases.telling(&words);
        if telling.is_empty() { self.phrases.without(&words, &[Keyword::Filler]) } else { telling }
    }

    /// What two names share if the parser could not tell them apart.
    pub(crate) fn key(&self, name: &str) -> String {
        self.essence(name).concat()
    }

    pub(crate) fn has_a_verb(&self, text: &str) -> bool {
        self.phrases.find(&fold(text), &Keyword::VERBS).is_some()
    }

    /// Whether a person should look at `text` before a room does, lest it tells where someone lives.
    pub fn may_hold_an_address(&self, text: &str) -> bool {
        self.addresses.may_be_in(text)
    }

    /// Whether a text is no more than `ok` or `thanks`.
    pub fn is_only_manners(&self, text: &str) -> bool {
        let kinds = [Keyword::Courtesy, Keyword::Agree, Keyword::Disagree, Keyword::SignOff];
        self.phrases.are_all(&fold(text), &kinds)
    }
}

fn ranked<'a>(
    name: &'a Name,
    forms: impl Iterator<Item = &'a Name>,
    long: impl Iterator<Item = &'a Name>,
    aliases: &'a [Name],
) -> impl Iterator<Item = (&'a Name, Rank)> {
    std::iter::once((name, Rank::Name))
        .chain(forms.map(|it| (it, Rank::Form)))
        .chain(long.map(|it| (it, Rank::Long)))
        .chain(aliases.iter().map(|it| (it, Rank::Alias)))
}
