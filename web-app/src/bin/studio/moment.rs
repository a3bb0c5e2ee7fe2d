//! The town at the time cursor: what is open, and what is happening.

use figurines_core::studio::timeline::{BarKind, Timeline};
use figurines_web::pictures::TownMap;
use leptos::prelude::*;

use crate::state::Studio;
use crate::{editor, map};

pub fn view(studio: Studio) -> AnyView {
    let (town, timeline) =
        (map::town(studio), Memo::new(move |_| Timeline::of(&studio.draft.read(), |_, _| true)));
    // Each place that is shut, or where something is in scope, and all that is.
    let state = Memo::new(move |_| {
        let (at, timeline) = (studio.cursor.get(), timeline.read());
        let (mut places, mut keys) = (Vec::new(), Vec::new());
        for row in &timeline.rows {
            let bars =
                || row.bars.iter().filter(|bar| (bar.from..bar.to.max(bar.from + 1)).contains(&at));
            let happening = Vec::from_iter(
                bars().filter(|bar| bar.kind != BarKind::Ground).map(|bar| bar.id.key.clone()),
            );
            places.push((row.place.clone(), bars().any(|bar| bar.is_shut), happening.len()));
            keys.extend(happening);
        }
        keys.sort_by_key(|key| (key.kind() != "event", key.clone()));
        keys.dedup();
        (places, keys)
    });
    let marks = move || {
        let town = town.read();
        let marks = state.get().0.into_iter().filter_map(|(place, is_shut, count)| {
            let [x, y] = town.map.footprint(&place.as_str().into())?.at;
            Some(view! {
                {is_shut.then(|| view! { <circle class="shut" cx=x cy=y r="78" /> })}
                {(count > 0).then(|| view! { <circle class="here" cx=x cy=y r={60 + 14 * count.min(5)} /> })}
            })
        });
        marks.collect_view()
    };
    let summary = move || {
        format!(
            "{} in scope, ringed. {} shut, faded.",
            state.read().1.len(),
            state.read().0.iter().filter(|it| it.1).count()
        )
    };
    view! {
        <header><h2>{move || timeline.read().face(studio.cursor.get())}</h2><p class="hint">{summary}</p></header>
        <input type="range" aria-label="The time cursor" min="0" max=move || timeline.read().length() - 1 aria-valuetext=move || timeline.read().face(studio.cursor.get())
            prop:value=move || studio.cursor.get() on:input=move |it| studio.cursor.set(event_target_value(&it).parse().unwrap_or(0)) />
        <div class="moment">{move || view! { <TownMap town=town.get() label="The town at this moment">{marks}</TownMap> }}</div>
        {move || editor::links(studio, state.get().1)}
    }
    .into_any()
}
