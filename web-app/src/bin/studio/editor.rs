//! The side panel: one item, what uses it, the problems, and clashes between authors.

use figurines_core::api::studio::Revised;
use figurines_core::studio::timeline::BarKind;
use figurines_core::studio::{Draft, Key};
use figurines_web::forms::{Confirmed, Field, Form, Outcome};
use figurines_web::task::Task;
use leptos::prelude::*;
use serde_json::{Value, json};

use crate::form::{self, Caption, Place};
use crate::state::{Fault, Studio};
use crate::sync;
use crate::words::{differences, gist, kind_of};

const MOST_LISTED: usize = 200;

pub fn view(studio: Studio) -> AnyView {
    let opened = Memo::new(move |_| {
        studio.opened.get().filter(|key| studio.draft.read().get(key).is_some())
    });
    let editor = move || match opened.get() {
        Some(key) => untrack(|| item(studio, key)),
        None => view! { <p class="empty">"Choose a bar, or drag on empty ground to make one."</p> }
            .into_any(),
    };
    editor.into_any()
}

pub fn links(studio: Studio, keys: Vec<Key>) -> AnyView {
    let draft = studio.draft.read_untracked();
    let rows = keys.into_iter().take(MOST_LISTED).map(|key| {
        let (kind, title, gist) = (kind_of(&key), draft.title(&key), gist(draft.value(&key)));
        view! { <li><button on:click=move |_| studio.open(key.clone(), None)><span class="what"><b>{title}</b> " " <span>{gist}</span></span><span class="aside">{kind}</span></button></li> }
    });
    view! { <ul class="rows">{rows.collect_view()}</ul> }.into_any()
}

fn item(studio: Studio, key: Key) -> AnyView {
    let (place, Some(shape)) = (Place::of(studio, key.clone()), key.shape()) else {
        return ().into_any();
    };
    let (task, id, stored) = (Task::default(), RwSignal::new(key.id().to_owned()), place.key);
    let (is_member, is_named) =
        (key.parts().len() > 1, key.id_field().is_some() || key.kind() == "snippets");
    let rename = move || {
        let renamed = studio.draft.read().rename(&stored.read_value(), id.get().trim());
        match renamed {
            Ok(changes) => {
                let new =
                    changes.iter().filter(|it| it.1.is_some()).map(|it| it.0.clone()).find(|it| {
                        it.with_id("") == stored.read_value().with_id("")
                            && studio.draft.read().get(it).is_none()
                    });
                studio.change(changes);
                studio.opened.set(new);
            }
            Err(why) => task.refuse("id", &why),
        }
    };
    let users = studio.draft.read().users_of(&key);
    let warning = match users.len() {
        0 => "Nothing else refers to it. You can undo this.".to_owned(),
        _ => format!(
            "These refer to it, and would break: {}.",
            Vec::from_iter(users.iter().take(20).map(|it| it.0.as_str())).join(", ")
        ),
    };
    let met = move || {
        studio.rehearsed.read().as_ref().and_then(|it| {
            Some(format!(
                "In the rehearsal, {} of {} players met this.",
                it.met.get(&stored.read_value().0)?,
                it.players
            ))
        })
    };
    let label = if shape.fields().is_empty() { kind_of(&key) } else { String::new() };
    view! {
        <header>
            <p class="hint">{kind_of(&key)}</p>
            <h2>{move || studio.draft.read().title(&stored.read_value())}</h2>
            <p class="hint">{met}</p>
        </header>
        {form::view(place, shape, Caption::new(label))}
        {(key.kind() == "destination").then(|| descriptions(studio, key.clone()))}
        {is_member.then(|| view! {
            <section class="form">
                <h3>{if users.is_empty() { "Used by nothing else" } else { "Used by" }}</h3>
                {(!users.is_empty()).then(|| links(studio, users))}
                <div hidden=!is_named || key.kind() == "footprint">
                    <Form task class="inline" on_submit=rename><Field task name="id" label="Its id" value=id /><button>"Rename"</button><Outcome task /></Form>
                </div>
                <div class="buttons start">
                    <Confirmed label="Delete…" class="danger" question=format!("Delete {key}?") yes="Delete"
                        on_yes=move || { let changes = studio.draft.read().delete(&stored.read_value()); studio.change(changes); }>
                        <p>{warning}</p>
                    </Confirmed>
                </div>
            </section>
        })}
    }
    .into_any()
}

