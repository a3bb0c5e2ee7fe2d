//! What a stage, a host or a clock could not do as it is written.

use crate::time::Span;
use crate::town::drain::SHORTEST_BEAT;
use crate::town::{Chance, Element, Facet, Owner, Part, Problems, Release, Slot};

/// Laying them out compares each with every other.
const MOST_ROOMS: usize = 200;

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    for it in
        town.schedules.iter().filter(|it| it.hosted && it.lasts.is_none_or(|it| it > Span::DAY))
    {
        problems.error(
            format!("schedule.{}.hosted", it.id),
            "a host needs to know how long it is; give `lasts`, of up to 24h",
        );
    }
    let drains = town.drains.iter().map(|it| (format!("drain.{}.every", it.id), it.every));
    let roamers = town
        .characters
        .iter()
        .filter_map(|it| Some((format!("character.{}.roams", it.id), it.roams?)));
    for (path, _) in drains.chain(roamers).filter(|it| it.1 < SHORTEST_BEAT) {
        problems.error(
            path,
            format!("this comes at most every {SHORTEST_BEAT} of game time; make it longer"),
        );
    }
    for it in town.drains.iter().filter(|it| it.chance == Some(Chance::Draw)) {
        problems.error(
            format!("drain.{}.chance", it.id),
            "only a dilemma is drawn; give a share, such as 20%",
        );
    }
    if town.map.dark && town.destinations.len() > MOST_ROOMS {
        problems.error("map.dark", format!("a dark map has up to {MOST_ROOMS} rooms"));
    }
    for it in town.votes.iter().filter(|it| it.text.is_none() && town.stage.is_none()) {
        problems.error(
            format!("vote.{}", it.id),
            "nothing asks this; give it a `text`, or the town a [stage]",
        );
    }
    if let Some(stage) = &town.stage {
        let teams =
            stage.teams.as_ref().and_then(|it| release.quality(it)).map_or(0, |it| it.one_of.len());
        if stage.colours.len() != teams {
            problems.error("stage.colours", format!("give one for each of the {teams} teams"));
        } else if ![0, teams].contains(&stage.meanings.len()) {
            problems.error(
                "stage.meanings",
                format!("give none, or one for each of the {teams} teams"),
            );
        }
    }
    for edition in release.editions() {
        let is_of_town = |part: &Part| match part {
            Part::Literal(_) | Part::If(..) => true,
            Part::Element(it) | Part::Choice(it, _) => match it {
                Element { facet: Facet::Quality(id), .. } => {
                    release.quality(id).is_none_or(|it| it.of == Owner::Town)
                }
                Element { slot, .. } => *slot == Slot::Town,
            },
            Part::Include(_) => false,
        };
        for (path, _, template) in edition.templates().filter(|it| it.0.ends_with(".caption")) {
            if !template.all_parts().into_iter().all(is_of_town) {
                let allowed = "`{town}`, `{if}` and the town's qualities";
                problems
                    .error(path, format!("everyone reads a caption, so it can use only {allowed}"));
            }
        }
    }
}
