//! Words that staff teach a running game.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::matching::Rank;
use super::{Anywhere, Command, Leeway, Lexicon, Noun, Reading, Target, fold};
use crate::ids::{CharacterId, DestinationId, ThingId};
use crate::town::{Keyword, Release};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alias {
    pub words: String,
    pub means: Meaning,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Destination(DestinationId),
    Thing(ThingId),
    Character(CharacterId),
    Keyword(Keyword),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Unteachable {
    #[error("there is no word in that to learn")]
    NoWords,
    #[error("an alias has at most {} characters", Alias::LONGEST)]
    TooLong,
    #[error(
        "the game has been taught {} aliases; ask an author to move some into the town",
        Alias::MOST
    )]
    TooMany,
    #[error("the town has no such place, thing, character or command")]
    NoSuchMeaning,
    #[error("those words stop or start texts")]
    AboutTexting,
    #[error("those words already mean something to the game")]
    Taken,
    #[error("that is a player's name")]
    Nickname,
}

impl Alias {
    /// In characters.
    pub const LONGEST: usize = 40;
    pub const MOST: usize = 200;
}

impl Meaning {
    /// LEAVE TOWN cannot be undone, so it has only the words that its author gave it.
    pub const KEYWORDS: [Keyword; 17] = [
        Keyword::Go,
        Keyword::Say,
        Keyword::PickUp,
        Keyword::Drop,
        Keyword::Use,
        Keyword::Give,
        Keyword::LookAt,
        Keyword::Talk,
        Keyword::Find,
        Keyword::Update,
        Keyword::Rest,
        Keyword::Help,
        Keyword::Report,
        Keyword::Greeting,
        Keyword::HowToPlay,
        Keyword::WhereTo,
        Keyword::Courtesy,
    ];

    pub fn of(noun: &Noun) -> Option<Self> {
        match noun.clone() {
            Noun::Destination(id) => Some(Self::Destination(id)),
            Noun::Thing(id) => Some(Self::Thing(id)),
            Noun::Character(id) => Some(Self::Character(id)),
            Noun::Player(_) => None,
        }
    }

    fn noun(&self) -> Option<Noun> {
        match self.clone() {
            Self::Destination(id) => Some(Noun::Destination(id)),
            Self::Thing(id) => Some(Noun::Thing(id)),
            Self::Character(id) => Some(Noun::Character(id)),
            Self::Keyword(_) => None,
        }
    }

    pub fn is_in(&self, release: &Release) -> bool {
        match self {
            Self::Destination(id) => release.destination(id).is_some(),
            Self::Thing(id) => release.thing(id).is_some(),
            Self::Character(id) => release.character(id).is_some(),
            Self::Keyword(it) => {
                Self::KEYWORDS.contains(it) && (!it.is_verb() || release.keyword(*it).is_some())
            }
        }
    }
}

impl Release {
    /// The town's words, and these too. Where the town has come to give one a meaning, that holds.
    pub fn lexicon_with(&self, aliases: &[Alias]) -> Arc<Lexicon> {
        let mut lexicon = self.lexicon().clone();
        let is_new = |it: &&Alias| it.means.is_in(self) && !self.lexicon().knows(it);
        for Alias { words, means } in aliases.iter().filter(is_new) {
            let lexicon = Arc::make_mut(&mut lexicon);
            match (means, means.noun()) {
                (Meaning::Keyword(keyword), _) => lexicon.learn(*keyword, words),
                (_, noun) => noun.iter().for_each(|it| lexicon.learn_name(it, words, Rank::Alias)),
            }
        }
        lexicon
    }

    /// `lexicon` has the words that have been taught so far.
    pub fn objection_to_alias(&self, lexicon: &Lexicon, alias: &Alias) -> Option<Unteachable> {
        let Alias { words, means } = alias;
        Some(match () {
            () if words.chars().count() > Alias::LONGEST => Unteachable::TooLong,
            () if lexicon.phrases.telling(&fold(words)).is_empty() => Unteachable::NoWords,
            () if !means.is_in(self) => Unteachable::NoSuchMeaning,
            () if self.preference_in(words).is_some() => Unteachable::AboutTexting,
            () if lexicon.knows(alias) => Unteachable::Taken,
            () => return None,
        })
    }
}

impl Lexicon {
    /// Whether its words are a keyword, an answer, a code word, or a name that it would clash with.
    fn knows(&self, alias: &Alias) -> bool {
        let words = fold(&alias.words);
        let telling = self.phrases.telling(&words);
        let is_name = |found: bool, is_of_its_kind: bool| {
            found && (is_of_its_kind || alias.means.noun().is_none())
        };
        let is_command = match self.read(&alias.words, &Anywhere) {
            Reading::Command(Command::Go(to)) => to == Target::Missing,
            Reading::Command(command) => {
                command.target().is_none_or(|it| it == Target::Missing) && !command.is_verbatim()
            }
            Reading::Noise(_) | Reading::Chain(..) => true,
            Reading::NotUnderstood => false,
        };
        let is_keyword = self.phrases.at(&words).any(|it| {
            it.words.len() == words.len()
                && (it.keyword.is_verb() || it.keyword == Keyword::Negation)
                && it.particle.is_none()
        });
        is_command
            || is_keyword
            || is_name(
                self.nearest(&telling, &self.destinations, Leeway::Exact).is_found(),
                matches!(alias.means, Meaning::Destination(_)),
            )
            || is_name(
                self.nearest(&telling, &self.things, Leeway::Exact).is_found(),
                matches!(alias.means, Meaning::Thing(_)),
            )
            || is_name(
                self.nearest(&telling, &self.characters, Leeway::Exact).is_found(),
                matches!(alias.means, Meaning::Character(_)),
            )
    }
}
