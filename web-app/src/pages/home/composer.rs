//! Writing a text, and seeing it off however poor the signal is.

use figurines_core::protocol::{SIMULATOR, SimulatedText, Token};
use figurines_live::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::random_token;
use crate::ui::{Button, Hint};

const RETRY_MILLIS: u32 = 1_000;

#[derive(Clone, Copy)]
struct Sender {
    key: StoredValue<Token>,
    /// Shown until the server shows them. It lists them in the order of writing.
    unsent: RwSignal<Vec<SimulatedText>>,
    /// Those that the server has yet to acknowledge.
    queue: StoredValue<Vec<SimulatedText>>,
    draft: RwSignal<String>,
    mistake: RwSignal<Option<String>>,
}

#[component]
pub fn Composer(
    key: Token,
    hints: Memo<Vec<String>>,
    unsent: RwSignal<Vec<SimulatedText>>,
) -> impl IntoView {
    let draft = RwSignal::new(String::new());
    let mistake = RwSignal::new(None);
    let input = NodeRef::<leptos::html::Input>::new();
    let sender = Sender {
        key: StoredValue::new(key),
        unsent,
        queue: StoredValue::default(),
        draft,
        mistake,
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = std::mem::take(&mut *draft.write());
        sender.send(text);
    };
    let hints = move || hints.get().into_iter().map(Hint);
    let suggestion = move |hint: Hint| {
        let label = hint.label();
        let take = move || {
            if hint.is_whole() {
                sender.send(hint.0.clone());
            } else {
                draft.set(hint.0.clone());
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

impl Sender {
    fn send(self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        let id = random_token().as_str().to_owned();
        let text = SimulatedText { id, from: self.key.get_value(), text };
        self.mistake.set(None);
        self.unsent.write().push(text.clone());
        self.queue.write_value().push(text);
        if self.queue.read_value().len() == 1 {
            spawn_local(async move { _ = self.drain().await });
        }
    }

    /// Sends one text at a time, so that they are played in order. A retry keeps its id, so it
    /// counts once. It stops if the phone has been put away.
    async fn drain(self) -> Option<()> {
        loop {
            let text = self.queue.try_read_value()?.first()?.clone();
            match server::post(SIMULATOR, &text).await {
                Err(Failure::Unreachable | Failure::SignedOut) => {
                    TimeoutFuture::new(RETRY_MILLIS).await;
                    continue;
                }
                Err(Failure::Refused(refusal)) => {
                    self.unsent.try_write()?.retain(|it| it.id != text.id);
                    self.mistake.set(Some(refusal.message));
                    self.draft.update(|draft| draft.insert_str(0, &text.text));
                }
                Ok(()) => {}
            }
            self.queue.try_write_value()?.remove(0);
        }
    }
}
