//! The town in one of its languages.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::load::{Leaf, leaves_of, set_field, survey_json};
use super::{
    Audience, Bases, Character, CodeWord, Condition, Destination, Dilemma, Effect, EffectRef,
    Grammar, Keyword, LocalEvent, Mission, OneOrMany, Problems, Quality, Reaction, Response,
    Source, Template, TextType, Thing, Town, TurningPoint, Voice, Vote, Wording, Wordings,
};
use crate::ids::{
    CharacterId, CodeWordId, DestinationId, DilemmaId, LanguageId, LocalEventId, MissionId,
    QualityId, SnippetId, ThingId, TurningPointId, VoteId,
};
use crate::suggest;

/// An overlay on the town. What it leaves out is read in the town's own language.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Translation {
    /// What it changes in the base of its language.
    #[serde(flatten)]
    pub voice: Voice,
    /// Names, aliases and texts by their path: `"event.low-tide.text" = "..."`.
    pub text: BTreeMap<String, OneOrMany<String>>,
    /// Where the original has changed since it was translated: by its path, what it was then.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub stale: BTreeMap<String, OneOrMany<String>>,
}

#[derive(Debug, Clone)]
pub struct Edition {
    pub language: LanguageId,
    /// The town, with the translation laid over it.
    pub town: Town,
    /// The town's voice over its base.
    pub voice: Voice,
    pub grammar: Grammar,
    pub(super) leaves: Vec<Leaf>,
    /// Whether the host has a base for its language.
    pub(super) has_base: bool,
    includes: BTreeMap<SnippetId, Wording>,
    destinations: BTreeMap<DestinationId, usize>,
    things: BTreeMap<ThingId, usize>,
    events: BTreeMap<LocalEventId, usize>,
    dilemmas: BTreeMap<DilemmaId, usize>,
    missions: BTreeMap<MissionId, usize>,
    characters: BTreeMap<CharacterId, usize>,
    turning_points: BTreeMap<TurningPointId, usize>,
}

impl Edition {
    pub(super) fn original(town: &Town, bases: &Bases) -> Self {
        let language = town.about.language.clone();
        let voice =
            town.voice.over(&bases.in_manner(&language, town.about.manner).unwrap_or_default());
        let town = Town { translations: BTreeMap::new(), ..town.clone() };
        let leaves = leaves_of(&town);
        Self::new(language, town, voice, leaves, bases)
    }

    pub(super) fn translated(
        &self,
        language: &LanguageId,
        translation: &Translation,
        bases: &Bases,
        problems: &mut Problems,
    ) -> Option<Self> {
        let own_words = self.town.without_voices_or_pictures();
        let mut json = serde_json::to_value(own_words).ok()?;
        for (path, words) in &translation.text {
            let is_list =
                [".aliases", ".hints", ".shown_as", ".credits", ".meanings", ".rules", ".values"]
                    .iter()
                    .any(|it| path.ends_with(it));
            let value = match &words[..] {
                [one] if !is_list => Value::from(one.as_str()),
                many => Value::from(many),
            };
            // A path that leads nowhere is reported below, with the others that are no text.
            set_field(&mut json, path, Some(value));
        }
        let (town, survey) = survey_json(&json);
        let texts = survey.leaves.iter().filter(|leaf| leaf.is_translatable());
        let texts = BTreeSet::from_iter(texts.map(Leaf::field));
        for path in translation.text.keys() {
            let here = format!("translation.{language}.text.{path}");
            if let Some(problem) = survey.problems.iter().find(|it| it.path.starts_with(path)) {
                problems.error(here, &problem.message);
            } else if !texts.contains(path.as_str()) {
                let texts = self.leaves.iter().filter(|leaf| leaf.is_translatable());
                let remedy = suggest::remedy(path, texts.map(Leaf::field));
                problems.error(here, format!("there is no text `{path}`; {remedy}"));
            }
        }
        // Keywords are not inherited, as those of every language work for everyone anyway.
        let fallback = Voice { keywords: BTreeMap::new(), ..self.voice.clone() };
        let base = bases.in_manner(language, self.town.about.manner);
        let base = base.map(|base| base.over(&fallback)).unwrap_or(fallback);
        let mut voice = translation.voice.over(&base);
        // It may borrow the town's grammar, but not the name of the town's language.
        if let Some(grammar) =
            voice.grammar.as_mut().filter(|it| ["", &self.grammar.name].contains(&&*it.name))
        {
            grammar.name = language.as_str().to_uppercase();
        }
        let town = Town { pictures: self.town.pictures.clone(), ..town? };
        Some(Self::new(language.clone(), town, voice, survey.leaves, bases))
    }

