//! Charts, what was not understood, the report and the exports.

use figurines_core::api::statistics::{GetStatistics, Misunderstood, Propose, Statistics};
use figurines_core::charts::{Chart, Tone};
use figurines_core::game::DayTally;
use figurines_web::forms::{Outcome, Tick};
use figurines_web::pictures::chart;
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, console};

const BUSIEST: usize = 8;

pub fn page() -> AnyView {
    let body = watch(|| GetStatistics {}).show(|statistics| {
        view! { <div class="charts">{move || charts(&statistics.read())}</div> {misunderstood(statistics)} }
    });
    view! {
        <Heading title="Figures"><a class="button" href="/report" target="_blank">"Report for the funder"</a></Heading>
        {body}
        {console().is_admin.then(exports)}
    }
    .into_any()
}

fn charts(Statistics { days, health, crowds, .. }: &Statistics) -> AnyView {
    let by_day = |title, tone, count: fn(&DayTally) -> u64| {
        let label = |at: usize| {
            days.get(at).map(|it| it.day.date().strftime("%-d %b").to_string()).unwrap_or_default()
        };
        chart(title, Chart::bars(tone, &Vec::from_iter(days.iter().map(count)), label))
    };
    let (town, most) = (console().venue.get_untracked().town, crowds.first().map_or(1, |it| it.1));
    let busiest = crowds.iter().take(BUSIEST).map(|(id, count)| {
        view! { <li><span>{town.label(id).to_owned()}</span><meter aria-hidden="true" max=most value=*count></meter><b>{*count}</b></li> }
    });
    view! {
        {by_day("Texts from players", Tone::Sea, |it| it.texts_in)}
        {by_day("Texts to players", Tone::Signal, |it| it.texts_out)}
        {by_day("Players who sent a text", Tone::Sea, |it| it.players.into())}
        {chart("Players in town, by health", Chart::bars(Tone::Sea, health, |at| format!("≤{}", 10 * (at + 1))))}
        <figure class="chart"><figcaption>"The busiest destinations"</figcaption><ol class="ranks">{busiest.collect_view()}</ol></figure>
    }
    .into_any()
}

fn misunderstood(statistics: Memo<Statistics>) -> AnyView {
    let task = Task::default();
    let row = move |Misunderstood { text, times, is_proposed }| {
        let proposal = Propose { text: text.clone() };
        view! {
            <li>
                <div>
                    <span class="what" dir="auto">{text}</span>
                    <span class="aside">{format!("{times}×")}</span>
                    <button disabled=is_proposed on:click=move |_| task.run(|_| proposal.clone(), drop)>{if is_proposed { "Proposed" } else { "Propose as an alias" }}</button>
                </div>
            </li>
        }
    };
    view! {
        <section>
            <h2>"Texts that were not understood"</h2>
            <Outcome task />
            <p class="empty" hidden=move || !statistics.read().misunderstood.is_empty()>"There have been none."</p>
            <ul class="rows"><For each=move || statistics.get().misunderstood key=|it| (it.text.clone(), it.times, it.is_proposed) children=row /></ul>
        </section>
    }
    .into_any()
}

fn exports() -> AnyView {
    let identified = RwSignal::new(false);
    let link = move |table: &'static str| {
        view! { <a class="button" download="" href=move || format!("/api/v1/export/{table}.csv?identified={}", identified.get())>{format!("{table}.csv")}</a> }
    };
    view! {
        <section class="form">
            <h2>"Export for research"</h2>
            <p class="hint">"Only those who agreed to research, each under a pseudonym. Every export goes into the audit log."</p>
            <Tick label="Export everyone, with names and phone numbers" value=identified />
            <div class="buttons start">{["players", "events", "texts"].map(link)}</div>
        </section>
    }
    .into_any()
}
