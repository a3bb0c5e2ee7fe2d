//! Every text in and out, by the town's hours.

use figurines_core::api::play::GetStory;
use figurines_core::api::{Direction, Line};
use figurines_core::time::TimeOfDay;
use figurines_core::town::Phrase;
use figurines_web::forms::{Field, Outcome};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Site, say};

pub fn view(_: Site) -> AnyView {
    let (task, search) = (Task::default(), RwSignal::<String>::default());
    let (known, has_earlier) =
        (RwSignal::new(Vec::<(TimeOfDay, Line)>::new()), RwSignal::new(None));
    let merge = move |lines: Vec<(TimeOfDay, Line)>| {
        let mut known = known.write();
        known.retain(|old| {
            lines.iter().all(|new| (&new.1.id, new.1.direction) != (&old.1.id, old.1.direction))
        });
        for line in lines {
            let place = known.partition_point(|old| {
                (old.1.at, old.1.direction) <= (line.1.at, line.1.direction)
            });
            known.insert(place, line);
        }
    };
    let latest = watch(move || GetStory { before: None, search: search.get() });
    let body = latest.show(move |latest| {
        let is_searching = move || !search.read().trim().is_empty();
        // What has been read stays, as newer texts push it off the latest page.
        Effect::new(move || {
            let latest = latest.get();
            if !untrack(is_searching) {
                has_earlier.write().get_or_insert(latest.has_earlier);
                merge(latest.lines);
            }
        });
        let earlier = move |_| {
            let before = known.read().first().map(|it| it.1.at);
            task.run(|_| GetStory { before, search: String::new() }, move |page| {
                has_earlier.set(Some(page.has_earlier));
                merge(page.lines);
            });
        };
        view! {
            {lines(Signal::derive(move || if is_searching() { latest.get().lines } else { known.get() }), true)}
            <button hidden=move || is_searching() || has_earlier.get() != Some(true) on:click=earlier>{say(Phrase::Earlier)}</button>
            <Outcome task />
        }
    });
    view! { <Field task name="search" label=say(Phrase::Search) kind="search" value=search /> {body} }.into_any()
}

/// `by_hour` puts them under their hours, the latest hour first.
pub fn lines(lines: Signal<Vec<(TimeOfDay, Line)>>, by_hour: bool) -> AnyView {
    let hour =
        move |time: TimeOfDay| if by_hour { time.since_midnight().millis() / 3_600_000 } else { 0 };
    let hours = move || {
        let lines = lines.get();
        let hours = lines.chunk_by(|a, b| hour(a.0) == hour(b.0)).rev().map(|lines| {
            let items = lines.iter().map(|(time, line)| {
                view! {
                    <li class:sent=line.direction == Direction::In>
                        <time>{time.to_string()}</time>
                        <p class="bubble" dir="auto">{line.text.clone()}{line.more.clone().map(|more| view! { <i>{more}</i> })}</p>
                    </li>
                }
            });
            view! { {by_hour.then(|| view! { <h2>{format!("{:02}:00", hour(lines[0].0))}</h2> })} <ol>{items.collect_view()}</ol> }
        });
        view! { {hours.collect_view()} <p class="hint">{lines.is_empty().then(|| say(Phrase::Nothing))}</p> }
    };
    view! { <div class="texts" role="log">{hours}</div> }.into_any()
}
