//! PICK UP, DROP, USE, GIVE and LOOK AT.

use smol_str::SmolStr;

use super::reader::{Reader, Sureness};
use super::{Command, Leeway, Noun, Target};
use crate::ids::ThingId;
use crate::town::Keyword::{Courtesy, Myself, Negation, On, Recipient, With};

/// More words than these are chat.
const LONGEST_GIFT: usize = 10;

impl Reader<'_> {
    pub fn thing_to_take(&self, words: &[SmolStr], leeway: Leeway) -> Target<ThingId> {
        if !self.is_it(words) {
            return self.thing(words, leeway);
        }
        let held = self.situation.held();
        match self.it(|it| Some(it) != held) {
            // Told of something else, they do not mean what happens to lie here.
            Target::Missing if let [thing] = &self.things_named()[..] => Target::One(thing.clone()),
            Target::Missing => Target::of(self.situation.lying()),
            named => named,
        }
    }

    /// Only one thing can be meant, so there is nothing to ask about.
    pub fn thing_to_drop(&self, words: &[SmolStr], leeway: Leeway) -> Target<ThingId> {
        let held = self.situation.held();
        match self.thing(words, if leeway == Leeway::Far { Leeway::Among } else { leeway }) {
            _ if self.is_it(words) => Target::of(Vec::from_iter(held.cloned())),
            Target::Several(all) if let Some(held) = held.filter(|it| all.contains(it)) => {
                Target::One(held.clone())
            }
            named => named,
        }
    }

    /// `the bandage`, `it on Bo`, `the bandage for Bo` or `Bo with the bandage`.
    pub fn use_of(&self, words: &[SmolStr], leeway: Leeway) -> Command {
        let thing = |words: &[SmolStr], leeway| match self.is_it(words) {
            true => self.it_or_held(),
            false => self.thing(words, leeway),
        };
        let alone = thing(words, if leeway > Leeway::Part { Leeway::Part } else { leeway });
        let on = self
            .phrases
            .find(words, &[On])
            .filter(|(at, length)| !self.phrases.name_nothing(&words[at + length..]));
        if words.len() > LONGEST_GIFT {
            return Command::Use(alone, Target::Missing);
        } else if let Some((at, length)) =
            on.filter(|_| !self.thing(words, Leeway::Verbatim).is_found())
        {
            return Command::Use(thing(&words[..at], leeway), self.subject(&words[at + length..]));
        } else if alone != Target::Unknown {
            return Command::Use(alone, Target::Missing);
        }
        let splits = (1..words.len()).map(|at| words.split_at(at));
        let on_someone = splits.flat_map(|(one, other)| [(one, other), (other, one)]).find_map(
            |(what, whom)| {
                let whom = Some(self.someone(self.phrases.past(whom, &[With]), Leeway::Exact))
                    .filter(Target::is_found)?;
                let what = thing(self.phrases.past(what, &[With]), Leeway::Part);
                what.is_found().then_some(Command::Use(what, whom))
            },
        );
        on_someone.unwrap_or_else(|| {
            // A word to spare may be a name, which must not be passed over for whoever is here.
            let found = thing(words, leeway);
            let may_name = matches!(found, Target::One(_)) && !self.situation.company().is_empty();
            Command::Use(found, if may_name { Target::Unknown } else { Target::Missing })
        })
    }

    fn subject(&self, words: &[SmolStr]) -> Target<Noun> {
        let place = self.among(words, &self.lexicon.destinations, Leeway::Exact);
        match self.someone(words, Leeway::Part) {
            _ if self.phrases.are_all(words, &[Myself, Courtesy]) => {
                Target::of(Vec::from_iter(self.situation.writer().map(Noun::Player)))
            }
            someone if someone.is_found() => someone,
            _ if matches!(&place, Target::One(it) if Some(it) == self.situation.here()) => {
                Target::Missing
            }
            _ => Target::Unknown,
        }
    }

    /// `the rope to Bo`, `Bo the rope`, `it to her`, `Bo` or `the rope`.
    pub fn gift(&self, words: &[SmolStr], sureness: Sureness) -> Option<Command> {
        if words.len() > LONGEST_GIFT || self.phrases.has(words, Negation) {
            return None;
        }
        let thing = |words| match self.thing(words, Leeway::Part) {
            Target::One(thing) => Some(Some(thing)),
            _ => (self.is_it(words) || self.is_whoever(words)).then_some(None),
        };
        let splits = (0..=words.len()).map(|at| words.split_at(at));
        let readings = splits.flat_map(|(one, other)| [(one, other), (other, one)]);
        let readings = Vec::from_iter(readings.filter_map(|(what, to)| Some((thing(what)?, to))));
        let whole = readings.iter().find_map(|(what, to)| {
            let to = self.someone(&self.phrases.without(to, &[Recipient]), Leeway::Part);
            to.is_found().then(|| Command::Give(what.clone(), to))
        });
        // With nobody found, only a text that is plainly a gift is worth a question.
        let partial = readings.iter().find_map(|(what, to)| match to.first() {
            None => (what.is_some() || words.is_empty())
                .then(|| Command::Give(what.clone(), Target::Missing)),
            Some(first) if self.phrases.is(first, Recipient) => {
                let to = if self.is_whoever(&to[1..]) { Target::Missing } else { Target::Unknown };
                Some(Command::Give(what.clone(), to))
            }
            Some(_) => (what.is_some() && self.is_whoever(to))
                .then(|| Command::Give(what.clone(), Target::Missing)),
        });
        whole.or(partial.filter(|_| sureness == Sureness::Direct))
    }

    /// A character or a player. The better spelt name wins, and then the character.
    pub fn someone(&self, words: &[SmolStr], leeway: Leeway) -> Target<Noun> {
        if let Some(meant) = self.him_or_her(words, |_| true) {
            return meant;
        }
        let tries = [Leeway::Exact, leeway].into_iter().flat_map(|leeway| {
            [
                self.character_here(words, leeway).map(Noun::Character),
                self.player(words, leeway).map(Noun::Player),
            ]
        });
        let mut found = tries.filter(Target::is_found);
        found.next().unwrap_or_else(|| self.character(words, leeway).map(Noun::Character))
    }

    /// LOOK AT, unless the words name nothing that is known. Then they may yet be an UPDATE.
    pub fn look(&self, words: &[SmolStr]) -> Option<Command> {
        let sight = self.sight(words, Leeway::Part);
        let is_elsewhere = || matches!(self.thing(words, Leeway::Exact), Target::One(_));
        (sight.is_found() || is_elsewhere()).then_some(Command::LookAt(sight))
    }

    fn it_or_held(&self) -> Target<ThingId> {
        match self.it(|_| true) {
            Target::Missing => Target::of(Vec::from_iter(self.situation.held().cloned())),
            named => named,
        }
    }

    /// `Bandage Bo`, from someone who holds a bandage.
    pub fn thing_as_a_verb(&self, words: &[SmolStr]) -> Option<Command> {
        let held = Target::One(self.situation.held()?.clone());
        let (thing, whom) = words.split_at_checked(1)?;
        let whom = (self.thing(thing, Leeway::Exact) == held)
            .then(|| self.someone(whom, Leeway::Exact))?;
        whom.is_found().then_some(Command::Use(held, whom))
    }

    /// What LOOK AT can describe.
    pub fn sight(&self, words: &[SmolStr], leeway: Leeway) -> Target<Noun> {
        let thing = if self.is_it(words) { self.it_or_held() } else { self.thing(words, leeway) };
        match (self.someone(words, Leeway::Verbatim), thing) {
            (someone, _) if someone.is_found() => someone,
            (_, Target::One(thing)) if !self.situation.in_reach(&thing) => Target::Unknown,
            (_, thing) if thing.is_found() => thing.map(Noun::Thing),
            _ if self.phrases.are_all(words, &[Myself]) => Target::of(Vec::from_iter(
                self.situation.writer().filter(|_| !words.is_empty()).map(Noun::Player),
            )),
            // The library is no typo for the librarian.
            _ if self.among(words, &self.lexicon.destinations, Leeway::Exact).is_found() => {
                Target::Unknown
            }
            _ => self.someone(words, leeway),
        }
    }
}
