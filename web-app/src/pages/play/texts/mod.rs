//! Now and Story: reading and writing, with or without a signal.

mod composer;
mod lines;
mod now;
mod state;
mod story;

use figurines_core::protocol::play::SiteWords;
use figurines_core::town::Phrase;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use self::state::{Kept, State};
use super::site::{frame, say};
use crate::ui::changing;

/// Marks the line that a notification was of.
const STORY_AT: &str = "#story-";
/// Within this of its end, the page follows new lines.
const NEAR_PIXELS: i32 = 48;

pub fn page() -> AnyView {
    spawn_local(async move {
        let Some(kept) = Kept::first().await else { return };
        document().get_element_by_id("preview").inspect(|it| it.remove());
        mount_to_body(move || site(kept));
    });
    ().into_any()
}

/// A tab is a fragment of the address, so the browser keeps the history, and no router is loaded.
fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

fn site(kept: Kept) -> AnyView {
    provide_context(state::in_page::<SiteWords>("words").unwrap_or_default());
    let state = State::follow(kept);
    let address = RwSignal::new(fragment());
    window_event_listener(ev::hashchange, move |_| address.set(fragment()));
    let tab = Signal::derive(move || {
        if address.read().starts_with("#story") { Phrase::Story } else { Phrase::Now }
    });
    let open = move || {
        let line = address.read().strip_prefix(STORY_AT).map(str::to_owned);
        let tab = tab.get();
        untrack(|| if tab == Phrase::Story { story::view(state, line) } else { now::view(state) })
    };
    let main = view! { <main class="talk">{changing(open)} {composer::view(state)}</main> };
    frame(state.now.into(), state.is_offline, tab, main.into_any())
}

/// It is laid out from its end, so it stays there as lines come. Whoever has gone back is told of them.
fn scroller(state: State, content: AnyView) -> AnyView {
    let seen = RwSignal::new(None);
    let note_place = move |_| {
        let is_at_end = scrolled().is_none_or(|it| it.scroll_top() > -NEAR_PIXELS);
        let latest = seen.get_untracked().or(state.story.read_untracked().latest());
        seen.set(latest.filter(|_| !is_at_end));
    };
    let behind = move || match seen.get().is_some_and(|it| Some(it) < state.story.read().latest()) {
        true => button("primary behind", say(Phrase::NewLines), go_to_end),
        false => ().into_any(),
    };
    go_to_end();
    view! {
        <div class="window">
            <div id="scroller" class="latest-first" tabindex="0" on:scroll=note_place>
                <div class="news">{content}</div>
            </div>
            {changing(behind)}
        </div>
    }
    .into_any()
}

fn scrolled() -> Option<web_sys::Element> {
    document().get_element_by_id("scroller")
}

fn go_to_end() {
    scrolled().inspect(|it| it.set_scroll_top(0));
}

/// Plainer than the shared one, and so lighter.
fn button(class: &'static str, label: String, on_click: impl Fn() + 'static) -> AnyView {
    fn shared(class: &'static str, label: String, on_click: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class=class on:click=move |_| on_click()>
                {label}
            </button>
        }
        .into_any()
    }
    shared(class, label, Box::new(on_click))
}
