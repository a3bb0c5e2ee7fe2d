//! A timeline for tests: it rains at the mill from 09:00 to 12:00, and the pier is shut all day.

use figurines_core::tools::studio::timeline::{Bar, Timeline};
use figurines_core::town::draft::Draft;
use serde_json::json;

pub fn timeline() -> Timeline {
    let scope = json!({ "at": "mill", "from": "09:00", "to": "12:00" });
    let mut draft = Draft::default();
    for (key, value) in [
        ("destination.mill", json!({ "id": "mill" })),
        ("destination.pier", json!({ "id": "pier" })),
        ("destination.pier.description.shut", json!({ "id": "shut", "open": false })),
        ("event.rain", json!({ "id": "rain", "scopes": [scope] })),
    ] {
        draft.apply(draft.setting(key.into(), value));
    }
    Timeline::of(&draft, &Default::default())
}

/// It is in row 1.
pub fn rain(timeline: &Timeline) -> &Bar {
    &timeline.rows[1].bars[0]
}
