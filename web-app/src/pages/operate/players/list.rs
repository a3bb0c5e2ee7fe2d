//! Finding a player.

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::players::{FindPlayers, PLAYERS_A_PAGE, PlayerRow};
use figurines_core::rules::{Health, Status};
use leptos::prelude::*;

use super::facts::status_word;
use crate::pages::operate::layout::{Heading, page_of};
use crate::pages::operate::venue::console;
use crate::ui::{Bound, Button, Field, LinkButton, Pick, Silhouette, or_none, titled, watch};

pub fn page() -> impl IntoView {
    let query = RwSignal::new(FindPlayers { search: String::new(), status: None, page: 0 });
    let search = Bound::new(
        move || query.get().search,
        move |search| query.set(FindPlayers { search, page: 0, ..query.get() }),
    );
    let status = Bound::new(
        move || query.get().status,
        move |status| query.set(FindPlayers { status, page: 0, ..query.get() }),
    );
    let states = [Status::Active, Status::Resting, Status::Approved, Status::Gone, Status::Dead];
    let states = or_none("Any", states.map(|it| (it, status_word(it).to_owned())));
    let found = watch(move || query.get()).show(move |found| {
        let seen = move || (query.read().page as usize + 1) * PLAYERS_A_PAGE;
        let is_first = move || query.read().page == 0;
        let is_last = move || seen() >= found.read().total as usize;
        let key =
            |it: &PlayerRow| (it.id, it.health, it.whereabouts.clone(), status_word(it.status));
        view! {
            <p class="hint" role="status">
                {move || counted(found.read().total, "player")}
            </p>
            <ul class="rows players">
                <For each=move || found.get().players key=key children=row />
            </ul>
            <div class="buttons">
                <Button label="Newer" hidden=is_first on_click=move || query.write().page -= 1 />
                <Button label="Older" hidden=is_last on_click=move || query.write().page += 1 />
            </div>
        }
    });
    view! {
        <Heading title="Players">
            <LinkButton label="Groups" href="/operate/groups" />
            <LinkButton label="Blank cards" href="/cards" target="_blank" />
            <LinkButton
                label="Spares for the card game"
                href="/cards?spares=true"
                target="_blank"
            />
            <LinkButton label="Add a staff character" href="/operate/players/new" />
        </Heading>
        <div class="form inline" role="search">
            <Field label="Name, number or description" kind="search" value=search />
            <Pick label="State" options=states value=status />
        </div>
        {found}
    }
}

fn row(player: PlayerRow) -> impl IntoView {
    let is_down = player.status == Status::Active
        && Health::new(player.health).is_some_and(Health::is_incapacitated);
    let about = format!("No. {}, {}", player.id, player.description);
    view! {
        <li>
            <a href=page_of(player.id)>
                <Silhouette of=console().figurine(player.figurine.as_ref()) />
                <span class="what">{titled(player.nickname, about)}</span>
                <span class="aside">{player.whereabouts}</span>
                <span class="tag" class:report=is_down>
                    {if is_down { "Collapsed" } else { status_word(player.status) }}
                </span>
            </a>
        </li>
    }
}
