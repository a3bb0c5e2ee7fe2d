//! A town: everything that authors write. These types are the only schema of the town format.

mod aside;
pub mod card;
mod character;
mod check;
mod code_word;
mod colour;
pub mod condition;
mod counts;
mod day;
mod destination;
mod dilemma;
pub mod draft;
mod drain;
mod edition;
mod effect;
mod ending;
mod keyword;
mod load;
mod local_event;
mod map;
mod mission;
mod one_or_many;
pub mod parser;
mod phrase;
mod plural;
mod problem;
mod quality;
mod reaction;
mod release;
mod renames;
mod rooms;
mod schedule;
mod scope;
mod sign_up;
mod stage;
mod template;
mod text_type;
mod theme;
mod thing;
mod timetable;
mod triggers;
mod tuning;
mod turning_point;
mod upgrade;
mod voice;
mod vote;
mod wording;

use std::collections::BTreeMap;

pub use aside::Aside;
pub use character::{Character, Gift, Topic};
pub use check::slots_at;
pub use code_word::CodeWord;
pub use colour::Colour;
pub use condition::{Condition, Fact, Facts};
pub use counts::Counts;
pub use day::StoryDay;
pub use destination::{Description, Destination, Healing, HubDescription, Side};
pub use dilemma::{Chance, Dilemma, DilemmaOption, Letter, Response};
pub use drain::Drain;
pub(crate) use drain::is_on_the_beat;
pub use edition::{Edition, Translation};
pub use effect::{Audience, Effect, EffectRef, Source};
pub use ending::{Ending, Epilogue};
pub use keyword::Keyword;
pub use load::{
    Allowance, Bases, Loaded, MAX_FILE_BYTES, SourceFile, decode, load, load_json, read_keys,
    read_settings, set_field,
};
pub(crate) use load::{TOWN_SCHEMA, key_of, position, step_to};
pub use local_event::LocalEvent;
pub use map::{Footprint, Layer, Map, MapLayer, Millimetres, Outline, Terrain};
pub use mission::{Criterion, Mission, MissionEnd, Trigger};
pub use one_or_many::{OneOrMany, each, one_or_many};
pub use phrase::{Phrase, Phrases};
pub(crate) use plural::plural_form;
use problem::Problems;
pub use problem::{Problem, Severity};
pub use quality::{Amount, Changes, Level, Owner, Quality, QualityKind, Tally, Turnout};
pub use reaction::Reaction;
pub use release::{Release, Scoped};
pub use renames::Renames;
pub use rooms::Corridors;
pub use schedule::{CalendarError, Period, Schedule, SpecialDay, Weekday};
use schemars::JsonSchema;
pub use scope::{HUB, Scope};
use serde::{Deserialize, Serialize};
pub use sign_up::{MAX_ANSWER_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_NICKNAME_LENGTH, Pronouns};
pub use stage::{Joining, Stage};
pub(crate) use template::end_of_name;
pub use template::{Element, Facet, Part, Slot, Template, Wordings};
pub use text_type::TextType;
pub use theme::{Medium, Picture, Pictures, Style, Theme, Typeface};
pub use thing::{
    Afterwards, Cardinality, Errand, Spawn, Thing, ThingDrop, ThingKind, ThingUse, WhenDestroyed,
};
pub use timetable::{Closure, Timetable};
pub use tuning::{Delays, Experience, HubWeights, Limits, Tuning};
pub use turning_point::{Branch, Consequence, TurningPoint};
pub use upgrade::upgrade_item;
pub use voice::{Grammar, HealthBand, Name, Voice};
pub use vote::{TallyShown, Vote, VoteOption};
pub use wording::Wording;

use crate::ids::{ArcId, FigurineId, LanguageId, QualityId, QuestionId};
use crate::time::TimeOfDay;

/// The version of the town format that this program writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

