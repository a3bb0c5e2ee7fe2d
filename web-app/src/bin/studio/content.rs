//! Every kind of content, as lists.

use figurines_core::api::statistics::{Dismiss, GetProposals, Proposal};
use figurines_core::studio::{Key, Shape};
use figurines_web::forms::{Field, Form, Pick};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;
use serde_json::{Value, json};

use crate::editor;
use crate::state::Studio;
use crate::words::{gist, label};

/// It stands among the parts of the town.
const PROPOSALS: &str = "proposed aliases";

pub fn view(studio: Studio) -> AnyView {
    let chosen = RwSignal::new("destination");
    let parts = Shape::town().fields().iter().map(|it| &*it.key).filter(|&it| it != "format").chain([PROPOSALS]).map(|part| {
        let choose = move |_| match Key::is_cut_up(part) || part == PROPOSALS {
            true => chosen.set(part),
            false => open(studio, part.into()),
        };
        view! { <button class="quiet" aria-pressed=move || (chosen.get() == part).to_string() on:click=choose>{label(part)}</button> }
    });
    let list = move || match chosen.get() {
        PROPOSALS => untrack(|| proposals(studio)),
        part => untrack(|| members(studio, part)),
    };
    view! { <div class="content"><nav aria-label="Kinds of content">{parts.collect_view()}</nav><section class="pane form">{list}</section></div> }.into_any()
}

/// What the town leaves to its base is first copied from there.
fn open(studio: Studio, key: Key) {
    let is_missing = |value: &Value| value.is_null() || *value == json!([]);
    if is_missing(studio.draft.read_untracked().value(&key)) {
        let value = Some(from_base(studio, &key))
            .filter(|it| !it.is_null() && key.kind() != "keywords")
            .or(key.shape().map(Shape::blank));
        studio.set(key.clone(), value, "new");
    }
    studio.open(key, None);
}

fn from_base(studio: Studio, key: &Key) -> Value {
    key.parts().into_iter().fold(
        serde_json::to_value(&*studio.base.read_untracked()).unwrap_or_default(),
        |value, step| value[step].clone(),
    )
}

fn members(studio: Studio, part: &'static str) -> AnyView {
    let (task, search, name) =
        (Task::default(), RwSignal::<String>::default(), RwSignal::<String>::default());
    let (fixed, base) = (
        Shape::town().within(part).map_or(&[][..], Shape::fields),
        from_base(studio, &part.into()),
    );
    let rows = Memo::new(move |_| {
        let (draft, words) = (studio.draft.read(), search.get().to_lowercase());
        let keys = match fixed {
            [] => Vec::from_iter(draft.members(part).into_iter().map(|(key, _)| key.clone())),
            _ => fixed.iter().map(|it| Key::new(part, &it.key)).collect(),
        };
        let rows = keys.into_iter().filter_map(|key| {
            let (own, title) = (draft.get(&key).map(|it| &it.value), draft.title(&key));
            let value = own.unwrap_or(&base[key.id()]);
            (words.is_empty() || format!("{title} {value}").to_lowercase().contains(&words))
                .then(|| (key, title, gist(value), own.is_none()))
        });
        Vec::from_iter(rows.take(400))
    });
    let row = move |(key, title, gist, is_base): (Key, String, String, bool)| {
        view! {
            <li><button on:click=move |_| open(studio, key.clone())>
                <span class="what"><b>{title}</b> " " <span>{gist}</span></span><span class="aside">{is_base.then_some("From the base")}</span>
            </button></li>
        }
    };
    let add = move || editor::add(studio, part, std::mem::take(&mut *name.write()).trim());
    let asked = match part {
        "translation" => "The code of a new language",
        "hour" => "The start of a new hour",
        _ => "The name of a new one",
    };
    view! {
        <h2>{label(part)}</h2>
        <div class="split">
            <Field task name="search" label="Find" kind="search" value=search />
            <div hidden=!fixed.is_empty()><Form task class="inline" on_submit=add><Field task name="name" label=asked value=name /><button class="primary">"Add"</button></Form></div>
        </div>
        <p class="empty" hidden=move || !rows.read().is_empty()>"There are none."</p>
        <ul class="rows"><For each=move || rows.get() key=Clone::clone children=row /></ul>
    }
    .into_any()
}

fn proposals(studio: Studio) -> AnyView {
    let (task, draft) = (Task::default(), studio.draft.read_untracked());
    let named = ["destination", "thing"]
        .into_iter()
        .flat_map(|kind| draft.members(kind))
        .map(|(key, _)| (key.clone(), draft.title(key)));
    let commands = Shape::town()
        .within("keywords")
        .map_or(&[][..], Shape::fields)
        .iter()
        .map(|it| (Key::new("keywords", &it.key), format!("Keyword: {}", label(&it.key))));
    let targets = StoredValue::new(Vec::from_iter(named.chain(commands)));
    let row = move |Proposal { text, by, .. }| {
        let (alias, target) = (
            RwSignal::new(text.clone()),
            RwSignal::new(targets.read_value().first().map_or("".into(), |it| it.0.clone())),
        );
        let dismiss = Callback::new(move |()| task.run(|_| Dismiss { text: text.clone() }, drop));
        let adopt = move || {
            let (key, mut value) = (target.get(), studio.draft.read().value(&target.get()).clone());
            let list = if key.kind() == "keywords" { &mut value } else { &mut value["aliases"] };
            *list = list
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([json!(alias.get())])
                .collect();
            studio.set(key.clone(), Some(value), "proposal");
            studio.open(key, None);
            dismiss.run(());
        };
        view! {
            <Form task class="inline panel" on_submit=adopt>
                <Field task name="alias" label=format!("Proposed by {by}") value=alias />
                <Pick label="As an alias of" options=targets.get_value() value=target />
                <button class="primary">"Add"</button>
                <button type="button" on:click=move |_| dismiss.run(())>"Dismiss"</button>
            </Form>
        }
    };
    let list = watch(|| GetProposals {}).show(move |all| {
        view! {
            <p class="empty" hidden=move || !all.read().is_empty()>"Operators can propose a text that the game did not understand. None waits."</p>
            <For each=move || all.get() key=|it| it.text.clone() children=row />
        }
    });
    view! { <h2>"Proposed aliases"</h2>{list} }.into_any()
}
