//! Every id that is used must have been given to something.

use std::collections::BTreeSet;

use crate::suggest;
use crate::town::{HUB, Problems, Release, TextType};

pub fn check(release: &Release, unreadable: &BTreeSet<String>, problems: &mut Problems) {
    let (given, used): (Vec<_>, Vec<_>) =
        release.leaves.iter().partition(|leaf| leaf.path.ends_with(".id"));
    let mut known = BTreeSet::from_iter(given.iter().map(|it| (&it.text_type, it.text.as_str())));
    let quality = TextType::Id("qualities".into());
    known.extend(release.town.qualities.keys().map(|id| (&quality, id.as_str())));
    for leaf in used {
        let TextType::Id(kind) = &leaf.text_type else { continue };
        let id = &leaf.text;
        let is_the_hub = id == HUB && leaf.path.contains(".scopes.");
        if !is_the_hub
            && !known.contains(&(&leaf.text_type, id.as_str()))
            && !unreadable.contains(id)
        {
            let others = known.iter().filter(|(it, _)| **it == leaf.text_type).map(|(_, id)| id);
            let kind = if leaf.text_type == quality { "quality" } else { kind };
            let message = format!("there is no {kind} `{id}`; {}", suggest::remedy(id, others));
            problems.error(&leaf.path, message);
        }
    }
}

/// A run finds a renamed item by its former id, so nothing else may have that.
pub fn check_renames(release: &Release, problems: &mut Problems) {
    let given = release.leaves.iter().filter_map(|leaf| leaf.path.strip_suffix(".id"));
    let qualities = release.town.qualities.keys().map(|id| format!("qualities.{id}"));
    let mut taken = BTreeSet::from_iter(given.map(str::to_owned).chain(qualities));
    for (path, formers) in &release.town.renamed {
        let list = path.rsplit_once('.').map_or("", |it| it.0);
        for former in formers.iter().filter(|it| !taken.insert(format!("{list}.{it}"))) {
            let message =
                format!("`{former}` is a former id of `{path}`, so nothing else can have it");
            problems.error(format!("renamed.{path}"), message);
        }
    }
}
