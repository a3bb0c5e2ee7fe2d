//! Charts, and the report.

use figurines_core::protocol::charts::{Chart, Tone};
use figurines_core::protocol::statistics::{GetStatistics, Statistics};
use figurines_core::rules::DayTally;
use leptos::prelude::*;

use super::exports;
use super::layout::Heading;
use super::venue::console;
use crate::ui::{LinkButton, chart, watch};

const BUSIEST: usize = 8;

pub fn page() -> impl IntoView {
    let body = watch(|| GetStatistics {}).show(|statistics| {
        view! { <div class="charts">{move || charts(&statistics.read())}</div> }
    });
    view! {
        <Heading title="Figures">
            {console()
                .is_admin
                .then(|| view! { <LinkButton label="Traffic" href="/operate/traffic" /> })}
            <LinkButton label="Report for the funder" href="/report" target="_blank" />
        </Heading>
        {body}
        {console().is_admin.then(exports::section)}
    }
}

fn charts(Statistics { days, health, crowds, .. }: &Statistics) -> impl IntoView + use<> {
    let by_day = |title, tone, count: fn(&DayTally) -> u64| {
        let label = |at: usize| {
            days.get(at).map(|it| it.day.date().strftime("%-d %b").to_string()).unwrap_or_default()
        };
        chart(title, Chart::bars(tone, &Vec::from_iter(days.iter().map(count)), label))
    };
    let health = Chart::bars(Tone::Sea, health, |at| format!("≤{}", 10 * (at + 1)));
    let most = crowds.first().map_or(1, |it| it.1);
    let busiest = crowds.iter().take(BUSIEST).map(|(id, count)| {
        view! {
            <li>
                <span>{console().label(id)}</span>
                <meter aria-hidden="true" max=most value=*count></meter>
                <b>{*count}</b>
            </li>
        }
    });
    view! {
        {by_day("Texts from players", Tone::Sea, |it| it.texts_in)}
        {by_day("Texts to players", Tone::Signal, |it| it.texts_out)}
        {by_day("Players who sent a text", Tone::Sea, |it| it.players.into())}
        {chart("Players in town, by health", health)}
        <figure class="chart">
            <figcaption>"The busiest destinations"</figcaption>
            <ol class="ranks">{busiest.collect_view()}</ol>
        </figure>
    }
}
