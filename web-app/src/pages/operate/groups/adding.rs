//! Adding a group from its list.

use figurines_core::protocol::ApiError;
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::groups::{AddGroup, List, NewGroup, ReadList};
use figurines_core::protocol::studio::Upload;
use figurines_core::rules::AgeBand;
use figurines_live::server;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::hooks::use_navigate;

use crate::pages::operate::layout::Heading;
use crate::pages::operate::venue::console;
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Checked, Choice, Field, Form, Outcome, Task, Tick, bind, fetch, kept, options};

pub fn page() -> impl IntoView {
    let task = Task::default();
    let languages = console().venue.get_untracked().languages;
    let languages = Vec::from_iter(languages.into_iter().map(|it| (Some(it.id), it.name)));
    let language = languages.first().and_then(|it| it.0.clone());
    let group = RwSignal::new(NewGroup {
        age: AgeBand::Minor,
        keeps_to_itself: true,
        language,
        ..NewGroup::default()
    });
    let list = kept::<String>("group".into());
    let reading = move || ReadList { list: List::Pasted(list.get()) };
    let read = fetch(reading);
    let names =
        move || read.value.get().filter(|_| read.failure.read().is_none()).unwrap_or_default();
    let upload = Callback::new(move |mut files: Vec<Upload>| {
        let Some(file) = files.pop() else { return };
        task.afresh().run(
            |_| ReadList { list: List::File(file.clone()) },
            move |names| list.set(format!("Name\n{}", names.join("\n"))),
        );
    });
    let navigate = StoredValue::new_local(use_navigate());
    let added = move |_| {
        list.write().clear();
        navigate.get_value()("/operate/groups", Default::default());
    };
    // The preview may be a keystroke behind, so the list is read once more.
    let add = move || {
        spawn_local(async move {
            match server::call(&untrack(reading)).await {
                Ok(names) => {
                    let Some(group) = group.try_get_untracked().map(|it| NewGroup { names, ..it })
                    else {
                        return;
                    };
                    task.run(|id| AddGroup { id, group: group.clone() }, added);
                }
                Err(failure) => _ = task.mistake.try_set(Some(ApiError::from(failure))),
            }
        });
    };
    let found = move || match read.failure.get().filter(|_| !list.read().trim().is_empty()) {
        Some(failure) => ApiError::from(failure).message,
        None => counted(names().len() as u64, "name"),
    };
    let ages = options([(AgeBand::Minor, "Under 18"), (AgeBand::Adult, "18 or over")]);
    let language = (languages.len() > 1).then(
        || view! { <Choice label="They play in" options=languages value=bind!(group.language) /> },
    );
    let hint = "One on each line, or pasted from a spreadsheet. Only staff see them: the town \
        makes up each figurine's name.";
    view! {
        <Heading title="A new group" />
        <div class="split">
            <Form task on_submit=add>
                <Field task name="title" label="The group's name" value=bind!(group.title) />
                <Field task name="names" label="Names" kind="lines" value=list hint />
                <div class="buttons start">
                    {chooser::button(
                        move |why| task.refuse("names", &why),
                        "Upload a list…",
                        Wanted::List,
                        upload,
                    )}
                </div>
                <Checked task name="age">
                    <Choice label="They are" options=ages value=bind!(group.age) />
                </Checked>
                {language}
                <Tick label="They meet only each other" value=bind!(group.keeps_to_itself) />
                <Field
                    task
                    name="teacher"
                    label="Their teacher or leader"
                    value=bind!(group.teacher)
                />
                <Checked task name="has_consent">
                    <Tick
                        label="The teacher has read the privacy notice, and agrees for them all"
                        value=bind!(group.has_consent)
                    />
                    <a href="/privacy" target="_blank">
                        "The privacy notice"
                    </a>
                </Checked>
                <Outcome task />
                <div class="buttons">
                    <button class="primary">"Add the group"</button>
                </div>
            </Form>
            <section class="panel form" aria-label="The names that were found">
                <h2 aria-live="polite">{found}</h2>
                <ol class="members">
                    {move || {
                        names()
                            .into_iter()
                            .map(|it| view! { <li dir="auto">{it}</li> })
                            .collect_view()
                    }}
                </ol>
            </section>
        </div>
    }
}
