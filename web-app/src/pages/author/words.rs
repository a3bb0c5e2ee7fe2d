//! The town format's keys, in an author's words. A key that is not here is shown as it is.

use figurines_core::tools::studio::timeline::each;
use figurines_core::town::draft::{Draft, Key};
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
    let keys = ["text", "outside", "opening", "ask", "about", "description", "long_name"];
    let texts = keys.into_iter().map(|key| &value[key]).chain([value]);
    texts.filter_map(|it| each(it).first()?.as_str()).next().unwrap_or_default().to_owned()
}

/// A mission's step: when, if, then.
pub fn sentence(step: &Value, draft: &Draft) -> String {
    let named = |kind: &str, id: &Value| {
        id.as_str().map_or_else(|| id.to_string(), |id| draft.title(&Key::new(kind, id)))
    };
    let (trigger, object) = match step["when"].as_object().and_then(|it| it.iter().next()) {
        Some((key, object)) => (&**key, object),
        None => (step["when"].as_str().unwrap_or("…"), &Value::Null),
    };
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
    let conditions = step["if"].as_object().into_iter().flatten();
    let conditions = conditions.filter(|(_, it)| **it != false && **it != 0);
    let conditions = conditions.map(|(key, it)| match &**key {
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

/// A value as it would be typed.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_key_without_words_of_its_own_is_tidied() {
        assert_eq!(["scopes", "silo_size"].map(label), ["Where and when", "Silo size"]);
    }

    #[test]
    fn the_gist_is_the_first_wording_of_the_main_text() {
        assert_eq!(gist(&json!({ "about": "A note", "text": ["Rain.", "Drizzle."] })), "Rain.");
        assert_eq!(gist(&json!({ "weight": 3 })), "");
    }

    #[test]
    fn a_step_reads_as_a_sentence() {
        let mut draft = Draft::default();
        let mill = json!({ "id": "mill", "name": "the mill", "label": "Mill" });
        draft.apply(draft.setting("destination.mill".into(), mill));
        let step = json!({
            "when": { "in_need_arrives": "mill" },
            "if": { "with_others": 2, "with_in_need": false },
            "ends": "success",
        });
        let expected = "When the player in need arrives at Mill, if they are with 2 or more others, \
            then the mission is won.";
        assert_eq!(sentence(&step, &draft), expected);
        let step = json!({ "when": "time_runs_out" });
        assert_eq!(sentence(&step, &draft), "When time runs out, then the mission goes on.");
    }
}
