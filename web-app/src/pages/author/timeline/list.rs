//! The timeline in words, which a screen reader can skim by its headings.

use figurines_core::tools::studio::timeline::Bar;
use leptos::prelude::*;

use super::controls::Controls;

pub fn view(controls: Controls) -> AnyView {
    let rows = move || {
        let timeline = controls.timeline.read();
        let rows = timeline.rows.iter().enumerate().map(|(row, it)| {
            let mut bars = Vec::from_iter(it.bars.iter().filter(|it| !it.is_left_out));
            bars.sort_by_key(|it| it.from);
            let line = |bar: &Bar| {
                let words = controls.describe(&timeline, row, bar).replacen(
                    &format!("{}, ", it.label),
                    "",
                    1,
                );
                let bar = bar.clone();
                let open = move |_| {
                    controls.select(&bar, false);
                    let first = if bar.id.key.kind() == "description" { "/outside" } else { "" };
                    controls.studio.open(bar.id.key.clone(), Some(first.into()));
                };
                view! {
                    <li>
                        <button on:click=open>{words}</button>
                    </li>
                }
            };
            view! {
                <h2>{it.label.clone()}</h2>
                <ul class="rows small">{bars.into_iter().map(line).collect_view()}</ul>
            }
        });
        rows.collect_view()
    };
    view! {
        <section class="pane form" aria-label="The timeline, as a list">
            {rows}
        </section>
    }
    .into_any()
}
