//! Every text in and out. The browser has them all, so they can be searched with no signal.

use figurines_core::protocol::Direction;
use figurines_core::town::Phrase;
use js_sys::{JsString, RegExp};
use leptos::prelude::*;

use super::state::State;
use super::{button, go_to_end, lines, scroller};
use crate::pages::play::site::{fill, say};
use crate::ui::{changing, live};

const AT_FIRST: usize = 30;
const MORE: usize = 100;

/// It opens at the line that is `marked`, if there is one.
pub fn view(state: State, marked: Option<String>) -> AnyView {
    let search = RwSignal::new(String::new());
    let wanted = RwSignal::new(AT_FIRST);
    // The places of the lines that are shown, and how many more there are before those.
    let shown = {
        let marked = marked.clone();
        Signal::derive(move || {
            let story = state.story.read();
            let search = plain(search.read().trim());
            if search.length() == 0 {
                let marked = marked.as_ref().and_then(|id| story.place_of(Direction::Out, id));
                let start = marked.unwrap_or(usize::MAX).min(story.after(state.opened_at));
                let start = start.saturating_sub(wanted.get());
                return (Vec::from_iter(start..story.lines.len()), start);
            }
            let has_it = |&at: &usize| {
                let line = &story.lines[at].1;
                line.more
                    .iter()
                    .chain([&line.text])
                    .any(|it| plain(it).includes(&String::from(&search), 0))
            };
            let mut found = Vec::from_iter((0..story.lines.len()).filter(has_it));
            let earlier = found.len().saturating_sub(wanted.get());
            (found.split_off(earlier), earlier)
        })
    };
    let earlier = move || match shown.read().1 {
        0 => ().into_any(),
        _ => button("", say(Phrase::Earlier), move || *wanted.write() += MORE),
    };
    let is_sought = StoredValue::new(marked.is_some());
    let lines = move || {
        if is_sought.get_value() {
            request_animation_frame(move || _ = is_sought.try_set_value(!show_marked()));
        }
        let shown = shown.get().0;
        let story = state.story.read();
        lines::listed(&mut shown.iter().filter_map(|&at| story.lines.get(at)), marked.as_deref())
    };
    let count = move || match (search.read().trim().is_empty(), &*shown.read()) {
        (true, _) => String::new(),
        (_, (found, _)) if found.is_empty() => say(Phrase::NothingFound),
        (_, (found, earlier)) => fill(Phrase::Found, "count", &(found.len() + earlier).to_string()),
    };
    let typed = move |event| {
        search.set(event_target_value(&event));
        wanted.set(AT_FIRST);
        go_to_end();
    };
    view! {
        <div class="search">
            <input
                type="search"
                aria-label=say(Phrase::Search)
                placeholder=say(Phrase::Search)
                on:input=typed
            />
            <p class="hint" role="status">
                {live(count)}
            </p>
        </div>
        {scroller(state, vec![changing(earlier), lines::log(state, lines)].into_any())}
    }
    .into_any()
}

/// Says whether it is there yet.
fn show_marked() -> bool {
    document()
        .query_selector(".marked")
        .ok()
        .flatten()
        .inspect(|it| it.scroll_into_view())
        .is_some()
}

/// Without its case and accents. The browser has the tables for that, so the bundle need not.
fn plain(text: &str) -> JsString {
    JsString::from(text)
        .normalize("NFKD")
        .to_lower_case()
        .replace_by_pattern(&RegExp::new("[\u{300}-\u{36f}]", "g"), "")
}
