//! `/play`: my figurine, and my story. It is for old phones on poor signals, so it stays small.

mod journey;
mod now;
mod settings;
mod sign_in;
mod site;
mod story;

use figurines_core::protocol::play::{GetNow, GetPhrases, Visit};
use figurines_core::protocol::{TownState, Watch};
use figurines_core::town::Phrase;
use figurines_live::server::Failure;
use leptos::ev;
use leptos::prelude::*;

use self::site::{Site, say};
use crate::client::set_language;
use crate::ui::{Pulse, Task, fetch, live, watch};

/// A tab is a fragment of the address, so the browser keeps the history, and no router is loaded.
#[derive(Clone, Copy)]
struct Tab {
    fragment: &'static str,
    name: Phrase,
    view: fn(Site) -> AnyView,
}

const TABS: [Tab; 4] = [
    Tab { fragment: "#now", name: Phrase::Now, view: now::view },
    Tab { fragment: "#story", name: Phrase::Story, view: story::view },
    Tab { fragment: "#journey", name: Phrase::Journey, view: journey::view },
    Tab { fragment: "#settings", name: Phrase::Settings, view: settings::view },
];

fn tab_in_address() -> Tab {
    let fragment = window().location().hash().unwrap_or_default();
    TABS.into_iter().find(|it| it.fragment == fragment).unwrap_or(TABS[0])
}

pub fn page() -> AnyView {
    fetch(|| GetPhrases {}).show(|words| {
        set_language(&words.read().language);
        provide_context(words.get());
        door(words.get().sends_codes, words.get().has_old_keepsake)
    })
}

fn door(sends_codes: bool, has_old_keepsake: bool) -> AnyView {
    let pulse = Pulse::provide(Watch::Own);
    let is_erased = RwSignal::new(false);
    let now = watch(|| GetNow {});
    let erasure = Task::default();
    let is_out = Memo::new(move |_| {
        *now.failure.read() == Some(Failure::SignedOut) && !erasure.is_busy.get()
    });
    let notice = |phrase| {
        view! {
            <main class="door">
                <h1>{say(phrase)}</h1>
            </main>
        }
        .into_any()
    };
    let page = move || match (is_erased.get(), is_out.get()) {
        (true, _) => notice(Phrase::Erased),
        (_, true) if sends_codes => untrack(sign_in::view),
        (_, true) => notice(Phrase::SignInByCard),
        _ => now.show(move |now| {
            frame(Site { now, last_visit: RwSignal::default(), erasure, is_erased }, pulse)
        }),
    };
    let keepsake = move || {
        (has_old_keepsake && is_out.get()).then(|| {
            view! {
                <p class="earlier">
                    <a class="button" href="/play/keepsake">
                        {say(Phrase::Keepsake)}
                    </a>
                </p>
            }
        })
    };
    (keepsake, page).into_any()
}

fn frame(site: Site, pulse: Pulse) -> AnyView {
    let now = site.now;
    let visit = fetch(|| Visit {}).value;
    Effect::new(move || site.last_visit.set(visit.get().flatten()));
    document().set_title(&now.read().situation.town);
    let tab = RwSignal::new(tab_in_address());
    window_event_listener(ev::hashchange, move |_| _ = tab.try_set(tab_in_address()));
    let link = move |Tab { fragment, name, .. }| {
        let current = move || (tab.get().fragment == fragment).then_some("page");
        view! {
            <a href=fragment aria-current=current>
                {say(name)}
            </a>
        }
    };
    let open = move || {
        let view = tab.get().view;
        untrack(|| view(site))
    };
    let offline = move || if pulse.is_offline.get() { say(Phrase::Offline) } else { String::new() };
    let clock = move || now.read().situation.clock;
    let state =
        move || if clock().state == TownState::Open { Phrase::InTown } else { Phrase::Closed };
    view! {
        <div class="site">
            <header>
                <svg class="figurine" viewBox="0 0 100 100" aria-hidden="true">
                    <path d=now.read().situation.shape.clone() />
                </svg>
                <h1 dir="auto">{now.read().situation.name.clone()}</h1>
                <p>
                    <b>{live(move || clock().time.to_string())}</b>
                    {live(move || say(state()))}
                </p>
            </header>
            <main>{open}</main>
            <nav>{TABS.map(link)}</nav>
            <p class="banner" role="status">
                {live(offline)}
            </p>
        </div>
    }
    .into_any()
}
