//! Fields whose value is not quite what is typed. Nothing is put in the place of that until it is left.

use leptos::html::Input;
use leptos::prelude::*;
use serde_json::Value;

use super::place::Place;
use crate::pages::author::words::plain;
use crate::ui::{effect, unique_id};

/// A browser's own boxes for numbers and times give nothing for what is half typed, so it is a plain one.
pub fn input(
    place: Place,
    usual: Option<String>,
    label: String,
    read: fn(&str) -> Option<Value>,
) -> AnyView {
    let id = unique_id();
    let input = NodeRef::<Input>::new();
    effect(move || {
        let value = place.value.read();
        let input = input.get().filter(|it| read(&it.value()).unwrap_or_default() != *value)?;
        input.set_value(&plain(&value));
        Some(())
    });
    let tidy = move |_| {
        _ = input.get_untracked().map(|it| it.set_value(&place.value.with_untracked(plain)));
    };
    view! {
        <label for=id.clone()>{label}</label>
        <input
            id=id
            type="text"
            data-draft
            autocomplete="off"
            placeholder=usual
            node_ref=input
            on:input=move |it| place.set(read(&event_target_value(&it)))
            on:blur=tidy
        />
    }
    .into_any()
}

/// That of a step, a topic or the like. Changing it is a rename, which its translations and players follow.
pub fn own_id(place: Place, label: String) -> AnyView {
    let id = unique_id();
    let refusal = RwSignal::new(String::new());
    let rename = move |event| {
        let path = untrack(|| place.path());
        let renamed =
            place.studio.rename(path.trim_end_matches(".id"), event_target_value(&event).trim());
        refusal.set(renamed.err().unwrap_or_default());
    };
    view! {
        <label for=id.clone()>{label}</label>
        <input
            id=id
            type="text"
            prop:value=move || place.value.with(plain)
            on:input=move |_| refusal.set(String::new())
            on:change=rename
        />
        <p class="mistake" role="alert">
            {refusal}
        </p>
    }
    .into_any()
}
