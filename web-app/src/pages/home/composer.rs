//! Writing a text, and seeing it off however poor the signal is.

use figurines_core::protocol::{SIMULATOR, SimulatedText, Token};
use figurines_live::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::{Unsent, random_token};
use crate::ui::{Button, Hint};

const RETRY_MILLIS: u32 = 1_000;

#[component]
pub fn Composer(key: Token, hints: Memo<Vec<String>>, unsent: RwSignal<Unsent>) -> impl IntoView {
    let draft = RwSignal::new(String::new());
    let mistake = RwSignal::new(None);
    let input = NodeRef::<leptos::html::Input>::new();
    let key = StoredValue::new(key);
    let take_back = move |text: &str, why| {
        mistake.set(Some(why));
        draft.write().insert_str(0, text);
    };
    let send = move |text: String| {
        if text.trim().is_empty() {
            return;
        }
        mistake.set(None);
        let id = random_token().as_str().to_owned();
        if unsent.write().push(SimulatedText { id, from: key.get_value(), text }) {
            spawn_local(async move { _ = drain(unsent, take_back).await });
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = std::mem::take(&mut *draft.write());
        send(text);
    };
    let hints = move || hints.get().into_iter().map(Hint);
    let suggestion = move |hint: Hint| {
        let label = hint.label();
        let take = move || {
            if hint.is_whole() {
                send(hint.0.clone());
            } else {
                draft.update(|typed| *typed = hint.before(typed));
                _ = input.get_untracked().map(|input| input.focus());
            }
        };
        view! { <Button label on_click=take /> }
    };
    view! {
        <div class="hints" role="group" aria-label="Suggestions">
            <For each=hints key=Hint::clone children=suggestion />
        </div>
        <form class="composer" on:submit=submit>
            <input
                type="text"
                aria-label="Your text"
                placeholder="Text the town"
                autocomplete="off"
                enterkeyhint="send"
                node_ref=input
                bind:value=draft
            />
            <button class="primary">"Send"</button>
            <p class="mistake" role="alert">
                {move || mistake.get()}
            </p>
        </form>
    }
}

/// `on_refusal` is given the text, and why. It stops if the phone has been put away.
async fn drain(unsent: RwSignal<Unsent>, on_refusal: impl Fn(&str, String)) -> Option<()> {
    loop {
        let text = unsent.try_read_untracked()?.due()?;
        match server::post(SIMULATOR, &text).await {
            Ok(()) => unsent.try_write()?.acknowledge(),
            Err(Failure::Refused(refusal)) => {
                unsent.try_write()?.refuse();
                on_refusal(&text.text, refusal.message);
            }
            Err(_) => TimeoutFuture::new(RETRY_MILLIS).await,
        }
    }
}
