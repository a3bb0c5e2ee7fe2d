//! Signing in with a number and a code.

use figurines_core::protocol::play::{AskForCode, Enter};
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::site::say;
use crate::client::Memory;
use crate::ui::{Field, Form, Outcome, Task};

/// An old phone drops the page while its owner reads the code.
const NUMBER: Memory = Memory::Tab("figurines.number");

pub fn view() -> AnyView {
    let task = Task::default();
    let asked = RwSignal::new(NUMBER.recall::<String>());
    let number = RwSignal::new(asked.get_untracked().unwrap_or_default());
    let code = RwSignal::new(String::new());
    let remember = move |()| {
        NUMBER.keep(Some(&number.get_untracked()));
        asked.set(Some(number.get_untracked()));
    };
    let ask = move || task.run(|_| AskForCode { number: number.get() }, remember);
    let reload = |()| {
        NUMBER.keep::<String>(None);
        _ = window().location().reload();
    };
    let enter = move || task.run(|_| Enter { number: number.get(), code: code.get() }, reload);
    let is_asking = move || asked.get() != Some(number.get());
    view! {
        <main class="door">
            <h1>{say(Phrase::SignIn)}</h1>
            <Form task on_submit=ask>
                <Field
                    task
                    name="number"
                    label=say(Phrase::Number)
                    hint=say(Phrase::SignInHint)
                    kind="tel"
                    autocomplete="tel"
                    value=number
                />
                <button class:primary=is_asking>{say(Phrase::SendCode)}</button>
            </Form>
            <div hidden=is_asking>
                <Form task on_submit=enter>
                    <Field
                        task
                        name="code"
                        label=say(Phrase::Code)
                        hint=say(Phrase::CodeSent)
                        kind="tel"
                        autocomplete="one-time-code"
                        value=code
                    />
                    <button class="primary">{say(Phrase::SignIn)}</button>
                </Form>
            </div>
            <Outcome task />
        </main>
    }
    .into_any()
}
