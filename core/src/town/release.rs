//! A town that has passed its checks, indexed for play.

use super::triggers::Triggers;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use super::parser::{Lexicon, OptOuts};
use super::{
    Bases, Chance, Corridors, Destination, Edition, Fact, Facts, HUB, Level, Problems, Renames,
    Schedule, Scope, StoryDay, Town, rooms,
};
use crate::ids::{
    CharacterId, DestinationId, DilemmaId, LanguageId, LocalEventId, MissionId, QualityId,
    ScheduleId,
};
use crate::time::GameTime;

/// It dereferences to the edition in the town's own language, which is the one that rules read.
#[derive(Debug, Clone)]
pub struct Release {
    authored: Town,
    original: Edition,
    translations: Vec<Edition>,
    lexicon: Arc<Lexicon>,
    pub(super) opt_outs: OptOuts,
    pub event_scopes: Scoped<LocalEventId>,
    pub dilemma_scopes: Scoped<DilemmaId>,
    pub mission_scopes: Scoped<MissionId>,
    pub character_scopes: Scoped<CharacterId>,
    pub triggers: Triggers,
    pub renames: Renames,
    pub corridors: Corridors,
    /// The players' qualities of which the game counts how many have each value.
    pub counted: BTreeSet<QualityId>,
    /// When the game clock alone may set something off.
    moments: BTreeSet<GameTime>,
}

/// The scopes of one kind of content. A place of `None` is the hub.
#[derive(Debug, Clone)]
pub struct Scoped<Id> {
    by_place: BTreeMap<Option<DestinationId>, Vec<(RangeInclusive<GameTime>, Id)>>,
    by_start: BTreeMap<GameTime, Vec<(Option<DestinationId>, Id)>>,
}

impl Release {
    /// For a town that passed the checks when it was published. Later ones may be stricter, and
    /// must not shut a run out of its own town.
    pub fn published(town: Town, bases: &Bases) -> Self {
        Self::indexed(town, bases, &mut Problems::default())
    }

    /// Only translations can give `problems` here. The checks find the rest.
    pub(super) fn indexed(town: Town, bases: &Bases, problems: &mut Problems) -> Self {
        let original = Edition::original(&town, bases);
        let translations: Vec<Edition> = (town.translations.iter())
            .filter_map(|(language, it)| original.translated(language, it, bases, problems))
            .collect();
        let day = town.day();
        let editions = std::iter::once(&original).chain(&translations);
        let event_scopes = Scoped::new(day, town.events.iter().map(|it| (&it.id, &it.scopes)));
        let undrawn = town.dilemmas.iter().filter(|it| it.chance != Some(Chance::Draw));
        let places = undrawn
            .flat_map(|it| &it.scopes)
            .filter(|it| it.at.iter().any(|at| at.as_str() != HUB));
        let followed = town.qualities.values().filter_map(|it| Some(it.follows.as_ref()?.source()));
        let counted = followed
            .chain(town.stage.iter().flat_map(|it| &it.teams))
            .chain(town.joining.iter().flat_map(|it| &it.sorts));
        let mut moments = Triggers::moments(&town);
        moments.extend(places.map(|scope| *day.range(scope.from, scope.to).start()));
        moments.extend(event_scopes.by_start.keys());
        Self {
            lexicon: Arc::new(Lexicon::new(editions.clone())),
            opt_outs: OptOuts::new(editions.map(|it| &it.voice).chain(bases.voices())),
            event_scopes,
            dilemma_scopes: Scoped::new(day, town.dilemmas.iter().map(|it| (&it.id, &it.scopes))),
            mission_scopes: Scoped::new(day, town.missions.iter().map(|it| (&it.id, &it.scopes))),
            character_scopes: Scoped::new(
                day,
                town.characters.iter().map(|it| (&it.id, &it.scopes)),
            ),
            triggers: Triggers::of(&town),
            renames: Renames::of(
                town.renamed
                    .iter()
                    .map(|(path, ids)| (&**path, ids.iter().map(|it| &**it).collect())),
            ),
            corridors: Corridors::default(),
            counted: counted.cloned().collect(),
            moments,
            authored: town,
            original,
            translations,
        }
    }

