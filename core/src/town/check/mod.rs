//! The checks on a town that has been read. Each finds all of its problems, not just the first.

mod aliases;
mod card;
mod characters;
mod conditions;
mod content;
mod coverage;
mod lengths;
mod missions;
mod offers;
mod qualities;
mod reach;
mod references;
mod stage;
mod story;
mod tallies;
mod templates;
mod theme;
mod times;
mod translations;
mod voices;

use std::collections::BTreeSet;

pub use story::unstated_format;
pub use templates::slots_at;

use super::{Edition, Problem, Problems, Release};

/// `unreadable` has the ids of items that were left out for faults of their own.
pub fn run(release: &Release, unreadable: &BTreeSet<String>, problems: &mut Problems) {
    references::check(release, unreadable, problems);
    references::check_renames(release, problems);
    theme::check(release, problems);
    times::check(release, problems);
    content::check(release, problems);
    voices::check(release, problems);
    translations::check(release, problems);
    aliases::check(release, problems);
    coverage::check(release, problems);
    missions::check(release, problems);
    story::check(release, problems);
    characters::check(release, problems);
    card::check(release, problems);
    stage::check(release, problems);
    tallies::check(release, problems);
    let errors = problems.0.iter().filter(|it| it.is_error()).count();
    qualities::check(release, unreadable, problems);
    conditions::check(release, unreadable, problems);
    // What has been left out or misspelt would make much else seem out of reach.
    if unreadable.is_empty() && problems.0.iter().filter(|it| it.is_error()).count() == errors {
        qualities::check_use(release, problems);
        reach::check(release, problems);
    }
    in_every_edition(release, templates::check, problems);
    in_every_edition(release, lengths::check, problems);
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
    let original = BTreeSet::from_iter(found_in(release));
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
