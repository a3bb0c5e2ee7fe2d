//! `/`: the town, its table, and a phone to play on.

mod composer;
mod join;
mod phone;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::{GetTown, Token, TownView};
use leptos::prelude::*;

use crate::client::Memory;
use crate::ui::fetch;

/// The secret that stands in for this browser's phone number.
const PHONE: Memory = Memory::Lasting("figurines.phone");

pub fn page() -> AnyView {
    fetch(|| GetTown {}).show(|town| sections(town.get()))
}

fn sections(town: TownView) -> impl IntoView {
    let key = RwSignal::new(PHONE.recall::<Token>());
    let player = RwSignal::new(None::<PlayerId>);
    Effect::new(move || PHONE.keep(key.get().as_ref()));
    let player_now = Memo::new(move |_| player.get().filter(|_| key.get().is_some()));
    let board = move || format!("/board?follow={}", player_now.get().unwrap_or_default());
    let yours = move || player_now.get().map_or(". ", |_| ", and the red one is you. ");
    let on_gone = Callback::new(move |()| key.set(None));
    let screen = move || match key.get() {
        Some(known) => untrack(|| phone::view(town.clone(), known, player, on_gone)),
        None => untrack(|| join::form(town.clone(), key)),
    };
    view! {
        <section class="phone" aria-label="Your phone">
            {screen}
        </section>
        <section class="table" aria-label="The town">
            <iframe src=board title="The board"></iframe>
            <p>
                "Each arrow is someone on their way" {yours} <a href=board target="_blank">
                    "Open the board"
                </a>
            </p>
        </section>
    }
}
