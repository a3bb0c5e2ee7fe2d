//! A language as the game speaks and understands it. A base supplies all of it, and a town
//! overrides what it likes.

use std::collections::BTreeMap;
use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Keyword, Manner, Phrase, Wording, Wordings};
use crate::ids::SnippetId;
use crate::sms;

/// A few translatable words that hold no elements.
// The loader tidies them. Doing so in `Deserialize` would put Unicode's tables in every bundle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "name"))]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Voice {
    /// What the game says for each event. A key here replaces the base's.
    pub wording: BTreeMap<Wording, Wordings>,
    /// Wording that templates include with `{>id}`.
    pub snippets: BTreeMap<SnippetId, Wordings>,
    /// What players may type. These are added to the base's.
    pub keywords: BTreeMap<Keyword, Vec<String>>,
    /// Replaces the base's as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grammar: Option<Grammar>,
    /// Replaces the base's as a whole.
    pub health: Vec<HealthBand>,
    /// The words of the players' pages. A key here replaces the base's.
    pub pages: BTreeMap<Phrase, String>,
}

/// What players are told in place of a number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HealthBand {
    #[schemars(range(min = 1, max = 100))]
    pub from: u8,
    #[schemars(range(min = 1, max = 100))]
    pub to: u8,
    /// Completes "You are ..." and "Ada is ...".
    pub phrase: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grammar {
    /// The language's own name for itself.
    pub name: String,
    /// Whether its script is outside the GSM alphabet. Players' names then keep their spelling.
    pub unicode: bool,
    /// The segments that a text may fill.
    #[schemars(range(min = 1, max = 10))]
    pub segments: u32,
    /// Between the members of a list.
    pub comma: String,
    /// Before the last member of a list.
    pub and: String,
    /// Before the last of several choices.
    pub or: String,
    /// Between sentences.
    pub space: String,
    /// Ends a sentence that its author left open.
    pub stop: String,
    /// The definite article.
    pub the: String,
    /// The article of a thing that is not counted singly.
    pub some: String,
    /// The indefinite article by how the noun begins. The longest beginning wins.
    pub a: BTreeMap<String, String>,
    /// From Monday.
    pub weekdays: Vec<String>,
    /// From January.
    pub months: Vec<String>,
}

impl Default for Grammar {
    fn default() -> Self {
        Self {
            name: String::new(),
            unicode: false,
            segments: 1,
            comma: ", ".into(),
            and: " & ".into(),
            or: " / ".into(),
            space: " ".into(),
            stop: ".".into(),
            the: String::new(),
            some: String::new(),
            a: BTreeMap::new(),
            weekdays: Vec::new(),
            months: Vec::new(),
        }
    }
}

impl Grammar {
    pub fn indefinite_article(&self, noun: &str) -> &str {
        let noun = sms::gsm_spelling(noun).to_lowercase();
        let fitting = self.a.iter().filter(|(beginning, _)| noun.starts_with(*beginning));
        fitting.max_by_key(|(beginning, _)| beginning.len()).map_or("", |(_, article)| article)
    }
}

/// A language as the host supplies it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Base {
    #[serde(flatten)]
    pub voice: Voice,
    classic: Classic,
}

/// How it differs in the classic manner.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Classic {
    wording: BTreeMap<Wording, Wordings>,
    /// These are no keywords.
    unknown: Vec<String>,
}

impl Base {
    pub(super) fn in_manner(&self, manner: Manner) -> Voice {
        let mut voice = self.voice.clone();
        if manner == Manner::Classic {
            voice.wording.extend(self.classic.wording.clone());
            voice
                .keywords
                .values_mut()
                .for_each(|it| it.retain(|word| !self.classic.unknown.contains(word)));
        }
        voice
    }
}

impl Voice {
    /// This voice, with `base` wherever it is silent.
    pub(super) fn over(&self, base: &Self) -> Self {
        let mut voice = base.clone();
        voice.wording.extend(self.wording.clone());
        voice.snippets.extend(self.snippets.clone());
        voice.pages.extend(self.pages.clone());
        for (keyword, words) in &self.keywords {
            voice.keywords.entry(*keyword).or_default().extend_from_slice(words);
        }
        voice.grammar = self.grammar.clone().or(voice.grammar);
        if !self.health.is_empty() {
            voice.health.clone_from(&self.health);
        }
        voice
    }
}