    fn new(
        language: LanguageId,
        town: Town,
        mut voice: Voice,
        leaves: Vec<Leaf>,
        bases: &Bases,
    ) -> Self {
        fn index<T, Id: Ord + Clone>(items: &[T], id: impl Fn(&T) -> &Id) -> BTreeMap<Id, usize> {
            items.iter().enumerate().map(|(position, item)| (id(item).clone(), position)).collect()
        }
        voice.keywords.retain(|keyword, _| match keyword {
            Keyword::Talk | Keyword::Ask => !town.characters.is_empty(),
            Keyword::Say => town.joining.is_none(),
            Keyword::Vote => !town.votes.is_empty(),
            Keyword::Give | Keyword::LookAt => !town.is_classic(),
            _ => true,
        });
        Self {
            has_base: bases.get(&language).is_some(),
            language,
            grammar: voice.grammar.clone().unwrap_or_default(),
            includes: Wording::ALL.iter().map(|&it| (it.key().as_str().into(), it)).collect(),
            destinations: index(&town.destinations, |it| &it.id),
            things: index(&town.things, |it| &it.id),
            events: index(&town.events, |it| &it.id),
            dilemmas: index(&town.dilemmas, |it| &it.id),
            missions: index(&town.missions, |it| &it.id),
            characters: index(&town.characters, |it| &it.id),
            turning_points: index(&town.turning_points, |it| &it.id),
            town,
            voice,
            leaves,
        }
    }

    pub fn destination(&self, id: &DestinationId) -> Option<&Destination> {
        self.town.destinations.get(*self.destinations.get(id)?)
    }

    pub(crate) fn has_inside(&self, id: &DestinationId) -> bool {
        self.destination(id).is_some_and(Destination::has_inside)
    }

    pub fn thing(&self, id: &ThingId) -> Option<&Thing> {
        self.town.things.get(*self.things.get(id)?)
    }

    pub fn event(&self, id: &LocalEventId) -> Option<&LocalEvent> {
        self.town.events.get(*self.events.get(id)?)
    }

    pub fn dilemma(&self, id: &DilemmaId) -> Option<&Dilemma> {
        self.town.dilemmas.get(*self.dilemmas.get(id)?)
    }

    pub fn mission(&self, id: &MissionId) -> Option<&Mission> {
        self.town.missions.get(*self.missions.get(id)?)
    }

    pub fn quality(&self, id: &QualityId) -> Option<&Quality> {
        self.town.qualities.get(id)
    }

    pub fn character(&self, id: &CharacterId) -> Option<&Character> {
        self.town.characters.get(*self.characters.get(id)?)
    }

    pub fn turning_point(&self, id: &TurningPointId) -> Option<&TurningPoint> {
        self.town.turning_points.get(*self.turning_points.get(id)?)
    }

    /// A command in the words that the game teaches: "PICK UP ladder".
    pub fn command(&self, keyword: Keyword, target: &str) -> String {
        let keyword = self.keyword(keyword).unwrap_or_default().to_uppercase();
        if target.is_empty() { keyword } else { [&keyword, &self.grammar.space, target].concat() }
    }

    pub fn vote(&self, id: &VoteId) -> Option<&Vote> {
        self.town.votes.iter().find(|vote| vote.id == *id)
    }

    pub fn code_word(&self, id: &CodeWordId) -> Option<&CodeWord> {
        self.town.code_words.iter().find(|it| it.reaction.id.as_str() == id.as_str())
    }

