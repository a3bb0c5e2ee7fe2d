//! What the parts of a player's site share.

use figurines_core::protocol::TownState;
use figurines_core::protocol::play::{Now, SiteWords, Situation};
use figurines_core::town::{Phrase, Phrases};
use leptos::prelude::*;

use crate::client::Memory;
use crate::ui::{changing, live};

/// The player's story and situation, for when there is no signal.
pub const COPY: Memory = Memory::Lasting("figurines.story");
/// What they have typed that has yet to arrive.
pub const COMMANDS: Memory = Memory::Lasting("figurines.commands");
pub const DRAFT: Memory = Memory::Tab("figurines.typed.text");

pub const SETTINGS: &str = "/play/settings";
const TABS: [(Phrase, &str); 4] = [
    (Phrase::Now, "/play#now"),
    (Phrase::Story, "/play#story"),
    (Phrase::Journey, "/play/journey"),
    (Phrase::Settings, SETTINGS),
];

/// So that whoever has this browser next finds nothing of the player's.
pub fn forget_player() {
    [COPY, COMMANDS, DRAFT].into_iter().for_each(|it| it.keep::<()>(None));
}

/// In the player's language.
pub fn say(phrase: Phrase) -> String {
    with_context(|words: &SiteWords| words.get(phrase).to_owned()).unwrap_or_default()
}

pub fn fill(phrase: Phrase, name: &str, value: &str) -> String {
    Phrases::filled(&say(phrase), &[(name, value)])
}

/// Who and where I am, the time in town, and the tabs, one of which is `open`.
pub fn frame(
    now: Signal<Now>,
    is_offline: RwSignal<bool>,
    open: Signal<Phrase>,
    main: AnyView,
) -> AnyView {
    let header = move || {
        let Situation { shape, name, clock, place, is_on_the_way, carrying, .. } =
            &now.read().situation;
        let place = place
            .iter()
            .map(|(place, _)| if *is_on_the_way { ["→ ", place].concat() } else { place.clone() });
        let whereabouts = Vec::from_iter(place.chain(carrying.clone())).join(" · ");
        let state = if clock.state == TownState::Open { Phrase::InTown } else { Phrase::Closed };
        view! {
            <svg class="figurine" viewBox="0 0 100 100" aria-hidden="true">
                <path d=shape.clone() />
            </svg>
            <div class="who">
                <h1 dir="auto">{name.clone()}</h1>
                <p dir="auto">{whereabouts}</p>
            </div>
            <p>
                <b>{clock.time.to_string()}</b>
                {say(state)}
            </p>
        }
        .into_any()
    };
    let link = move |(name, href)| {
        let current = if open.get() == name { "page" } else { "false" };
        view! {
            <a href=href aria-current=current>
                {say(name)}
            </a>
        }
    };
    let offline = move || if is_offline.get() { say(Phrase::Offline) } else { String::new() };
    view! {
        <div class="site">
            <header>{changing(header)}</header>
            <p class="offline" role="status">
                {live(offline)}
            </p>
            {main}
            <nav>{changing(move || TABS.into_iter().map(link).collect_view().into_any())}</nav>
        </div>
    }
    .into_any()
}

/// The map, with something drawn over it in the table's millimetres.
pub fn map(situation: &Situation, over: AnyView) -> AnyView {
    let (source, [width, depth]) = situation.map.clone();
    view! {
        <div class="plan">
            <img src=source alt=say(Phrase::Map) width=width.to_string() height=depth.to_string() />
            <svg class="map" viewBox=format!("0 0 {width} {depth}") aria-hidden="true">
                {over}
            </svg>
        </div>
    }
    .into_any()
}

/// A link that looks like a button of this class.
pub fn link(class: &'static str, href: &'static str, words: Phrase) -> AnyView {
    view! {
        <a class=class href=href>
            {say(words)}
        </a>
    }
    .into_any()
}

pub fn keepsake_link() -> AnyView {
    link("button primary", "/play/keepsake", Phrase::Keepsake)
}
