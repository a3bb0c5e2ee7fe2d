//! Records of earlier state versions, brought up to date as they are read.

use serde_json::{Value, json};

use super::RecordKind;

/// Versions 4 to 7 only added to version 3.
pub fn upgraded(kind: RecordKind, version: u32, old: Value) -> Value {
    match version {
        ..=1 => from_version_2(kind, from_version_1(kind, old)),
        2 => from_version_2(kind, old),
        _ => old,
    }
}

/// Version 2 knew which dilemmas a player had had, and not what they had answered.
fn from_version_2(kind: RecordKind, mut old: Value) -> Value {
    let had = old.pointer_mut("/player/past/dilemmas").filter(|_| kind == RecordKind::Player);
    if let Some(had) = had {
        let ids = had.as_array().into_iter().flatten().filter_map(Value::as_str);
        *had = ids.map(|id| (id, Value::Null)).collect();
    }
    old
}

/// Version 1 kept what the narrator knows among the game's own fields.
fn from_version_1(kind: RecordKind, mut old: Value) -> Value {
    let mut take =
        |parent: &str, field: &str| old.pointer_mut(parent)?.as_object_mut()?.shift_remove(field);
    match kind {
        RecordKind::World => {
            let last_text = take("/last", "text");
            let tallies = take("", "ledger");
            json!({ "world": with(old, "tallies", tallies), "last_text": last_text })
        }
        RecordKind::Player => {
            let mind = take("", "mind").unwrap_or_else(|| json!({}));
            let due = take("/timers", "telling").and_then(|it| it.pointer("/running/due").cloned());
            json!({ "player": old, "mind": with(mind, "due", due) })
        }
        _ => old,
    }
}

fn with(mut object: Value, field: &str, value: Option<Value>) -> Value {
    if let (Some(fields), Some(value)) = (object.as_object_mut(), value) {
        fields.insert(field.to_owned(), value);
    }
    object
}
