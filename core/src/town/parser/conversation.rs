//! TALK and ASK. Words that are for no character are left to be SAY.

use smol_str::SmolStr;

use super::reading::Reader;
use super::{Command, Leeway, Lexicon, Target, fold, nearest};
use crate::ids::{CharacterId, TopicId};
use crate::town::Keyword;

/// In words.
const LONGEST_NAME: usize = 4;

impl Lexicon {
    /// The topics of a character's that `words` may be about.
    pub fn topics_in(
        &self,
        words: &str,
        character: &CharacterId,
        is_open: impl Fn(&TopicId) -> bool,
    ) -> Vec<TopicId> {
        match self.topic(&fold(words), character, Leeway::Among, is_open) {
            Target::One(topic) => vec![topic],
            Target::Several(topics) => topics,
            Target::Missing | Target::Unknown => Vec::new(),
        }
    }

    fn topic(
        &self,
        words: &[SmolStr],
        character: &CharacterId,
        leeway: Leeway,
        is_open: impl Fn(&TopicId) -> bool,
    ) -> Target<TopicId> {
        let words = &words[self.begins(words, &[Keyword::About]).unwrap_or(0)..];
        let topics = self.topics.get(character).into_iter().flatten().filter(|it| is_open(&it.id));
        nearest(&self.telling(words), topics, leeway, |word| self.is(word, Keyword::Everyday))
    }
}

impl Reader<'_> {
    /// What the words from `start` on make, after either keyword.
    pub fn conversation(&self, keyword: Keyword, start: usize) -> Option<Command> {
        let words = &self.words[start..];
        let is_anyone_here = !self.situation.characters_here().is_empty();
        let about = (0..words.len())
            .find_map(|at| Some((at, self.lexicon.begins(&words[at..], &[Keyword::About])?)));
        let ask = |who, from: usize| {
            let question = self.text_after(start + from).trim_start_matches([',', ':']).trim();
            match self.lexicon.telling(&words[from..]).is_empty() {
                true => Command::Talk(who),
                false => Command::Ask(who, question.to_owned()),
            }
        };
        if self.is_whoever(words) {
            // With no character to greet, `talk hello` is speech.
            let is_bare =
                self.lexicon.without(words, &[Keyword::Filler, Keyword::Pronoun]).is_empty();
            return (is_anyone_here || (keyword == Keyword::Talk && is_bare))
                .then_some(Command::Talk(Target::Missing));
        } else if let Some(command) = self.talk_to(words) {
            return Some(command);
        }
        let mut lengths = (1..words.len().min(LONGEST_NAME + 1)).rev();
        if let Some((at, length)) = about.filter(|(at, _)| *at <= LONGEST_NAME) {
            match self.character(&words[..at], Leeway::Part) {
                _ if self.is_whoever(&words[..at]) => {
                    return Some(ask(Target::Missing, at + length));
                }
                who if who.is_found() => return Some(ask(who, at + length)),
                _ => {}
            }
        }
        let named = lengths.find_map(|length| {
            let who = self.character(&words[..length], Leeway::Verbatim);
            who.is_found().then(|| ask(who, length))
        });
        // `Ask the lady about the bell` is for a character, and `ask Bo about the bell` is not.
        let telling = self.lexicon.telling(words);
        let addressee = about.map_or(&telling[..1], |(at, _)| &words[..at]);
        let is_for_a_player = || self.player(addressee, Leeway::Whole).is_found();
        // What follows TALK is likelier to be a name than a mistyped topic.
        let leeway = if keyword == Keyword::Talk { Leeway::Verbatim } else { Leeway::Among };
        let is_a_question = about.is_some() || self.names_a_topic(words, leeway);
        named.or_else(|| {
            let from = about.map_or(0, |(at, length)| at + length);
            (is_anyone_here && is_a_question && !is_for_a_player())
                .then(|| ask(Target::Missing, from))
        })
    }

    /// TALK, if the words are a character's name and no more.
    pub fn talk_to(&self, words: &[SmolStr]) -> Option<Command> {
        Some(self.character(words, Leeway::Part)).filter(Target::is_found).map(Command::Talk)
    }

    /// Whether the words name a topic of anyone who is here.
    pub fn names_a_topic(&self, words: &[SmolStr], leeway: Leeway) -> bool {
        let here = self.situation.characters_here();
        here.iter().any(|who| self.lexicon.topic(words, who, leeway, |_| true).is_found())
    }

    pub fn character_here(&self, words: &[SmolStr], leeway: Leeway) -> Target<CharacterId> {
        let here = self.situation.characters_here();
        self.among(words, self.lexicon.characters.iter().filter(|it| here.contains(&it.id)), leeway)
    }

    /// One who is elsewhere must be named well, and gives way to a player of that name.
    pub fn character(&self, words: &[SmolStr], leeway: Leeway) -> Target<CharacterId> {
        match self.character_here(words, leeway) {
            Target::Unknown
                if self.situation.player_named(&self.lexicon.telling(words).concat()).is_none() =>
            {
                let all = &self.lexicon.characters;
                if leeway == Leeway::Verbatim {
                    return self.among(words, all, Leeway::Exact);
                }
                let by_surname =
                    || self.among(words, all.iter().filter(|it| it.is_name), Leeway::Verbatim);
                match self.among(words, all, Leeway::Whole) {
                    Target::Unknown
                        if let one @ Target::One(_) = by_surname()
                            && !self.names_a_topic(words, Leeway::Verbatim) =>
                    {
                        one
                    }
                    whole => whole,
                }
            }
            here => here,
        }
    }

    /// Whether the words name nobody in particular: none at all, or `her`.
    pub fn is_whoever(&self, words: &[SmolStr]) -> bool {
        self.lexicon.without(&self.lexicon.telling(words), &[Keyword::Pronoun]).is_empty()
    }
}
