//! The phone's screen, once its owner has joined.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::{
    Direction, Line, PhoneView, Token, TownState, TownView, Update, Watch,
};
use figurines_live::LiveEvent;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use super::composer::Composer;
use crate::client::Unsent;
use crate::ui::{Button, Silhouette};

/// Sets `player` once its owner is known. Runs `on_gone` when it is no longer of use in this run.
pub fn view(
    town: TownView,
    key: Token,
    player: RwSignal<Option<PlayerId>>,
    on_gone: Callback<()>,
) -> AnyView {
    let view = RwSignal::new(None::<PhoneView>);
    let is_offline = RwSignal::new(false);
    let unsent = RwSignal::new(Unsent::default());
    let hear = move |event| {
        is_offline.set(matches!(event, LiveEvent::Offline));
        match event {
            LiveEvent::Update(Update::Phone(latest)) => {
                unsent.write().shown.retain(|it| latest.lines.iter().all(|line| line.id != it.id));
                player.set(Some(latest.player));
                view.set(Some(latest));
            }
            LiveEvent::Update(Update::UnknownPhone | Update::Refused) => on_gone.run(()),
            _ => {}
        }
    };
    spawn_local_scoped_with_cancellation(figurines_live::follow(Watch::Phone(key.clone()), hear));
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
        <p class="note" role="status">
            {note}
        </p>
        <Show when=move || is_over.get()>
            <div class="hints">
                <Button label="Start again with another figurine" on_click=on_gone />
            </div>
        </Show>
        <Composer key hints unsent />
    }
    .into_any()
}

#[component]
fn Header(town: TownView, view: RwSignal<Option<PhoneView>>) -> impl IntoView {
    let figurine =
        Memo::new(move |_| town.figurine(view.read().as_ref()?.figurine.as_ref()).cloned());
    let clock = move || {
        let clock = view.read().as_ref()?.clock;
        let state = match clock.state {
            TownState::Open => "in town",
            TownState::Closed => "closed",
            TownState::Ended => "the day is over",
        };
        Some(view! {
            <b>{clock.time.to_string()}</b>
            {state}
        })
    };
    let name = move || view.read().as_ref().map_or("Your phone".into(), |it| it.nickname.clone());
    let page = move || view.read().as_ref().map(|it| it.page.clone());
    view! {
        <header>
            {move || view! { <Silhouette of=figurine.get() /> }} <h2>{name}</h2>
            <a class="button quiet" href=page target="_blank">
                "My page"
            </a> <p>{clock}</p>
        </header>
    }
}

#[component]
fn Thread(view: RwSignal<Option<PhoneView>>, unsent: RwSignal<Unsent>) -> impl IntoView {
    let lines = move || view.read().as_ref().map(|it| it.lines.clone()).unwrap_or_default();
    let line = |Line { direction, text, .. }| {
        let is_own = direction == Direction::In;
        view! {
            <li class=if is_own { "from-you" } else { "from-town" } dir="auto">
                {is_own.then(|| view! { <span class="unseen">"You: "</span> })}
                {text}
            </li>
        }
    };
    view! {
        <div class="thread" role="log" aria-label="Texts" tabindex="0">
            <ol>
                <For each=lines key=|it| (it.direction, it.id.clone()) children=line />
                <For each=move || unsent.read().shown.clone() key=|text| text.id.clone() let:text>
                    <li class="from-you unsent" dir="auto">
                        <span class="unseen">"Sending: "</span>
                        {text.text}
                    </li>
                </For>
            </ol>
        </div>
    }
}
