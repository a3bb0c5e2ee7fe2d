//! `/`: the town, its table, and a phone to play on.

use figurines_core::api::TownView;
use figurines_core::ids::PlayerId;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::join::JoinForm;
use crate::phone::Phone;
use crate::{phone_key, server};

const RETRY_MILLIS: u32 = 2_000;

#[component]
pub fn Home() -> impl IntoView {
    let (town, is_offline) = (RwSignal::new(None::<TownView>), RwSignal::new(false));
    spawn_local(async move {
        loop {
            match server::town().await {
                Ok(view) => return town.set(Some(view)),
                Err(_) => is_offline.set(true),
            }
            TimeoutFuture::new(RETRY_MILLIS).await;
        }
    });
    let waiting = move || {
        if is_offline.get() {
            "The town cannot be reached. Still trying…"
        } else {
            "Opening the town…"
        }
    };
    move || match town.get() {
        Some(town) => view! { <Town town /> }.into_any(),
        None => view! { <p class="waiting" role="status">{waiting}</p> }.into_any(),
    }
}

#[component]
fn Town(town: TownView) -> impl IntoView {
    document().set_title(&town.name);
    let (key, player) = (RwSignal::new(phone_key::remembered()), RwSignal::new(None::<PlayerId>));
    Effect::new(move || phone_key::remember(key.get().as_ref()));
    let player_now = Memo::new(move |_| player.get().filter(|_| key.get().is_some()));
    let board = move || {
        player_now.get().map_or("/board".to_owned(), |player| format!("/board?follow={player}"))
    };
    let (name, invitation) = (town.name.clone(), town.invitation.clone());
    let screen = move || match key.get() {
        Some(known) => {
            view! { <Phone town=town.clone() key=known player on_gone=move || key.set(None) /> }
                .into_any()
        }
        None => view! { <JoinForm town=town.clone() on_joined=move |new| key.set(Some(new)) /> }
            .into_any(),
    };
    view! {
        <main class="home">
            <header class="masthead">
                <h1>{name}</h1>
                <p>{invitation}</p>
            </header>
            <section class="phone" aria-label="Your phone">{screen}</section>
            <section class="table" aria-label="The town">
                <iframe src=board title="The board"></iframe>
                <p>
                    "Each arrow is someone on their way"
                    {move || if player_now.get().is_some() { ", and the red one is you. " } else { ". " }}
                    <a href=board target="_blank">"Open the board"</a>
                </p>
            </section>
        </main>
    }
}
