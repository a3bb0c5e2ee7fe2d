//! One player's page.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::console::{Order, OrderKind, Recipients};
use figurines_core::protocol::players::{Dossier, GetDossier};
use leptos::prelude::*;

use super::{deeds, facts, story};
use crate::pages::operate::layout::{Heading, addressed};
use crate::pages::operate::texts::{cost, estimate};
use crate::ui::{Field, Form, Outcome, Task, clear_once_sent, kept, watch};

pub fn page() -> impl IntoView {
    addressed(|part| {
        let player = PlayerId(part("player").parse().ok()?);
        Some(watch(move || GetDossier { player }).show(move |dossier| body(player, dossier)))
    })
}

fn body(player: PlayerId, dossier: Memo<Dossier>) -> impl IntoView {
    let is_erased = Memo::new(move |_| dossier.read().is_erased);
    let is_staff = dossier.read().profile.is_staff;
    let card = format!("/cards?player={player}");
    let title = move || match dossier.read().is_erased {
        true => format!("No. {player} has been erased"),
        false => dossier.read().row.nickname.clone(),
    };
    view! {
        <Heading title>
            <a class="button" hidden=is_erased href=card target="_blank">
                "Their card"
            </a>
        </Heading>
        <Show when=move || !is_erased.get()>
            <div class="split">
                <div class="form">
                    {move || facts::list(dossier.get())}{untrack(|| deeds::panel(player, dossier))}
                </div>
                <div class="form">
                    {story::thread(player)}{untrack(|| composer(player, is_staff))}
                </div>
            </div>
        </Show>
    }
}

/// Writes to a player, or texts the game as a staff character.
fn composer(player: PlayerId, is_staff: bool) -> impl IntoView {
    let task = Task::default();
    let text = kept::<String>(format!("player.{player}"));
    let deed = move || match is_staff {
        true => OrderKind::Play { player, text: text.get() },
        false => OrderKind::Write {
            to: Recipients::Player(player),
            text: text.get(),
            translations: Default::default(),
            speaker: None,
        },
    };
    let send = move || {
        let clear = clear_once_sent(text);
        task.run(|id| Order { id, deed: deed(), expects: None }, |()| clear());
    };
    let label = if is_staff { "Text the town as them" } else { "Write to them" };
    view! {
        <Form task class="inline" on_submit=send>
            <Field task name="text" label value=text />
            <button class="primary">"Send"</button>
            {(!is_staff).then(|| cost(estimate(player, text)))}
            <Outcome task />
        </Form>
    }
}
