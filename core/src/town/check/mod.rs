//! The checks on a town that has been read. Each finds all of its problems, not just the first.

mod content;
mod references;
mod templates;
mod times;
mod voices;

use std::collections::BTreeSet;

use super::{Problem, Release};

/// `unreadable` has the ids of items that were left out for faults of their own.
pub fn run(release: &Release, unreadable: &BTreeSet<String>) -> Vec<Problem> {
    let mut problems = Vec::new();
    references::check(release, unreadable, &mut problems);
    for check in [times::check, content::check, voices::check, templates::check] {
        check(release, &mut problems);
    }
    problems
}
