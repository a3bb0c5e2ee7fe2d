//! `/author`: the town by space and time.

mod beginning;
mod checks;
mod comparison;
mod content;
mod editor;
mod files;
mod form;
mod history;
mod items;
mod look;
mod map;
mod moment;
mod phone;
mod problems;
mod proposals;
mod publish;
mod qualities;
mod state;
mod story;
mod sync;
mod timeline;
mod unanswered;
mod words;

use figurines_core::protocol::accounts::{GetSession, SignOut};
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::studio::GetBases;
use figurines_core::protocol::{Role, Watch};
use figurines_core::tools::studio::{Edits, UndoOrRedo};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use self::state::{Panel, Studio, View};
use crate::client::go_to;
use crate::ui::{Button, Choice, LinkButton, Pulse, Task, effect, fetch, options};

pub fn page() -> AnyView {
    fetch(|| GetSession {}).show(|accounts| {
        if !accounts.read().iter().any(|it| matches!(it.role, Role::Admin | Role::Author)) {
            go_to("/sign-in");
            return ().into_any();
        }
        fetch(|| GetBases {}).show(|bases| frame(Studio::new(bases.get())))
    })
}

fn frame(studio: Studio) -> impl IntoView {
    let pulse = Pulse::provide(Watch::Changes);
    let task = Task::default();
    effect(move || pulse.is_refused.get().then(|| go_to("/sign-in")));
    sync::start(studio, pulse);
    checks::start(studio);
    window_event_listener(ev::keydown, move |event| match &*event.key().to_lowercase() {
        "z" | "y" if (event.ctrl_key() || event.meta_key()) && is_for_the_draft(&event) => {
            event.prevent_default();
            let is_redo = event.shift_key() || event.key() == "y";
            studio.retrace(if is_redo { UndoOrRedo::Redo } else { UndoOrRedo::Undo });
        }
        _ => {}
    });
    let name = Memo::new(move |_| studio.draft.read().title(&"town".into()));
    Effect::new(move || document().set_title(&format!("{}: studio", name.get())));
    let saving =
        move || saving(&studio.edits.read(), pulse.is_offline.get() || studio.is_offline.get());
    let views = options([
        (View::Timeline, "Timeline"),
        (View::Story, "Story"),
        (View::Content, "Content"),
        (View::Map, "Map"),
        (View::Look, "Look"),
        (View::Files, "Files"),
        (View::History, "History"),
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
        _ if !has_come.get() => view! {
            <p class="waiting" role="status">
                "Loading…"
            </p>
        }
        .into_any(),
        View::Timeline => untrack(|| timeline::view(studio)),
        View::Content => untrack(|| content::view(studio)),
        View::Map => untrack(|| map::view(studio)),
        View::Story => untrack(|| story::view(studio)),
        View::Look => untrack(|| look::view(studio)),
        View::History => untrack(|| history::view(studio)),
        View::Files => untrack(|| files::view(studio)),
        View::Publish => untrack(|| publish::view(studio)),
    };
    let side = move || match studio.panel.get() {
        Panel::Edit => untrack(|| editor::view(studio)),
        Panel::Moment => untrack(|| moment::view(studio)),
        Panel::Phone => untrack(|| phone::view(studio)),
        Panel::Problems => untrack(|| problems::view(studio)),
    };
    let retrace = move |way, label: &'static str| {
        let disabled = move || !studio.edits.read().can_go(way);
        view! { <Button label class="quiet" disabled on_click=move || studio.retrace(way) /> }
    };
    let sign_out = move || task.run(|_| SignOut {}, |()| go_to("/sign-in"));
    let has_errors = move || studio.has_errors();
    let show_problems = move |_| studio.panel.set(Panel::Problems);
    view! {
        <div class="studio">
            <header>
                <h1>{name}</h1>
                <div class="tabs">
                    <Choice label="View" options=views value=studio.view />
                </div>
                <p class="saving" role="status">
                    {saving}
                </p>
                {retrace(UndoOrRedo::Undo, "Undo")}
                {retrace(UndoOrRedo::Redo, "Redo")}
                <button class="verdict" class:danger=has_errors on:click=show_problems>
                    {move || problems::verdict(studio.faults.read().as_deref())}
                </button>
                <LinkButton label="Password" class="quiet" href="/password" rel="external" />
                <Button label="Sign out" class="quiet" on_click=sign_out />
            </header>
            <main>{beginning::steps(studio)}{work}</main>
            <aside aria-label="Side panel">
                <div class="tabs">
                    <Choice label="Panel" options=panels value=studio.panel />
                </div>
                <div class="pane form">{comparison::conflicts(studio)}{side}</div>
            </aside>
            <p class="banner" role="status">
                {move || studio.notice.get()}
            </p>
        </div>
    }
}

/// In a box whose words are no part of the draft, such as the test phone's, undoing is the browser's.
fn is_for_the_draft(event: &web_sys::KeyboardEvent) -> bool {
    let own =
        ":is(textarea, input:is([type=text], [type=search], [type=number])):not([data-draft])";
    let target = event.target().and_then(|it| it.dyn_into::<web_sys::Element>().ok());
    target.is_none_or(|it| it.matches(own) != Ok(true))
}

fn saving(edits: &Edits, is_offline: bool) -> String {
    match edits.count_unsaved() as u64 {
        _ if !edits.conflicts.is_empty() => "Some items need a choice".to_owned(),
        0 => "Saved".to_owned(),
        count if is_offline => format!("Offline. {} kept here", counted(count, "edit")),
        _ => "Saving…".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use figurines_core::town::draft::Draft;

    use super::*;

    #[test]
    fn being_offline_matters_only_with_unsaved_edits() {
        let mut edits = Edits::default();
        assert_eq!(saving(&edits, true), "Saved");
        let draft = Draft::default();
        edits.act(&draft, vec![draft.setting("town".into(), "Dot End".into())], None);
        assert_eq!(saving(&edits, false), "Saving…");
        assert_eq!(saving(&edits, true), "Offline. 1 edit kept here");
    }
}
