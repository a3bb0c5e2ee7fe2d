//! The checks on a town that has been read. Each finds all of its problems, not just the first.

mod aliases;
mod content;
mod coverage;
mod lengths;
mod missions;
mod references;
mod templates;
mod times;
mod translations;
mod voices;

use std::collections::BTreeSet;

pub use templates::slots_at;

use super::{Edition, Problem, Problems, Release};

/// `unreadable` has the ids of items that were left out for faults of their own.
pub fn run(release: &Release, unreadable: &BTreeSet<String>) -> Vec<Problem> {
    let mut problems = Problems::default();
    references::check(release, unreadable, &mut problems);
    for check in [
        times::check,
        content::check,
        voices::check,
        translations::check,
        aliases::check,
        coverage::check,
        missions::check,
    ] {
        check(release, &mut problems);
    }
    for check in [templates::check, lengths::check] {
        in_every_edition(release, check, &mut problems);
    }
    problems.0
}

/// Runs a check on each language's texts. What a translation only inherits is reported once.
fn in_every_edition(
    release: &Release,
    check: fn(&Edition, &mut Problems),
    problems: &mut Problems,
) {
    let found_in = |edition: &Edition| {
        let mut found = Problems::default();
        check(edition, &mut found);
        found.0
    };
    let original = found_in(release);
    for (language, translation) in &release.authored().translations {
        let found = found_in(release.edition(language));
        for problem in found.into_iter().filter(|problem| !original.contains(problem)) {
            let is_text = translation.text.keys().any(|path| problem.path.starts_with(path));
            let part = if is_text { "text." } else { "" };
            let path = format!("translation.{language}.{part}{}", problem.path);
            problems.0.push(Problem { path, ..problem });
        }
    }
    problems.0.extend(original);
}
