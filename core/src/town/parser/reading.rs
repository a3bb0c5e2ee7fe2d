//! The ways of reading a text, from the surest to the least sure.

use smol_str::SmolStr;

use super::typos::Spelling;
use super::{
    Candidate, Command, Leeway, Lexicon, MAX_TEXT_LENGTH, Reading, Situation, Target, Verb, fold,
    nearest, split,
};
use crate::ids::{DestinationId, PlayerId, ThingId};
use crate::town::{Keyword, Letter};

/// After a keyword, this many words that name nothing are a wrong name. More are chat.
const LONGEST_UNKNOWN_NAME: usize = 3;

impl Lexicon {
    pub fn read(&self, text: &str, situation: &dyn Situation) -> Reading {
        let cut = text.char_indices().nth(MAX_TEXT_LENGTH).map_or(text.len(), |(end, _)| end);
        let text = &text[..cut];
        let code_word = (!self.code_words.is_empty()).then(|| self.code_words.get(&fold(text)));
        let names_whom = || {
            matches!(situation.asked(), Some(Verb::Give | Verb::Find | Verb::Block))
                && situation.player_named(&fold(text).concat()).is_some()
        };
        match code_word.flatten().filter(|it| situation.may_send(it) && !names_whom()) {
            Some(id) => Reading::Command(Command::CodeWord(id.clone())),
            None => self.read_plainly(text, situation),
        }
    }

    /// As if the town had no code words.
    pub(crate) fn read_plainly(&self, text: &str, situation: &dyn Situation) -> Reading {
        if self.is_reaction(text) {
            return Reading::Reaction;
        }
        let (words, ends) = split(text).into_iter().unzip();
        let reader = Reader { lexicon: self, situation, text, words, ends };
        let command = reader
            .answer()
            .or_else(|| {
                reader.completion(Leeway::Verbatim).filter(|_| !reader.passes_over_topics())
            })
            .or_else(|| reader.command())
            // A name alone means GO, unless it completes what the game asked about.
            .or_else(|| reader.completion(Leeway::Part))
            .or_else(|| reader.named(Verb::Go, &reader.words, Leeway::Whole));
        command.map_or(Reading::NotUnderstood, Reading::Command)
    }
}

/// How sure it is that the keyword was meant as one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sureness {
    /// It begins the text.
    Direct,
    /// It follows `i want to` or the like, as it also might in chat.
    LedIn,
    /// It has a typo in it.
    Guessed,
}

pub(super) struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub situation: &'a dyn Situation,
    text: &'a str,
    pub words: Vec<SmolStr>,
    /// Where each word ends in the text.
    ends: Vec<usize>,
}

