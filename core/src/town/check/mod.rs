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

use super::{Edition, Problem, Release};

/// `unreadable` has the ids of items that were left out for faults of their own.
pub fn run(release: &Release, unreadable: &BTreeSet<String>) -> Vec<Problem> {
    let mut problems = Vec::new();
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
    problems
}

/// Runs a check on each language's texts. What a translation only inherits is reported once.
fn in_every_edition(
    release: &Release,
    check: fn(&Edition) -> Vec<Problem>,
    problems: &mut Vec<Problem>,
) {
    let original = check(release);
    for (language, translation) in &release.authored().translations {
        let found = check(release.edition(language));
        for problem in found.into_iter().filter(|problem| !original.contains(problem)) {
            let is_text = translation.text.keys().any(|path| problem.path.starts_with(path));
            let part = if is_text { "text." } else { "" };
            problems.push(Problem {
                path: format!("translation.{language}.{part}{}", problem.path),
                ..problem
            });
        }
    }
    problems.extend(original);
}
