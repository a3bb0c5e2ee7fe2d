//! Sending texts as players, on a run that reaches no phone.

use figurines_core::protocol::traffic::{MOST_SCRIPT_BYTES, PlayScript};
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

use crate::ui::{Checked, Field, Form, Outcome, Task, clear_once_sent, unique_id};

pub fn panel() -> impl IntoView {
    let task = Task::default();
    let player = RwSignal::new(String::new());
    let text = RwSignal::new(String::new());
    let request =
        move |id| PlayScript { id, script: format!("0s {} {}", player.get(), text.get()) };
    let send = move || {
        let clear = clear_once_sent(text);
        task.run(request, |_| clear());
    };
    let upload = Task::default();
    let id = unique_id();
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        if file.size() > (MOST_SCRIPT_BYTES / 2) as f64 {
            let why = format!("A file can have up to {} kB.", MOST_SCRIPT_BYTES >> 11);
            return upload.refuse("script", &why);
        }
        leptos::task::spawn_local_scoped(async move {
            let text = JsFuture::from(file.text()).await;
            let script = text.ok().and_then(|it| it.as_string()).unwrap_or_default();
            upload.run_saying(|id| PlayScript { id, script: script.clone() }, "It is playing.");
        });
    };
    view! {
        <details class="panel">
            <summary>"Send texts as players"</summary>
            <Form task class="inline" on_submit=send>
                <Field task name="player" label="Player's number" kind="number" value=player />
                <Field task name="script" label="Text" value=text />
                <button>"Send"</button>
                <Outcome task />
            </Form>
            <Checked task=upload name="script">
                <label for=id.clone()>"Or play a file of timed texts"</label>
                <p class="hint">
                    "Each line is a wait, a player's number and a text: 30s 12 go pier"
                </p>
                <input type="file" id=id on:change=chosen />
            </Checked>
            <Outcome task=upload />
        </details>
    }
}
