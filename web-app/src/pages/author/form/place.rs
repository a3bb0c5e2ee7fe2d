//! Ties a field to its value in the draft.

use figurines_core::town::draft::Key;
use leptos::prelude::*;
use serde_json::Value;

use super::values::Part;
use crate::pages::author::state::Studio;
use crate::pages::author::words::plain;
use crate::ui::{Bound, unique_id};

/// One value within an item.
#[derive(Clone, Copy)]
pub struct Place {
    pub studio: Studio,
    pub key: StoredValue<Key>,
    pub pointer: StoredValue<String>,
    pub value: Memo<Value>,
    on_change: Callback<Option<Value>>,
}

impl Place {
    pub fn of(studio: Studio, key: Key) -> Self {
        let key = StoredValue::new(key);
        Self {
            studio,
            key,
            pointer: StoredValue::default(),
            value: Memo::new(move |_| studio.value(&key.read_value())),
            on_change: Callback::new(move |value| studio.set(key.get_value(), value, &focused())),
        }
    }

    pub fn within(self, part: Part) -> Self {
        let pointer = StoredValue::new(format!("{}/{}", &*self.pointer.read_value(), part.name()));
        let read = part.clone();
        let set = move |value| self.set(part.put(self.value.get_untracked(), value));
        let value = Memo::new(move |_| read.get(&self.value.read()).clone());
        Self { pointer, value, on_change: Callback::new(set), ..self }
    }

    /// With none, the value is removed.
    pub fn set(self, value: Option<Value>) {
        self.on_change.run(value);
    }

    /// Its text. An empty one removes it, unless it `is_kept`.
    pub fn text(self, is_kept: bool) -> Bound<String> {
        let set = move |text: String| self.set((is_kept || !text.is_empty()).then(|| text.into()));
        Bound::new(move || self.value.with(plain), set)
    }

    pub fn is_at(self, key: &Key, pointer: &str) -> bool {
        *key == *self.key.read_value() && pointer == *self.pointer.read_value()
    }

    /// Whether `pointer` is to this value, or to one within it.
    pub fn holds(self, pointer: &str) -> bool {
        format!("{pointer}/").starts_with(&format!("{}/", &*self.pointer.read_value()))
    }

    pub fn path(self) -> String {
        let draft = self.studio.draft.read();
        draft.path_of(&self.key.read_value(), &self.pointer.read_value())
    }
}

fn focused() -> String {
    let id = document().active_element().map(|it| it.id());
    id.filter(|id| !id.is_empty()).unwrap_or_else(unique_id)
}

/// What a field is called, and what is known of it.
pub struct Caption {
    pub label: String,
    pub about: String,
    /// Whether an empty value stays, as in a list.
    pub is_kept: bool,
    pub default: Option<Value>,
}

impl Caption {
    pub fn new(label: String) -> Self {
        Self { label, about: String::new(), is_kept: true, default: None }
    }

    pub fn usual_word(&self) -> Option<String> {
        self.default.as_ref()?.as_str().map(str::to_owned)
    }
}
