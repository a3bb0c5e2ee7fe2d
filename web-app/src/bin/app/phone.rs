//! The phone's screen, once its owner has joined.

use figurines_core::api::{
    Direction, PhoneView, SimulatedText, Token, TownState, TownView, Update, Watch,
};
use figurines_core::ids::PlayerId;
use figurines_live::Signal as Live;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use crate::composer::Composer;
use figurines_web::pictures::Silhouette;

#[component]
pub fn Phone(
    town: TownView,
    key: Token,
    /// Set to the phone's owner, once that is known.
    player: RwSignal<Option<PlayerId>>,
    /// The phone is no longer of use in this run.
    on_gone: impl Fn() + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let (view, is_offline) = (RwSignal::new(None::<PhoneView>), RwSignal::new(false));
    let unsent = RwSignal::new(Vec::<SimulatedText>::new());
    spawn_local_scoped_with_cancellation(figurines_live::follow(
        Watch::Phone(key.clone()),
        move |signal| {
            is_offline.set(matches!(signal, Live::Offline));
            match signal {
                Live::Update(Update::Phone(latest)) => {
                    unsent
                        .write()
                        .retain(|text| latest.lines.iter().all(|line| line.id != text.id));
                    player.set(Some(latest.player));
                    view.set(Some(latest));
                }
                Live::Update(Update::UnknownPhone | Update::Refused) => on_gone(),
                Live::Update(_) | Live::Offline => {}
            }
        },
    ));

    let is_over = Memo::new(move |_| {
        view.read().as_ref().is_some_and(|it| it.is_over && it.clock.state != TownState::Ended)
    });
    let hints =
        Memo::new(move |_| view.read().as_ref().map(|it| it.hints.clone()).unwrap_or_default());
    let note = move || match view.read().as_ref() {
        _ if is_offline.get() => "No signal. Your texts will go as soon as it is back.",
        None => "Looking for a signal…",
        Some(view) if view.lines.is_empty() => "Your first text will come when the town is open.",
        Some(_) => "",
    };
    view! {
        <Header town view />
        <Thread view unsent />
        <p class="note" role="status">{note}</p>
        <Show when=move || is_over.get()>
            <div class="hints">
                <button on:click=move |_| on_gone()>"Start again with another figurine"</button>
            </div>
        </Show>
        <Composer key hints unsent />
    }
}

#[component]
fn Header(town: TownView, view: RwSignal<Option<PhoneView>>) -> impl IntoView {
    let figurine = Memo::new(move |_| {
        let id = view.read().as_ref()?.figurine.clone()?;
        town.figurines.iter().find(|figurine| figurine.id == id).cloned()
    });
    let clock = move || {
        let clock = view.read().as_ref()?.clock;
        let state = match clock.state {
            TownState::Open => "in town",
            TownState::Closed => "closed",
            TownState::Ended => "the day is over",
        };
        Some(view! { <b>{clock.time.to_string()}</b> {state} })
    };
    view! {
        <header>
            {move || view! { <Silhouette of=figurine.get() /> }}
            <h2>{move || view.read().as_ref().map_or("Your phone".to_owned(), |it| it.nickname.clone())}</h2>
            <a class="button quiet" href=move || view.read().as_ref().map(|it| it.page.clone()) target="_blank">"My page"</a>
            <p>{clock}</p>
        </header>
    }
}

#[component]
fn Thread(
    view: RwSignal<Option<PhoneView>>,
    unsent: RwSignal<Vec<SimulatedText>>,
) -> impl IntoView {
    let lines = move || view.read().as_ref().map(|it| it.lines.clone()).unwrap_or_default();
    view! {
        <div class="thread" role="log" aria-label="Texts" tabindex="0">
            <ol>
                <For each=lines key=|line| (line.direction == Direction::In, line.id.clone()) let:line>
                    <li class=if line.direction == Direction::In { "from-you" } else { "from-town" } dir="auto">
                        {(line.direction == Direction::In).then(|| view! { <span class="unseen">"You: "</span> })}
                        {line.text}
                    </li>
                </For>
                <For each=move || unsent.get() key=|text| text.id.clone() let:text>
                    <li class="from-you unsent" dir="auto">
                        <span class="unseen">"Sending: "</span>
                        {text.text}
                    </li>
                </For>
            </ol>
        </div>
    }
}
