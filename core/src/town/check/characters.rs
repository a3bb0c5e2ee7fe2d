//! Characters whom nobody can meet, or who have nothing to say.

use std::collections::BTreeMap;

use crate::town::{Character, Problems, Release, Side};

pub fn check(release: &Release, problems: &mut Problems) {
    for character in &release.town.characters {
        let path = format!("character.{}", character.id);
        if let Some(reason) = why_unmet(release, character) {
            problems.warning(&path, format!("nobody can meet `{}`: {reason}", character.id));
        }
        let mut names = BTreeMap::new();
        for topic in &character.topics {
            let path = format!("{path}.topic.{}", topic.id);
            if topic.replies.is_empty() {
                problems.warning(&path, "this topic has no reply; add one");
            }
            for name in topic.aliases.iter().chain([&topic.name]) {
                let typed = release.lexicon().key(name);
                if let Some(other) = names.insert(typed, &topic.id).filter(|it| **it != topic.id) {
                    let message = format!(
                        "`{}` also names the topic `{other}`; keep it for one",
                        name.as_str()
                    );
                    problems.warning(format!("{path}.aliases"), message);
                }
            }
        }
    }
}

fn why_unmet(release: &Release, character: &Character) -> Option<&'static str> {
    let lasting = character.scopes.iter().filter(|it| {
        let (start, end) = release.day().range(it.from, it.to).into_inner();
        start < end
    });
    let places = Vec::from_iter(lasting.flat_map(|it| it.at.iter()));
    if places.is_empty() {
        Some("they are never anywhere; give them a scope that lasts a while")
    } else if character.side == Some(Side::Inside)
        && places.iter().all(|at| release.destination(at).is_some_and(|it| !it.has_inside()))
    {
        Some("they stay inside, where there is no inside; remove `side`")
    } else {
        None
    }
}