/// A whole town. In a folder, any file may hold any of these parts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
// So that `upgrade.rs` can wrap what is derived.
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Town {
    /// The version of the town format. A new town should give 2.
    #[serde(default = "first_format")]
    pub format: u32,
    #[serde(rename = "town")]
    pub about: About,
    #[serde(default, skip_serializing_if = "is_default")]
    pub theme: Theme,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Pictures,
    #[serde(default, skip_serializing_if = "is_default")]
    pub card: card::Card,
    #[serde(default, skip_serializing_if = "is_default")]
    pub joining: Option<Joining>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: Option<Stage>,
    #[serde(default)]
    pub map: Map,
    #[serde(default, rename = "schedule")]
    pub schedules: Vec<Schedule>,
    #[serde(default, rename = "figurine")]
    pub figurines: Vec<Figurine>,
    #[serde(default, rename = "question")]
    pub questions: Vec<Question>,
    #[serde(default, rename = "arc")]
    pub arcs: Vec<StoryArc>,
    #[serde(default, rename = "hour")]
    pub hours: Vec<Hour>,
    #[serde(default, rename = "destination")]
    pub destinations: Vec<Destination>,
    #[serde(default)]
    pub hub: Vec<HubDescription>,
    #[serde(default, rename = "thing")]
    pub things: Vec<Thing>,
    #[serde(default, rename = "event")]
    pub events: Vec<LocalEvent>,
    #[serde(default, rename = "dilemma")]
    pub dilemmas: Vec<Dilemma>,
    #[serde(default, rename = "mission")]
    pub missions: Vec<Mission>,
    #[serde(default)]
    pub qualities: BTreeMap<QualityId, Quality>,
    #[serde(default, rename = "audience")]
    pub turnout: Turnout,
    #[serde(default, rename = "character")]
    pub characters: Vec<Character>,
    #[serde(default, rename = "turning_point")]
    pub turning_points: Vec<TurningPoint>,
    #[serde(default, rename = "drain", skip_serializing_if = "is_default")]
    pub drains: Vec<Drain>,
    #[serde(default, rename = "vote")]
    pub votes: Vec<Vote>,
    #[serde(default, rename = "code_word")]
    pub code_words: Vec<CodeWord>,
    #[serde(default, rename = "ending")]
    pub endings: Vec<Ending>,
    #[serde(default, rename = "epilogue")]
    pub epilogues: Vec<Epilogue>,
    #[serde(default, rename = "aside")]
    pub asides: Vec<Aside>,
    #[serde(default)]
    pub bots: BotLore,
    #[serde(default)]
    pub beats: Beats,
    /// What the town changes in the base of its own language.
    #[serde(flatten)]
    pub voice: Voice,
    #[serde(default, rename = "translation")]
    pub translations: BTreeMap<LanguageId, Translation>,
    /// The former ids of what is at each path, by which a run carries its players over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: BTreeMap<String, Vec<String>>,
}

fn is_default<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}

fn first_format() -> u32 {
    1
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct About {
    pub name: Name,
    /// A sentence or two for the front page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<Name>,
    /// Advice for the front page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Name>,
    /// The language that the town is written in.
    pub language: LanguageId,
    /// What the town's clocks show when the story begins.
    #[serde(default)]
    pub day_starts: TimeOfDay,
    /// The length of the story, in game hours.
    #[serde(default = "whole_day")]
    #[schemars(range(min = 1, max = 24))]
    pub day_hours: u8,
    /// How much the game offers and says.
    #[serde(default)]
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Manner {
    #[default]
    Full,
    /// As towns of format 1 play: with no GIVE or LOOK AT, and nothing added to a short text.
    Classic,
    /// For a short piece. A text has its news, and on arriving what is there, but no more.
    Brisk,
}

fn whole_day() -> u8 {
    24
}

/// A model that visitors can pick.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figurine {
    pub id: FigurineId,
    /// A suggested description, which completes "You are ...".
    pub description: Name,
    /// The pronouns that go with that description, if any do.
    pub pronouns: Option<Pronouns>,
    /// Its shape, in a box of 100 by 100.
    pub silhouette: Option<Outline>,
}

impl Figurine {
    /// The silhouette of `figurine`, or a pawn for want of one.
    pub fn shape(figurine: Option<&Self>) -> &str {
        let pawn = "M50 8a13 13 0 1 0 .1 0zM38 38h24l7 52H31zM22 93h56v7H22z";
        figurine.and_then(|it| it.silhouette.as_ref()).map_or(pawn, |it| &it.0)
    }
}

/// Asked at registration. A template quotes the answer with `{you.answer.ID}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub id: QuestionId,
    pub ask: Name,
    /// Stands in for the answer of a player who gave none.
    pub fallback: Name,
}

