//! The side panel: one item, and what uses it.

use figurines_core::town::draft::Key;
use leptos::prelude::*;

use super::form::place::{Caption, Place};
use super::items::links;
use super::state::{Studio, View};
use super::words::kind_of;
use super::{form, items};
use crate::client::Rehearsed;
use crate::ui::{Bound, Button, Confirmed, Field, Form, Outcome, Pick, Task};

pub fn view(studio: Studio) -> AnyView {
    let opened = Memo::new(move |_| {
        let draft = studio.draft.read();
        // The town may leave these unsaid, and looking at one says nothing.
        let is_implied = |key: &Key| match key.parts()[..] {
            ["map", "footprint", id] => draft.get(&Key::new("destination", id)).is_some(),
            [_] | ["wording" | "keywords" | "pages", _] => true,
            _ => false,
        };
        studio.opened.get().filter(|key| draft.get(key).is_some() || is_implied(key))
    });
    let editor = move || match opened.get() {
        Some(key) => untrack(|| item(studio, key)),
        None => view! { <p class="empty">"Choose a bar, or drag on empty ground to make one."</p> }
            .into_any(),
    };
    editor.into_any()
}

fn item(studio: Studio, key: Key) -> AnyView {
    let Some(shape) = key.shape() else { return ().into_any() };
    let place = Place::of(studio, key.clone());
    let met = move || {
        let rehearsed = studio.rehearsed.read();
        let Rehearsed { players, met, .. } = rehearsed.as_ref()?;
        let met = met.get(&place.key.read_value().0)?;
        Some(format!("In the rehearsal, {met} of {players} players met this."))
    };
    let trace = move || {
        studio.traced.set(Some(place.key.get_value()));
        studio.view.set(View::History);
    };
    let owner = key.owners().pop().filter(|_| key.kind() == "description");
    let owner = owner.map(|it| format!(" of {}", studio.draft.read_untracked().title(&it)));
    let label = if shape.fields().is_empty() { kind_of(&key) } else { String::new() };
    view! {
        <header>
            <p class="hint">{kind_of(&key)}{owner}</p>
            <h2>{move || studio.draft.read().title(&place.key.read_value())}</h2>
            <p class="hint">{met}</p>
        </header>
        {key.is_ranked().then(|| rank(studio, place.key))}
        {form::view(place, shape, Caption::new(label))}
        {(key.kind() == "destination").then(|| descriptions(studio, &key))}
        {(key.parts().len() > 1 && key.kind() != "footprint").then(|| references(studio, &key))}
        <div class="buttons start">
            <Button label="Earlier versions" class="quiet" on_click=trace />
            {["card", "joining", "stage"].contains(&key.kind()).then(|| do_without(place))}
        </div>
    }
    .into_any()
}

/// For a part that a town has once or not at all.
fn do_without(place: Place) -> impl IntoView {
    let Place { studio, key, .. } = place;
    let on_yes = move || {
        let changes = studio.draft.read().delete(&key.read_value());
        studio.change(changes);
    };
    move || {
        let has_it = studio.draft.read().get(&key.read_value()).is_some();
        has_it.then(|| {
            view! {
                <Confirmed
                    label="Do without…"
                    class="danger"
                    question="Take this out of the town?"
                    yes="Take it out"
                    on_yes
                    warning="You can undo this."
                />
            }
        })
    }
}

fn rank(studio: Studio, key: StoredValue<Key>) -> AnyView {
    let options = Memo::new(move |_| {
        let count = studio.draft.read().ranking(&key.read_value()).len();
        Vec::from_iter((0..count).map(|rank| (rank, format!("{} of {count}", rank + 1))))
    });
    let now = move || {
        let key = key.read_value();
        studio.draft.read().ranking(&key).iter().take_while(|it| ***it != *key).count()
    };
    let value = Bound::new(now, move |rank| {
        let changes = studio.draft.read_untracked().ranked(&key.read_value(), rank);
        studio.change(changes);
    });
    view! {
        <div class="field" hidden=move || options.read().len() < 2>
            {move || view! { <Pick label="Rank" options=options.get() value /> }}
            <p class="hint">"Where several hold at once, the earlier comes first."</p>
        </div>
    }
    .into_any()
}

/// What uses an item, and the two changes that touch those too.
fn references(studio: Studio, key: &Key) -> impl IntoView + use<> {
    let task = Task::default();
    let id = RwSignal::new(key.id().to_owned());
    let stored = StoredValue::new(key.clone());
    let has_id = key.id_field().is_some() || matches!(key.kind(), "snippets" | "qualities");
    let submit = move || {
        if let Err(why) = studio.rename(&stored.get_value().0, id.get().trim()) {
            task.refuse("id", &why);
        }
    };
    // A refusal goes with what was refused.
    Effect::new(move || {
        id.track();
        task.mistake.set(None);
    });
    let question = format!("Delete {key}?");
    let on_yes = move || {
        let changes = studio.draft.read().delete(&stored.read_value());
        studio.change(changes);
    };
    let users = studio.draft.read().users_of(key);
    let warning = match &*Vec::from_iter(users.iter().take(20).map(|it| &*it.0)).join(", ") {
        "" => "Nothing else refers to it. You can undo this.".to_owned(),
        users => format!("These refer to it, and would break: {users}."),
    };
    view! {
        <section class="form">
            <h3>{if users.is_empty() { "Used by nothing else" } else { "Used by" }}</h3>
            {(!users.is_empty()).then(|| links(studio, users))}
            <div hidden=!has_id>
                <Form task class="inline" on_submit=submit>
                    <Field task name="id" label="Its id" value=id />
                    <button>"Rename"</button>
                    <Outcome task />
                </Form>
            </div>
            <div class="buttons start">
                <Confirmed label="Delete…" class="danger" question yes="Delete" on_yes warning />
            </div>
        </section>
    }
}

fn descriptions(studio: Studio, destination: &Key) -> impl IntoView + use<> {
    let holder = StoredValue::new(format!("{destination}.description"));
    let keys = Memo::new(move |_| items::keys(&studio.draft.read(), &holder.read_value()));
    let add = move || items::add(studio, &holder.get_value(), "all day");
    view! {
        <section class="form">
            <h3>"Descriptions"</h3>
            {move || links(studio, keys.get())}
            <div class="buttons start">
                <Button label="Add a description" on_click=add />
            </div>
        </section>
    }
}
