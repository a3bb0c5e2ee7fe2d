//! A language must have something to say for every event, and for every state of health.

use crate::town::{Edition, Keyword, Problems, Release, Wording};

pub fn check(release: &Release, problems: &mut Problems) {
    let missing = Wording::ALL.iter().filter(|&&it| {
        !it.is_optional()
            && it.is_used_in(release.town.about.manner)
            && release.wording(it).is_none()
    });
    let missing: Vec<String> = missing.map(|wording| format!("`{}`", wording.key())).collect();
    if !missing.is_empty() {
        let message = format!(
            "no base language `{}` supplies the wording, so give it under [wording]: {}",
            release.language,
            missing.join(", "),
        );
        problems.error("town.language", message);
    }
    if release.keyword(Keyword::Go).is_none() {
        let message = "players could not go anywhere; give their words under [keywords]";
        problems.error("town.language", message);
    }
    health_bands(release, "health", problems);
    for (language, translation) in &release.authored().translations {
        if !translation.voice.health.is_empty() {
            let path = format!("translation.{language}.health");
            health_bands(release.edition(language), &path, problems);
        }
    }
}

fn health_bands(edition: &Edition, path: &str, problems: &mut Problems) {
    let bands = &edition.voice.health;
    let phrases =
        |health: u8| bands.iter().filter(|it| (it.from..=it.to).contains(&health)).count();
    let levels: Vec<u8> = (1..=100).collect();
    for stretch in levels.chunk_by(|&a, &b| phrases(a) == phrases(b)) {
        let fault = match phrases(stretch[0]) {
            1 => continue,
            0 => "no phrase; add a band, or widen one",
            _ => "several phrases; narrow a band",
        };
        let last = stretch[stretch.len() - 1];
        problems.error(path, format!("health {} to {last} has {fault}", stretch[0]));
    }
}
