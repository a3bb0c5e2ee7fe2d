//! Content that the rules could not carry out as it is written.

use crate::time::Span;
use crate::town::{Effect, HUB, Mission, Problems, Release, Side, ThingKind, Trigger};

/// In millimetres. Drawing a map and finding spots on it cost more with its size.
const TABLE_SIDES: std::ops::RangeInclusive<i64> = 100..=20_000;
/// Each is a record in memory and on disk.
const MOST_INSTANCES: u64 = 200_000;

pub fn check(release: &Release, problems: &mut Problems) {
    destinations(release, problems);
    things(release, problems);
    for event in release.town.events.iter().filter(|it| it.effect == Effect::default()) {
        let path = format!("event.{}", event.id);
        let message = format!("`{path}` says and does nothing; give it a `text`");
        problems.warning(path, message);
    }
    for dilemma in &release.town.dilemmas {
        let path = format!("dilemma.{}", dilemma.id);
        if dilemma.opening.text.is_none() {
            let message = format!("`{path}` asks nothing; give it a `text` with the question");
            problems.error(&path, message);
        }
        if dilemma.letters().next().is_none() {
            let message = format!("`{path}` has no answers; give it `a`, `b` and perhaps `c`");
            problems.error(&path, message);
        }
    }
    for mission in &release.town.missions {
        criteria(mission, problems);
    }
    for schedule in &release.town.schedules {
        let delays = &schedule.tuning.delays;
        for (key, [least, most]) in [("reply", delays.reply), ("error_reply", delays.error_reply)] {
            if least > most {
                let path = format!("schedule.{}.delays.{key}", schedule.id);
                problems.error(path, format!("{least} is more than {most}; swap them"));
            }
        }
    }
}

fn destinations(release: &Release, problems: &mut Problems) {
    let destinations = &release.town.destinations;
    if !destinations.iter().any(|destination| destination.entry) {
        let message = "new players have nowhere to start; give a destination `entry = true`";
        problems.error("destination", message);
    }
    for destination in destinations {
        let path = format!("destination.{}", destination.id);
        if destination.id.as_str() == HUB {
            let message = "`hub` names the way between destinations; give this one another id";
            problems.error(format!("{path}.id"), message);
        }
        if destination.heals.is_some_and(|healing| healing.every < Span::minutes(1)) {
            let message = "healing comes at most once a game minute; make `every` longer";
            problems.error(format!("{path}.heals.every"), message);
        }
    }
    let [width, depth] = release.town.map.size;
    if [width, depth].iter().any(|&side| !TABLE_SIDES.contains(&side.into())) {
        let (least, most) = TABLE_SIDES.into_inner();
        let message =
            format!("a table is from {least} to {most} mm each way; give it in millimetres");
        problems.error("map.size", message);
    }
    for (index, footprint) in release.town.map.footprints.iter().enumerate() {
        if footprint.at[0] > width || footprint.at[1] > depth {
            let message = format!("this is off the table; keep it within {width} by {depth} mm");
            problems.error(format!("map.footprint.{index}.at"), message);
        }
    }
}

fn things(release: &Release, problems: &mut Problems) {
    let mut instances = 0;
    for thing in &release.town.things {
        for (index, spawn) in thing.spawns.iter().enumerate() {
            let path = || format!("thing.{}.spawns.{index}", thing.id);
            let had_room = instances <= MOST_INSTANCES;
            instances += u64::from(spawn.count);
            if had_room && instances > MOST_INSTANCES {
                let message = format!(
                    "this takes the town past {MOST_INSTANCES} instances of things; lower the counts"
                );
                problems.error(path(), message);
            }
            let no_inside = release.destination(&spawn.at).is_some_and(|at| !at.has_inside());
            if spawn.side == Side::Inside && no_inside {
                let message =
                    format!("`{}` has no inside; put this outside, or describe one", spawn.at);
                problems.error(path(), message);
            }
        }
        let for_a_subject = [("on_user", &thing.on_user), ("on_subject", &thing.on_subject)];
        for (key, _) in for_a_subject.iter().filter(|(_, effect)| effect.is_some()) {
            if matches!(thing.kind, ThingKind::Food | ThingKind::Clothing) {
                let message =
                    format!("food and clothing have no subject; use `on_self` for `{key}`");
                problems.warning(format!("thing.{}.{key}", thing.id), message);
            }
        }
    }
}

fn criteria(mission: &Mission, problems: &mut Problems) {
    for criterion in &mission.criteria {
        let path = format!("mission.{}.criterion.{}", mission.id, criterion.id);
        let about_someone = criterion.when.concerns_player_in_need()
            || criterion.needs_the_player_in_need()
            || criterion.on_in_need.is_some();
        if about_someone && !mission.in_need {
            let message = "this concerns a player in need; give the mission `in_need = true`";
            problems.error(&path, message);
        }
        if criterion.when == Trigger::TimeRunsOut && mission.time_limit.is_none() {
            let message = "time never runs out; give the mission a `time_limit`";
            problems.warning(format!("{path}.when"), message);
        }
    }
}
