//! Finding a player.

use figurines_core::api::players::{FindPlayers, PLAYERS_A_PAGE, PlayerRow};
use figurines_core::figures::counted;
use figurines_core::game::{Health, Status};
use figurines_web::forms::{Bound, Field, Pick, options};
use figurines_web::pictures::Silhouette;
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, console};

pub fn page() -> AnyView {
    let query = RwSignal::new(FindPlayers { search: String::new(), status: None, page: 0 });
    let search = Bound::new(
        move || query.get().search,
        move |search| query.set(FindPlayers { search, page: 0, ..query.get() }),
    );
    let status = Bound::new(
        move || query.get().status,
        move |status| query.set(FindPlayers { status, page: 0, ..query.get() }),
    );
    let states = [Status::Active, Status::Resting, Status::Approved, Status::Gone, Status::Dead]
        .map(|it| (Some(it), called(it)));
    let found = watch(move || query.get()).show(move |found| {
        let is_last = move || (query.read().page as usize + 1) * PLAYERS_A_PAGE >= found.read().total as usize;
        view! {
            <p class="hint" role="status">{move || counted(found.read().total, "player")}</p>
            <ul class="rows players"><For each=move || found.get().players key=|it| (it.id, it.health, it.whereabouts.clone(), called(it.status)) children=row /></ul>
            <div class="buttons">
                <button hidden=move || query.read().page == 0 on:click=move |_| query.write().page -= 1>"Newer"</button>
                <button hidden=is_last on:click=move |_| query.write().page += 1>"Older"</button>
            </div>
        }
    });
    view! {
        <Heading title="Players">
            <a class="button" href="/cards" target="_blank">"Blank cards"</a>
            <a class="button" href="/operate/players/new">"Add a staff character"</a>
        </Heading>
        <div class="form inline" role="search">
            <Field task=Task::default() name="search" label="Name, number or description" kind="search" value=search />
            <Pick label="State" options=options([(None, "Any")].into_iter().chain(states)) value=status />
        </div>
        {found}
    }
    .into_any()
}

pub fn called(status: Status) -> &'static str {
    match status {
        Status::Registered | Status::Approved => "New",
        Status::Active => "Playing",
        Status::Resting => "Resting",
        Status::Gone => "Gone",
        Status::Dead => "Dead",
    }
}

fn row(player: PlayerRow) -> AnyView {
    let is_down = player.status == Status::Active
        && Health::new(player.health).is_some_and(Health::is_incapacitated);
    view! {
        <li>
            <a href=format!("/operate/players/{}", player.id)>
                <Silhouette of=console().venue.read_untracked().town.figurine(player.figurine.as_ref()).cloned() />
                <span class="what"><b dir="auto">{player.nickname}</b> " " <span dir="auto">{format!("No. {}, {}", player.id, player.description)}</span></span>
                <span class="aside">{player.whereabouts}</span>
                <span class="tag" class:report=is_down>{if is_down { "Collapsed" } else { called(player.status) }}</span>
            </a>
        </li>
    }
    .into_any()
}
