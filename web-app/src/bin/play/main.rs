//! `/play`: my figurine, and my story. It is for old phones on poor signals, so it stays small.

mod journey;
mod now;
mod settings;
mod sign_in;
mod story;

use figurines_core::api::play::{GetNow, GetPhrases, Now, PageWords, Visit};
use figurines_core::api::{TownState, Watch};
use figurines_core::time::WallTime;
use figurines_core::town::{Phrase, Phrases};
use figurines_web::live;
use figurines_web::remote::{Pulse, fetch, watch};
use figurines_web::server::Failure;
use figurines_web::task::Task;
use leptos::ev;
use leptos::prelude::*;

const PAGES: [(&str, Phrase); 4] = [
    ("/play", Phrase::Now),
    ("/play/story", Phrase::Story),
    ("/play/journey", Phrase::Journey),
    ("/play/settings", Phrase::Settings),
];

/// What every part of the site knows.
#[derive(Clone, Copy)]
struct Site {
    now: Memo<Now>,
    /// When the player was last here before this visit.
    last_visit: RwSignal<Option<WallTime>>,
    /// It outlives the page that starts it, which goes as soon as the player has.
    erasure: Task,
    is_erased: RwSignal<bool>,
}

/// The page's words, and their language.
#[derive(Clone, Copy)]
struct Words(StoredValue<(String, Phrases)>);

fn say(phrase: Phrase) -> String {
    use_context::<Words>()
        .map(|words| words.0.read_value().1.get(phrase).to_owned())
        .unwrap_or_default()
}

fn main() {
    figurines_web::start(|| {
        fetch(|| GetPhrases {}).show(|found| {
            let PageWords { language, phrases, sends_codes } = found.get();
            _ = document()
                .document_element()
                .map(|root| root.set_attribute("lang", language.as_str()));
            provide_context(Words(StoredValue::new((language.to_string(), phrases))));
            door(sends_codes)
        })
    });
}

fn door(sends_codes: bool) -> AnyView {
    let (pulse, is_erased) = (Pulse::provide(Watch::Own), RwSignal::new(false));
    let (now, erasure) = (watch(|| GetNow {}), Task::default());
    let is_out = Memo::new(move |_| {
        *now.failure.read() == Some(Failure::SignedOut) && !erasure.is_busy.get()
    });
    let notice = |phrase| view! { <main class="door"><h1>{say(phrase)}</h1></main> }.into_any();
    let page = move || match (is_erased.get(), is_out.get()) {
        (true, _) => notice(Phrase::Erased),
        (_, true) if sends_codes => untrack(sign_in::view),
        (_, true) => notice(Phrase::SignInByCard),
        _ => now.show(move |now| {
            frame(Site { now, last_visit: RwSignal::default(), erasure, is_erased }, pulse)
        }),
    };
    page.into_any()
}

fn frame(site: Site, pulse: Pulse) -> AnyView {
    let here = || window().location().pathname().unwrap_or_default();
    let (path, visit, now) = (RwSignal::new(here()), fetch(|| Visit {}).value, site.now);
    Effect::new(move || site.last_visit.set(visit.get().flatten()));
    window_event_listener(ev::popstate, move |_| _ = path.try_set(here()));
    document().set_title(&now.read().situation.town);
    let link = move |(to, name): (&'static str, Phrase)| {
        let go = move |event: ev::MouseEvent| {
            event.prevent_default();
            _ = window()
                .history()
                .and_then(|it| it.push_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(to)));
            path.set(to.to_owned());
        };
        view! { <a href=to aria-current=move || (path.get() == to).then_some("page") on:click=go>{say(name)}</a> }
    };
    let page = move || {
        let page = match &*path.get() {
            "/play/story" => story::view,
            "/play/journey" => journey::view,
            "/play/settings" => settings::view,
            _ => now::view,
        };
        untrack(|| page(site))
    };
    let clock = move || now.read().situation.clock;
    let state =
        move || if clock().state == TownState::Open { Phrase::InTown } else { Phrase::Closed };
    view! {
        <div class="site">
            <header>
                <svg class="figurine" viewBox="0 0 100 100" aria-hidden="true"><path d=now.read().situation.shape.clone() /></svg>
                <h1 dir="auto">{now.read().situation.name.clone()}</h1>
                <p><b>{live(move || clock().time.to_string())}</b>{live(move || say(state()))}</p>
            </header>
            <main>{page}</main>
            <nav>{PAGES.map(link)}</nav>
            <p class="banner" role="status">{live(move || if pulse.is_offline.get() { say(Phrase::Offline) } else { String::new() })}</p>
        </div>
    }
    .into_any()
}

/// The map, with something drawn over it in the table's millimetres.
fn map(site: Site, over: AnyView) -> AnyView {
    let (release, [width, depth]) = site.now.read_untracked().situation.map;
    let language = use_context::<Words>().map(|it| it.0.read_value().0.clone()).unwrap_or_default();
    view! {
        <div class="plan">
            <img src=format!("/map.svg?release={release}&language={language}") alt=say(Phrase::Map) width=width height=depth />
            <svg class="map" viewBox=format!("0 0 {width} {depth}") aria-hidden="true">{over}</svg>
        </div>
    }
    .into_any()
}
