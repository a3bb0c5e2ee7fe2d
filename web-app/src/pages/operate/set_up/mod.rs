//! Setting a run up, a step at a time. Any step can be gone back to.

mod budget;
mod checklist;
mod form;
mod gateway;
mod notice;
mod plain;
mod town;

use leptos::prelude::*;
use leptos_router::components::A;
use leptos_router::hooks::use_navigate;

use super::calendar;
use super::layout::{Heading, addressed};
use crate::ui::{Button, LinkButton};

struct Step {
    path: &'static str,
    name: &'static str,
    question: &'static str,
    view: fn(Way) -> AnyView,
}

const fn step(
    path: &'static str,
    name: &'static str,
    question: &'static str,
    view: fn(Way) -> AnyView,
) -> Step {
    Step { path, name, question, view }
}

const STEPS: [Step; 11] = [
    step("town", "Town", "Which town are you staging?", town::step),
    step("place", "Place", "Where is it?", plain::place),
    step("dates", "Dates", "When is it open?", |way| calendar::step(way.next, move || way.back())),
    step("organiser", "Organiser", "Who runs it, and at what address?", plain::organiser),
    step("texts", "Texts", "How do texts reach phones?", gateway::step),
    step("budget", "Budget", "What will the texts cost?", budget::step),
    step("players", "Players", "Who may join, and what is kept?", plain::players),
    step("privacy", "Privacy", "What visitors are told", notice::step),
    step("table", "Table", "The table, and the venue's screens", plain::table),
    step("staff", "Staff", "Who works with you?", plain::staff),
    step("checklist", "Checklist", "Is it ready?", checklist::step),
];

/// From a step to its neighbours.
#[derive(Clone, Copy)]
struct Way {
    at: usize,
    next: Callback<()>,
}

fn address(step: &Step) -> String {
    format!("/operate/set-up/{}", step.path)
}

impl Way {
    fn back(self) -> AnyView {
        let before = self.at.checked_sub(1).map(|at| address(&STEPS[at]));
        before.map(|href| view! { <LinkButton label="Back" href /> }).into_any()
    }

    /// For a step that has nothing to save.
    fn buttons(self) -> AnyView {
        view! {
            <div class="buttons">
                {self.back()}<Button label="Next" class="primary" on_click=self.next />
            </div>
        }
        .into_any()
    }
}

pub fn page() -> impl IntoView {
    addressed(|part| {
        let path = part("step");
        let at = STEPS.iter().position(|it| path.is_empty() || it.path == path)?;
        let navigate = use_navigate();
        let after = STEPS.get(at + 1).map_or("/operate".to_owned(), address);
        let way = Way { at, next: Callback::new(move |()| navigate(&after, Default::default())) };
        let links = STEPS.iter().enumerate().map(|(nth, it)| {
            view! {
                <li class:here=nth == at>
                    <A href=address(it)>{it.name}</A>
                </li>
            }
        });
        Some(
            view! {
                <Heading title="Set-up">
                    <LinkButton label="Rehearsal and runs" href="/operate/runs" />
                </Heading>
                <nav aria-label="Steps">
                    <ol class="steps">{links.collect_view()}</ol>
                </nav>
                <section class="form step">
                    <h2>{STEPS[at].question}</h2>
                    {(STEPS[at].view)(way)}
                </section>
            }
            .into_any(),
        )
    })
}
