//! What is wrong with the machinery, and the two questions that only an admin may answer.

use figurines_core::protocol::console::{Jump, ResumeSending, Today, TrustClock};
use figurines_core::protocol::traffic::Trouble;
use leptos::prelude::*;

use crate::pages::operate::layout::with_code;
use crate::pages::operate::venue::console;
use crate::ui::{Confirmed, Task, failure};

pub fn troubles(today: Memo<Today>) -> impl IntoView {
    let console = console();
    let task = Task::default();
    let row = move |(trouble, _): (Trouble, String)| {
        // The words change as time passes, and must not take an open dialog with them.
        let words = move || {
            today.read().troubles.iter().find(|it| it.0 == trouble).map(|it| with_code(&it.1))
        };
        let answer = match trouble {
            Trouble::Held if console.is_admin => Some(resume_sending(task)),
            Trouble::Clock if console.is_admin => Some(trust_clock(today, task)),
            _ => None,
        };
        view! {
            <div class="trouble">
                <p>{words}</p>
                {answer}
            </div>
        }
    };
    view! {
        <div class="troubles" role="alert">
            <For each=move || today.read().troubles.clone() key=|it| it.0 as u8 children=row />
        </div>
        {failure(task)}
    }
}

fn resume_sending(task: Task) -> AnyView {
    let resume = move || task.run(|_| ResumeSending {}, drop);
    view! {
        <Confirmed
            label="Send texts again…"
            question="Send texts again?"
            yes="Send texts"
            class="danger"
            on_yes=resume
            warning="Anyone who has texted STOP since the backup may be texted, and anyone erased \
            since is back. The budget does not know what was spent."
        >
            <p>
                "If the old data folder's ledger.json can still be had, put it in this one and \
                restart the server first. Otherwise look for STOPs in the gateway's own records."
            </p>
        </Confirmed>
    }
    .into_any()
}

fn trust_clock(today: Memo<Today>, task: Task) -> AnyView {
    let console = console();
    let jump = Memo::new(move |_| today.read().jump.clone());
    let when = move |Jump { to, .. }| {
        let date = console.venue.read_untracked().zone.day(to).date();
        format!("Is it {}, {}?", date.strftime("%A %-d %B %Y"), console.time(to))
    };
    let question = move || jump.get().map(when).unwrap_or_default();
    let confirm = move || {
        if let Some(Jump { to, .. }) = jump.get_untracked() {
            task.run(|_| TrustClock { time: to }, drop);
        }
    };
    let consequence = move || match jump.get().is_some_and(|it| it.ends_the_story) {
        true => {
            "That is after the last closing, so the story ends for good, and everyone gets their \
            epilogue."
        }
        false => "The game goes on from that time, and cannot go back.",
    };
    view! {
        <Show when=move || jump.read().is_some()>
            <Confirmed
                label="The clock is right…"
                question
                yes="Yes, that is the time"
                class="danger"
                on_yes=confirm
            >
                <p>
                    <b>{consequence}</b>
                </p>
                <p>
                    "If it is wrong, have the server's clock put right. The game then goes on by \
                    itself."
                </p>
            </Confirmed>
        </Show>
    }
    .into_any()
}