impl Reader<'_> {
    /// A letter on its own, or set off by a bracket from the option that it repeats.
    fn answer(&self) -> Option<Command> {
        let bracketed = self.text_after(1).starts_with(')');
        let words = match bracketed {
            true => self.words.get(..1)?.to_vec(),
            false => self.words.clone(),
        };
        self.letter(&words)
    }

    fn letter(&self, words: &[SmolStr]) -> Option<Command> {
        let words = self.lexicon.without(words, &[Keyword::Courtesy, Keyword::AnswerIntro]);
        let mut phrases = self.lexicon.leading(&words).filter(|(_, length)| *length == words.len());
        phrases.find_map(|(keyword, _)| match keyword {
            Keyword::AnswerA => Some(Command::Answer(Some(Letter::A))),
            Keyword::AnswerB => Some(Command::Answer(Some(Letter::B))),
            Keyword::AnswerC => Some(Command::Answer(Some(Letter::C))),
            Keyword::AnswerOther => Some(Command::Answer(None)),
            _ => None,
        })
    }

    /// A keyword at the start, or after nothing but courtesies and lead-ins.
    fn command(&self) -> Option<Command> {
        let mut start = 0;
        let mut sureness = Sureness::Direct;
        loop {
            let rest = &self.words[start..];
            let mut begins_with_keyword = false;
            for (keyword, length) in self.lexicon.leading(rest) {
                if let Some(command) = self.after(keyword, start + length, sureness) {
                    return Some(command);
                } else if keyword == Keyword::Idiom {
                    // `Go on to the mill` is no idle chat, but only its target can show that.
                    sureness = Sureness::Guessed;
                }
                begins_with_keyword |= keyword.is_verb();
            }
            if let Some(length) = self.lexicon.begins(rest, &[Keyword::Courtesy]) {
                start += length;
            } else if let Some(length) = self.lexicon.begins(rest, &[Keyword::LeadIn]) {
                // `I'm going to the mill` and `I'm going to go to the mill` both lead somewhere.
                let shorter = (1..length).find_map(|skipped| self.led_in(start + skipped));
                if shorter.is_some() {
                    return shorter;
                }
                start += length;
                sureness = Sureness::LedIn;
            } else if begins_with_keyword {
                return None;
            } else {
                // `Movie theatre` is a place, not a typo for `move`.
                let place = self.named(Verb::Go, &self.words, Leeway::Exact);
                return place.or_else(|| self.mistyped(start)).or_else(|| self.keyword_last(start));
            }
        }
    }

    fn led_in(&self, start: usize) -> Option<Command> {
        let mut keywords = self.lexicon.leading(&self.words[start..]);
        keywords
            .find_map(|(keyword, length)| self.after(keyword, start + length, Sureness::Guessed))
    }

    /// The command that `keyword` makes with the words from `start` on, if it makes one.
    fn after(&self, keyword: Keyword, start: usize, sureness: Sureness) -> Option<Command> {
        let words = &self.words[start..];
        let spare = || self.lexicon.telling(words).len();
        let own_words = || unquoted(self.text_after(start)).to_owned();
        let is_sure = sureness != Sureness::Guessed;
        let means_indoors = || {
            let length = self.lexicon.begins(words, &[Keyword::Indoors]);
            length.is_some_and(|it| self.lexicon.telling(&words[it..]).is_empty())
        };
        match (keyword, sureness) {
            (Keyword::Go, _) => match self.situation.here() {
                Some(here) if means_indoors() => Some(Command::Go(Target::One(here.clone()))),
                _ => self.targeted(Verb::Go, words, sureness),
            },
            (Keyword::Find, _) => match self.targeted(Verb::Find, words, sureness) {
                // A character cannot be joined, but can be spoken to, or said to be elsewhere.
                found @ (None | Some(Command::Find(Target::Unknown))) => {
                    self.talk_to(words).or(found)
                }
                found => found,
            },
            (Keyword::Talk | Keyword::Ask, _) if is_sure => self.conversation(keyword, start),
            (Keyword::Give, _) => self.gift(words, sureness),
            (Keyword::LookAt, _) if is_sure => self.named(Verb::LookAt, words, Leeway::Part),
            (Keyword::Vote, _) if is_sure => {
                // `A` may be a filler word too, so only what stands before the letter is dropped.
                let is_filler = |word: &SmolStr| self.lexicon.is(word, Keyword::Filler);
                let spoken = words.split_first().filter(|(first, _)| is_filler(first));
                match self.letter(words).or_else(|| self.letter(spoken?.1)) {
                    Some(Command::Answer(letter)) => Some(Command::Vote(letter)),
                    _ => (spare() <= LONGEST_UNKNOWN_NAME).then_some(Command::Vote(None)),
                }
            }
            (Keyword::PickUp, _) => self.targeted(Verb::PickUp, words, sureness),
            (Keyword::Use, _) => self.targeted(Verb::Use, words, sureness),
            (Keyword::Block, _) => self.targeted(Verb::Block, words, sureness),
            (Keyword::Say, _) if is_sure => Some(Command::Say(own_words())),
            (Keyword::Help, _) if is_sure => Some(Command::Help(own_words())),
            (Keyword::Report, _) if is_sure => Some(Command::Report(own_words())),
            (Keyword::Drop, Sureness::Direct) => Some(Command::Drop),
            (Keyword::Drop, _) => {
                let leeway =
                    if sureness == Sureness::LedIn { Leeway::Part } else { Leeway::Verbatim };
                (self.thing(words, leeway) != Target::Unknown).then_some(Command::Drop)
            }
            (Keyword::Update, Sureness::Direct) if spare() <= LONGEST_UNKNOWN_NAME => {
                Some(Command::Update)
            }
            (Keyword::Update, _) if spare() == 0 => Some(Command::Update),
            (Keyword::Rest, _) => self.lexicon.rest(self.text_after(start)),
            // `Leave town?` wonders about it, and the game cannot be rejoined.
            (Keyword::LeaveTown, Sureness::Direct) if !self.text.contains(['?', '？']) => {
                let rest = self.lexicon.without(words, &[Keyword::Courtesy]);
                rest.is_empty().then_some(Command::LeaveTown)
            }
            _ => None,
        }
    }

    fn targeted(&self, verb: Verb, words: &[SmolStr], sureness: Sureness) -> Option<Command> {
        let leeway = if sureness == Sureness::Direct { Leeway::Among } else { Leeway::Part };
        let (command, found) = self.aim(verb, words, leeway);
        let is_short = || self.lexicon.telling(words).len() <= LONGEST_UNKNOWN_NAME;
        let makes_sense = match (found, sureness) {
            (Found::Something, _) => true,
            (Found::NoWords, Sureness::Direct) => true,
            (Found::NoWords, Sureness::LedIn) => verb == Verb::Use,
            (Found::Nothing, Sureness::Direct) => is_short() || verb == Verb::Block,
            (Found::Nothing | Found::NoWords, _) => false,
        };
        makes_sense.then_some(command)
    }

    fn aim(&self, verb: Verb, words: &[SmolStr], leeway: Leeway) -> (Command, Found) {
        fn with<T>(command: fn(Target<T>) -> Command, target: Target<T>) -> (Command, Found) {
            let found = match target {
                Target::Missing => Found::NoWords,
                Target::Unknown => Found::Nothing,
                Target::One(_) | Target::Several(_) => Found::Something,
            };
            (command(target), found)
        }
        match verb {
            Verb::Go => with(Command::Go, self.destination(words, leeway)),
            Verb::PickUp => with(Command::PickUp, self.thing(words, leeway)),
            Verb::Use => with(Command::Use, self.thing(words, leeway)),
            Verb::Find => with(Command::Find, self.player(words, leeway)),
            Verb::Block => with(Command::Block, self.player(words, leeway)),
            Verb::Talk => with(Command::Talk, self.character_here(words, leeway)),
            Verb::Ask => {
                let found = if self.names_a_topic(words, leeway) {
                    Found::Something
                } else {
                    Found::Nothing
                };
                (Command::Ask(Target::Missing, self.text.to_owned()), found)
            }
            Verb::Give => with(|to| Command::Give(None, to), self.someone(words, leeway)),
            Verb::LookAt => with(Command::LookAt, self.sight(words, leeway)),
        }
    }

    pub fn among<'c, T: Clone + PartialEq + 'c>(
        &self,
        words: &[SmolStr],
        candidates: impl IntoIterator<Item = &'c Candidate<T>>,
        leeway: Leeway,
    ) -> Target<T> {
        let lexicon = self.lexicon;
        // In `go anywhere but not the mill`, the one name is the wrong one.
        let negated = words.iter().any(|word| lexicon.is(word, Keyword::Negation));
        let leeway = if negated && leeway == Leeway::Among { Leeway::Part } else { leeway };
        nearest(&lexicon.telling(words), candidates, leeway, |word| {
            lexicon.is(word, Keyword::Everyday)
        })
    }

    /// In `from the mill to the pier` and `the pier near the mill`, the mill is only a landmark.
    fn destination(&self, words: &[SmolStr], leeway: Leeway) -> Target<DestinationId> {
        let named = |words: &[_], leeway| self.among(words, &self.lexicon.destinations, leeway);
        // A name may itself hold a word like "from". Chat is full of them, so only a sure GO skips any.
        let goal =
            (leeway == Leeway::Among).then(|| self.without_landmarks(words)).filter(|goal| {
                goal.len() < words.len() && named(words, Leeway::Verbatim) == Target::Unknown
            });
        named(goal.as_deref().unwrap_or(words), leeway)
    }

    fn without_landmarks(&self, mut words: &[SmolStr]) -> Vec<SmolStr> {
        let mut goal = Vec::new();
        let mut is_goal = true;
        while let Some(first) = words.first() {
            let landmark = self.lexicon.begins(words, &[Keyword::Landmark]);
            is_goal = landmark.is_none() && (is_goal || self.lexicon.is(first, Keyword::Towards));
            goal.extend(is_goal.then(|| first.clone()));
            words = &words[landmark.unwrap_or(1)..];
        }
        goal
    }

    pub fn thing(&self, words: &[SmolStr], leeway: Leeway) -> Target<ThingId> {
        let things = &self.lexicon.things;
        let by_thing = things.chunk_by(|one, other| one.id == other.id);
        let in_reach: Vec<_> =
            by_thing.filter(|names| self.situation.in_reach(&names[0].id)).flatten().collect();
        let in_reach = in_reach.iter().copied();
        let nearby = self.among(words, in_reach.clone(), leeway);
        let is_part_of_a_name = |word: &SmolStr| in_reach.clone().any(|it| it.has_word(word));
        // A boat that is elsewhere is not a typo for the coat that is here.
        match self.among(words, things, Leeway::Exact) {
            Target::One(meant) if !self.lexicon.telling(words).iter().all(is_part_of_a_name) => {
                Target::One(meant)
            }
            _ => nearby,
        }
    }

    pub fn player(&self, words: &[SmolStr], leeway: Leeway) -> Target<PlayerId> {
        // A nickname may itself be a filler word, so the words are tried whole first.
        let polite = self.lexicon.without(words, &[Keyword::Courtesy]);
        let keys = [words.concat(), polite.concat(), self.lexicon.telling(words).concat()];
        if let Some(player) = keys.iter().find_map(|key| self.situation.player_named(key)) {
            return Target::One(player);
        }
        let about = self.situation.players_about().into_iter();
        let candidates: Vec<_> =
            about.map(|(id, name)| Candidate::new(id, &fold(name), true)).collect();
        self.among(words, &candidates, leeway)
    }

    /// A keyword with a typo in it. The more harm a wrong guess could do, the nearer it must be.
    fn mistyped(&self, start: usize) -> Option<Command> {
        let first = self.words.get(start)?;
        if self.lexicon.is(first, Keyword::Negation) || self.lexicon.is(first, Keyword::Everyday) {
            return None;
        }
        let ends = [start + 2, start + 1].into_iter().filter(|&end| end <= self.words.len());
        let tries =
            Vec::from_iter(ends.map(|end| (Spelling::new(&self.words[start..end].concat()), end)));
        let mut guesses = tries
            .iter()
            .flat_map(|(typed, next)| self.lexicon.verbs.iter().map(move |it| (typed, *next, it)));
        guesses.find_map(|(typed, next, (known, keyword))| {
            if typed.length.abs_diff(known.length) > 2 || *keyword == Keyword::LeaveTown {
                return None;
            } else if typed.is_slip_for(known) {
                let sureness =
                    if *keyword == Keyword::Drop { Sureness::Guessed } else { Sureness::LedIn };
                return self.after(*keyword, next, sureness);
            }
            let is_alone = || self.lexicon.telling(&self.words[next..]).is_empty();
            let is_near = typed.typo_of(known, Leeway::Part) == Some(1) && typed.length > 2;
            match keyword {
                Keyword::Update | Keyword::Help | Keyword::Report if is_alone() => {
                    typed.typo_of(known, Leeway::Whole)?;
                    self.after(*keyword, next, Sureness::Direct)
                }
                Keyword::Go | Keyword::Find | Keyword::PickUp | Keyword::Use if is_near => {
                    self.after(*keyword, next, Sureness::Guessed)
                }
                _ => None,
            }
        })
    }

    /// Many languages put the verb last: `Leiter nehmen`.
    fn keyword_last(&self, start: usize) -> Option<Command> {
        (start + 1..self.words.len()).find_map(|end| {
            let mut phrases = self.lexicon.leading(&self.words[end..]);
            let verb = phrases.find_map(|(keyword, length)| match keyword {
                _ if end + length < self.words.len() => None,
                Keyword::Go => Some(Verb::Go),
                Keyword::PickUp => Some(Verb::PickUp),
                Keyword::Use => Some(Verb::Use),
                Keyword::Find => Some(Verb::Find),
                _ => None,
            })?;
            self.named(verb, &self.words[start..end], Leeway::Whole)
        })
    }

    /// Topics are only on offer. Whatever one is called, HELP is still HELP and VOTE A a vote.
    fn passes_over_topics(&self) -> bool {
        let words = self.lexicon.without(&self.words, &[Keyword::Courtesy]);
        self.situation.asked() == Some(Verb::Ask)
            && self.lexicon.leading(&words).any(|(keyword, _)| keyword.is_verb())
    }

    fn completion(&self, leeway: Leeway) -> Option<Command> {
        self.named(self.situation.asked()?, &self.words, leeway)
    }

    fn named(&self, verb: Verb, words: &[SmolStr], leeway: Leeway) -> Option<Command> {
        let (command, found) = self.aim(verb, words, leeway);
        (found == Found::Something).then_some(command)
    }

    /// The text as it was typed, after its first `count` words.
    pub fn text_after(&self, count: usize) -> &str {
        let end = count.checked_sub(1).and_then(|last| self.ends.get(last));
        &self.text[end.copied().unwrap_or(0)..]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Found {
    NoWords,
    Nothing,
    Something,
}

/// A player's words, without what only sets them off from the keyword.
fn unquoted(text: &str) -> &str {
    const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
    let text = text.strip_prefix([':', ',', '：', '、']).unwrap_or(text).trim();
    let inner = text.strip_prefix(QUOTES).and_then(|text| text.strip_suffix(QUOTES));
    inner.filter(|inner| !inner.contains(QUOTES)).unwrap_or(text)
}
