//! The draft's qualities, and the values that an author supposes them to have.

use std::collections::BTreeMap;

use figurines_core::ids::QualityId;
use figurines_core::town::draft::Draft;
use figurines_core::town::{Level, Owner, Quality};
use leptos::prelude::*;
use serde::Deserialize;

use super::state::Studio;
use crate::ui::{Bound, Button, level_control};

/// But for any that cannot be read as they stand.
pub fn declared(draft: &Draft) -> BTreeMap<QualityId, Quality> {
    let items = draft.members("qualities").into_iter();
    items
        .filter_map(|(key, it)| Some((key.id().into(), Quality::deserialize(&it.value).ok()?)))
        .collect()
}

/// `otherwise` is what the story has made of them, where nothing is supposed.
pub fn supposing(studio: Studio, otherwise: Signal<BTreeMap<QualityId, Level>>) -> AnyView {
    let supposed = studio.supposed;
    let all = Memo::new(move |_| declared(&studio.draft.read()));
    let control = move |(id, quality): (QualityId, Quality)| {
        let label = id.to_string();
        let start = quality.start();
        let id = StoredValue::new(id);
        let own = move || supposed.read().get(&id.read_value()).cloned();
        let usual = move || otherwise.read().get(&id.read_value()).cloned();
        let level = Bound::new(
            move || own().or_else(usual).unwrap_or(start.clone()),
            move |it| drop(supposed.write().insert(id.get_value(), it)),
        );
        view! { <div class:supposed=move || own().is_some()>{level_control(label, &quality, level)}</div> }
    };
    let group = move |legend: &'static str, owner: Owner| {
        move || {
            let own = Vec::from_iter(all.get().into_iter().filter(|it| it.1.of == owner));
            own.first()?;
            Some(view! {
                <fieldset class="group">
                    <legend>{legend}</legend>
                    <div class="fields levels">{own.into_iter().map(control).collect_view()}</div>
                </fieldset>
            })
        }
    };
    let summary = move || match supposed.read().len() {
        0 => "Suppose other qualities".to_owned(),
        _ => {
            let said = supposed.get().into_iter().map(|(id, level)| format!("{id} = {level}"));
            format!("Supposing {}", Vec::from_iter(said).join(", "))
        }
    };
    view! {
        <details class="panel" hidden=move || all.read().is_empty()>
            <summary>{summary}</summary>
            <Button
                label="Suppose nothing"
                hidden=move || supposed.read().is_empty()
                on_click=move || supposed.write().clear()
            />
            {group("The town's", Owner::Town)}
            {group("The player's", Owner::Player)}
        </details>
    }
    .into_any()
}
