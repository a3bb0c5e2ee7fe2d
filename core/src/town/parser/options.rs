//! The words that a question gives for each of its letters: `Text A to stop the van, or B to wave`.

use std::ops::Range;

use smol_str::SmolStr;

use super::{Lexicon, fold, split};
use crate::ids::{DilemmaId, VoteId};
use crate::town::Keyword::{self, Filler, Or, Prompt};
use crate::town::{Edition, Letter, Part, Vote};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum QuestionId {
    Dilemma(DilemmaId),
    Vote(VoteId),
}

/// One that is open.
#[derive(Debug, Clone)]
pub struct Question {
    /// Those on offer.
    pub letters: Vec<Letter>,
    /// The town's own question, whose options are read from its text.
    pub id: Option<QuestionId>,
    /// Any others.
    pub(super) options: Vec<OptionWords>,
}

#[derive(Debug, Clone)]
pub struct OptionWords {
    pub letter: Letter,
    pub words: Vec<SmolStr>,
}

impl Question {
    pub fn new(id: QuestionId, letters: Vec<Letter>) -> Self {
        Self { letters, id: Some(id), options: Vec::new() }
    }

    pub fn of_vote(vote: &Vote) -> Self {
        Self::new(QuestionId::Vote(vote.id.clone()), vote.letters())
    }

    pub fn unworded() -> Self {
        Self { letters: Letter::ALL.into(), id: None, options: Vec::new() }
    }

    /// One with these options, from A on.
    pub fn offering(options: &[impl AsRef<str>]) -> Self {
        let options = Letter::ALL.into_iter().zip(options);
        let options = Vec::from_iter(
            options.map(|(letter, it)| OptionWords { letter, words: fold(it.as_ref()) }),
        );
        Self { letters: options.iter().map(|it| it.letter).collect(), id: None, options }
    }
}

impl Lexicon {
    /// Each letter may have several: from the text, from its reminder, and in each language.
    pub(super) fn options_of<'a>(
        &'a self,
        question: &'a Question,
    ) -> impl Iterator<Item = &'a OptionWords> + Clone {
        let own = question.id.as_ref().and_then(|id| self.options.get(id)).into_iter().flatten();
        own.chain(&question.options).filter(|it| question.letters.contains(&it.letter))
    }

    /// The first words that a question has for a letter.
    pub fn option_words(&self, id: &QuestionId, letter: Letter) -> Option<String> {
        Some(self.options.get(id)?.iter().find(|it| it.letter == letter)?.words.join(" "))
    }

    /// Whether they are the words of an option, of any question.
    pub(super) fn is_an_option(&self, words: &[SmolStr]) -> bool {
        let typed = self.phrases.telling(words);
        let is_start = |it: &OptionWords| self.phrases.telling(&it.words).starts_with(&typed);
        typed.len() > 1 && self.options.values().flatten().any(is_start)
    }

    pub(super) fn learn_options(&mut self, edition: &Edition) {
        let dilemmas = edition.town.dilemmas.iter().map(|it| {
            let texts = it.opening.text.iter().chain(&it.reminder);
            (QuestionId::Dilemma(it.id.clone()), Vec::from_iter(texts), Vec::new())
        });
        let votes = edition.town.votes.iter().map(|it| {
            let labels =
                it.options().map(|(letter, it)| OptionWords { letter, words: fold(&it.label) });
            let texts = it.text.iter().chain(&it.reminder);
            (QuestionId::Vote(it.id.clone()), Vec::from_iter(texts), Vec::from_iter(labels))
        });
        for (id, texts, labels) in dilemmas.chain(votes) {
            let templates = texts.into_iter().flat_map(|it| it.iter());
            let texts = Vec::from_iter(templates.map(|it| literal(it.parts())));
            let found =
                Vec::from_iter(texts.iter().flat_map(|it| self.options_in(it)).chain(labels));
            self.settings
                .entry(id.clone())
                .or_default()
                .extend(texts.iter().flat_map(|it| fold(it)));
            self.options.entry(id).or_default().extend(found);
        }
    }

    fn options_in(&self, text: &str) -> Vec<OptionWords> {
        let markers = self.markers(text);
        let stops = |it: char| ".!?;|\n".contains(it);
        let options = markers.iter().enumerate().filter_map(|(nth, (letter, at))| {
            let words = if is_trailing(text, &markers) {
                let from = nth.checked_sub(1).map_or(0, |before| markers[before].1.end);
                text[from..at.start].rsplit(|it| stops(it) || it == ':').next()?
            } else {
                let to = markers.get(nth + 1).map_or(text.len(), |(_, next)| next.start);
                text[at.end..to].trim_start_matches(['.', ')']).split(stops).next()?
            };
            let words = fold(words);
            let mut words = self.phrases.past(&words, &[Or]);
            while let Some((last, rest)) = words.split_last()
                && [Or, Prompt, Keyword::Vote].into_iter().any(|kind| self.phrases.is(last, kind))
            {
                words = rest;
            }
            let bare = self.phrases.past(words, &[Filler]);
            (!bare.is_empty()).then(|| OptionWords { letter: *letter, words: bare.to_vec() })
        });
        options.collect()
    }

    /// The letters in a text. An `A` may be an article, so only the last before a `B` counts.
    fn markers(&self, text: &str) -> Vec<Marker> {
        let mut markers = Vec::<Marker>::new();
        for (word, end) in split(text) {
            let Some(letter) =
                Letter::ALL.into_iter().find(|it| self.phrases.is(&word, it.keyword()))
            else {
                continue;
            };
            let start = text[..end].trim_end_matches(char::is_alphanumeric).len();
            let is_marked = !text[start..end].contains(char::is_lowercase)
                || text[end..].starts_with([')', ':']);
            let is_under_way = markers.iter().any(|(it, _)| *it != Letter::A);
            match letter {
                _ if !is_marked => {}
                Letter::A if is_under_way => {}
                Letter::A => markers = vec![(letter, start..end)],
                _ => markers.push((letter, start..end)),
            }
        }
        markers
    }
}

/// A letter, and where it stands in a text.
type Marker = (Letter, Range<usize>);

/// Whether the letters follow their words, as in `Wait (A) or run (B)?`
fn is_trailing(text: &str, markers: &[Marker]) -> bool {
    markers.last().is_some_and(|(_, at)| {
        text[..at.start].ends_with('(')
            && !text[at.end..].trim_start_matches([')', ' ']).starts_with(char::is_alphanumeric)
    })
}

/// The author's own words, with a bar between the branches of a choice.
fn literal(parts: &[Part]) -> String {
    let words = parts.iter().map(|part| match part {
        Part::Literal(text) => text.clone(),
        Part::If(_, branches) | Part::Choice(_, branches) => {
            Vec::from_iter(branches.iter().map(|it| literal(it))).join("|")
        }
        Part::Element(_) | Part::Include(_) => " ".to_owned(),
    });
    words.collect()
}
