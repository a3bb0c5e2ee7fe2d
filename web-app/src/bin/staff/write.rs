//! Writing to players, with what it will cost.

use figurines_core::api::console::{Deed, Estimate, GetEstimate, Order, Recipients};
use figurines_core::api::players::FindPlayers;
use figurines_core::figures::counted;
use figurines_core::ids::{DestinationId, PlayerId};
use figurines_core::sms::Encoding;
use figurines_web::forms::{Choice, Confirmed, Field, Outcome, Pick, options};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, console};

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Everyone,
    Destination,
    Player,
}

pub fn page() -> AnyView {
    let (task, text, reach) =
        (Task::default(), RwSignal::<String>::default(), RwSignal::new(Reach::Everyone));
    let (places, search) = (destinations(), RwSignal::<String>::default());
    let place = RwSignal::new(places.first().map_or("".into(), |it| it.0.clone()));
    let found = fetch(move || FindPlayers { search: search.get(), status: None, page: 0 }).value;
    let player = Memo::new(move |_| {
        found.get()?.players.into_iter().next().filter(|_| !search.read().trim().is_empty())
    });
    let to = move || match reach.get() {
        Reach::Everyone => Recipients::Everyone,
        Reach::Destination => Recipients::Destination(place.get()),
        Reach::Player => Recipients::Player(player.get().map_or(PlayerId(0), |it| it.id)),
    };
    let estimate = estimate(to, text);
    let whom = move || match (reach.get(), player.get()) {
        (Reach::Player, Some(player)) => format!("{}, No. {}", player.nickname, player.id),
        _ => counted(estimate.get().map_or(0, |it| it.recipients), "player"),
    };
    let send = move || {
        task.run(
            |id| Order { id, deed: Deed::Write { to: to(), text: text.get() } },
            move |()| {
                text.write().clear();
                task.done.set("It is on its way.".into());
            },
        );
    };
    let preview = move || view! { <p class="bubble" dir="auto">{move || estimate.get().map(|it| it.text).filter(|it| !it.is_empty()).unwrap_or("…".into())}</p> };
    let reaches = options([
        (Reach::Everyone, "Everyone"),
        (Reach::Destination, "A destination"),
        (Reach::Player, "One player"),
    ]);
    view! {
        <Heading title="Write" />
        <div class="split">
            <div class="form">
                <Choice label="To" options=reaches value=reach />
                <div hidden=move || reach.get() != Reach::Destination><Pick label="Everyone who is at" options=places value=place /></div>
                <div hidden=move || reach.get() != Reach::Player><Field task name="player" label="Their name or number" kind="search" value=search /></div>
                <Field task name="text" label="Your text" kind="lines" value=text />
                <Outcome task />
                <div class="buttons">
                    <Confirmed label="Send…" class="primary" question=Signal::derive(move || format!("Send this to {}?", whom())) yes="Send now" on_yes=send>
                        {preview()}
                        {cost(estimate)}
                    </Confirmed>
                </div>
            </div>
            <figure class="sample panel">
                <figcaption>{move || format!("As it will reach {}", whom())}</figcaption>
                {preview()}
                {cost(estimate)}
                <p class="hint" hidden=move || reach.get() == Reach::Player>"Those who are resting get it when they wake."</p>
            </figure>
        </div>
    }
    .into_any()
}

pub fn destinations() -> Vec<(DestinationId, String)> {
    let mut places = Vec::from_iter(
        console().venue.get_untracked().town.places.into_iter().map(|it| (it.id, it.label)),
    );
    places.sort_by(|a, b| a.1.cmp(&b.1));
    places
}

pub fn estimate(
    to: impl Fn() -> Recipients + 'static,
    text: RwSignal<String>,
) -> RwSignal<Option<Estimate>> {
    fetch(move || GetEstimate { to: to(), text: text.get() }).value
}

pub fn cost(estimate: RwSignal<Option<Estimate>>) -> AnyView {
    let console = console();
    let sentence = move || {
        let Estimate { size, recipients, .. } = estimate.get().filter(|it| !it.text.is_empty())?;
        let Some(price) =
            console.venue.read().cost(u64::from(size.segments) * u64::from(recipients))
        else {
            return Some(format!("{}. It reaches no phone.", counted(size.units, "character")));
        };
        let why = if size.encoding == Encoding::Ucs2 {
            " An emoji or a rare letter makes each segment hold less."
        } else {
            ""
        };
        Some(format!(
            "{}, {}: {price} in all.{why}",
            counted(size.units, "character"),
            counted(size.segments, "segment")
        ))
    };
    view! { <p class="hint cost">{sentence}</p> }.into_any()
}
