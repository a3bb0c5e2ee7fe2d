//! What the parser may know of whoever wrote a text.

use super::{Noun, Question, Recall, Verb, name_key};
use crate::ids::{CharacterId, CodeWordId, DestinationId, PlayerId, ThingId};
use crate::town::Pronouns;

/// The parser asks only when a text calls for it. What is left out is as it is [`Anywhere`].
pub trait Situation {
    /// Whether the thing is held, or lies where the writer is.
    fn in_reach(&self, _: &ThingId) -> bool {
        true
    }

    fn held(&self) -> Option<&ThingId> {
        None
    }

    fn lying(&self) -> Vec<ThingId> {
        Vec::new()
    }

    fn writer(&self) -> Option<PlayerId> {
        None
    }

    /// Whoever has exactly this [`name_key`].
    fn player_named(&self, _: &str) -> Option<PlayerId> {
        None
    }

    /// The players whose names the writer may be mistyping, once for each spelling.
    fn players_about(&self) -> Vec<(PlayerId, &str)> {
        Vec::new()
    }

    /// The players who would hear the writer.
    fn company(&self) -> Vec<PlayerId> {
        Vec::new()
    }

    fn characters_here(&self) -> Vec<CharacterId> {
        Vec::new()
    }

    fn pronouns_of(&self, _: &Noun) -> Pronouns {
        Pronouns::They
    }

    fn here(&self) -> Option<&DestinationId> {
        None
    }

    /// The command that the game has just asked the writer to complete.
    fn asked(&self) -> Option<Verb> {
        None
    }

    fn recall(&self) -> &Recall {
        Recall::NOTHING
    }

    /// The dilemma or vote that a letter alone would answer.
    fn question(&self) -> Option<Question> {
        Some(Question::unworded())
    }

    /// The one that VOTE would answer.
    fn vote(&self) -> Option<Question> {
        self.question()
    }

    /// Whether a code word is anything but a word to the writer just now.
    fn may_send(&self, _: &CodeWordId) -> bool {
        true
    }
}

/// A writer with every thing in reach, nobody about, and a question open.
pub struct Anywhere;

impl Situation for Anywhere {}

/// A situation that is made up, to try a text in.
#[derive(Debug, Clone, Default)]
pub struct Supposed {
    pub here: Option<DestinationId>,
    pub held: Option<ThingId>,
    /// With none, every thing is in reach.
    pub lying: Option<Vec<ThingId>>,
    /// Players' names. Their ids count from 1, through these and then `elsewhere`.
    pub company: Vec<String>,
    pub elsewhere: Vec<String>,
    pub characters: Vec<(CharacterId, Pronouns)>,
    pub asked: Option<Verb>,
    pub recall: Recall,
    pub question: Option<Question>,
}

impl Supposed {
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        (1..).map(PlayerId).zip(self.company.iter().chain(&self.elsewhere).map(String::as_str))
    }
}

impl Situation for Supposed {
    fn in_reach(&self, thing: &ThingId) -> bool {
        self.held() == Some(thing) || self.lying.as_ref().is_none_or(|it| it.contains(thing))
    }

    fn held(&self) -> Option<&ThingId> {
        self.held.as_ref()
    }

    fn lying(&self) -> Vec<ThingId> {
        self.lying.clone().unwrap_or_default()
    }

    fn player_named(&self, key: &str) -> Option<PlayerId> {
        self.players().find(|(_, name)| name_key(name) == key).map(|(id, _)| id)
    }

    fn players_about(&self) -> Vec<(PlayerId, &str)> {
        self.players().collect()
    }

    fn company(&self) -> Vec<PlayerId> {
        self.players().take(self.company.len()).map(|(id, _)| id).collect()
    }

    fn characters_here(&self) -> Vec<CharacterId> {
        self.characters.iter().map(|(id, _)| id.clone()).collect()
    }

    fn pronouns_of(&self, person: &Noun) -> Pronouns {
        let found = self.characters.iter().find(|(id, _)| *person == Noun::Character(id.clone()));
        found.map_or(Pronouns::They, |(_, pronouns)| *pronouns)
    }

    fn here(&self) -> Option<&DestinationId> {
        self.here.as_ref()
    }

    fn asked(&self) -> Option<Verb> {
        self.asked
    }

    fn recall(&self) -> &Recall {
        &self.recall
    }

    fn question(&self) -> Option<Question> {
        self.question.clone()
    }
}
