//! Signing in, the journey and the settings. Each needs the server.

mod journey;
mod notifications;
mod settings;
mod sign_in;

use figurines_core::protocol::Watch;
use figurines_core::protocol::play::{GetNow, GetPhrases, Now, PageWords, SiteWords};
use figurines_core::town::Phrase;
use figurines_live::server::Failure;
use leptos::prelude::*;

use super::site::{SETTINGS, frame, say};
use crate::client::{go_to, set_language};
use crate::ui::{Pulse, Task, fetch, watch};

/// What each of these pages knows.
#[derive(Clone, Copy)]
struct Site {
    now: Memo<Now>,
    /// It outlives the page that starts it, which goes as soon as the player has.
    erasure: Task,
    is_erased: RwSignal<bool>,
}

pub fn page() -> AnyView {
    fetch(|| GetPhrases {}).show(|words| {
        set_language(&words.read().language);
        provide_context(SiteWords::from_iter(&words.read().phrases.0));
        door(words.get())
    })
}

fn door(PageWords { sends_codes, has_old_keepsake, .. }: PageWords) -> AnyView {
    let pulse = Pulse::provide(Watch::Story);
    let is_erased = RwSignal::new(false);
    let now = watch(|| GetNow {});
    let erasure = Task::default();
    let is_out = Memo::new(move |_| {
        *now.failure.read() == Some(Failure::SignedOut) && !erasure.is_busy.get()
    });
    let page = move || match (is_erased.get(), is_out.get()) {
        (true, _) => view! {
            <main class="door">
                <h1>{say(Phrase::Erased)}</h1>
            </main>
        }
        .into_any(),
        (_, true) => untrack(|| sign_in::view(sends_codes, has_old_keepsake)),
        _ => now.show(move |now| within(Site { now, erasure, is_erased }, pulse)),
    };
    page.into_any()
}

fn within(site: Site, pulse: Pulse) -> AnyView {
    let (tab, main) = match &*window().location().pathname().unwrap_or_default() {
        SETTINGS => (Phrase::Settings, settings::view(site)),
        "/play/journey" => (Phrase::Journey, journey::view(site)),
        // They have just signed in, here or in another tab.
        _ => {
            go_to(sign_in::onward());
            return ().into_any();
        }
    };
    frame(
        site.now.into(),
        pulse.is_offline,
        tab.into(),
        view! { <main class="sections">{main}</main> }.into_any(),
    )
}
