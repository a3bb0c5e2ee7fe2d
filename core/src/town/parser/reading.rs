//! The ways of reading one clause, from the surest to the least sure.

use smol_str::SmolStr;

use super::phrases::Phrase;
use super::reader::{Reader, Sureness};
use super::typos::{ADDED, ENDING, SLIP, WRONG_LETTER};
use super::{Command, Leeway, Target, Verb};
use crate::town::Keyword::{
    self, Courtesy, Everyday, Greeting, Idiom, LeadIn, Negation, Prompt, Staying, Then, Towards,
};

/// More words than these, before a verb that comes last, are chat.
const LONGEST_OBJECT: usize = 8;
/// In words.
const LONGEST_KEYWORD: usize = 5;

impl Reader<'_> {
    pub fn clause(&self) -> Option<Command> {
        let sure = self.choice().or_else(|| self.answer());
        let sure = sure
            .or_else(|| self.completion(Leeway::Verbatim).filter(|_| !self.passes_over_topics()));
        sure.or_else(|| {
            let command = self.command();
            self.answer_in_words(command.as_ref())
                .or(command)
                // A name alone means GO, unless it completes what the game asked about.
                .or_else(|| self.completion(Leeway::Part))
                .or_else(|| self.place_alone(Leeway::Whole))
        })
    }

    /// A keyword at the start, or after nothing but courtesies and lead-ins.
    pub fn command(&self) -> Option<Command> {
        let mut start = usize::from(!self.words.is_empty() && self.is_list_number(0));
        let mut sureness = Sureness::Direct;
        loop {
            let rest = &self.words[start..];
            if let Some(command) = self.at(start, sureness) {
                return Some(command);
            } else if self.phrases.begins(rest, &[Idiom]).is_some() {
                return None;
            }
            let manners = self.phrases.begins(rest, &[Courtesy, Greeting, Prompt, Then]);
            let lead_in = self.phrases.begins(rest, &[LeadIn]);
            if let Some(length) = lead_in.filter(|_| lead_in >= manners) {
                // `I'm going to the mill` and `I'm going to go to the mill` both lead somewhere.
                let shorter =
                    (1..length).find_map(|skipped| self.at(start + skipped, Sureness::LedIn));
                if let Some(command) = shorter.filter(Command::has_found) {
                    return Some(
                        self.at(start + length, Sureness::LedIn)
                            .filter(Command::has_found)
                            .unwrap_or(command),
                    );
                }
                start += length;
                sureness = Sureness::LedIn;
            } else if let Some(length) = manners {
                start += length;
            } else if self.phrases.leading(rest).any(|(keyword, _)| keyword.is_verb()) {
                return None;
            } else {
                // `Movie theatre` is a place, not a typo for `move`.
                let guess = self
                    .mistyped(start)
                    .or_else(|| self.keyword_last(start))
                    .or_else(|| self.run_on(rest))
                    .or_else(|| self.thing_as_a_verb(rest));
                return guess.filter(|_| self.place_alone(Leeway::Exact).is_none());
            }
        }
    }

    /// The command that begins at a word. Of the keywords that do, it is the first to find its target.
    fn at(&self, start: usize, mut sureness: Sureness) -> Option<Command> {
        let mut wanting = None;
        for phrase in self.phrases.at(&self.words[start..]) {
            let next = start + phrase.words.len();
            let command = match &phrase.particle {
                // `Go on to the mill` is no idle chat, but only its target can show that.
                _ if phrase.keyword == Idiom => {
                    sureness = Sureness::Guessed;
                    continue;
                }
                Some(particle) => self.around(phrase.keyword, next, particle, sureness),
                None => self
                    .errand(phrase, next)
                    .or_else(|| self.after(phrase.keyword, start..next, sureness)),
            };
            match command {
                Some(command) if command.has_found() => return Some(command),
                Some(command) if wanting.is_none() && command.is_whole() => return Some(command),
                _ => wanting = wanting.or(command),
            }
        }
        wanting
    }

    /// In `go and get the rope`, nobody goes anywhere.
    fn errand(&self, phrase: &Phrase, next: usize) -> Option<Command> {
        let rest = self.phrases.past(&self.words[next..], &[Then, Towards]);
        let is_errand = phrase.keyword == Keyword::Go
            && self.phrases.at(rest).any(|it| it.keyword.is_verb() && it.keyword != Keyword::Go)
            && self.destination(&self.words[next..], Leeway::Verbatim) == Target::Unknown;
        let command =
            is_errand.then(|| self.at(self.words.len() - rest.len(), Sureness::LedIn))??;
        Some(command).filter(Command::has_found)
    }

    /// A keyword with a slot is a command only if the slot is filled: `put the rope down`.
    fn around(
        &self,
        keyword: Keyword,
        next: usize,
        particle: &[SmolStr],
        sureness: Sureness,
    ) -> Option<Command> {
        let words = &self.words[next..];
        let object = match particle {
            [] => words.to_vec(),
            _ => {
                let at = (1..words.len()).rfind(|&at| words[at..].starts_with(particle))?;
                let after = &words[at + particle.len()..];
                // In `put the blanket on Bo` it is no particle.
                let is_particle = self.phrases.name_nothing(after) || keyword != Keyword::Use;
                if is_particle { [&words[..at], after].concat() } else { words.to_vec() }
            }
        };
        // Such words are common in chat, where `open bar` does not mean the bear.
        let leeway = if particle.is_empty() || sureness == Sureness::Guessed {
            Leeway::Whole
        } else {
            Leeway::Part
        };
        let as_written = self.aim(keyword, &object, Leeway::Verbatim).filter(Command::has_found);
        let command = as_written.or_else(|| self.aim(keyword, &object, leeway))?;
        // `It` may be what an earlier command of the same text is about to name.
        let is_pronoun = self.is_it(&object)
            && !matches!(keyword, Keyword::Go | Keyword::LookAt)
            && (sureness == Sureness::Direct
                || (sureness == Sureness::LedIn && !particle.is_empty()));
        // With a particle it is plainly a command, even if the name is wrong.
        let is_plain =
            sureness == Sureness::Direct && !particle.is_empty() && self.is_a_wrong_name(&object);
        (command.has_found() || is_pronoun || is_plain).then_some(command)
    }

    /// A keyword with a typo in it. The more harm a wrong guess could do, the nearer it must be.
    fn mistyped(&self, start: usize) -> Option<Command> {
        let first = self.words.get(start)?;
        let is_a_word = self.phrases.is(first, Negation) || self.phrases.is(first, Everyday);
        let ear = &self.lexicon.ear;
        let mut guesses = Vec::new();
        // A longer keyword is only worth trying as the whole text: `wehre am i`.
        let whole =
            Some(self.words.len()).filter(|end| (3..=LONGEST_KEYWORD).contains(&(end - start)));
        let short =
            [start + 2, start + 1].into_iter().filter(|&end| !is_a_word && end <= self.words.len());
        for end in whole.into_iter().chain(short) {
            let typed = ear.spelling(&self.words[start..end].concat());
            let most = if typed.length > 2 { ADDED } else { WRONG_LETTER };
            let verbs = self.lexicon.verbs.iter().filter(|(_, it)| *it != Keyword::LeaveTown);
            guesses.extend(verbs.filter_map(|(known, keyword)| {
                Some((ear.cost(&typed, known, most)?, end, known.length, *keyword))
            }));
        }
        guesses.sort_by_key(|&(cost, ..)| cost);
        guesses.into_iter().find_map(|(cost, end, length, keyword)| {
            let is_alone = || self.phrases.telling(&self.words[end..]).is_empty();
            let is_slip = (ENDING + 1..=SLIP).contains(&cost);
            let sureness = match keyword {
                _ if is_alone()
                    && (keyword.is_an_enquiry()
                        || [Keyword::Update, Keyword::Help, Keyword::Report]
                            .contains(&keyword)) =>
                {
                    (cost <= Leeway::Whole.allows(length)).then_some(Sureness::Direct)?
                }
                Keyword::Drop if is_slip && is_alone() => Sureness::Direct,
                _ if is_slip && keyword != Keyword::Drop => Sureness::LedIn,
                Keyword::Go | Keyword::Find | Keyword::PickUp | Keyword::Use | Keyword::Drop => {
                    Sureness::Guessed
                }
                Keyword::Talk | Keyword::LookAt => {
                    return self
                        .aim(keyword, &self.words[end..], Leeway::Whole)
                        .filter(Command::has_found);
                }
                _ => return None,
            };
            self.after(keyword, start..end, sureness)
        })
    }

    /// With the space left out: `gopier`.
    fn run_on(&self, words: &[SmolStr]) -> Option<Command> {
        let (first, rest) = words.split_first()?;
        let mut verbs = self.lexicon.taught_verbs.iter().map(|it| (it, it.concat()));
        verbs.find_map(|(verb, joined)| {
            let name = first.strip_prefix(&joined).filter(|it| it.len() > 2)?;
            let (keyword, _) = self.phrases.leading(verb).find(|(it, _)| *it != Keyword::Block)?;
            self.aim(keyword, &[&[name.into()], rest].concat(), Leeway::Exact)
                .filter(Command::has_found)
        })
    }

    /// Many languages put the verb last: `Leiter nehmen`.
    fn keyword_last(&self, start: usize) -> Option<Command> {
        let words = &self.words[start..];
        (1..words.len().min(LONGEST_OBJECT + 1)).find_map(|end| {
            let mut verbs = self.phrases.at(&words[end..]).filter(|it| {
                it.particle.as_ref().is_none_or(Vec::is_empty)
                    && self
                        .phrases
                        .are_all(&words[end + it.words.len()..], &[Courtesy, Keyword::Vague])
            });
            let object = &words[..end];
            verbs.find_map(|it| match it.keyword {
                Keyword::Rest => self.lexicon.rest(self.part(start..start + end).text()),
                Keyword::Block => None,
                Keyword::Give | Keyword::Use => {
                    self.aim(it.keyword, object, Leeway::Verbatim).filter(Command::has_found)
                }
                other => self.aim(other, object, Leeway::Whole).filter(Command::has_found),
            })
        })
    }

    /// `At the pub` says where someone is.
    pub fn place_alone(&self, leeway: Leeway) -> Option<Command> {
        let words = self.phrases.past(self.words, &[Courtesy, Greeting]);
        let is_staying = self.phrases.begins(words, &[Staying]).is_some();
        let place = self.among(words, &self.lexicon.destinations, leeway);
        (place.is_found() && !is_staying).then_some(Command::Go(place))
    }

    /// Whether the words begin with a keyword in the form that the game teaches.
    pub fn begins_as_taught(&self, words: &[SmolStr]) -> bool {
        self.lexicon.taught_verbs.iter().any(|it| !it.is_empty() && words.starts_with(it))
    }

    /// Topics are only on offer. Whatever one is called, HELP is still HELP and VOTE A a vote.
    fn passes_over_topics(&self) -> bool {
        let words = self.phrases.past(self.words, &[Courtesy]);
        self.situation.asked() == Some(Verb::Ask)
            && self.phrases.leading(words).any(|(it, _)| it.is_verb())
    }

    fn completion(&self, leeway: Leeway) -> Option<Command> {
        match self.situation.asked()? {
            Verb::Ask => self
                .names_a_topic(self.words, leeway)
                .then(|| Command::Ask(Target::Missing, self.text().to_owned())),
            Verb::Talk => Some(self.character_here(self.words, leeway))
                .filter(Target::is_found)
                .map(Command::Talk),
            verb => self.aim(verb.keyword(), self.words, leeway).filter(Command::has_found),
        }
    }
}
