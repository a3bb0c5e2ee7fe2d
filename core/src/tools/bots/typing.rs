//! Writing a command as a person would.

use crate::dice::Dice;
use crate::town::parser::SLOT;
use crate::town::{Edition, Keyword};

const OTHER_VERB_PERCENT: u32 = 20;
const TYPO_PERCENT: u32 = 8;
const LEAD_IN_PERCENT: u32 = 12;
const COURTESY_PERCENT: u32 = 12;

pub struct Thumbs<'a> {
    pub dice: &'a mut Dice,
    pub edition: &'a Edition,
}

impl<'a> Thumbs<'a> {
    /// Mostly in the word that the game teaches, sometimes in another, and sometimes with a slip.
    pub fn command(&mut self, keyword: Keyword, target: &str) -> String {
        // The other words for ASK have their `about` in them.
        let may_vary =
            keyword.is_verb() && keyword != Keyword::Ask && self.dice.chance(OTHER_VERB_PERCENT);
        let other = may_vary.then(|| self.any(keyword)).flatten();
        let other = other.filter(|it| !(target.is_empty() && it.contains(SLOT)));
        let verb = other.or(self.edition.keyword(keyword)).unwrap_or_default();
        let verb = if self.dice.chance(25) { verb.to_uppercase() } else { verb.to_owned() };
        let text = if verb.contains(SLOT) {
            verb.replace(SLOT, target)
        } else {
            self.join([&verb, target])
        };
        let slips = keyword != Keyword::Say && self.dice.chance(TYPO_PERCENT);
        if slips { self.with_a_slip(&text) } else { text }
    }

    /// With some of what people and phones put around a command.
    pub fn wrap(&mut self, command: &str) -> String {
        // Whatever came after speech would be spoken too.
        let is_speech = self.edition.town.bots.sayings.iter().any(|it| command.ends_with(it));
        let is_an_answer = command.chars().count() == 1;
        let lead_in = match is_an_answer {
            true => self.perhaps(Keyword::AnswerIntro, LEAD_IN_PERCENT),
            false => self.perhaps(Keyword::LeadIn, if is_speech { 0 } else { LEAD_IN_PERCENT }),
        };
        let courtesy = self.perhaps(Keyword::Courtesy, COURTESY_PERCENT);
        let text = match is_speech || self.dice.chance(50) {
            true => self.join([courtesy, lead_in, command]),
            false => self.join([lead_in, command, courtesy]),
        };
        match self.dice.below(100) {
            0..3 if !is_speech => text + " 🙂",
            3..8 if !is_speech => text + "!",
            8..10 => {
                let footer = [Keyword::Footer, Keyword::Device]
                    .map(|it| self.edition.keyword(it).unwrap_or_default());
                format!("{text}\n\n{}", self.join(footer))
            }
            _ => text,
        }
    }

    /// Two commands in one text.
    pub fn both(&mut self, first: &str, second: &str) -> String {
        match self.edition.keyword(Keyword::Then).filter(|_| self.dice.chance(70)) {
            Some(and) => self.join([first, and, second]),
            None => format!("{first}. {second}"),
        }
    }

    /// What a phone sends when its owner likes a text.
    pub fn reaction(&mut self, to: &str) -> Option<String> {
        Some(format!("{} “{to}”", self.any(Keyword::Reaction)?))
    }

    pub fn any(&mut self, keyword: Keyword) -> Option<&'a str> {
        self.dice.pick(self.edition.voice.keywords.get(&keyword)?).map(String::as_str)
    }

    fn perhaps(&mut self, keyword: Keyword, percent: u32) -> &'a str {
        self.dice.chance(percent).then(|| self.any(keyword)).flatten().unwrap_or_default()
    }

    fn join<const N: usize>(&self, words: [&str; N]) -> String {
        Vec::from_iter(words.into_iter().filter(|it| !it.is_empty()))
            .join(&self.edition.grammar.space)
    }

    fn with_a_slip(&mut self, text: &str) -> String {
        let mut letters: Vec<char> = text.chars().collect();
        if letters.len() > 3 {
            let at = 1 + self.dice.below(letters.len() as u32 - 2) as usize;
            match self.dice.below(3) {
                0 => letters.swap(at, at + 1),
                1 => letters.insert(at, letters[at]),
                _ => _ = letters.remove(at),
            }
        }
        letters.into_iter().collect()
    }
}
