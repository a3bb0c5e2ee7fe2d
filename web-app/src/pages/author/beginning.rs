//! Starting a town from nothing, and what it needs next.

use figurines_core::town::draft::{Draft, Key};
use leptos::prelude::*;
use serde_json::json;

use super::items;
use super::state::{Studio, View};
use crate::client::Memory;
use crate::ui::{Button, Confirmed, Field, Form};

/// Whether this browser is showing the first steps.
const GUIDED: Memory = Memory::Lasting("figurines.first-steps");

pub fn button(studio: Studio) -> AnyView {
    let name = RwSignal::new(String::new());
    let begin = move || {
        let name = Some(name.get().trim().to_owned()).filter(|it| !it.is_empty());
        let draft = studio.draft.get_untracked();
        studio.change(draft.changes_to(&bare(&draft, &name.unwrap_or("New Town".into()))));
        GUIDED.keep(Some(&true));
        studio.is_guided.set(true);
        studio.view.set(View::Map);
    };
    view! {
        <Confirmed
            label="Start a new town…"
            question="Empty the draft, and start a new town?"
            yes="Start"
            on_yes=begin
            warning="It empties it for every author. Undo or History brings it back, and players see nothing \
            until you publish."
        >
            <Field label="Its name" value=name />
        </Confirmed>
    }
    .into_any()
}

/// It keeps the day and the schedules, on which the run has been planned.
fn bare(draft: &Draft, name: &str) -> Draft {
    let old = draft.value(&"town".into());
    let kept = ["language", "day_starts", "day_hours"]
        .into_iter()
        .filter_map(|it| Some((it, old.get(it)?.clone())));
    let about = [("name", json!(name))].into_iter().chain(kept).collect();
    let is_of_a_schedule = |key: &Key| key.subject().unwrap_or(&key.0).starts_with("schedule.");
    let bare = Draft::from_iter(
        draft.iter().filter(|it| is_of_a_schedule(it.0)).map(|(key, it)| (key.clone(), it.clone())),
    );
    let changes = [
        bare.setting("town".into(), about),
        bare.setting("map".into(), json!({ "size": [1200, 1200] })),
    ];
    bare.with(changes)
}

/// A strip above the work, for whoever has started a new town.
pub fn steps(studio: Studio) -> AnyView {
    studio.is_guided.set(GUIDED.recall().unwrap_or(false));
    type IsDone = fn(Studio, &Draft) -> bool;
    let steps: [(&str, View, IsDone); 7] = [
        ("Name some places", View::Map, |_, draft| draft.members("destination").len() > 1),
        ("Draw the map", View::Map, |_, draft| {
            !draft.at("map.streets.0").is_null() || !draft.at("pictures.ground").is_null()
        }),
        ("Describe each place", View::Timeline, |_, draft| {
            let mut descriptions =
                draft.under("destination").filter(|it| it.0.kind() == "description").peekable();
            descriptions.peek().is_some() && descriptions.all(|it| it.1.value["outside"] != "")
        }),
        ("Make something happen", View::Timeline, |_, draft| {
            draft.under("event").chain(draft.under("dilemma")).next().is_some()
        }),
        ("Give it a look", View::Look, |_, draft| !draft.meaning(&"theme".into()).is_null()),
        ("Rehearse", View::Timeline, |studio, _| studio.rehearsed.read().is_some()),
        ("Publish", View::Publish, |_, _| false),
    ];
    let step = move |(words, view, is_done): (&'static str, View, IsDone)| {
        let is_done = Memo::new(move |_| is_done(studio, &studio.draft.read()));
        let go = move |_| {
            studio.view.set(view);
            let draft = studio.draft.read_untracked();
            let blank = draft.under("destination").find(|it| it.1.value["outside"] == "");
            if let Some((key, _)) = blank.filter(|_| words.starts_with("Describe")) {
                studio.open(key.clone(), Some("/outside".into()));
            }
        };
        view! {
            <li class:done=is_done>
                <button class="quiet" on:click=go>
                    {words}
                    <span class="unseen">{move || is_done.get().then_some(", done")}</span>
                </button>
            </li>
        }
    };
    let close = move || {
        GUIDED.keep::<()>(None);
        studio.is_guided.set(false);
    };
    let strip = move || {
        studio.is_guided.get().then(|| {
            view! {
                <nav class="first-steps" aria-label="First steps">
                    <ol>{steps.map(step)}</ol>
                    <Button label="Hide" class="quiet" on_click=close />
                </nav>
            }
        })
    };
    strip.into_any()
}

/// A box that adds one item after another to a list.
pub fn adder(studio: Studio, holder: &'static str, label: &'static str) -> AnyView {
    let name = RwSignal::new(String::new());
    let add = move || {
        let name = std::mem::take(&mut *name.write());
        if !name.trim().is_empty() {
            items::add(studio, holder, name.trim());
        }
    };
    view! {
        <Form class="inline" on_submit=add>
            <Field label value=name />
            <button>"Add"</button>
        </Form>
    }
    .into_any()
}
