//! Every kind of content, as lists.

use figurines_core::town::draft::{Key, Shape};
use leptos::prelude::*;

use super::state::Studio;
use super::words::{gist, label};
use super::{items, proposals, unanswered};
use crate::ui::{Field, Form, titled};

// These stand among the parts of the town.
const PROPOSALS: &str = "proposed aliases";
const UNANSWERED: &str = "unanswered questions";

pub fn view(studio: Studio) -> AnyView {
    let chosen = RwSignal::new("destination");
    let parts = Shape::town()
        .fields()
        .iter()
        .map(|it| &*it.key)
        .filter(|it| !["format", "renamed", "theme", "pictures"].contains(it));
    let parts = parts.chain([PROPOSALS, UNANSWERED]).map(|part| {
        let is_chosen = move || (chosen.get() == part).to_string();
        let choose = move |_| match Key::is_cut_up(part) || [PROPOSALS, UNANSWERED].contains(&part)
        {
            true => chosen.set(part),
            false => studio.open(part.into(), None),
        };
        view! {
            <button class="quiet" aria-pressed=is_chosen on:click=choose>
                {label(part)}
            </button>
        }
    });
    let list = move || match chosen.get() {
        PROPOSALS => untrack(|| proposals::view(studio)),
        UNANSWERED => untrack(|| unanswered::view(studio)),
        part => untrack(|| members(studio, part)),
    };
    view! {
        <div class="content">
            <nav aria-label="Kinds of content">{parts.collect_view()}</nav>
            <section class="pane form">{list}</section>
        </div>
    }
    .into_any()
}

fn members(studio: Studio, part: &'static str) -> AnyView {
    let search = RwSignal::new(String::new());
    let name = RwSignal::new(String::new());
    let fixed = Shape::town().within(part).map_or(&[][..], Shape::fields);
    let base = studio.in_base(&part.into());
    let rows = Memo::new(move |_| {
        let draft = studio.draft.read();
        let words = search.get().to_lowercase();
        let keys = match fixed {
            [] => items::keys(&draft, part),
            _ => fixed.iter().map(|it| Key::new(part, &it.key)).collect(),
        };
        let rows = keys.into_iter().filter_map(|key| {
            let own = draft.get(&key).map(|it| &it.value);
            let title = draft.title(&key);
            let value = own.unwrap_or(&base[key.id()]);
            (words.is_empty() || format!("{title} {value}").to_lowercase().contains(&words))
                .then(|| (key, title, gist(value), own.is_none()))
        });
        Vec::from_iter(rows.take(400))
    });
    let row = move |(key, title, gist, is_base): (Key, String, String, bool)| {
        view! {
            <li>
                <button on:click=move |_| studio.open(key.clone(), None)>
                    <span class="what">{titled(title, gist)}</span>
                    <span class="aside">{is_base.then_some("From the base")}</span>
                </button>
            </li>
        }
    };
    let add = move || items::add(studio, part, std::mem::take(&mut *name.write()).trim());
    let asked = match part {
        "translation" => "The code of a new language",
        "hour" => "The start of a new hour",
        "code_word" => "A new code word",
        _ => "The name of a new one",
    };
    view! {
        <h2>{label(part)}</h2>
        <div class="split">
            <Field label="Find" kind="search" value=search />
            <div hidden=!fixed.is_empty()>
                <Form class="inline" on_submit=add>
                    <Field label=asked value=name />
                    <button class="primary">"Add"</button>
                </Form>
            </div>
        </div>
        <p class="empty" hidden=move || !rows.read().is_empty()>
            "There are none."
        </p>
        <ul class="rows">
            <For each=move || rows.get() key=Clone::clone children=row />
        </ul>
    }
    .into_any()
}
