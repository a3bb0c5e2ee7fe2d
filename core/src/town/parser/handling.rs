//! GIVE and LOOK AT.

use smol_str::SmolStr;

use super::reading::{Reader, Sureness};
use super::{Command, Leeway, Noun, Target};
use crate::town::Keyword;

/// More words than these are chat.
const LONGEST_GIFT: usize = 10;

impl Reader<'_> {
    /// `the rope to Bo`, `Bo the rope`, `it to Bo`, `Bo` or `the rope`.
    pub fn gift(&self, words: &[SmolStr], sureness: Sureness) -> Option<Command> {
        let is_negated = words.iter().any(|word| self.lexicon.is(word, Keyword::Negation));
        if words.len() > LONGEST_GIFT || is_negated {
            return None;
        }
        let thing = |words| match self.thing(words, Leeway::Part) {
            Target::One(thing) => Some(Some(thing)),
            _ => self.is_whoever(words).then_some(None),
        };
        let splits = (0..=words.len()).map(|at| words.split_at(at));
        let readings = splits.flat_map(|(one, other)| [(one, other), (other, one)]);
        let readings = Vec::from_iter(readings.filter_map(|(what, to)| Some((thing(what)?, to))));
        let whole = readings.iter().find_map(|(what, to)| {
            let to = self.someone(&self.lexicon.without(to, &[Keyword::Recipient]), Leeway::Part);
            to.is_found().then(|| Command::Give(what.clone(), to))
        });
        // With nobody found, only a text that is plainly a gift is worth a question.
        let partial = readings.iter().find_map(|(what, to)| match to.first() {
            None => (what.is_some() || words.is_empty())
                .then(|| Command::Give(what.clone(), Target::Missing)),
            Some(first) if self.lexicon.is(first, Keyword::Recipient) => {
                let to = if self.is_whoever(&to[1..]) { Target::Missing } else { Target::Unknown };
                Some(Command::Give(what.clone(), to))
            }
            Some(_) => None,
        });
        whole.or(partial.filter(|_| sureness == Sureness::Direct))
    }

    /// A character or a player. The better spelt name wins, and then the character.
    pub fn someone(&self, words: &[SmolStr], leeway: Leeway) -> Target<Noun> {
        let tries = [Leeway::Exact, leeway].into_iter().flat_map(|leeway| {
            [
                self.character_here(words, leeway).map(Noun::Character),
                self.player(words, leeway).map(Noun::Player),
            ]
        });
        let mut found = tries.filter(Target::is_found);
        found.next().unwrap_or_else(|| self.character(words, leeway).map(Noun::Character))
    }

    /// What LOOK AT can describe.
    pub fn sight(&self, words: &[SmolStr], leeway: Leeway) -> Target<Noun> {
        let thing = self.thing(words, leeway);
        match (self.someone(words, Leeway::Verbatim), thing) {
            (someone, _) if someone.is_found() => someone,
            (_, Target::One(thing)) if !self.situation.in_reach(&thing) => Target::Unknown,
            (_, thing) if thing.is_found() => thing.map(Noun::Thing),
            // The library is no typo for the librarian.
            _ if self.among(words, &self.lexicon.destinations, Leeway::Exact).is_found() => {
                Target::Unknown
            }
            _ => self.someone(words, leeway),
        }
    }
}
