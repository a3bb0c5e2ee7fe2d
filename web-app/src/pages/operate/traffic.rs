//! Every text and its status, and the bill.

use figurines_core::protocol::Direction;
use figurines_core::protocol::accounts::Sending;
use figurines_core::protocol::figures::grouped;
use figurines_core::protocol::traffic::{Bill, GetTraffic, Passage};
use figurines_core::rules::Thrift;
use leptos::prelude::*;

use super::layout::{Heading, figures, page_of};
use super::simulator;
use super::texts::{notes, unsent};
use super::venue::console;
use crate::ui::watch;

pub fn page() -> impl IntoView {
    let body = watch(|| GetTraffic {}).show(|traffic| {
        view! {
            {move || bill(&traffic.read().bill)}
            {traffic.read_untracked().is_simulated.then(simulator::panel)}
            <section>
                <h2>"The latest texts"</h2>
                <ul class="rows">
                    {move || traffic.get().texts.into_iter().map(passage).collect_view()}
                </ul>
                <p class="empty" hidden=move || !traffic.read().texts.is_empty()>
                    "None yet."
                </p>
            </section>
        }
    });
    view! {
        <Heading title="Traffic" />
        {body}
    }
}

fn bill(&Bill { spent, forecast, budget, thrift, readers, carries }: &Bill) -> AnyView {
    if console().venue.read_untracked().sending != Sending::Real {
        return unsent();
    }
    let tariff = console().venue.read_untracked().tariff.clone();
    let mut sums = vec![
        (grouped(spent), "segments sent"),
        (tariff.of(spent), "spent"),
        (tariff.of(forecast), "forecast, at this pace"),
    ];
    sums.extend(budget.map(|budget| (tariff.of(budget), "budget")));
    let [by_text, daily, on_the_web] = readers.map(grouped);
    let mix = format!(
        "Players by text: {by_text}. With one text a day: {daily}. On the web or notifications: {on_the_web}."
    );
    let carries =
        carries.map(|it| format!(" At that mix the budget carries about {} players.", grouped(it)));
    view! {
        {figures("The bill", sums)}
        <p>{mix} {carries}</p>
        <p class="hint" hidden=thrift == Thrift::None>
            "Spending has run ahead of the budget, so the game is saying less."
        </p>
    }
    .into_any()
}

fn passage(Passage { player, line }: Passage) -> impl IntoView {
    let way = if line.direction == Direction::In { "From" } else { "To" };
    let who = player.map_or("Server's note".to_owned(), |player| format!("{way} {player}"));
    let note = notes(console().time(line.at), &line).join(", ");
    view! {
        <li>
            <a href=player.map(page_of)>
                <span class="tag" class:help=line.direction == Direction::In>
                    {who}
                </span>
                <span class="what" dir="auto">
                    {line.text}
                </span>
                <span class="aside">{note}</span>
            </a>
        </li>
    }
}