fn descriptions(studio: Studio, destination: Key) -> AnyView {
    let holder = StoredValue::new(format!("{destination}.description"));
    let keys = Memo::new(move |_| {
        Vec::from_iter(
            studio
                .draft
                .read()
                .members(&holder.read_value())
                .into_iter()
                .map(|(key, _)| key.clone()),
        )
    });
    view! {
        <section class="form">
            <h3>"Descriptions"</h3>
            {move || links(studio, keys.get())}
            <div class="buttons start"><button on:click=move |_| add(studio, &holder.get_value(), "all day")>"Add a description"</button></div>
        </section>
    }
    .into_any()
}

/// Makes an item in the list `holder`, named from `words`, and opens it.
pub fn add(studio: Studio, holder: &str, words: &str) {
    let change = new_item(&studio.draft.read_untracked(), holder, words);
    let Some((key, value)) = change else {
        return studio.say("An hour is named by its start, such as 06:00, and only once.");
    };
    studio.set(key.clone(), Some(value), "new");
    studio.open(key, None);
}

fn new_item(draft: &Draft, holder: &str, words: &str) -> Option<(Key, Value)> {
    let key = match holder {
        "hour" => Some(Key::new(
            holder,
            &words.parse::<figurines_core::time::TimeOfDay>().ok()?.to_string(),
        ))
        .filter(|it| draft.get(it).is_none())?,
        _ => draft.free_key(holder, words),
    };
    let mut value = key.shape()?.blank();
    key.id_field().into_iter().for_each(|field| value[field] = json!(key.id()));
    value.get_mut("name").into_iter().for_each(|name| *name = json!(words));
    if BarKind::SCOPED.iter().any(|it| it.1 == holder) {
        value["scopes"] = json!([{ "at": figurines_core::town::HUB }]);
    }
    Some((key, value))
}

pub fn problems(studio: Studio) -> AnyView {
    let row = move |Fault { at, is_error, message }| {
        let place = at.as_ref().map(|(key, _)| key.0.clone());
        view! {
            <li>
                <button on:click=move |_| at.clone().into_iter().for_each(|(key, pointer)| studio.open(key, Some(pointer)))>
                    <span class="tag" class:report=is_error>{if is_error { "Error" } else { "Warning" }}</span>
                    <span class="what whole"><b>{place}</b> " " {message}</span>
                </button>
            </li>
        }
    };
    let listed = move || {
        let mut faults = studio.faults.get().unwrap_or_default();
        faults.sort_by_key(|it| !it.is_error);
        match faults.is_empty() {
            true => view! { <p class="empty">"The checks find nothing wrong."</p> }.into_any(),
            false => view! { <ul class="rows">{faults.into_iter().take(MOST_LISTED).map(row).collect_view()}</ul> }.into_any(),
        }
    };
    listed.into_any()
}

/// Two versions, field by field.
pub fn comparison(old: &Value, new: &Value, [left, right]: [String; 2]) -> AnyView {
    let rows = differences(old, new).into_iter().take(40).map(|(field, old, new)| view! { <tr><th scope="row">{field}</th><td dir="auto">{old}</td><td dir="auto">{new}</td></tr> });
    view! { <table class="log versions"><thead><tr><td></td><th>{left}</th><th>{right}</th></tr></thead><tbody>{rows.collect_view()}</tbody></table> }.into_any()
}

pub fn conflicts(studio: Studio) -> AnyView {
    let clash = move |theirs: Revised| {
        let (heading, theirs) =
            (format!("{} has also changed {}", theirs.by, theirs.key), StoredValue::new(theirs));
        let versions = move || {
            let theirs = theirs.read_value();
            comparison(
                theirs.item.as_ref().map_or(&Value::Null, |it| &it.value),
                studio.draft.read().value(&theirs.key),
                ["Theirs".into(), "Yours".into()],
            )
        };
        view! {
            <section class="clash form" role="alert">
                <h3>{heading}</h3>
                {versions}
                <div class="buttons">
                    <button on:click=move |_| sync::resolve(studio, theirs.get_value(), false)>"Take theirs"</button>
                    <button on:click=move |_| sync::resolve(studio, theirs.get_value(), true)>"Keep mine"</button>
                </div>
            </section>
        }
    };
    view! { <For each=move || studio.conflicts.get() key=|it| (it.key.clone(), it.revision) children=clash /> }.into_any()
}
