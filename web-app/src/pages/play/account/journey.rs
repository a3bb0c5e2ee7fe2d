//! My path, my health, my company and my choices.

use figurines_core::protocol::journey::{Journey, Stop, Turn};
use figurines_core::protocol::play::GetJourney;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::Site;
use crate::pages::play::site::{map, say};
use crate::ui::{fetch, live};

pub fn view(site: Site) -> AnyView {
    fetch(|| GetJourney {}).show(move |journey| sections(site, journey.get()))
}

fn sections(site: Site, Journey { stops, health, people, turns }: Journey) -> AnyView {
    let nothing =
        |is_empty: bool| is_empty.then(|| view! { <p class="hint">{say(Phrase::Nothing)}</p> });
    let nobody = nothing(people.is_empty());
    let no_turns = nothing(turns.is_empty());
    let people = people.into_iter().map(|(name, was_helped)| {
        let note = was_helped.then(|| format!(", {}", say(Phrase::Helped)));
        view! {
            <li class:helped=was_helped dir="auto">
                {name}
                {note}
            </li>
        }
    });
    let turns = turns.into_iter().map(|Turn { time, text, is_success }| {
        let ending = is_success.map(|it| if it { Phrase::Completed } else { Phrase::Failed });
        let ending = ending.map(|it| view! { <b>{say(it)}</b> });
        view! {
            <li>
                <time>{time.to_string()}</time>
                <p dir="auto">{text} " " {ending}</p>
            </li>
        }
    });
    let (chart, in_words) = health;
    let label = format!("{}. {in_words}", say(Phrase::Health));
    view! {
        {route(site, stops)}
        <section class="chart">
            <h2>{say(Phrase::Health)}</h2>
            <div role="img" aria-label=label inner_html=chart></div>
        </section>
        <section>
            <h2>{say(Phrase::People)}</h2>
            <ul class="people">{people.collect_view()}</ul>
            {nobody}
        </section>
        <section class="texts">
            <h2>{say(Phrase::Choices)}</h2>
            <ol>{turns.collect_view()}</ol>
            {no_turns}
        </section>
    }
    .into_any()
}

fn route(site: Site, stops: Vec<Stop>) -> AnyView {
    let last = stops.len().saturating_sub(1);
    let stops = StoredValue::new(stops);
    let reached = RwSignal::new(last);
    let stop = move || stops.read_value().get(reached.get()).cloned();
    let caption = move || {
        stop().map_or_else(|| say(Phrase::Nothing), |it| format!("{} {}", it.time, it.label))
    };
    let points = move || {
        let point = |Stop { at: [x, y], .. }: &Stop| format!("{x},{y}");
        Vec::from_iter(stops.read_value().iter().take(reached.get() + 1).map(point)).join(" ")
    };
    let here =
        move || stop().map(|it| view! { <circle class="here" cx=it.at[0] cy=it.at[1] r="110" /> });
    let over = view! {
        <polyline class="way" points=points />
        {here}
    };
    view! {
        <section>
            <h2>{live(caption)}</h2>
            {map(&site.now.read_untracked().situation, over.into_any())}
            <input
                type="range"
                aria-label=say(Phrase::TimeOfDay)
                aria-valuetext=caption
                min="0"
                max=last
                prop:value=last
                on:input=move |it| reached.set(event_target_value(&it).parse().unwrap_or(0))
            />
        </section>
    }
    .into_any()
}
