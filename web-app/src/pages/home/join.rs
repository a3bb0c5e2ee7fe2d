//! Joining the demo, with a simulated phone.

use figurines_core::protocol::{Join, Token, TownView};
use leptos::prelude::*;

use crate::client::random_token;
use crate::ui::{Answers, Form, Identity, Outcome, Shelf, Task, first_draft};

/// Joining sets `key`.
pub fn form(town: TownView, key: RwSignal<Option<Token>>) -> AnyView {
    let task = Task::default();
    let entry = RwSignal::new(first_draft(&town));
    entry.write().consent.play = true;
    // One key for every try, so that a double tap or a retry joins once.
    let phone = StoredValue::new(random_token());
    let request = move |_| Join { phone: phone.get_value(), registration: entry.get_untracked() };
    let submit = move || task.run(request, move |_| key.set(Some(phone.get_value())));
    view! {
        <Form task class="join" on_submit=submit>
            <h2>"Who will you be?"</h2>
            <Shelf entry figurines=town.figurines />
            <Identity task entry />
            <details hidden=town.questions.is_empty()>
                <summary>"A few questions, if you like"</summary>
                <Answers task entry questions=town.questions.clone() />
            </details>
            <Outcome task />
            <button class="primary">{format!("Go to {}", town.name)}</button>
            <p class="small-print">"Other players will read your name and what you say."</p>
        </Form>
    }
    .into_any()
}
