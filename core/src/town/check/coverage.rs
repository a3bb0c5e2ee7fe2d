//! Content that can never come up, and times and places for which there is none.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::time::{GameTime, Span};
use crate::town::{Description, Destination, HUB, Problems, Release, Scope, Source, StoryDay};

type Stretch = RangeInclusive<GameTime>;

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    let day = release.day();
    let criteria = || town.missions.iter().flat_map(|mission| &mission.criteria);
    let reactions = Vec::from_iter(town.reactions().into_iter().map(|(_, it)| it));
    let is_led_to = |source: &Source| match source {
        Source::Dilemma(id) => criteria()
            .map(|it| &it.dilemma)
            .chain(reactions.iter().map(|it| &it.dilemma))
            .flatten()
            .any(|it| it == id),
        Source::Mission(id) => reactions.iter().any(|it| it.mission.as_ref() == Some(id)),
        _ => false,
    };
    for (source, _) in town.scoped().filter(|(_, scopes)| scopes.is_empty()) {
        if !is_led_to(&source) {
            let message = format!(
                "`{source}` has no scope, so nobody will meet it; give it one, unless it is retired"
            );
            problems.warning(source.to_string(), message);
        }
    }
    let scopes = town
        .scoped()
        .flat_map(|(_, scopes)| scopes)
        .chain(town.characters.iter().flat_map(|it| &it.scopes));
    let scoped = scopes.flat_map(|it| it.at.iter());
    let drops = town.things.iter().flat_map(|it| &it.drops).flat_map(|it| it.at.iter());
    let spawns = town.things.iter().flat_map(|it| &it.spawns).map(|it| &it.at);
    let scoped = scoped.chain(drops.chain(spawns).filter(|_| town.map.dark)).cloned();
    let lively = BTreeSet::from_iter(scoped.chain(criteria().filter_map(|it| it.destination())));
    for destination in &town.destinations {
        descriptions(destination, day, problems);
        if !lively.contains(&destination.id) {
            let message =
                format!("nothing ever happens at `{}`; scope an event there", destination.id);
            problems.warning(format!("destination.{}", destination.id), message);
        }
    }
    // With one destination nobody travels.
    if town.destinations.len() == 1 && town.stage.is_some() {
        return;
    }
    for gap in gaps(day, town.hub.iter().map(|it| day.range(it.from, it.to))) {
        let message = format!("the hub has no description {}; add a [[hub]]", hours(day, &gap));
        problems.warning("hub", message);
    }
    let dilemmas = town.dilemmas.iter().map(|it| &it.scopes).collect();
    // A mission that not everyone can be given leaves the hour empty for the rest.
    let for_all = town.missions.iter().filter(|it| {
        !it.in_need
            && it.after_missions == 0
            && it.after_failing.is_none()
            && it.after_completing.is_none()
    });
    let kinds: [(&str, Vec<&Vec<Scope>>); 2] =
        [("dilemma", dilemmas), ("mission", for_all.map(|it| &it.scopes).collect())];
    let is_never_drawn = |kind: &str| {
        let mut weights = town.schedules.iter().map(|it| &it.tuning.weights).peekable();
        weights.peek().is_some()
            && weights.all(|it| (if kind == "mission" { it.mission } else { it.dilemma }) == 0)
    };
    for (kind, scopes) in kinds.into_iter().filter(|it| !is_never_drawn(it.0)) {
        let in_hub = scopes.into_iter().flatten().filter(|scope| scope.at.contains(&HUB.into()));
        for gap in gaps(day, in_hub.map(|scope| day.range(scope.from, scope.to))) {
            // A mission given in the last hours could not be seen through.
            let is_too_late =
                kind == "mission" && *gap.start() >= (day.ends() - LAST_CALL).max(GameTime(1));
            if *gap.end() - *gap.start() >= Span::hours(1) && !is_too_late {
                let when = hours(day, &gap);
                let message = format!("the hub has no {kind} to give {when}; scope one at \"hub\"");
                problems.warning(kind, message);
            }
        }
    }
}

const LAST_CALL: Span = Span::hours(1);

fn descriptions(destination: &Destination, day: StoryDay, problems: &mut Problems) {
    let id = &destination.id;
    let all = &destination.descriptions;
    let is_sure = |it: &&Description| it.condition.is_none();
    for gap in gaps(day, all.iter().map(|it| day.range(it.from, it.to))) {
        let message =
            format!("`{id}` has no description {}; add one, or stretch another", hours(day, &gap));
        problems.warning(format!("destination.{id}.description"), message);
    }
    for (position, later) in all.iter().enumerate() {
        let path = format!("destination.{id}.description.{}", later.id);
        let stretch = day.range(later.from, later.to);
        // Only the first is named, as a sheet with no times would make each overlap all the others.
        let mut rivals = all[..position].iter().filter(|it| is_sure(it) && is_sure(&later));
        let overlap = rivals.find_map(|earlier| {
            let other = day.range(earlier.from, earlier.to);
            let both = *stretch.start().max(other.start())..=*stretch.end().min(other.end());
            (both.start() < both.end()).then(|| (&earlier.id, hours(day, &both)))
        });
        if let Some((other, when)) = overlap {
            problems.warning(
                &path,
                format!("this and `{other}` both hold {when}; end one as the other starts"),
            );
        }
        if destination.has_inside() && later.inside.is_none() && later.open {
            let message =
                "players go in, but the inside is not described; add `inside`, or `open = false`";
            problems.warning(path, message);
        }
    }
}

/// The parts of the day that none of `stretches` covers.
fn gaps(day: StoryDay, stretches: impl Iterator<Item = Stretch>) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = stretches.filter(|it| it.start() < it.end()).collect();
    stretches.sort_by_key(|stretch| *stretch.start());
    let mut gaps = Vec::new();
    let mut covered = GameTime(0);
    for stretch in stretches.into_iter().chain([day.ends()..=day.ends()]) {
        let start = day.ends().min(*stretch.start());
        gaps.extend((start > covered).then_some(covered..=start));
        covered = covered.max(*stretch.end());
    }
    gaps
}

fn hours(day: StoryDay, stretch: &Stretch) -> String {
    match *stretch == (GameTime(0)..=day.ends()) {
        true => "at any hour".to_owned(),
        false => format!("from {} to {}", day.face(*stretch.start()), day.face(*stretch.end())),
    }
}
