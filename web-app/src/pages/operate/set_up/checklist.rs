//! What `figurines doctor` knows, kept up to date.

use figurines_core::protocol::set_up::{Check, FinishSetUp, GetChecklist, Subject, Verdict};
use figurines_core::protocol::word_for;
use leptos::prelude::*;

use super::Way;
use crate::pages::operate::layout::with_code;
use crate::pages::operate::venue::console;
use crate::ui::{Button, LinkButton, Outcome, Task, fetch, ticker};

/// Each look asks the gateway.
const LOOK_EVERY_MILLIS: u32 = 5_000;

pub fn step(way: Way) -> AnyView {
    let changed = console().changed;
    let task = Task::default();
    let ticks = ticker(LOOK_EVERY_MILLIS);
    let checks = fetch(move || {
        ticks.track();
        GetChecklist {}
    });
    let rows = checks.show(|checks| {
        let key = |it: &Check| (it.subject as u8, it.verdict as u8, it.words.clone());
        view! {
            <ul class="rows checks">
                <For each=move || checks.get() key children=row />
            </ul>
        }
    });
    let finish = move || {
        task.run(
            |_| FinishSetUp {},
            move |()| {
                changed.notify();
                way.next.run(());
            },
        );
    };
    view! {
        {rows}
        <Outcome task />
        <div class="buttons">
            {way.back()} <LinkButton label="Have a dress rehearsal" href="/operate/runs" />
            <Button label="Finish" class="primary" on_click=finish />
        </div>
    }
    .into_any()
}

fn row(Check { subject, verdict, words }: Check) -> impl IntoView {
    let step = match subject {
        Subject::Settings | Subject::Database => "checklist",
        Subject::Calendar => "dates",
        Subject::Address | Subject::Organiser => "organiser",
        Subject::Gateway | Subject::Webhooks | Subject::TestText | Subject::Rate => "texts",
        Subject::Budget => "budget",
        Subject::Table => "table",
        Subject::Staff => "staff",
    };
    let mark = match verdict {
        Verdict::Ok => "Ready",
        Verdict::Advice => "Note",
        Verdict::Fault => "Fault",
        Verdict::Waiting => "Wait",
    };
    view! {
        <li>
            <a href=format!("/operate/set-up/{step}")>
                <span class=format!("tag {}", word_for(verdict))>{mark}</span>
                <span class="what whole">
                    <b>{subject.title()}</b>
                    " "
                    <span>{with_code(&words)}</span>
                </span>
            </a>
        </li>
    }
}
