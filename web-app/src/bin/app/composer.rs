//! Writing a text, and seeing it off however poor the signal is.

use figurines_core::api::{SimulatedText, Token};
use gloo_timers::future::TimeoutFuture;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use figurines_web::browser::random_token;
use figurines_web::server::{self, Failure};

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
    let (draft, mistake, input) =
        (RwSignal::new(String::new()), RwSignal::new(None), NodeRef::<leptos::html::Input>::new());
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
    let take_hint = move |hint: &str| {
        if hint.ends_with(' ') {
            draft.set(hint.to_owned());
            _ = input.get_untracked().map(|input| input.focus());
        } else {
            sender.send(hint.to_owned());
        }
    };
    view! {
        <div class="hints" role="group" aria-label="Suggestions">
            <For each=move || hints.get() key=String::clone let:hint>
                <button on:click={
                    let hint = hint.clone();
                    move |_| take_hint(&hint)
                }>{hint.strip_suffix(' ').map_or(hint.clone(), |start| format!("{start}…"))}</button>
            </For>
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
            <p class="mistake" role="alert">{move || mistake.get()}</p>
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
            match server::post(figurines_core::api::SIMULATOR, &text).await {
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
