//! Lighting up one figurine, or all that should be standing somewhere.

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::players::{FindPlayers, PlayerRow};
use figurines_core::protocol::table::{Control, Light, Lit, Subject};
use leptos::prelude::*;

use crate::pages::operate::venue::console;
use crate::ui::{Button, Field, Form, Outcome, Pick, Silhouette, Task, fetch, titled};

pub fn panel(control: Memo<Control>) -> impl IntoView {
    let console = console();
    let task = Task::default();
    let search = RwSignal::new(String::new());
    let (places, place) = console.destinations();
    let light = move |on: Option<Subject>| task.run(|_| Light { on: on.clone() }, drop);
    let audit = move || light(Some(Subject::Destination(place.get())));
    let found = fetch(move || FindPlayers { search: search.get(), status: None, page: 0 }).value;
    let candidate = move |PlayerRow { id, nickname, .. }| {
        let choose = move || light(Some(Subject::Figurine(id)));
        view! { <Button label=format!("{id} {nickname}") on_click=choose /> }
    };
    let candidates = move || {
        let found = found.get().filter(|_| !search.read().trim().is_empty())?;
        Some(found.players.into_iter().take(4).map(candidate).collect_view())
    };
    let row = move |Lit { figurine: it, destination, .. }| {
        let name = format!("{} {}", it.player, it.name);
        view! {
            <li>
                <div>
                    <Silhouette of=console.figurine(it.model.as_ref()) />
                    <span class="what">{titled(name, it.description)}</span>
                    <span class="aside">{console.label(&destination)}</span>
                </div>
            </li>
        }
    };
    let caption = move || {
        let Control { spotlight, lit, .. } = &*control.read();
        Some(match spotlight.as_ref()? {
            Subject::Destination(at) => {
                let figurines = counted(lit.len() as u64, "figurine");
                format!("{figurines} should be standing at {}.", console.label(at))
            }
            _ if lit.is_empty() => "That figurine is not on the table.".to_owned(),
            _ => "It is lit on the table.".to_owned(),
        })
    };
    view! {
        <section class="panel form" aria-label="Spotlight">
            <div class="split">
                <div class="form">
                    <Field label="Where is this figurine?" kind="search" value=search />
                    <div class="buttons start">{candidates}</div>
                </div>
                <Form task class="inline" on_submit=audit>
                    <Pick label="Who should be standing at" options=places value=place />
                    <button>"Audit"</button>
                </Form>
            </div>
            <Outcome task />
            <div class="heading" hidden=move || caption().is_none()>
                <p class="what" role="status">
                    {caption}
                </p>
                <Button label="Light off" on_click=move || light(None) />
            </div>
            <ul class="rows" hidden=move || control.read().lit.is_empty()>
                <For each=move || control.get().lit key=|it| it.figurine.player children=row />
            </ul>
        </section>
    }
}
