//! `/`: the town, its table, and a phone to play on.

use figurines_core::api::{GetTown, Token, TownView};
use figurines_core::ids::PlayerId;
use figurines_web::browser::Memory;
use figurines_web::remote::fetch;
use leptos::prelude::*;

use crate::join::JoinForm;
use crate::phone::Phone;

/// The secret that stands in for this browser's phone number.
const PHONE: Memory = Memory::Lasting("figurines.phone");

pub fn page() -> AnyView {
    fetch(|| GetTown {}).show(|town| view! { <Town town=town.get() /> })
}

#[component]
fn Town(town: TownView) -> impl IntoView {
    let (key, player) = (RwSignal::new(PHONE.recall::<Token>()), RwSignal::new(None::<PlayerId>));
    Effect::new(move || PHONE.keep(key.get().as_ref()));
    let player_now = Memo::new(move |_| player.get().filter(|_| key.get().is_some()));
    let board = move || {
        player_now
            .get()
            .map_or("/board?follow=0".to_owned(), |player| format!("/board?follow={player}"))
    };

    let screen = move || match key.get() {
        Some(known) => {
            view! { <Phone town=town.clone() key=known player on_gone=move || key.set(None) /> }
                .into_any()
        }
        None => view! { <JoinForm town=town.clone() on_joined=move |new| key.set(Some(new)) /> }
            .into_any(),
    };
    view! {
        <section class="phone" aria-label="Your phone">{screen}</section>
            <section class="table" aria-label="The town">
                <iframe src=board title="The board"></iframe>
                <p>
                    "Each arrow is someone on their way"
                    {move || if player_now.get().is_some() { ", and the red one is you. " } else { ". " }}
                    <a href=board target="_blank">"Open the board"</a>
                </p>
            </section>

    }
}
