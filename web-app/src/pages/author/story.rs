//! What leads to what: votes, qualities, turning points and endings.

use std::collections::{BTreeSet, HashMap};

use figurines_core::tools::studio::causes::{Causes, is_pivot};
use figurines_core::town::draft::Key;
use leptos::prelude::*;

use super::items::links;
use super::state::Studio;
use super::words::kind_of;

/// In CSS pixels, where there is room. The chart is squeezed from side to side to fit its pane.
const WIDTH: usize = 150;
const GAP: usize = 40;
const ROW: usize = 42;

/// The pivots that are linked to others, each with its column and row, and the rest.
#[derive(Clone, PartialEq)]
struct Chart {
    placed: Vec<(Key, [usize; 2])>,
    apart: Vec<Key>,
}

impl Chart {
    fn of(causes: &Causes, mut columns: Vec<Vec<Key>>, only: Option<&Key>) -> Self {
        let linked = causes.links().filter(|(from, to)| is_pivot(from) && is_pivot(to));
        let linked = BTreeSet::from_iter(linked.flat_map(|(from, to)| [from, to]));
        let is_apart = |key: &mut Key| {
            key.kind() == "qualities" && !linked.contains(&*key) && only != Some(key)
        };
        let apart =
            columns.iter_mut().flat_map(|it| Vec::from_iter(it.extract_if(.., is_apart))).collect();
        let thread = only.map(|key| causes.thread(key));
        columns
            .iter_mut()
            .for_each(|it| it.retain(|key| thread.as_ref().is_none_or(|all| all.contains(key))));
        columns.retain(|it| !it.is_empty());
        let placed = columns.into_iter().enumerate().flat_map(|(column, keys)| {
            keys.into_iter()
                .enumerate()
                .map(move |(row, key)| (key, [column * (WIDTH + GAP), row * ROW]))
        });
        Self { placed: placed.collect(), apart }
    }
}

pub fn view(studio: Studio) -> AnyView {
    let causes = Memo::new(move |_| Causes::of(&studio.draft.read()));
    let chosen = RwSignal::new(None::<Key>);
    let pointed = RwSignal::new(None::<Key>);
    let chart = Memo::new(move |_| {
        let draft = studio.draft.read();
        let only = chosen.get().filter(|it| draft.get(it).is_some());
        Chart::of(&causes.read(), causes.read().columns(&draft), only.as_ref())
    });
    let size = Memo::new(move |_| {
        let furthest = |side: usize| chart.read().placed.iter().map(|it| it.1[side]).max();
        [furthest(0).unwrap_or(0) + WIDTH, furthest(1).map_or(1, |it| it + ROW)]
    });
    let share = move |pixels: usize| format!("{}%", 100.0 * pixels as f64 / size.get()[0] as f64);
    let node = move |key: Key, at: Option<[usize; 2]>| {
        let title = studio.draft.read_untracked().title(&key);
        let changers =
            causes.read_untracked().leading_to(&key).iter().filter(|it| !is_pivot(it)).count();
        let label = format!("{}: {title}", kind_of(&key));
        let class = format!("node {}", key.kind());
        let key = StoredValue::new(Some(key));
        let is_chosen = move || *chosen.read() == *key.read_value();
        let choose = move |_| {
            chosen.set(key.get_value().filter(|_| !is_chosen()));
            key.get_value().inspect(|it| studio.open(it.clone(), None));
        };
        view! {
            <button
                class=class
                title=label.clone()
                aria-label=label
                aria-pressed=move || is_chosen().to_string()
                style:left=move || at.map(|it| share(it[0]))
                style:width=move || at.map(|_| share(WIDTH))
                style:top=at.map(|it| format!("{}px", it[1]))
                on:click=choose
                on:pointerenter=move |_| pointed.set(key.get_value())
                on:focus=move |_| pointed.set(key.get_value())
                on:pointerleave=move |_| pointed.set(None)
            >
                <i>{(changers > 0).then_some(changers)}</i>
                <span>{title}</span>
            </button>
        }
    };
    let lines = move || {
        let chart = chart.read();
        let places = HashMap::<_, _>::from_iter(chart.placed.iter().map(|(key, at)| (key, *at)));
        let line = |(from, to): &(Key, Key)| {
            let ([x1, y1], [x2, y2]) = (*places.get(from)?, *places.get(to)?);
            let (x1, y1, y2) = (x1 + WIDTH, y1 + ROW / 2 - 3, y2 + ROW / 2 - 3);
            let path = format!(
                "M{x1} {y1}C{} {y1} {} {y2} {x2} {y2}",
                x1 + GAP,
                x2 as isize - GAP as isize
            );
            let is_lit = pointed.read().as_ref().is_some_and(|it| it == from || it == to);
            Some(view! { <path d=path class:lit=is_lit /> })
        };
        causes.read().links().filter_map(line).collect_view()
    };
    let around = move || {
        let key = chosen.get().filter(|it| studio.draft.read().get(it).is_some())?;
        let side = |heading: &str, keys: Vec<Key>| {
            view! {
                <section>
                    <h3>{format!("{heading} ({})", keys.len())}</h3>
                    {links(studio, keys)}
                </section>
            }
        };
        let [before, after] =
            [Causes::leading_to, Causes::following_from].map(|it| it(&causes.read(), &key));
        Some(view! {
            <div class="split">
                {side("What leads to it", before)}{side("What it leads to", after)}
            </div>
        })
    };
    let is_empty = move || chart.read().placed.is_empty() && chart.read().apart.is_empty();
    view! {
        <div class="pane form">
            <p class="empty" hidden=move || !is_empty()>
                "The town remembers nothing yet. Add qualities, turning points and endings under Content."
            </p>
            <p class="hint kinds" hidden=is_empty>
                <span class="node vote">"Vote"</span>
                <span class="node qualities">"Quality"</span>
                <span class="node turning_point">"Turning point"</span>
                <span class="node ending">"Ending"</span>
                <span class="node epilogue">"Epilogue"</span>
                "Causes are on the left. A number counts what leads to it. Choose one to see only its thread."
            </p>
            <div
                class="causes"
                style:max-width=move || format!("{}px", size.get()[0])
                style:min-width=move || format!("{}px", size.get()[0] * 11 / 20)
                style:height=move || format!("{}px", size.get()[1])
            >
                <svg
                    aria-hidden="true"
                    preserveAspectRatio="none"
                    viewBox=move || format!("0 0 {} {}", size.get()[0], size.get()[1])
                >
                    {lines}
                </svg>
                <For
                    each=move || chart.get().placed
                    key=Clone::clone
                    children=move |(key, at)| node(key, Some(at))
                />
            </div>
            {around}
            <section
                class="form"
                hidden=move || chart.read().apart.is_empty() || chosen.read().is_some()
            >
                <h3>"Qualities that bear only on content"</h3>
                <div class="kinds">
                    <For
                        each=move || chart.get().apart
                        key=Clone::clone
                        children=move |key| node(key, None)
                    />
                </div>
            </section>
        </div>
    }
    .into_any()
}
