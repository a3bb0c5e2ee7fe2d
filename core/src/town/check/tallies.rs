//! Qualities that are named for a job which they are of the wrong kind for.

use super::offers;
use crate::ids::QualityId;
use crate::town::{Owner, Problems, Quality, QualityKind, Release, Tally};

#[derive(Clone, Copy)]
enum Wanted {
    Words(Owner),
    Number(Option<Owner>),
    Collection(Option<Owner>),
    AnyOfPlayers,
}

impl Wanted {
    /// What it must be, if it is not.
    fn unmet_by(self, it: &Quality) -> Option<String> {
        let is_number = matches!(it.kind(), QualityKind::Number(_));
        let (owner, is_met, key) = match self {
            Self::Words(owner) => (Some(owner), !it.one_of.is_empty(), "`one_of`"),
            Self::Number(owner) => (owner, is_number, "`max`"),
            Self::Collection(owner) => (owner, !it.collects.is_empty(), "`collects`"),
            Self::AnyOfPlayers => (Some(Owner::Player), true, ""),
        };
        match owner.filter(|&owner| owner != it.of) {
            Some(Owner::Player) => Some("`of = \"player\"`".into()),
            Some(Owner::Town) => Some("`of = \"town\"`".into()),
            None => (!is_met).then(|| key.into()),
        }
    }
}

pub fn check(release: &Release, problems: &mut Problems) {
    use Owner::{Player, Town};
    let town = &release.town;
    let mut jobs = Vec::<(String, &QualityId, Wanted)>::new();
    for (id, quality) in &town.qualities {
        if let Some(tally) = &quality.follows {
            let (own, source) = match tally {
                Tally::Most(_) | Tally::Fewest(_) => (Wanted::Words(Town), Wanted::Words(Player)),
                Tally::Variety(_) | Tally::Largest(_) => {
                    (Wanted::Number(Some(Town)), Wanted::AnyOfPlayers)
                }
                Tally::Highest(_) => (Wanted::Number(Some(Town)), Wanted::Number(Some(Player))),
            };
            jobs.extend(
                [(id, own), (tally.source(), source)]
                    .map(|it| (format!("qualities.{id}.follows"), it.0, it.1)),
            );
        }
        for source in &quality.collects {
            let both = [(id, Wanted::Number(None)), (source, Wanted::Words(Player))];
            jobs.extend(both.map(|it| (format!("qualities.{id}.collects"), it.0, it.1)));
        }
    }
    for thing in &town.things {
        jobs.extend(
            thing
                .carries
                .iter()
                .map(|it| (format!("thing.{}.carries", thing.id), it, Wanted::Words(Player))),
        );
        let words = Vec::from_iter(
            thing.carries.iter().filter_map(|it| release.quality(it)).flat_map(|it| &it.one_of),
        );
        for (nth, spawn) in thing.spawns.iter().enumerate() {
            if let Some(stray) = spawn.with.iter().find(|it| !words.contains(it)) {
                let message = format!(
                    "no quality that it `carries` can be `{stray}`; {}",
                    crate::suggest::remedy(stray.as_str(), &words)
                );
                problems.error(format!("thing.{}.spawns.{nth}.with", thing.id), message);
            }
        }
    }
    let sorts = town.joining.iter().map(|it| ("joining.sorts", &it.sorts, Wanted::Words(Player)));
    let staged = town.stage.iter().flat_map(|it| {
        [
            ("stage.teams", &it.teams, Wanted::Words(Player)),
            ("stage.gauge", &it.gauge, Wanted::Number(Some(Town))),
            ("stage.collection", &it.collection, Wanted::Collection(Some(Town))),
            ("stage.score", &it.score, Wanted::Number(Some(Player))),
        ]
    });
    jobs.extend(
        sorts
            .chain(staged)
            .filter_map(|(path, id, wanted)| Some((path.into(), id.as_ref()?, wanted))),
    );
    for (path, changes) in offers::all(town).into_iter().flat_map(|it| it.changes) {
        jobs.extend(
            changes
                .collect
                .iter()
                .map(|it| (format!("{path}.collect"), it, Wanted::Collection(None))),
        );
        let is_of_town = ["turning_point.", "drain."].iter().any(|it| path.starts_with(it));
        if is_of_town && !changes.collect.is_empty() {
            problems.error(
                format!("{path}.collect"),
                "this happens to the town, so there is no player whose words to collect",
            );
        }
        for (id, source) in &changes.copy {
            let message = match [id, source].map(|it| release.quality(it)) {
                [None, _] => format!(
                    "there is no quality `{id}`; {}",
                    crate::suggest::remedy(id.as_str(), town.qualities.keys())
                ),
                [Some(to), _] if to.is_a_count() => {
                    format!("the game keeps `{id}` itself, so nothing may `copy` to it")
                }
                [Some(to), Some(from)] if is_of_town && [to.of, from.of].contains(&Player) => {
                    "this happens to the town, so it can copy only the town's qualities".into()
                }
                [Some(to), Some(from)]
                    if std::mem::discriminant(&to.kind())
                        != std::mem::discriminant(&from.kind()) =>
                {
                    format!("`{id}` is {}, and `{source}` is not", to.kind())
                }
                _ => continue,
            };
            problems.error(format!("{path}.copy.{id}"), message);
        }
    }
    for vote in &town.votes {
        if let Some(id) =
            vote.quality.as_ref().filter(|it| release.quality(it).is_some_and(Quality::is_a_count))
        {
            let message = format!("the game keeps `{id}` itself, so it cannot take a result");
            problems.error(format!("vote.{}.quality", vote.id), message);
        }
    }
    for (path, id, wanted) in jobs {
        if let Some(key) = release.quality(id).and_then(|it| wanted.unmet_by(it)) {
            problems.error(path, format!("`{id}` is of the wrong kind for this; it needs {key}"));
        }
    }
}
