//! The town format's keys, in an author's words. A key that is not here is shown as it is.

use figurines_core::studio::timeline::each;
use figurines_core::studio::{Draft, Key};
use serde_json::Value;

pub fn label(key: &str) -> String {
    let words = match key {
        "scopes" => "Where and when",
        "at" => "Place",
        "to" => "Until",
        "criterion" => "Steps",
        "description_add" => "Added to their description",
        "a" => "Answer A",
        "b" => "Answer B",
        "c" => "Answer C",
        "default" => "With no answer",
        "hub" => "On the way",
        "in_need" => "About a player in need",
        "on_in_need" => "To the player in need",
        "on_self" => "Used alone",
        "on_user" => "To the user",
        "on_subject" => "To the subject",
        "on_bystanders" => "To bystanders",
        "on_nearby" => "To others nearby",
        "spawns" => "Where it lies",
        "entry" => "New players may start here",
        "wording" => "The game's own words",
        "pages" => "The pages' words",
        "town" => "The town",
        other => &other.replace(['_', '-'], " "),
    };
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What kind of thing an item is.
pub fn kind_of(key: &Key) -> String {
    label(if key.kind() == "text" { "translated text" } else { key.kind() })
}

/// The first thing that an item says, to know it by in a list.
pub fn gist(value: &Value) -> String {
    let texts = ["text", "outside", "opening", "ask", "about", "description", "long_name"]
        .into_iter()
        .map(|key| &value[key])
        .chain([value]);
    texts.filter_map(|it| each(it).first()?.as_str()).next().unwrap_or_default().to_owned()
}

/// A mission's step: when, if, then.
pub fn sentence(step: &Value, draft: &Draft) -> String {
    let named = |kind: &str, id: &Value| {
        id.as_str().map_or_else(|| id.to_string(), |id| draft.title(&Key::new(kind, id)))
    };
    let (trigger, object) = step["when"]
        .as_object()
        .and_then(|it| it.iter().next())
        .map_or((step["when"].as_str().unwrap_or("…"), &Value::Null), |(key, it)| (key, it));
    let (who, verb) = trigger
        .strip_prefix("in_need_")
        .map_or(("the player", trigger), |verb| ("the player in need", verb));
    let when = match (verb, verb.strip_suffix("_kind")) {
        ("time_runs_out", _) => "time runs out".to_owned(),
        ("arrives", _) => format!("{who} arrives at {}", named("destination", object)),
        (_, Some(verb)) => format!("{who} {verb} any {}", named("", object)),
        _ if object.is_null() => format!("{who} {verb}"),
        _ => format!("{who} {verb} {}", named("thing", object)),
    };
    let conditions = step["if"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, it)| **it != false && **it != 0)
        .map(|(key, it)| match &**key {
            "at" => format!("at {}", named("destination", it)),
            "side" => named("", it),
            "with_in_need" => "with the player in need".to_owned(),
            "with_others" => format!("with {it} or more others"),
            other => format!("{other} {}", named("thing", it)),
        });
    let conditions = Some(Vec::from_iter(conditions).join(" and "))
        .filter(|it| !it.is_empty())
        .map(|it| format!(", if they are {it}"));
    let then = match step["ends"].as_str() {
        Some("success") => "the mission is won",
        Some(_) => "the mission is lost",
        None => "the mission goes on",
    };
    format!("When {when}{}, then {then}.", conditions.unwrap_or_default()).replace('_', " ")
}

/// The fields in which two versions differ, each with both values.
pub fn differences(old: &Value, new: &Value) -> Vec<(String, String, String)> {
    let within = |step: String, old, new| {
        differences(old, new)
            .into_iter()
            .map(move |(path, a, b)| (format!("{step} {path}").trim().to_owned(), a, b))
    };
    let plain = |it: &Value| {
        it.as_str()
            .map_or_else(
                || if it.is_null() { String::new() } else { it.to_string() },
                str::to_owned,
            )
            .chars()
            .take(400)
            .collect()
    };
    let tables = [old, new].map(Value::as_object);
    match (old, new) {
        _ if old == new => Vec::new(),
        _ if tables.iter().any(Option::is_some)
            && [old, new].iter().all(|it| it.is_object() || it.is_null()) =>
        {
            let keys = std::collections::BTreeSet::from_iter(
                tables.into_iter().flatten().flat_map(|it| it.keys()),
            );
            keys.into_iter().flat_map(|key| within(label(key), &old[key], &new[key])).collect()
        }
        (Value::Array(_), _) | (_, Value::Array(_)) => {
            let [old, new] = [each(old), each(new)];
            (0..old.len().max(new.len()))
                .flat_map(|at| {
                    within(
                        (at + 1).to_string(),
                        old.get(at).unwrap_or(&Value::Null),
                        new.get(at).unwrap_or(&Value::Null),
                    )
                })
                .collect()
        }
        _ => vec![(String::new(), plain(old), plain(new))],
    }
}
