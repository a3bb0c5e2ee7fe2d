//! Answers: to a dilemma or a vote, and to the game's own "Which do you mean?".

use smol_str::SmolStr;

use super::matching::Rank;
use super::options::OptionWords;
use super::reader::Reader;
use super::typos::LEFT_OUT;
use super::{Candidate, Command, Leeway, Noun, Question, Target, Verb};
use crate::town::Keyword::{
    self, Agree, AnswerIntro, Courtesy, Disagree, Everyday, Filler, Greeting, It, LeadIn, Negation,
    Prompt, Pronoun, Vague,
};
use crate::town::Letter;

const ORDINALS: [Keyword; 5] =
    [Keyword::First, Keyword::Second, Keyword::Third, Keyword::Fourth, Keyword::Fifth];
const WRAPPERS: [Keyword; 5] = [Courtesy, Greeting, LeadIn, Prompt, AnswerIntro];
/// In words. A longer text is no answer in other words.
const LONGEST_ANSWER: usize = 20;

impl Reader<'_> {
    /// One of the things that the game has just asked the writer to choose from.
    pub fn choice(&self) -> Option<Command> {
        let choices = &self.situation.recall().choices;
        let verb = self.situation.asked().filter(|_| !choices.is_empty())?;
        let is_letter_free = self.situation.question().is_none();
        let place = match self.yes_or_no(self.words) {
            Some(true) if choices.len() == 1 => Some(0),
            Some(false) => return self.completed(verb, None),
            _ => self.position(choices.len()),
        };
        let place =
            place.or_else(|| Some(self.letter(self.words).filter(|_| is_letter_free)?? as usize));
        let named = || {
            let names = self.names_of(choices);
            let words = self.phrases.past(self.words, &[Courtesy, LeadIn, AnswerIntro]);
            let person = || self.someone(self.phrases.past(words, &[Keyword::On]), Leeway::Part);
            match Some(self.among(words, &names, Leeway::Part))
                .filter(Target::is_found)
                .unwrap_or_else(person)
            {
                Target::One(noun)
                    if choices.contains(&noun) && !self.phrases.begins_with_a_verb(words) =>
                {
                    Some(noun)
                }
                _ => None,
            }
        };
        self.completed(verb, Some(place.and_then(|it| choices.get(it).cloned()).or_else(named)?))
    }

    /// Among a few choices, any part of any name will do.
    fn names_of(&self, choices: &[Noun]) -> Vec<Candidate<Noun>> {
        let lexicon = self.lexicon;
        let places = lexicon
            .destinations
            .iter()
            .filter(|it| choices.contains(&Noun::Destination(it.id.clone())));
        let things =
            lexicon.things.iter().filter(|it| choices.contains(&Noun::Thing(it.id.clone())));
        let places = places.map(|it| it.of(Noun::Destination));
        let mut names = Vec::from_iter(places.chain(things.map(|it| it.of(Noun::Thing))));
        names.iter_mut().for_each(|it| it.rank = it.rank.min(Rank::Long));
        names
    }

    fn completed(&self, verb: Verb, choice: Option<Noun>) -> Option<Command> {
        let last = self.situation.recall().last.as_ref();
        Some(match (verb, choice) {
            (verb, None) => {
                return self.aim(verb.keyword(), &[], Leeway::Exact).filter(|_| verb != Verb::Use);
            }
            (Verb::Go, Some(Noun::Destination(id))) => Command::Go(Target::One(id)),
            (Verb::PickUp, Some(Noun::Thing(id))) => Command::PickUp(Target::One(id)),
            (Verb::Find, Some(Noun::Player(id))) => Command::Find(Target::One(id)),
            (Verb::Block, Some(Noun::Player(id))) => Command::Block(Target::One(id)),
            (Verb::Talk | Verb::Ask, Some(Noun::Character(id))) => Command::Talk(Target::One(id)),
            (Verb::Give, Some(whom)) => Command::Give(None, Target::One(whom)),
            (Verb::LookAt, Some(sight)) => Command::LookAt(Target::One(sight)),
            // The half that was not in doubt still holds.
            (Verb::Use, Some(choice)) => match (choice, last) {
                (Noun::Thing(id), Some(Command::Use(_, on))) => {
                    Command::Use(Target::One(id), on.clone())
                }
                (Noun::Thing(id), _) => Command::Use(Target::One(id), Target::Missing),
                (whom, Some(Command::Use(thing, _))) => {
                    Command::Use(thing.clone(), Target::One(whom))
                }
                (whom, _) => Command::Use(Target::Missing, Target::One(whom)),
            },
            _ => return None,
        })
    }

    /// A letter, a number, or the very words of an option.
    pub fn answer(&self) -> Option<Command> {
        let question = self.situation.question();
        if let Some(letter) = self.letter(self.words) {
            return Some(Command::Answer(letter));
        }
        self.sure_option(question.as_ref()).map(|it| Command::Answer(Some(it)))
    }

    /// The same for the words after VOTE.
    pub fn ballot(&self) -> Option<Letter> {
        let vote = self.situation.vote();
        // `A` may be a filler word too, so only what stands before the letter is dropped.
        let spoken = self.words.split_first().filter(|(first, _)| self.phrases.is(first, Filler));
        let letter = self.letter(self.words).or_else(|| self.letter(spoken?.1));
        letter.unwrap_or_else(|| {
            self.sure_option(vote.as_ref())
                .or_else(|| self.likely_option(self.words, vote.as_ref()?))
        })
    }

    /// The inner none is a letter that no question offers.
    fn letter(&self, words: &[SmolStr]) -> Option<Option<Letter>> {
        let (letter, rest) = self.first_letter(words)?;
        self.phrases.are_all(rest, &[Courtesy, AnswerIntro]).then_some(letter)
    }

    fn first_letter<'w>(
        &self,
        mut words: &'w [SmolStr],
    ) -> Option<(Option<Letter>, &'w [SmolStr])> {
        loop {
            let letter = self.phrases.leading(words).find_map(|(keyword, length)| {
                let letter = Letter::ALL.into_iter().find(|it| it.keyword() == keyword);
                (letter.is_some() || keyword == Keyword::AnswerOther).then_some((letter, length))
            });
            let letter = letter.or_else(|| Some((Some(lookalike(words.first()?)?), 1)));
            if let Some((letter, length)) = letter {
                return Some((letter, &words[length..]));
            }
            let is_lead_in = self.phrases.begins(words, &[AnswerIntro, Courtesy, Prompt]).is_none();
            let length = self.phrases.begins(words, &WRAPPERS)?;
            // `I c` is no answer.
            if is_lead_in && length == 1 && words.len() == 2 {
                return None;
            }
            words = &words[length..];
        }
    }

    /// Where in a list `2`, `the second one` or `the last` is.
    fn position(&self, length: usize) -> Option<usize> {
        let words = self
            .phrases
            .past(self.words, &[Courtesy, Greeting, LeadIn, Prompt, AnswerIntro, Filler]);
        let (first, rest) = words.split_first()?;
        let before = &self.words[..self.words.len() - words.len()];
        let number = || {
            first.parse().ok().or_else(|| usize::try_from(*self.lexicon.numbers.get(first)?).ok())
        };
        let place = match ORDINALS.iter().position(|&it| self.phrases.is(first, it)) {
            _ if self.phrases.is(first, Keyword::Last) => length.checked_sub(1),
            // `That one` and `I'll take one` have no number in them.
            None if self.phrases.is(first, It)
                && self.phrases.find(before, &[It, Keyword::PickUp]).is_some() =>
            {
                None
            }
            place => place.or_else(|| number()?.checked_sub(1)),
        };
        place.filter(|&it| {
            it < length && self.phrases.are_all(rest, &[Courtesy, Vague, AnswerIntro])
        })
    }

    fn sure_option(&self, question: Option<&Question>) -> Option<Letter> {
        // With none open, a number is still best told so.
        let letters = question.map_or(&Letter::ALL[..], |it| &it.letters);
        let numbered = self.position(letters.len()).map(|it| letters[it]);
        numbered.or_else(|| {
            let question = question?;
            let options = self.lexicon.options_of(question);
            // `B to carry the crabs`, as our own text has it, or `b) carry them`.
            if let Some((Some(letter), rest)) = self.first_letter(self.words) {
                let is_bracketed = self.text_after(self.words.len() - rest.len()).starts_with(')');
                if is_bracketed || self.likely_option(rest, question) == Some(letter) {
                    return Some(letter);
                }
            }
            let is_it = |it: &&OptionWords| self.is_option(&it.words);
            only(options.clone().filter(is_it).map(|it| it.letter))
                .or_else(|| self.agreement(question))
        })
    }

    /// Whether the text is these words, wrapped or not. A keyword alone keeps its own meaning.
    fn is_option(&self, option: &[SmolStr]) -> bool {
        let mut starts = 0..=self.words.len()
            - self
                .phrases
                .past(self.words, &[Courtesy, Greeting, LeadIn, AnswerIntro, Filler])
                .len();
        let is_a_plea = option.len() == 1
            && self.phrases.begins(option, &[Keyword::Help, Keyword::Report]).is_some();
        let is_leaving = self.phrases.begins(option, &[Keyword::LeaveTown]).is_some();
        !(is_a_plea || is_leaving)
            && starts.any(|at| {
                self.words[at..]
                    .strip_prefix(option)
                    .is_some_and(|rest| self.phrases.are_all(rest, &[Courtesy]))
            })
    }

    /// `Yeah`, where an option is yes. Of two options, the other is then no.
    fn agreement(&self, question: &Question) -> Option<Letter> {
        let said = self.yes_or_no(self.words)?;
        let with = |wanted: bool| {
            let kind = if wanted { Agree } else { Disagree };
            only(self.lexicon.options_of(question).filter_map(|it| {
                let words = match self.phrases.begins(&it.words, &[Keyword::Say]) {
                    Some(length) => &it.words[length..],
                    None => &it.words,
                };
                self.phrases.begins(words, &[kind]).map(|_| it.letter)
            }))
        };
        with(said).or_else(|| {
            let opposite = with(!said).filter(|_| question.letters.len() == 2)?;
            question.letters.iter().copied().find(|&it| it != opposite)
        })
    }

    fn yes_or_no(&self, words: &[SmolStr]) -> Option<bool> {
        let is_only =
            |kind| self.phrases.has(words, kind) && self.phrases.are_all(words, &[kind, Courtesy]);
        // `No thanks` and `oh no` have their courtesies, and some of those also mean yes.
        [Disagree, Agree].into_iter().find(|&kind| is_only(kind)).map(|kind| kind == Agree)
    }

    /// An option in other words, unless they make a better `command`.
    pub fn answer_in_words(&self, command: Option<&Command>) -> Option<Command> {
        let is_better = |command: &Command| match command {
            Command::PickUp(Target::One(thing))
            | Command::Use(Target::One(thing), _)
            | Command::Drop(Target::One(thing)) => self.situation.in_reach(thing),
            // `Get help` may be an option, but HELP is always HELP.
            Command::Say(_) | Command::Help(_) => {
                self.begins_as_taught(self.phrases.past(self.words, &[Courtesy]))
            }
            Command::Update => self.phrases.telling(self.words).len() == 1,
            Command::Talk(Target::One(who)) => self.situation.characters_here().contains(who),
            other => other.target().is_none_or(|it| matches!(it, Target::One(_))),
        };
        let is_wondering = self.text().trim_end().ends_with(['?', '？'])
            && self.phrases.begins(self.words, &[LeadIn]).is_none();
        if command.is_some_and(is_better) || is_wondering || self.words.len() > LONGEST_ANSWER {
            return None;
        }
        self.likely_option(self.words, &self.situation.question()?)
            .map(|it| Command::Answer(Some(it)))
    }

    /// Whether words that follow an answer speak for another.
    pub fn names_another_option(&self, answer: Option<Letter>) -> bool {
        let words = self.phrases.past(self.words, &[Keyword::Or, Negation, Courtesy]);
        let other = self.situation.question().and_then(|it| self.likely_option(words, &it));
        let other = other.or_else(|| self.letter(words)?);
        words.len() < self.phrases.past(self.words, &[Courtesy]).len()
            || other.is_some_and(|it| Some(it) != answer)
    }

    /// The one option that has all the telling words, or nearly all and no other's.
    fn likely_option(&self, words: &[SmolStr], question: &Question) -> Option<Letter> {
        let options = self.lexicon.options_of(question);
        options.clone().next()?;
        let is_negated = self.phrases.has(words, Negation);
        let words = self.phrases.past(words, &WRAPPERS);
        let typed = self.phrases.without(words, &[Filler, Courtesy, Vague, Pronoun, Negation]);
        let holders = Vec::from_iter(typed.iter().map(|word| {
            let has =
                |it: &&OptionWords| it.words.iter().any(|known| self.is_same_word(word, known));
            Vec::from_iter(options.clone().filter(has).map(|it| it.letter))
        }));
        // `Drink the water` adds to `drink` only what the question spoke of.
        let setting = question.id.as_ref().and_then(|id| self.lexicon.settings.get(id));
        let unheld = Vec::from_iter(typed.iter().zip(&holders).filter(|(_, it)| it.is_empty()));
        let strays =
            unheld.iter().filter(|(word, _)| setting.is_none_or(|it| !it.contains(*word))).count();
        let is_telling = typed
            .iter()
            .zip(&holders)
            .any(|(word, it)| !it.is_empty() && !self.phrases.is(word, Everyday));
        if !is_telling || strays >= typed.len() - unheld.len() {
            return None;
        }
        let has_all =
            |letter: &Letter| holders.iter().all(|it| it.is_empty() || it.contains(letter));
        let letter = only(question.letters.iter().copied().filter(has_all))?;
        let mut wordings = options.filter(|it| it.letter == letter);
        wordings.any(|it| self.phrases.has(&it.words, Negation) == is_negated).then_some(letter)
    }

    /// But for a slip, or as another keyword of the same command: `take` for `get`.
    fn is_same_word(&self, typed: &SmolStr, known: &SmolStr) -> bool {
        let ear = &self.lexicon.ear;
        let is_both = |verb| self.phrases.is(typed, verb) && self.phrases.is(known, verb);
        let is_slip = || {
            typed.chars().next() == known.chars().next()
                && ear
                    .cost(
                        &ear.spelling(typed),
                        &ear.spelling(known),
                        Leeway::Whole.allows(known.len()).min(LEFT_OUT + 1),
                    )
                    .is_some()
        };
        typed == known || is_slip() || [Keyword::PickUp, Keyword::Give].into_iter().any(is_both)
    }
}

/// The letter, if they are all the same one.
fn only(mut letters: impl Iterator<Item = Letter>) -> Option<Letter> {
    letters.next().filter(|&first| letters.all(|it| it == first))
}

/// Cyrillic, Greek and emoji letters whose capitals pass for Latin ones.
fn lookalike(word: &str) -> Option<Letter> {
    match word {
        "а" | "α" | "🅰" => Some(Letter::A),
        "в" | "β" | "🅱" => Some(Letter::B),
        "с" => Some(Letter::C),
        _ => None,
    }
}
