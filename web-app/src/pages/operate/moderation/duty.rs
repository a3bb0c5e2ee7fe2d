//! The number that reports are texted to.

use figurines_core::protocol::console::{SetDuty, Today};
use leptos::prelude::*;

use crate::ui::{Field, Form, Outcome, Task};

pub fn panel(today: Memo<Today>) -> impl IntoView {
    let task = Task::default();
    let number = RwSignal::new(String::new());
    let submit =
        move || task.run(|_| SetDuty { number: number.get() }, move |()| number.write().clear());
    let who = move || match today.read().duty.clone() {
        Some(ending) => format!("Reports are texted to the number ending {ending}"),
        None => "Nobody is on duty for reports".to_owned(),
    };
    let label = "Mobile number on duty";
    let hint = "Leave it empty to take it off.";
    view! {
        <details class="panel" hidden=move || !today.read().has_gateway>
            <summary>{who}</summary>
            <Form task class="inline" on_submit=submit>
                <Field task name="number" label kind="tel" value=number hint />
                <button>"Save"</button>
                <Outcome task />
            </Form>
        </details>
    }
}
