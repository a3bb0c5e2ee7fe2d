//! TALK, ASK and SAY. Words that are for no character are left to be SAY.

use std::ops::Range;

use smol_str::SmolStr;

use super::matching::Rank;
use super::reader::{Reader, Sureness};
use super::{Command, Leeway, Lexicon, Noun, Target, fold};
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
        self.topic(&fold(words), character, Leeway::Among, is_open).into_vec()
    }

    fn topic(
        &self,
        words: &[SmolStr],
        character: &CharacterId,
        leeway: Leeway,
        is_open: impl Fn(&TopicId) -> bool,
    ) -> Target<TopicId> {
        let words = &words[self.phrases.begins(words, &[Keyword::About]).unwrap_or(0)..];
        let topics = self.topics.get(character).into_iter().flatten().filter(|it| is_open(&it.id));
        self.nearest(&self.phrases.telling(words), Vec::from_iter(topics), leeway)
    }
}

impl Reader<'_> {
    /// SAY, or another word for it.
    pub fn speech(&self, at: Range<usize>, sureness: Sureness) -> Option<Command> {
        let Some(length) = self.phrases.begins(&self.words[at.start..], &[Keyword::Tell]) else {
            return Some(Command::Say(self.own_words(at.end)));
        };
        let start = at.start + length;
        let words = &self.words[start..];
        let addressee = (1..=words.len().min(LONGEST_NAME)).rev().find_map(|length| {
            Some((self.situation.player_named(&words[..length].concat())?, length))
        });
        let is_for_nobody_here = self.phrases.begins(words, &[Keyword::Personal]).is_some()
            || (self.situation.company().is_empty()
                && self.phrases.begins(words, &[Keyword::Pronoun]).is_some());
        match addressee {
            Some((whom, length))
                if self.phrases.name_nothing(&words[length..])
                    && !self.phrases.has(&words[length..], Keyword::Courtesy) =>
            {
                Some(Command::Tell(whom, String::new()))
            }
            Some((whom, _)) => Some(Command::Tell(whom, self.own_words(start))),
            None if !self.phrases.is(&self.words[at.start], Keyword::Tell)
                && self.begins_as_taught(&self.words[at.clone()]) =>
            {
                Some(Command::Say(self.own_words(at.end)))
            }
            None if is_for_nobody_here || sureness != Sureness::Direct => None,
            // `Talk to Bob`, where there is no Bob, is nothing to say aloud.
            None if length > 1 && self.is_whoever(words) => Some(Command::Say(String::new())),
            None if length > 1 && self.phrases.telling(words).len() <= 2 => {
                Some(Command::Talk(Target::Unknown))
            }
            None => Some(Command::Say(self.own_words(start))),
        }
    }

    /// `Hello, Mrs Oddie`.
    pub fn greeting(&self, name: &[SmolStr]) -> Option<Command> {
        match self.someone(name, Leeway::Whole) {
            Target::One(Noun::Character(who)) => Some(Command::Talk(Target::One(who))),
            Target::One(Noun::Player(whom)) if Some(whom) != self.situation.writer() => {
                Some(Command::Tell(whom, self.text().to_owned()))
            }
            _ => None,
        }
    }

    /// What the words after TALK or ASK make.
    pub fn conversation(&self, keyword: Keyword, at: Range<usize>) -> Option<Command> {
        // A keyword may end in its own word for `about`: `tell me about`.
        let has_about = at.len() > 1 && self.phrases.is(&self.words[at.end - 1], Keyword::About);
        let start = at.end - usize::from(has_about);
        let is_to_a_player = || {
            self.speech(at.clone(), Sureness::Direct)
                .filter(|it| matches!(it, Command::Tell(..) | Command::Talk(_)))
        };
        let is_a_sight = || has_about.then(|| self.look(&self.words[at.end..])).flatten();
        let is_anyone_here = !self.situation.characters_here().is_empty();
        if has_about && !is_anyone_here {
            return is_a_sight();
        }
        self.with_a_character(keyword, start).or_else(is_to_a_player)
    }

    fn with_a_character(&self, keyword: Keyword, start: usize) -> Option<Command> {
        let words = &self.words[start..];
        let is_anyone_here = !self.situation.characters_here().is_empty();
        let about = self.phrases.find(words, &[Keyword::About]);
        let ask = |who, from: usize| {
            let question = self.text_after(start + from).trim_start_matches([',', ':']).trim();
            match self.phrases.telling(&words[from..]).is_empty() {
                true => Command::Talk(who),
                false => Command::Ask(who, question.to_owned()),
            }
        };
        if self.is_whoever(words) {
            // With no character to greet, `talk hello` is speech.
            let is_bare = !self.phrases.has(words, Keyword::Courtesy);
            return (is_anyone_here || (keyword == Keyword::Talk && is_bare))
                .then(|| Command::Talk(self.whichever_character(words)));
        } else if let Some(command) = self.talk_to(words) {
            return Some(command);
        }
        let mut lengths = (1..words.len().min(LONGEST_NAME + 1)).rev();
        if let Some((at, length)) = about.filter(|(at, _)| *at <= LONGEST_NAME) {
            match self.character(&words[..at], Leeway::Part) {
                _ if self.is_whoever(&words[..at]) => {
                    return Some(ask(self.whichever_character(&words[..at]), at + length));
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
        let telling = self.phrases.telling(words);
        let addressee = about.map_or(&telling[..telling.len().min(1)], |(at, _)| &words[..at]);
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
        let names = self.lexicon.characters.iter().filter(|it| here.contains(&it.id));
        self.among(words, Vec::from_iter(names), leeway)
    }

    /// The one whom a pronoun picks out, if it does.
    fn whichever_character(&self, words: &[SmolStr]) -> Target<CharacterId> {
        let here = self.situation.characters_here();
        match self.him_or_her(words, |it| matches!(it, Noun::Character(who) if here.contains(who)))
        {
            Some(Target::One(Noun::Character(who))) => Target::One(who),
            _ => Target::Missing,
        }
    }

    /// One who is elsewhere must be named well, and gives way to a player of that name.
    pub fn character(&self, words: &[SmolStr], leeway: Leeway) -> Target<CharacterId> {
        match self.character_here(words, leeway) {
            Target::Unknown
                if self.situation.player_named(&self.phrases.telling(words).concat()).is_none() =>
            {
                let all = &self.lexicon.characters;
                if leeway <= Leeway::Verbatim {
                    return self.among(words, all, Leeway::Exact);
                }
                let by_surname = || {
                    self.among(
                        words,
                        all.iter().filter(|it| it.rank == Rank::Name),
                        Leeway::Verbatim,
                    )
                };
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
        use Keyword::{Courtesy, Filler, He, Pronoun, She, Vague};
        self.phrases.are_all(words, &[Filler, Courtesy, Vague, Pronoun, He, She])
    }
}
