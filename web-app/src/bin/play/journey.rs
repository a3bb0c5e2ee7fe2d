//! My path, my health, my company and my choices.

use figurines_core::api::play::{GetJourney, Journey};
use figurines_core::town::Phrase;
use figurines_web::live;
use figurines_web::remote::fetch;
use leptos::prelude::*;

use crate::{Site, map, say};

pub fn view(site: Site) -> AnyView {
    fetch(|| GetJourney {}).show(move |journey| {
        let Journey { stops, health, people, turns } = journey.get();
        let (last, stops) = (stops.len().saturating_sub(1), StoredValue::new(stops));
        let reached = RwSignal::new(last);
        let stop = move || stops.read_value().get(reached.get()).cloned();
        let caption = move || stop().map_or_else(|| say(Phrase::Nothing), |it| format!("{} {}", it.time, it.label));
        let path = move || Vec::from_iter(stops.read_value().iter().take(reached.get() + 1).map(|it| format!("{},{}", it.at[0], it.at[1]))).join(" ");
        let over = view! { <polyline class="way" points=path /> {move || stop().map(|it| view! { <circle class="here" cx=it.at[0] cy=it.at[1] r="110" /> })} };
        let nothing = |is_empty: bool| is_empty.then(|| view! { <p class="hint">{say(Phrase::Nothing)}</p> });
        let (nobody, no_turns) = (nothing(people.is_empty()), nothing(turns.is_empty()));
        let people = people.into_iter().map(|(name, was_helped)| view! { <li class:helped=was_helped dir="auto">{name}{was_helped.then(|| format!(", {}", say(Phrase::Helped)))}</li> });
        let turns = turns.into_iter().map(|it| {
            let verdict = it.is_success.map(|is_success| view! { <b>{say(if is_success { Phrase::Completed } else { Phrase::Failed })}</b> });
            view! { <li><time>{it.time.to_string()}</time><p dir="auto">{it.text} " " {verdict}</p></li> }
        });
        view! {
            <section>
                <h2>{live(caption)}</h2>
                {map(site, over.into_any())}
                <input type="range" aria-label=say(Phrase::TimeOfDay) aria-valuetext=caption min="0" max=last prop:value=last
                    on:input=move |it| reached.set(event_target_value(&it).parse().unwrap_or(0)) />
            </section>
            <section class="chart"><h2>{say(Phrase::Health)}</h2><div role="img" aria-label=format!("{}. {}", say(Phrase::Health), health.1) inner_html=health.0></div></section>
            <section><h2>{say(Phrase::People)}</h2><ul class="people">{people.collect_view()}</ul>{nobody}</section>
            <section class="texts"><h2>{say(Phrase::Choices)}</h2><ol>{turns.collect_view()}</ol>{no_turns}</section>
        }
    })
}
