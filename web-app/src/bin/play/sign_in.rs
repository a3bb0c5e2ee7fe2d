//! Signing in with a number and a code.

use figurines_core::api::play::{AskForCode, Enter};
use figurines_core::town::Phrase;
use figurines_web::browser::Memory;
use figurines_web::forms::{Field, Form, Outcome};
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::say;

/// An old phone drops the page while its owner reads the code.
const NUMBER: Memory = Memory::Tab("figurines.number");

pub fn view() -> AnyView {
    let (task, asked) = (Task::default(), RwSignal::new(NUMBER.recall::<String>()));
    let (number, code) =
        (RwSignal::new(asked.get_untracked().unwrap_or_default()), RwSignal::<String>::default());
    let ask = move || {
        task.run(
            |_| AskForCode { number: number.get() },
            move |()| {
                NUMBER.keep(Some(&number.get_untracked()));
                asked.set(Some(number.get_untracked()));
            },
        );
    };
    let enter = move || {
        task.run(
            |_| Enter { number: number.get(), code: code.get() },
            |()| {
                NUMBER.keep::<String>(None);
                _ = window().location().reload();
            },
        );
    };
    let is_asking = move || asked.get() != Some(number.get());
    view! {
        <main class="door">
            <h1>{say(Phrase::SignIn)}</h1>
            <Form task on_submit=ask>
                <Field task name="number" label=say(Phrase::Number) hint=say(Phrase::SignInHint) kind="tel" autocomplete="tel" value=number />
                <button class:primary=is_asking>{say(Phrase::SendCode)}</button>
            </Form>
            <div hidden=is_asking>
                <Form task on_submit=enter>
                    <Field task name="code" label=say(Phrase::Code) hint=say(Phrase::CodeSent) kind="tel" autocomplete="one-time-code" value=code />
                    <button class="primary">{say(Phrase::SignIn)}</button>
                </Form>
            </div>
            <Outcome task />
        </main>
    }
    .into_any()
}
