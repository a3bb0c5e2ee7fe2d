//! What the parts of a player's site share.

use figurines_core::protocol::play::{Now, PageWords};
use figurines_core::time::WallTime;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use crate::ui::Task;

/// What every part of the site knows.
#[derive(Clone, Copy)]
pub struct Site {
    pub now: Memo<Now>,
    /// When the player was last here before this visit.
    pub last_visit: RwSignal<Option<WallTime>>,
    /// It outlives the page that starts it, which goes as soon as the player has.
    pub erasure: Task,
    pub is_erased: RwSignal<bool>,
}

/// In the player's language.
pub fn say(phrase: Phrase) -> String {
    with_context(|words: &PageWords| words.phrases.get(phrase).to_owned()).unwrap_or_default()
}

/// The map, with something drawn over it in the table's millimetres.
pub fn map(site: Site, over: AnyView) -> AnyView {
    let [width, depth] = site.now.read_untracked().situation.map.1;
    let source = Memo::new(move |_| site.now.read().situation.map.0.clone());
    view! {
        <div class="plan">
            <img src=source alt=say(Phrase::Map) width=width height=depth />
            <svg class="map" viewBox=format!("0 0 {width} {depth}") aria-hidden="true">
                {over}
            </svg>
        </div>
    }
    .into_any()
}

pub fn keepsake_link() -> AnyView {
    view! {
        <a class="button primary" href="/play/keepsake">
            {say(Phrase::Keepsake)}
        </a>
    }
    .into_any()
}
