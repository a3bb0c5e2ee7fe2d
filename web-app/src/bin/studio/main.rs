//! `/author`: the town by space and time.

mod content;
mod editor;
mod files;
mod form;
mod map;
mod moment;
mod phone;
mod publish;
mod state;
mod sync;
mod text;
mod timeline;
mod words;
mod worker;

use figurines_core::api::accounts::{GetSession, SignOut};
use figurines_core::api::studio::GetBases;
use figurines_core::api::{Role, Watch};
use figurines_core::figures::counted;
use figurines_web::browser::{effect, go_to};
use figurines_web::forms::{Choice, options};
use figurines_web::remote::{Pulse, fetch};
use figurines_web::task::Task;
use leptos::ev;
use leptos::prelude::*;
use state::{Panel, Studio, View};

fn main() {
    figurines_web::start(|| {
        fetch(|| GetSession {}).show(|accounts| {
            match accounts.read().iter().any(|it| matches!(it.role, Role::Admin | Role::Author)) {
                true => fetch(|| GetBases {}).show(|bases| page(Studio::new(bases.get()))),
                false => {
                    go_to("/sign-in");
                    ().into_any()
                }
            }
        })
    });
}

fn page(studio: Studio) -> AnyView {
    let (pulse, task) = (Pulse::provide(Watch::Changes), Task::default());
    effect(move || pulse.is_refused.get().then(|| go_to("/sign-in")));
    sync::start(studio);
    worker::check_as_it_changes(studio);
    window_event_listener(ev::keydown, move |event| match &*event.key().to_lowercase() {
        "z" | "y" if event.ctrl_key() || event.meta_key() => {
            event.prevent_default();
            studio.retrace(event.shift_key() || event.key() == "y");
        }
        _ => {}
    });
    let name = Memo::new(move |_| studio.draft.read().title(&"town".into()));
    Effect::new(move || document().set_title(&format!("{}: studio", name.get())));
    let saving = move || match (studio.unsaved.read().len(), studio.conflicts.read().len()) {
        (0, _) => "Saved".to_owned(),
        (_, 1..) => "Some items need a choice".to_owned(),
        (count, _) if pulse.is_offline.get() || studio.is_offline.get() => {
            format!("Offline. {} kept here", counted(count as u64, "edit"))
        }
        _ => "Saving…".to_owned(),
    };
    let views = options([
        (View::Timeline, "Timeline"),
        (View::Content, "Content"),
        (View::Map, "Map"),
        (View::Files, "Files"),
        (View::Publish, "Publish"),
    ]);
    let panels = options([
        (Panel::Edit, "Edit"),
        (Panel::Moment, "Moment"),
        (Panel::Phone, "Test phone"),
        (Panel::Problems, "Problems"),
    ]);
    let has_come = Memo::new(move |_| studio.live.read().is_some());
    let work = move || match studio.view.get() {
        _ if !has_come.get() => {
            view! { <p class="waiting" role="status">"Loading…"</p> }.into_any()
        }
        View::Timeline => untrack(|| timeline::view(studio)),
        View::Content => untrack(|| content::view(studio)),
        View::Map => untrack(|| map::view(studio)),
        View::Files => untrack(|| files::view(studio)),
        View::Publish => untrack(|| publish::view(studio)),
    };
    let side = move || match studio.panel.get() {
        Panel::Edit => untrack(|| editor::view(studio)),
        Panel::Moment => untrack(|| moment::view(studio)),
        Panel::Phone => untrack(|| phone::view(studio)),
        Panel::Problems => untrack(|| editor::problems(studio)),
    };
    let verdict = move || match studio
        .faults
        .read()
        .as_ref()
        .map(|it| (it.iter().filter(|it| it.is_error).count(), it.len()))
    {
        None => "Checking…".to_owned(),
        Some((_, 0)) => "No problems".to_owned(),
        Some((0, all)) => counted(all as u64, "warning"),
        Some((errors, _)) => counted(errors as u64, "error"),
    };
    view! {
        <div class="studio">
            <header>
                <h1>{name}</h1>
                <div class="tabs"><Choice label="View" options=views value=studio.view /></div>
                <p class="saving" role="status">{saving}</p>
                <button class="quiet" disabled=move || !studio.can_retrace(false) on:click=move |_| studio.retrace(false)>"Undo"</button>
                <button class="quiet" disabled=move || !studio.can_retrace(true) on:click=move |_| studio.retrace(true)>"Redo"</button>
                <button class="verdict" class:danger=move || verdict().contains("error") on:click=move |_| studio.panel.set(Panel::Problems)>{verdict}</button>
                <a class="button quiet" href="/password" rel="external">"Password"</a>
                <button class="quiet" on:click=move |_| task.run(|_| SignOut {}, |()| go_to("/sign-in"))>"Sign out"</button>
            </header>
            <main>{work}</main>
            <aside aria-label="Side panel">
                <div class="tabs"><Choice label="Panel" options=panels value=studio.panel /></div>
                <div class="pane form">{editor::conflicts(studio)}{side}</div>
            </aside>
            <p class="banner" role="status">{move || studio.notice.get()}</p>
        </div>
    }
    .into_any()
}
