//! Every id that is used must have been given to something.

use std::collections::BTreeSet;

use crate::suggest;
use crate::town::{HUB, Problem, Release};

pub fn check(release: &Release, unreadable: &BTreeSet<String>, problems: &mut Vec<Problem>) {
    let (given, used): (Vec<_>, Vec<_>) =
        release.leaves.iter().partition(|leaf| leaf.path.ends_with(".id"));
    let known: BTreeSet<_> = given.iter().map(|leaf| (&leaf.kind, &leaf.text)).collect();
    for leaf in used {
        let Some(kind) = leaf.kind.strip_suffix("Id").filter(|&kind| kind != "Language") else {
            continue;
        };
        let is_the_hub = leaf.text == HUB && leaf.path.contains(".scopes.");
        if is_the_hub
            || known.contains(&(&leaf.kind, &leaf.text))
            || unreadable.contains(&leaf.text)
        {
            continue;
        }
        let others = known.iter().filter(|(kind, _)| **kind == leaf.kind).map(|(_, id)| id);
        let (kind, id) = (kind.to_lowercase(), &leaf.text);
        let message = format!("there is no {kind} `{id}`; {}", suggest::remedy(id, others));
        problems.push(Problem::error(&leaf.path, message));
    }
}
