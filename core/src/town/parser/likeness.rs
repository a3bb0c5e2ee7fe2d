//! Texts that were not understood, in groups that one alias would mend.

use std::cmp::Reverse;

use smol_str::SmolStr;

use super::typos::Spelling;
use super::{Anywhere, Command, Leeway, Lexicon, Meaning, Target, fold};
use crate::town::Keyword::{self, Courtesy, Filler, Greeting, LeadIn, Prompt, SignOff, Vague};

/// In words.
const LONGEST_ALIAS: usize = 3;

/// Texts that stumble on the same words, however those are spelt and wrapped.
#[derive(Debug, Clone, PartialEq)]
pub struct Likeness {
    /// Those words, as the commonest text has them.
    pub words: String,
    /// What they may mean, where the rest of that text suggests anything.
    pub guess: Option<Meaning>,
    /// The commonest first, each with how often it came.
    pub texts: Vec<(String, u64)>,
}

impl Likeness {
    pub fn times(&self) -> u64 {
        self.texts.iter().map(|(_, times)| times).sum()
    }
}

impl Lexicon {
    /// `texts` come the commonest first, and so do the groups. Those that are understood by now are left out.
    pub fn group_by_likeness(&self, texts: Vec<(String, u64)>) -> Vec<Likeness> {
        let mut groups = Vec::<(Spelling, Likeness)>::new();
        for (text, times) in texts {
            let Some((words, guess)) = self.stumbling_block(&text) else { continue };
            let spelling = self.ear.spelling(&self.phrases.telling(&words).concat());
            let is_like = |known: &Spelling| {
                self.ear.cost(&spelling, known, Leeway::Part.allows(known.length)).is_some()
            };
            match groups.iter_mut().find(|(known, _)| is_like(known)) {
                Some((_, group)) => group.texts.push((text, times)),
                None => groups.push((
                    spelling,
                    Likeness { words: words.join(" "), guess, texts: vec![(text, times)] },
                )),
            }
        }
        let mut groups = Vec::from_iter(groups.into_iter().map(|(_, group)| group));
        // A whole sentence is more likely speech with no SAY than an alias.
        groups.sort_by_key(|it| (it.words.split(' ').count() > LONGEST_ALIAS, Reverse(it.times())));
        groups
    }

    /// What is left of a text without its wrappers, and without the keyword or the name that is known.
    fn stumbling_block(&self, text: &str) -> Option<(Vec<SmolStr>, Option<Meaning>)> {
        let command = self.read(text, &Anywhere).command();
        let guess = match command.as_ref().map(Command::target) {
            Some(Some(Target::Several(near))) if near.len() == 1 => Meaning::of(&near[0]),
            Some(Some(Target::Unknown)) | None => None,
            Some(_) => return None,
        };
        let words = fold(&self.own_words(text).ok().filter(|it| !self.is_only_manners(it))?);
        let words = self.phrases.past(&words, &[Courtesy, Greeting, LeadIn, Prompt]);
        let verb = self
            .phrases
            .at(words)
            .find(|it| it.keyword.is_verb() && it.particle.as_ref().is_none_or(Vec::is_empty));
        let name = (1..words.len()).filter(|_| verb.is_none()).find_map(|at| {
            let name = self.phrases.telling(&words[at..]);
            let is_place = self.nearest(&name, &self.destinations, Leeway::Exact).is_found();
            let is_thing = self.nearest(&name, &self.things, Leeway::Exact).is_found();
            (is_place || is_thing)
                .then_some((at, if is_place { Keyword::Go } else { Keyword::Use }))
        });
        let (unknown, guess) = match (verb, name) {
            (Some(verb), _) if !self.phrases.name_nothing(&words[verb.words.len()..]) => {
                (&words[verb.words.len()..], guess)
            }
            (_, Some((at, verb))) => (&words[..at], Some(Meaning::Keyword(verb))),
            _ => (words, guess),
        };
        let unknown = self.phrases.past(unknown, &[Filler, Courtesy]);
        let end = (1..=unknown.len()).find(|&end| {
            self.phrases.are_all(&unknown[end..], &[Filler, Courtesy, Vague, SignOff])
        })?;
        Some((unknown[..end].to_vec(), guess))
    }
}