    /// As the run of this seed has it, which differs only if its map is dark.
    pub fn dealt(self: Arc<Self>, seed: u64) -> Arc<Self> {
        if !self.authored.map.dark {
            return self;
        }
        let (map, corridors) = rooms::lay_out(&self.authored, seed);
        let mut dealt = Self { corridors, ..Arc::unwrap_or_clone(self) };
        dealt
            .translations
            .iter_mut()
            .chain([&mut dealt.original])
            .for_each(|it| it.town.map = map.clone());
        Arc::new(dealt)
    }

    /// The town as it was written, without its bases.
    pub fn authored(&self) -> &Town {
        &self.authored
    }

    pub fn day(&self) -> StoryDay {
        self.authored.day()
    }

    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    pub fn editions(&self) -> impl Iterator<Item = &Edition> {
        std::iter::once(&self.original).chain(&self.translations)
    }

    /// The edition for readers of `language`, or the town's own.
    pub fn edition(&self, language: &LanguageId) -> &Edition {
        self.translations.iter().find(|it| it.language == *language).unwrap_or(&self.original)
    }

    /// The schedule that has or had this id; with none, the town's first, or 24 days of 10 hours.
    pub fn schedule(&self, id: Option<&ScheduleId>) -> Option<Schedule> {
        let mut schedules = self.authored.schedules.iter();
        match id {
            Some(id) => {
                let mut id = id.clone();
                self.renames.follow(&mut id);
                schedules.find(|schedule| schedule.id == id).cloned()
            }
            None => Some(schedules.next().cloned().unwrap_or_default()),
        }
    }

    /// The first moment at or after `from` at which scopes start, or the story may turn.
    pub fn next_moment(&self, from: GameTime) -> Option<GameTime> {
        self.moments.range(from..).next().copied()
    }

    /// Where the unhelped are carried.
    pub fn hospital(&self) -> Option<&Destination> {
        self.authored.destinations.iter().find(|destination| destination.heals.is_some())
    }
}

/// How things stand before anything has happened.
impl Facts for Edition {
    fn level(&self, fact: &Fact) -> Level {
        match fact {
            Fact::Quality(id) if let Some(quality) = self.quality(id) => quality.start(),
            Fact::Day => Level::Number(1),
            Fact::Time => Level::Number(0),
            Fact::Players => Level::Number(self.town.turnout.at_least.into()),
            _ => Level::Flag(false),
        }
    }

    fn day(&self) -> StoryDay {
        self.town.day()
    }
}

impl Deref for Release {
    type Target = Edition;

    fn deref(&self) -> &Edition {
        &self.original
    }
}

impl<Id: Clone + PartialEq + 'static> Scoped<Id> {
    fn new<'a>(day: StoryDay, content: impl Iterator<Item = (&'a Id, &'a Vec<Scope>)>) -> Self {
        let mut index = Self { by_place: BTreeMap::new(), by_start: BTreeMap::new() };
        for (id, scope) in content.flat_map(|(id, scopes)| scopes.iter().map(move |it| (id, it))) {
            let range = day.range(scope.from, scope.to);
            for at in scope.at.iter() {
                let place = (at.as_str() != HUB).then(|| at.clone());
                index.by_start.entry(*range.start()).or_default().push((place.clone(), id.clone()));
                // A scope that ends as it starts reaches only those who are already there.
                if range.start() < range.end() {
                    index.by_place.entry(place).or_default().push((range.clone(), id.clone()));
                }
            }
        }
        index.by_place.values_mut().for_each(|here| here.sort_by_key(|(range, _)| *range.start()));
        index
    }

    /// What is in scope at a place and time, each once, in the order in which it began.
    pub fn current(&self, place: Option<&DestinationId>, time: GameTime) -> Vec<&Id> {
        let mut found = Vec::new();
        for (range, id) in self.by_place.get(&place.cloned()).into_iter().flatten() {
            if range.contains(&time) && !found.contains(&id) {
                found.push(id);
            }
        }
        found
    }

    pub fn starting_at(&self, start: GameTime) -> &[(Option<DestinationId>, Id)] {
        self.by_start.get(&start).map_or(&[], Vec::as_slice)
    }
}
