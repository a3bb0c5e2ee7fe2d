//! The town format's keys, in an author's words. A key that is not here is shown as it is.

use figurines_core::town::draft::{Draft, Field, Key};
use figurines_core::town::{TextType, each};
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
        "body" => "Other words",
        "stale" => "mark of a stale translation",
        "if" => "Only if",
        "set" => "Sets",
        "copy" => "Copies to",
        "collect" => "Collects in",
        "lets_go" => "They put down what they carry",
        "with" => "The words dealt here",
        "add" => "Adds to",
        "of" => "Belongs to",
        "one_of" => "Its words",
        "starts" => "Starts as",
        "max" => "At most",
        "min" => "At least",
        "topic" => "Topics",
        "reply" => "Replies",
        "gift" => "When given something",
        "use" => "When used",
        "drop" => "When left somewhere",
        "taken" => "Uses the thing up",
        "unknown" => "When they do not know",
        "declines" => "When they refuse a gift",
        "shut" => "When it is shut",
        "part" => "What the player did towards it",
        "tie" => "With a tie",
        "empty" => "With no votes",
        "layer" => "Layers that come and go",
        other => &other.replace(['_', '-'], " "),
    };
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `at` is a place, but for a turning point.
pub fn label_of(field: &Field) -> String {
    match (&*field.key, field.shape.text_type()) {
        ("at", Some(TextType::TimeOfDay)) => "At the time".to_owned(),
        (key, _) => label(key),
    }
}

/// What kind of thing an item is.
pub fn kind_of(key: &Key) -> String {
    label(match key.kind() {
        "text" => "translated text",
        "qualities" => "quality",
        "pictures" => "picture",
        "renamed" => "former id",
        kind => kind,
    })
}

/// The first thing that an item says, to know it by in a list.
pub fn gist(value: &Value) -> String {
    let keys = ["text", "outside", "opening", "ask", "about", "description", "long_name", "look"];
    let texts = keys.into_iter().map(|key| &value[key]).chain([value]);
    let texts = texts.chain(["of", "if", "at"].map(|key| &value[key]));
    let first = texts.filter_map(|it| each(it).first()?.as_str()).next().unwrap_or_default();
    // A text that varies is known better by its first words than by its first condition.
    let varied = first.strip_prefix("{if ").and_then(|it| it.split_once(": "));
    varied.and_then(|(_, words)| words.split('|').next()).unwrap_or(first).to_owned()
}

/// A line to know a step, a topic, a reply or the like by.
pub fn summary(member: &Value, draft: &Draft) -> String {
    if !member["when"].is_null() {
        return sentence(member, draft);
    }
    let named = ["name", "id"].map(|key| plain(&member[key])).into_iter().find(|it| !it.is_empty());
    let condition = member["if"].as_str().map(|it| format!(", if {it}"));
    named.unwrap_or_default() + &condition.unwrap_or_default()
}

/// A mission's step: when, if, then.
fn sentence(step: &Value, draft: &Draft) -> String {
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
    let condition = step["if"].as_str().map(|it| format!(", if {it}")).unwrap_or_default();
    let then = match step["ends"].as_str() {
        Some("success") => "the mission is won",
        Some(_) => "the mission is lost",
        None => "the mission goes on",
    };
    format!("When {}{condition}, then {then}.", when.replace('_', " "))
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
        assert_eq!(gist(&json!({ "look": "{if time < 14:00: Tall.|Taller.}" })), "Tall.");
        assert_eq!(gist(&json!({ "at": "12:00" })), "12:00");
    }

    #[test]
    fn a_reply_is_known_by_its_id_and_its_condition() {
        let members =
            [json!({ "id": "owing", "if": "debt > 0" }), json!({ "id": "t", "name": "tides" })];
        assert_eq!(
            members.map(|it| summary(&it, &Draft::default())),
            ["owing, if debt > 0", "tides"]
        );
    }

    #[test]
    fn a_step_reads_as_a_sentence() {
        let mut draft = Draft::default();
        let mill = json!({ "id": "mill", "name": "the mill", "label": "Mill" });
        draft.apply(draft.setting("destination.mill".into(), mill));
        let step = json!({
            "when": { "in_need_arrives": "mill" },
            "if": "others >= 2",
            "ends": "success",
        });
        let expected = "When the player in need arrives at Mill, if others >= 2, \
            then the mission is won.";
        assert_eq!(sentence(&step, &draft), expected);
        let step = json!({ "when": "time_runs_out" });
        assert_eq!(sentence(&step, &draft), "When time runs out, then the mission goes on.");
    }
}
