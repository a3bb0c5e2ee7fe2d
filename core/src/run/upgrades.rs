//! Records of earlier state versions, brought up to date as they are read.

use serde_json::{Value, json};

use super::RecordKind;

/// Version 1 kept what the narrator knows among the game's own fields.
pub fn from_version_1(kind: RecordKind, mut old: Value) -> Value {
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
        RecordKind::Calendar | RecordKind::Silo | RecordKind::Instance => old,
    }
}

fn with(mut object: Value, field: &str, value: Option<Value>) -> Value {
    if let (Some(fields), Some(value)) = (object.as_object_mut(), value) {
        fields.insert(field.to_owned(), value);
    }
    object
}