/// A story line, which groups content for its authors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoryArc {
    pub id: ArcId,
    pub name: String,
    #[serde(default)]
    pub about: String,
}

/// What everyone is told when a day opens or closes in this game hour.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hour {
    /// The start of the hour.
    pub at: TimeOfDay,
    pub opening: Wordings,
    pub closing: Wordings,
}

/// Where the story is meant to turn. The studio draws its pacing against these, and the game
/// takes no notice of them. Each that is left out falls where it classically does.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Beats {
    pub first_plot_point: Option<TimeOfDay>,
    pub first_pinch: Option<TimeOfDay>,
    pub midpoint: Option<TimeOfDay>,
    pub second_pinch: Option<TimeOfDay>,
    pub second_plot_point: Option<TimeOfDay>,
}

/// What bots call themselves, and what they say. Players who walk in are given these names too.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BotLore {
    pub names: Vec<String>,
    pub sayings: Vec<String>,
    /// How many play in `figurines demo`. Without it, 240.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 2_000))]
    pub in_demo: Option<u32>,
}

impl Town {
    /// What each of its languages has a copy of.
    fn without_voices_or_pictures(&self) -> Self {
        Self {
            voice: Voice::default(),
            translations: BTreeMap::new(),
            pictures: Pictures::default(),
            ..self.clone()
        }
    }

    /// All the content that has scopes.
    pub fn scoped(&self) -> impl Iterator<Item = (Source, &[Scope])> {
        let events =
            self.events.iter().map(|it| (Source::LocalEvent(it.id.clone()), &it.scopes[..]));
        let dilemmas =
            self.dilemmas.iter().map(|it| (Source::Dilemma(it.id.clone()), &it.scopes[..]));
        let missions =
            self.missions.iter().map(|it| (Source::Mission(it.id.clone()), &it.scopes[..]));
        events.chain(dilemmas).chain(missions)
    }

    /// What the piece is called.
    pub fn title(&self) -> &str {
        self.theme.title.as_ref().unwrap_or(&self.about.name)
    }

    pub fn is_classic(&self) -> bool {
        self.about.manner == Manner::Classic
    }

    /// Whether a fact differs from player to player.
    pub fn is_of_one_player(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Quality(id) => self.qualities.get(id).is_some_and(|it| it.of == Owner::Player),
            other => other.is_personal(),
        }
    }

    /// Whether a quality changes with no effect's doing.
    fn is_kept_by_the_game(&self, id: &QualityId) -> bool {
        self.qualities.get(id).is_some_and(|it| it.follows.is_some())
            || self.things.iter().any(|it| it.carries.contains(id))
            || self.joining.as_ref().is_some_and(|it| it.sorts.as_ref() == Some(id))
    }

    /// Every reaction, each with its source.
    pub fn reactions(&self) -> Vec<(Source, &Reaction)> {
        let mut all = Vec::new();
        for Character { id, topics, gifts, .. } in &self.characters {
            for (topic, reply) in
                topics.iter().flat_map(|it| it.replies.iter().map(move |reply| (it, reply)))
            {
                all.push((Source::Reply(id.clone(), topic.id.clone(), reply.id.clone()), reply));
            }
            let gifts = gifts.iter().map(|it| &it.reaction);
            all.extend(gifts.map(|it| (Source::Gift(id.clone(), it.id.clone()), it)));
        }
        for Thing { id, uses, drops, .. } in &self.things {
            let uses = uses.iter().map(|it| &it.reaction);
            all.extend(uses.map(|it| (Source::Use(id.clone(), it.id.clone()), it)));
            let drops = drops.iter().map(|it| &it.reaction);
            all.extend(drops.map(|it| (Source::Drop(id.clone(), it.id.clone()), it)));
        }
        all.extend(self.code_words.iter().map(|it| (Source::CodeWord(it.id()), &it.reaction)));
        all
    }

    pub fn day(&self) -> StoryDay {
        StoryDay::new(self.about.day_starts, self.about.day_hours)
    }
}