    pub fn reaction(&self, source: &Source) -> Option<&Reaction> {
        match source {
            Source::Reply(who, topic, id) => {
                self.character(who)?.topic(topic)?.replies.iter().find(|it| it.id == *id)
            }
            Source::Gift(who, id) => {
                self.character(who)?.gifts.iter().map(|it| &it.reaction).find(|it| it.id == *id)
            }
            Source::Use(thing, id) => {
                self.thing(thing)?.uses.iter().map(|it| &it.reaction).find(|it| it.id == *id)
            }
            Source::Drop(thing, id) => {
                self.thing(thing)?.drops.iter().map(|it| &it.reaction).find(|it| it.id == *id)
            }
            Source::CodeWord(id) => Some(&self.code_word(id)?.reaction),
            _ => None,
        }
    }

    /// The `if` of a piece of content.
    pub fn condition(&self, source: &Source) -> Option<&Condition> {
        match source {
            Source::LocalEvent(id) => self.event(id)?.condition.as_ref(),
            Source::Dilemma(id) | Source::Response(id, Response::Default) => {
                self.dilemma(id)?.condition.as_ref()
            }
            Source::Response(id, Response::Chosen(letter)) => {
                self.dilemma(id)?.option(*letter)?.condition.as_ref()
            }
            Source::Thing(id) => self.thing(id)?.condition.as_ref(),
            Source::Mission(id) => self.mission(id)?.condition.as_ref(),
            Source::Criterion(mission, id) => {
                self.mission(mission)?.criterion(id)?.condition.as_ref()
            }
            reaction => self.reaction(reaction)?.condition.as_ref(),
        }
    }

    pub fn effect(&self, effect: &EffectRef) -> Option<&Effect> {
        match &effect.source {
            Source::LocalEvent(id) => Some(&self.event(id)?.effect),
            Source::Dilemma(id) => Some(&self.dilemma(id)?.opening),
            Source::Response(id, response) => self.dilemma(id)?.response(*response),
            Source::Thing(id) => self.thing(id)?.effect(effect.audience),
            Source::Mission(id) => self.mission(id)?.effect(effect.audience),
            Source::Criterion(mission, id) => {
                self.mission(mission)?.criterion(id)?.effect(effect.audience)
            }
            Source::Meeting(who) => self.character(who)?.on_meeting.as_ref(),
            reaction => Some(&self.reaction(reaction)?.effect)
                .filter(|_| effect.audience == Audience::Player),
        }
    }

    pub fn wording(&self, wording: Wording) -> Option<&Wordings> {
        self.voice.wording.get(&wording)
    }

    /// Every template that is sent, with its path, and its key if it is one of the game's own.
    pub(super) fn templates(&self) -> impl Iterator<Item = (String, Option<Wording>, Template)> {
        let own = self.voice.wording.iter().flat_map(|(&wording, templates)| {
            let path = format!("wording.{}", wording.key());
            templates.iter().map(move |it| (path.clone(), Some(wording), it.clone()))
        });
        let content = self.leaves.iter().filter(|leaf| !leaf.is_of_voice());
        let content = content.filter(|leaf| leaf.text_type == TextType::Template);
        let read = |it: &Leaf| Some((it.path.clone(), None, it.text.clone().try_into().ok()?));
        own.chain(content.filter_map(read))
    }

    /// What `{>id}` stands for.
    pub fn included(&self, id: &SnippetId) -> Option<&Wordings> {
        self.voice.snippets.get(id).or_else(|| self.wording(*self.includes.get(id)?))
    }

    /// The word that the game teaches for a command.
    pub fn keyword(&self, keyword: Keyword) -> Option<&str> {
        self.voice.keywords.get(&keyword)?.first().map(String::as_str)
    }

    pub fn health_phrase(&self, health: u8) -> &str {
        let band = self.voice.health.iter().find(|it| (it.from..=it.to).contains(&health.max(1)));
        band.map_or("", |it| &it.phrase)
    }
}
