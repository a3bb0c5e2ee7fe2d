//! A language must have something to say for every event, and for every state of health.

use crate::town::{Edition, Keyword, Problem, Release, Wording};

pub fn check(release: &Release, problems: &mut Vec<Problem>) {
    let missing =
        Wording::ALL.iter().filter(|&&it| !it.is_optional() && release.wording(it).is_none());
    let missing: Vec<String> = missing.map(|wording| format!("`{}`", wording.key())).collect();
    if !missing.is_empty() {
        let message = format!(
            "no base language `{}` supplies the wording, so give it under [wording]: {}",
            release.language,
            missing.join(", "),
        );
        problems.push(Problem::error("town.language", message));
    }
    if release.keyword(Keyword::Go).is_none() {
        let message = "players could not go anywhere; give their words under [keywords]";
        problems.push(Problem::error("town.language", message));
    }
    problems.extend(health_bands(release, "health"));
    for (language, translation) in &release.authored().translations {
        if !translation.voice.health.is_empty() {
            let path = format!("translation.{language}.health");
            problems.extend(health_bands(release.edition(language), &path));
        }
    }
}

fn health_bands(edition: &Edition, path: &str) -> Vec<Problem> {
    let bands = &edition.voice.health;
    let phrases =
        |health: u8| bands.iter().filter(|it| (it.from..=it.to).contains(&health)).count();
    let levels: Vec<u8> = (1..=100).collect();
    let stretches = levels.chunk_by(|&a, &b| phrases(a) == phrases(b));
    let faults = stretches.filter_map(|stretch| {
        let (from, to) = (*stretch.first()?, *stretch.last()?);
        match phrases(from) {
            1 => None,
            0 => Some(format!("health {from} to {to} has no phrase; add a band, or widen one")),
            _ => Some(format!("health {from} to {to} has several phrases; narrow a band")),
        }
    });
    faults.map(|message| Problem::error(path, message)).collect()
}
