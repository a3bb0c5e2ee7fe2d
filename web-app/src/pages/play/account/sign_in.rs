//! Signing in: with a number and a texted code, or with a code from another browser.

use figurines_core::protocol::Token;
use figurines_core::protocol::play::{AskForCode, Enter, TakeOver};
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Phrase;
use leptos::prelude::*;

use crate::client::{Memory, SIGN_UP, go_to, in_address, wall_time};
use crate::pages::play::site::{SETTINGS, fill, forget_player, link, say};
use crate::ui::{Field, Form, Outcome, Task};

/// The number that a code was last asked for, and when. An old phone drops the page while its owner
/// reads the code.
const ASKED: Memory = Memory::Tab("figurines.number");
const CODE_LASTS: Span = Span::minutes(10);
/// The server sends no second code sooner.
const LEAST_WAIT: Span = Span::minutes(1);

pub fn view(sends_codes: bool, has_old_keepsake: bool) -> AnyView {
    forget_player();
    let sign_up =
        SIGN_UP.recall::<Token>().map(|_| link("button primary", "/join", Phrase::YourSignUp));
    let keepsake = has_old_keepsake.then(|| link("button", "/play/keepsake", Phrase::Keepsake));
    let usual = match sends_codes {
        true => by_number(),
        false => view! { <p>{say(Phrase::SignInByCard)}</p> }.into_any(),
    };
    view! {
        <main class="door">
            <h1>{say(Phrase::SignIn)}</h1>
            {sign_up}
            {keepsake}
            {usual}
            {by_handover()}
        </main>
    }
    .into_any()
}

fn by_number() -> AnyView {
    let task = Task::default();
    let asked =
        ASKED.recall::<(String, WallTime)>().filter(|(_, at)| wall_time() - *at < CODE_LASTS);
    let number = RwSignal::new(asked.clone().unwrap_or_default().0);
    let asked = RwSignal::new(asked);
    let code = RwSignal::new(String::new());
    let since_asking =
        move || asked.get().filter(|(it, _)| *it == number.get()).map(|(_, at)| wall_time() - at);
    let owner = Owner::current().unwrap_or_default();
    let ask = move || match since_asking().filter(|&it| it < LEAST_WAIT) {
        Some(waited) => {
            let seconds = (LEAST_WAIT.millis() - waited.millis()) / 1_000 + 1;
            task.refuse(
                "number",
                &owner.with(|| fill(Phrase::WaitForCode, "seconds", &seconds.to_string())),
            );
        }
        None => {
            let typed = number.get();
            let request = AskForCode { number: typed.clone() };
            task.run(
                |_| request.clone(),
                move |()| {
                    asked.set(Some((typed, wall_time())));
                    ASKED.keep(asked.get_untracked().as_ref());
                },
            );
        }
    };
    let entered = |()| {
        ASKED.keep::<()>(None);
        go_to("/play");
    };
    let enter = move || task.run(|_| Enter { number: number.get(), code: code.get() }, entered);
    let is_asking = move || since_asking().is_none();
    view! {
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
                <p class="hint">{say(Phrase::NoCodeYet)}</p>
            </Form>
        </div>
        <Outcome task />
    }
    .into_any()
}

/// Where signing in leads. An app that has just been installed goes on to its notifications.
pub fn onward() -> &'static str {
    if in_address("app").is_some() { SETTINGS } else { "/play" }
}

/// An app that has just been installed has the code in its address.
fn by_handover() -> AnyView {
    let task = Task::default();
    let code = RwSignal::new(String::new());
    if let Some(code) = in_address("app") {
        // Its address stays the same for good, so a code that has been used is no mistake.
        Task::default().run(|_| TakeOver { code: code.clone() }, |()| go_to(SETTINGS));
    }
    let enter = move || task.run(|_| TakeOver { code: code.get() }, |()| go_to(onward()));
    view! {
        <details>
            <summary>{say(Phrase::HaveHandover)}</summary>
            <Form task on_submit=enter>
                <Field
                    task
                    name="code"
                    label=say(Phrase::HandoverCode)
                    hint=say(Phrase::HaveHandoverHint)
                    kind="tel"
                    value=code
                />
                <button>{say(Phrase::Next)}</button>
                <Outcome task />
            </Form>
        </details>
    }
    .into_any()
}
