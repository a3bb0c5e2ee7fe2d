//! Words that may tell where someone really lives. It errs towards saying so.

use smol_str::SmolStr;

use super::fold;
use crate::town::{Edition, Keyword};

#[derive(Debug, Clone, Default)]
pub struct Addresses {
    phrases: Vec<Vec<SmolStr>>,
    /// For languages that join a street's name into one word.
    endings: Vec<SmolStr>,
    /// The town's own Mill Lane is nobody's address.
    destinations: Vec<Vec<SmolStr>>,
}

impl Addresses {
    pub(super) fn new<'a>(editions: impl Iterator<Item = &'a Edition> + Clone) -> Self {
        let mut addresses = Self::default();
        let words = editions.clone().filter_map(|it| it.voice.keywords.get(&Keyword::Address));
        for written in words.flatten() {
            match fold(written) {
                folded if written.starts_with('-') => addresses.endings.extend(folded),
                folded => addresses.phrases.extend(Some(folded).filter(|it| !it.is_empty())),
            }
        }
        let destinations = editions.flat_map(|it| &it.town.destinations);
        addresses.destinations = destinations
            .flat_map(|it| it.names())
            .map(|name| fold(name))
            .filter(|name| (1..name.len()).any(|at| addresses.begin(&name[at..])))
            .collect();
        addresses
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        let words = fold(text);
        let mut rest = &words[..];
        while !rest.is_empty() {
            let destination = self.destinations.iter().find(|name| rest.starts_with(name));
            if destination.is_none() && self.begin(rest) {
                return true;
            }
            rest = &rest[destination.map_or(1, Vec::len)..];
        }
        text.contains(char::is_numeric)
    }

    fn begin(&self, words: &[SmolStr]) -> bool {
        let is_compound = |word: &SmolStr| {
            self.endings.iter().any(|it| word.len() > it.len() && word.ends_with(it.as_str()))
        };
        self.phrases.iter().any(|it| words.starts_with(it))
            || words.first().is_some_and(is_compound)
    }
}
