//! Qualities that are ill declared or ill changed, and those that nothing sets or reads.

use std::collections::BTreeSet;

use super::{conditions, offers};
use crate::ids::{MAX_ID_LENGTH, QualityId, is_valid_id};
use crate::suggest;
use crate::town::condition::{Operand, Test, is_plain_word, is_reserved};
use crate::town::{
    Element, Facet, Fact, Level, Owner, Part, Problems, Quality, QualityKind, Release,
};

pub fn check(release: &Release, unreadable: &BTreeSet<String>, problems: &mut Problems) {
    let town = &release.town;
    for (id, quality) in &town.qualities {
        if let Some((key, message)) = fault_in(id, quality) {
            problems.error(format!("qualities.{id}{key}"), message);
        }
    }
    for (path, changes) in offers::all(town).into_iter().flat_map(|it| it.changes) {
        let sets = changes.set.iter().map(|(id, level)| ("set", id, Some(level)));
        for (key, id, level) in sets.chain(changes.add.keys().map(|id| ("add", id, None))) {
            let message = match (release.quality(id), level) {
                (None, _) if unreadable.contains(id.as_str()) => continue,
                (None, _) => format!(
                    "there is no quality `{id}`; {}",
                    suggest::remedy(id.as_str(), town.qualities.keys())
                ),
                (Some(it), _) if it.of == Owner::Player && path.starts_with("drain.") => {
                    format!("a drain happens to the town, and `{id}` is a player's")
                }
                (Some(it), _) if it.is_a_count() => {
                    format!("the game keeps `{id}` itself, so nothing may `{key}` it")
                }
                (Some(it), _) if it.of == Owner::Player && path.starts_with("turning_point.") => {
                    format!(
                        "a turning point happens to the town, and `{id}` is a player's; use an event"
                    )
                }
                (Some(it), Some(level)) if !it.can_be(level) => {
                    format!("`{id}` cannot be `{level}`; it is {}", it.kind())
                }
                (Some(it), None) if !matches!(it.kind(), QualityKind::Number(_)) => {
                    format!(
                        "`{id}` is {}; use `set`, or give it a `max` to make it a number",
                        it.kind()
                    )
                }
                _ => continue,
            };
            problems.error(format!("{path}.{key}.{id}"), message);
        }
    }
    for vote in &town.votes {
        let Some((id, quality)) =
            vote.quality.as_ref().and_then(|id| Some((id, release.quality(id)?)))
        else {
            continue;
        };
        let options =
            vote.options().map(|(letter, it)| (format!("{}.means", letter.key()), &it.means));
        if quality.of != Owner::Town || quality.one_of.is_empty() {
            let message =
                format!("`{id}` cannot take a result; give it `of = \"town\"` and `one_of`");
            problems.error(format!("vote.{}.quality", vote.id), message);
            continue;
        }
        for (key, word) in options.chain([("tie".into(), &vote.tie), ("empty".into(), &vote.empty)])
        {
            let message = match word {
                Some(word) if quality.can_be(&Level::word(word)) => continue,
                Some(word) => format!("`{id}` cannot be `{word}`; it is {}", quality.kind()),
                None => format!("`{key}` is missing; give the word that `{id}` takes"),
            };
            problems.error(format!("vote.{}.{key}", vote.id), message);
        }
    }
}

/// With the key that is at fault.
fn fault_in(id: &QualityId, quality: &Quality) -> Option<(&'static str, String)> {
    let Quality { min, max, one_of, shown_as, .. } = quality;
    let reserved = one_of.iter().find(|it| !is_plain_word(it.as_str()));
    Some(match (min, max) {
        _ if !is_valid_id(id.as_str()) => {
            ("", format!("`{id}` is not an id; use up to {MAX_ID_LENGTH} of a-z, 0-9, `-` and `_`"))
        }
        _ if is_reserved(id.as_str()) => {
            ("", format!("`{id}` means something else in a condition; choose another id"))
        }
        _ if let Some(word) = reserved => (
            ".one_of",
            format!("`{word}` means something else in a condition; choose another word"),
        ),
        (_, Some(_)) if !one_of.is_empty() => {
            (".max", "a quality is a number or a word; remove `max` or `one_of`".into())
        }
        (Some(_), None) => (".min", "only a number has a `min`; give it a `max` too".into()),
        (min, Some(max)) if min.unwrap_or(0) > *max => {
            (".max", "`max` is less than `min`; swap them".into())
        }
        _ if !shown_as.is_empty() && shown_as.len() != one_of.len() => {
            (".shown_as", "`shown_as` needs one text for each word of `one_of`".into())
        }
        _ if !quality.can_be(&quality.start()) => (
            ".starts",
            format!("`{id}` cannot start as `{}`; it is {}", quality.start(), quality.kind()),
        ),
        _ => return None,
    })
}

pub fn check_use(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    if town.qualities.is_empty() {
        return;
    }
    let offers = offers::all(town);
    let changed = offers.iter().flat_map(|it| &it.changes).flat_map(|(_, it)| it.targets());
    let changed = BTreeSet::from_iter(changed.chain(town.votes.iter().flat_map(|it| &it.quality)));
    let copied = offers.iter().flat_map(|it| &it.changes).flat_map(|it| it.1.copy.values());
    let staged = town.stage.iter().flat_map(|it| [&it.gauge, &it.collection, &it.score]).flatten();
    let collected = town.qualities.values().flat_map(|it| &it.collects);
    let mut read =
        BTreeSet::from_iter(copied.chain(staged).chain(collected).chain(&release.counted).cloned());
    for (_, condition) in conditions::all_in(release) {
        for test in condition.simple_tests() {
            if let Test::Compare(.., Operand::Quality(id)) = test {
                read.insert(id.clone());
            }
            if let Some(Fact::Quality(id) | Fact::NewTo(id)) = test.fact() {
                read.insert(id.clone());
            }
            if let Test::Compare(fact, _, Operand::Word(id)) = test
                && matches!(conditions::Domain::of(town, fact), conditions::Domain::Number)
            {
                read.insert(id.as_str().into());
            }
        }
    }
    for (_, template) in conditions::templates_in(release) {
        for part in template.all_parts() {
            if let Part::Element(Element { facet: Facet::Quality(id), .. })
            | Part::Choice(Element { facet: Facet::Quality(id), .. }, _) = part
            {
                read.insert(id.clone());
            }
        }
    }
    for (id, quality) in &town.qualities {
        let path = format!("qualities.{id}");
        if !changed.contains(id) && !town.is_kept_by_the_game(id) {
            let remedy = "give an effect a `set` or an `add`, unless staff will set it";
            problems.warning(&path, format!("nothing sets `{id}`; {remedy}"));
        }
        if !read.contains(id) && quality.label.is_none() {
            let remedy = "use it in an `if` or a text, give it a `label`, or remove it";
            problems.warning(path, format!("nothing reads `{id}`; {remedy}"));
        }
    }
}
