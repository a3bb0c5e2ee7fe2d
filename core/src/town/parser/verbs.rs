//! What each keyword makes of the words after it.

use std::ops::Range;

use smol_str::SmolStr;

use super::phone::{QUOTES, unquoted};
use super::reader::{Reader, Sureness};
use super::{Command, Enquiry, Leeway, Target};
use crate::town::Keyword;

/// After a keyword, this many words that name nothing are a wrong name. More are chat.
const LONGEST_UNKNOWN_NAME: usize = 3;
/// `How do I` ... `put the rope down again`.
const LONGEST_HOW: usize = 6;

impl Reader<'_> {
    /// The command that the keyword `at` these words makes with those after it, if it makes one.
    pub fn after(&self, keyword: Keyword, at: Range<usize>, sureness: Sureness) -> Option<Command> {
        let words = &self.words[at.end..];
        let is_sure = sureness != Sureness::Guessed;
        let is_loose = sureness == Sureness::Direct && !self.is_strict;
        let is_alone = || self.phrases.name_nothing(words);
        // A town's own names come before these everyday words.
        let alone = |command| {
            (is_sure && is_alone() && self.place_alone(Leeway::Exact).is_none()).then_some(command)
        };
        let enquiry = |enquiry| alone(Command::Enquire(enquiry));
        match keyword {
            Keyword::Go
            | Keyword::Find
            | Keyword::PickUp
            | Keyword::Use
            | Keyword::Drop
            | Keyword::Block => self.targeted(keyword, words, sureness),
            Keyword::Give => self.gift(words, sureness),
            _ if !is_sure => None,
            Keyword::Talk | Keyword::Ask => self.conversation(keyword, at),
            Keyword::Say => self.speech(at, sureness),
            Keyword::LookAt => self.look(words),
            Keyword::Vote => match self.from(at.end).ballot() {
                None if self.phrases.telling(words).len() > LONGEST_UNKNOWN_NAME => None,
                letter => Some(Command::Vote(letter)),
            },
            Keyword::Help => Some(Command::Help(self.own_words(at.end))),
            Keyword::Report => Some(Command::Report(self.own_words(at.end))),
            Keyword::Update => {
                (is_alone() || (is_loose && self.is_a_wrong_name(words))).then_some(Command::Update)
            }
            Keyword::Rest => self.lexicon.rest(self.text_after(at.end)),
            // `Leave town?` wonders about it, and the game cannot be rejoined.
            Keyword::LeaveTown
                if sureness == Sureness::Direct && !self.text().contains(['?', '？']) =>
            {
                self.phrases.are_all(words, &[Keyword::Courtesy]).then_some(Command::LeaveTown)
            }
            Keyword::Greeting if sureness == Sureness::Direct => {
                let is_bare = self
                    .phrases
                    .are_all(words, &[Keyword::Greeting, Keyword::Courtesy, Keyword::Vague]);
                if is_bare {
                    Some(Command::Enquire(Enquiry::Greeting))
                } else {
                    self.greeting(words)
                }
            }
            Keyword::HowToPlay => enquiry(Enquiry::HowToPlay),
            Keyword::HowTo => {
                let verb = self
                    .phrases
                    .at(words)
                    .find(|it| it.keyword.is_verb() && words.len() <= LONGEST_HOW)?;
                let is_of_travel = verb.keyword == Keyword::Go;
                Some(Command::Enquire(if is_of_travel {
                    Enquiry::WhereTo
                } else {
                    Enquiry::HowTo(verb.keyword)
                }))
            }
            Keyword::WhereTo => enquiry(Enquiry::WhereTo),
            Keyword::WhereIs => self.whereabouts_of(words),
            Keyword::WhatHeld => enquiry(Enquiry::WhatHeld),
            Keyword::WhoIsHere => enquiry(Enquiry::WhoIsHere),
            Keyword::WhatIsHere => enquiry(Enquiry::WhatIsHere),
            Keyword::Again => {
                alone(self.situation.recall().last.clone().unwrap_or(Command::Update))
            }
            Keyword::Back if sureness == Sureness::Direct => alone(Command::Go(self.way_back())),
            _ => None,
        }
    }

    fn targeted(&self, keyword: Keyword, words: &[SmolStr], sureness: Sureness) -> Option<Command> {
        let leeway = match sureness {
            Sureness::Direct if !self.is_strict => Leeway::Far,
            Sureness::Direct | Sureness::LedIn => Leeway::Part,
            // Two guesses, one upon the other, would make `read book` into `head bank`.
            Sureness::Guessed => Leeway::Whole,
        };
        let command = self.aim(keyword, words, leeway)?;
        let is_of_what_is_held = matches!(keyword, Keyword::Use | Keyword::Drop);
        let makes_sense = match (command.target()?, sureness) {
            (Target::One(_) | Target::Several(_), Sureness::Guessed) => !self.is_it(words),
            (Target::One(_) | Target::Several(_), _) | (Target::Missing, Sureness::Direct) => true,
            (Target::Missing, Sureness::LedIn) => {
                command.has_found()
                    || (is_of_what_is_held
                        && (self.is_it(words) || self.situation.held().is_some()))
            }
            (Target::Unknown, Sureness::Direct) => {
                // `Get the door, I'm here` goes on as chat does.
                let mut gaps = (self.words.len() - words.len() + 1..self.words.len())
                    .map(|at| (at, self.gap_before(at)));
                let goes_on = gaps.any(|(at, gap)| {
                    gap.contains([',', '.', '?', '!'])
                        && !self.phrases.name_nothing(&self.words[at..])
                });
                (self.is_a_wrong_name(words) && !goes_on) || keyword == Keyword::Block
            }
            (Target::Unknown | Target::Missing, _) => false,
        };
        makes_sense.then_some(command)
    }

    /// The command, with whatever the words name as its target.
    pub fn aim(&self, keyword: Keyword, words: &[SmolStr], leeway: Leeway) -> Option<Command> {
        Some(match keyword {
            Keyword::Go => Command::Go(self.destination(words, leeway)),
            Keyword::PickUp => Command::PickUp(self.thing_to_take(words, leeway)),
            Keyword::Drop => Command::Drop(self.thing_to_drop(words, leeway)),
            Keyword::Use => self.use_of(words, leeway),
            Keyword::Find => match self.player(words, leeway) {
                // A character cannot be joined, but can be spoken to, or said to be elsewhere.
                Target::Unknown => self.talk_to(words).unwrap_or(Command::Find(Target::Unknown)),
                sought => Command::Find(sought),
            },
            Keyword::Block => Command::Block(self.player(words, leeway)),
            Keyword::Talk => self.talk_to(words)?,
            Keyword::Give => self.gift(words, Sureness::LedIn)?,
            Keyword::LookAt => Command::LookAt(self.sight(words, leeway)),
            _ => return None,
        })
    }

    /// Whether the words after a command's keyword name anything that it could act on.
    pub fn names_a_target_of(&self, command: &Command) -> bool {
        let other = command.verb().and_then(|verb| self.aim(verb, self.words, Leeway::Among));
        other.is_some_and(|it| it.target().is_some_and(|it| it.is_found()))
            && !self.is_it(self.words)
    }

    /// As against chat: `take my advice`, `drop me a line`.
    pub fn is_a_wrong_name(&self, words: &[SmolStr]) -> bool {
        self.phrases.telling(words).len() <= LONGEST_UNKNOWN_NAME
            && self.phrases.find(words, &[Keyword::Personal, Keyword::Hedge]).is_none()
    }

    /// `Where is Bo?` and `where is the pier?`
    fn whereabouts_of(&self, words: &[SmolStr]) -> Option<Command> {
        let person = self.aim(Keyword::Find, words, Leeway::Whole).filter(Command::has_found);
        let is_place = || self.among(words, &self.lexicon.destinations, Leeway::Whole).is_found();
        let is_thing = || self.thing(words, Leeway::Whole).is_found();
        person
            .or_else(|| is_place().then_some(Command::Enquire(Enquiry::WhereTo)))
            .or_else(|| is_thing().then_some(Command::Enquire(Enquiry::WhatIsHere)))
    }

    /// A player's words, without what only sets them off from the keyword.
    pub fn own_words(&self, from: usize) -> String {
        let text = self.text_after(from);
        // The keyword may be within the quotation too: `Text "SAY hello"`.
        let before = &self.text()[..self.text().len() - text.len()];
        let text = if before.matches(QUOTES).count() == 1 {
            text.trim_end().trim_end_matches(QUOTES)
        } else {
            text
        };
        unquoted(text.strip_prefix([':', ',', '：', '、']).unwrap_or(text).trim()).to_owned()
    }
}
