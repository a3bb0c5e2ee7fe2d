//! A player's path, health, company and choices, drawn from their milestones.

use std::collections::{BTreeMap, BTreeSet};

use super::charts::Chart;
use crate::ids::{EventId, PlayerId};
use crate::narrator::Prose;
use crate::rules::{GameEvent, Happening, Place};
use crate::run::Run;
use crate::time::{GameTime, TimeOfDay};
use crate::town::{Edition, Map, Millimetres, MissionEnd, Source, ThingKind};

data! {
    pub struct Journey {
        pub stops: Vec<Stop>,
        /// A chart as SVG, and the same in words.
        pub health: (String, String),
        /// Each with whether the player helped them.
        pub people: Vec<(String, bool)>,
        pub turns: Vec<Turn>,
    }

    pub struct Stop {
        pub time: TimeOfDay,
        pub label: String,
        pub at: Millimetres,
    }

    /// A question, an answer, or a turn of a mission, as it was texted.
    pub struct Turn {
        pub time: TimeOfDay,
        pub text: String,
        pub is_success: Option<bool>,
    }
}

impl Journey {
    /// From the player's milestones, and the texts that told of them.
    pub fn of(
        game: &Run,
        id: PlayerId,
        milestones: &[GameEvent],
        told: &BTreeMap<EventId, Prose>,
    ) -> Option<Self> {
        let player = game.player(id)?;
        let edition = game.edition_for(id);
        let day = game.release().day();
        let map = edition.town.laid_out_map();
        let minutes = |time: GameTime| time.0 / 60_000;
        let mut stops = Vec::<Stop>::new();
        let mut turns = Vec::<Turn>::new();
        let mut health = Vec::new();
        let mut met = game.friends(id);
        let mut helped = BTreeSet::new();
        let mut in_need = None;
        // An errand's end is on record before the words for it, which wait for a sleeper to wake.
        let mut untold = None;
        for milestone in milestones {
            let GameEvent { id: event, game: moment, place, what, .. } =
                &*game.release().renames.followed(milestone);
            let time = day.face(*moment);
            let text = told.get(event).map(Prose::as_str);
            match what {
                Happening::Arrived(_) => {
                    if let Some((label, at)) = on_the_map(edition, &map, place)
                        && stops.last().is_none_or(|last| last.at != at)
                    {
                        stops.push(Stop { time, label, at });
                    }
                    health.extend(health.is_empty().then_some((minutes(*moment), 100)));
                }
                Happening::HealthChanged { to, .. } => health.push((minutes(*moment), to.value())),
                Happening::Met { other } => met.push(*other),
                Happening::Used { thing, subjects, .. }
                    if edition.thing(thing).is_some_and(|it| it.kind == ThingKind::Medicine) =>
                {
                    helped.extend(subjects);
                }
                Happening::MissionGiven { in_need: given, .. } => in_need = *given,
                Happening::MissionEnded { mission, ending, criterion } => {
                    let is_success = *ending == MissionEnd::Success;
                    helped.extend(in_need.filter(|_| is_success));
                    let words = criterion.clone().map(|it| Source::Criterion(mission.clone(), it));
                    // If they were never told, the errand stands for its own end.
                    let errand = || game.reader(id)?.reminder(mission, in_need);
                    let text = text.map(str::to_owned).or_else(errand).unwrap_or_default();
                    untold = words.map(|source| (source, turns.len()));
                    turns.push(Turn { time, text, is_success: Some(is_success) });
                }
                Happening::Affected { effect, .. } if let Some(text) = text => {
                    match untold.take_if(|(source, _)| *source == effect.source) {
                        Some((_, nth)) => text.clone_into(&mut turns[nth].text),
                        None => turns.push(Turn { time, text: text.to_owned(), is_success: None }),
                    }
                }
                _ => {}
            }
        }
        // One text may tell of several turns.
        turns.dedup_by(|later, earlier| {
            let is_same =
                later.text == earlier.text && later.is_success.and(earlier.is_success).is_none();
            earlier.is_success = earlier.is_success.or(later.is_success.filter(|_| is_same));
            is_same
        });
        if player.is_playing() {
            health.push((minutes(game.game_time()), player.health.value()));
        }
        let mut seen = BTreeSet::new();
        let is_listed = |it: &&PlayerId| seen.insert(**it) && !player.apart_from.contains(it);
        let people = helped.iter().chain(&met).filter(is_listed).filter_map(|id| {
            let other = game.player(*id).filter(|it| !it.is_erased)?;
            Some((other.profile.nickname.clone(), helped.contains(id)))
        });
        let face = |minutes: i64| day.face(GameTime(minutes * 60_000)).to_string();
        let chart = Chart::steps(&health, face, |level| edition.health_phrase(level).to_owned());
        Some(Self { stops, health: (chart.svg, chart.in_words), people: people.collect(), turns })
    }
}

/// The label and the position of the destination that `place` is at, or on the way to.
pub(super) fn on_the_map(
    edition: &Edition,
    map: &Map,
    place: &Place,
) -> Option<(String, Millimetres)> {
    let at = place.destination()?;
    Some((edition.destination(at)?.label().to_owned(), map.footprint(at)?.at))
}
