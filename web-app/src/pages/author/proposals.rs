//! Texts that were not understood, which operators have proposed as aliases.

use figurines_core::protocol::statistics::{Dismiss, GetProposals, Proposal};
use figurines_core::town::draft::{Key, Shape};
use leptos::prelude::*;
use serde_json::{Value, json};

use super::state::Studio;
use super::words::label;
use crate::ui::{Button, Field, Form, Pick, Task, watch};

pub fn view(studio: Studio) -> AnyView {
    let task = Task::default();
    let draft = studio.draft.read_untracked();
    let items = ["destination", "thing"].into_iter().flat_map(|kind| draft.members(kind));
    let named = items.map(|(key, _)| (key.clone(), draft.title(key)));
    let keywords = Shape::town().within("keywords").map_or(&[][..], Shape::fields).iter();
    let commands =
        keywords.map(|it| (Key::new("keywords", &it.key), format!("Keyword: {}", label(&it.key))));
    let targets = StoredValue::new(Vec::from_iter(named.chain(commands)));
    let row = move |Proposal { text, by, .. }| {
        let alias = RwSignal::new(text.clone());
        let target =
            RwSignal::new(targets.read_value().first().map_or("".into(), |it| it.0.clone()));
        let dismiss = Callback::new(move |()| task.run(|_| Dismiss { text: text.clone() }, drop));
        let adopt = move || {
            let key = target.get();
            let value = with_alias(&key, studio.draft.read().value(&key).clone(), &alias.get());
            studio.set(key.clone(), Some(value), "proposal");
            studio.open(key, None);
            dismiss.run(());
        };
        view! {
            <Form task class="inline panel" on_submit=adopt>
                <Field task name="alias" label=format!("Proposed by {by}") value=alias />
                <Pick label="As an alias of" options=targets.get_value() value=target />
                <button class="primary">"Add"</button>
                <Button label="Dismiss" on_click=dismiss />
            </Form>
        }
    };
    let list = watch(|| GetProposals {}).show(move |all| {
        view! {
            <p class="empty" hidden=move || !all.read().is_empty()>
                "Operators can propose a text that the game did not understand. None waits."
            </p>
            <For each=move || all.get() key=|it| it.text.clone() children=row />
        }
    });
    view! {
        <h2>"Proposed aliases"</h2>
        {list}
    }
    .into_any()
}

/// A keyword is a list of its aliases. Anything else has a field for them.
fn with_alias(key: &Key, mut value: Value, alias: &str) -> Value {
    let list = if key.kind() == "keywords" { &mut value } else { &mut value["aliases"] };
    *list = list.as_array().into_iter().flatten().cloned().chain([json!(alias)]).collect();
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_joins_those_of_a_keyword_or_of_a_place() {
        assert_eq!(with_alias(&"keywords.go".into(), json!(["go"]), "walk"), json!(["go", "walk"]));
        let mill = with_alias(&"destination.mill".into(), json!({ "id": "mill" }), "wheel");
        assert_eq!(mill, json!({ "id": "mill", "aliases": ["wheel"] }));
    }
}
