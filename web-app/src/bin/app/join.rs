//! Joining the demo, with a simulated phone.

use figurines_core::api::{Join, Token, TownView};
use figurines_web::browser::random_token;
use figurines_web::forms::{Form, Outcome};
use figurines_web::registration::{Answers, Identity, Shelf, first_draft};
use figurines_web::task::Task;
use leptos::prelude::*;

#[component]
pub fn JoinForm(
    town: TownView,
    on_joined: impl Fn(Token) + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let (task, entry) = (Task::default(), RwSignal::new(first_draft(&town)));
    entry.write().consent.play = true;
    // One key for every try, so that a double tap or a retry joins once.
    let phone = StoredValue::new(random_token());
    let submit = move || {
        task.run(
            |_| Join { phone: phone.get_value(), registration: entry.get_untracked() },
            move |_| on_joined(phone.get_value()),
        );
    };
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
}
