//! Destinations down, and the day across.

mod controls;
mod gestures;
mod keys;
mod layout;
mod list;
mod paint;
mod palette;
mod rehearsal;
#[cfg(test)]
pub mod sample;
mod surface;

use figurines_core::tools::studio::timeline::{BarKind, Filter};
use leptos::prelude::*;

use self::controls::Controls;
use self::keys::KEYS;
use self::palette::{arc_colour, arc_mark};
use super::items;
use super::state::Studio;
use crate::ui::{Bound, Button, Field, Pick, bind, fact, options, or_none};

pub fn view(studio: Studio) -> AnyView {
    let controls = Controls::new(studio);
    let Controls { filter, window, .. } = controls;
    let arc = bind!(filter.arc);
    let kinds = options([
        (None, "Every kind"),
        (Some(BarKind::Event), "Events ▬"),
        (Some(BarKind::Dilemma), "Dilemmas ◆"),
        (Some(BarKind::Mission), "Missions ⚑"),
        (Some(BarKind::Character), "Characters"),
        (Some(BarKind::Thing), "Things"),
        (Some(BarKind::Ground), "Descriptions"),
    ]);
    let among = move |label: &'static str,
                      holder: &'static str,
                      all: &'static str,
                      value: Bound<Option<String>>| {
        let named = Memo::new(move |_| {
            let mut named = items::named(&studio.draft.read(), holder);
            named.sort_by_key(|it| it.1.to_lowercase());
            named
        });
        move || {
            (!named.read().is_empty())
                .then(|| view! { <Pick label options=or_none(all, named.get()) value /> })
        }
    };
    let is_listed = RwSignal::new(false);
    let shown_as = Bound::new(
        move || (is_listed.get(), window.read().is_overview),
        move |(as_list, as_overview)| {
            is_listed.set(as_list);
            window.write().is_overview = as_overview;
        },
    );
    let ways = options([
        ((false, false), "Labelled bars"),
        ((false, true), "All rows at once"),
        ((true, false), "A list"),
    ]);
    let makes = options([
        (BarKind::Event, "An event"),
        (BarKind::Dilemma, "A dilemma"),
        (BarKind::Mission, "A mission"),
        (BarKind::Ground, "A description"),
    ]);
    let arcs = Memo::new(move |_| items::named(&studio.draft.read(), "arc"));
    let chip = move |(nth, (id, name)): (usize, (String, String))| {
        let id = StoredValue::new(Some(id));
        let is_only = move || arc.get() == *id.read_value();
        let toggle = move |_| arc.set(id.get_value().filter(|_| !is_only()));
        view! {
            <button aria-pressed=move || is_only().to_string() on:click=toggle>
                <b style:background=arc_colour(Some(nth), false)>{arc_mark(nth)}</b>
                {name}
            </button>
        }
    };
    let legend = move || arcs.get().into_iter().enumerate().map(chip).collect_view();
    let select_all = move |_| controls.select_all(|_, _| true);
    view! {
        <div class="toolbar">
            <Field label="With the words" kind="search" value=bind!(filter.words) />
            <Pick label="Show" options=kinds value=bind!(filter.kind) />
            {among("Arc", "arc", "Every arc", arc)}
            {among("Character", "character", "Everyone", bind!(filter.character))}
            {among("Place", "destination", "Everywhere", bind!(filter.place))}
            <Pick label="As" options=ways value=shown_as />
            <Button
                label="Clear the filter"
                class="quiet"
                hidden=move || *filter.read() == Filter::default()
                on_click=move || filter.set(Filter::default())
            />
        </div>
        <div class="toolbar">
            <Pick label="Dragging makes" options=makes value=controls.making />
            <button aria-label="Zoom out" on:click=move |_| controls.zoom(0.5)>
                "−"
            </button>
            <button aria-label="Zoom in" on:click=move |_| controls.zoom(2.0)>
                "+"
            </button>
            <Button
                label="Whole run"
                on_click=move || controls.show(controls.timeline.read().length())
            />
            <Button label="An hour" on_click=move || controls.show(60) />
            <button on:click=select_all aria-label="Select all shown">
                "Select all"
            </button>
            <button popovertarget="keys">"Keys"</button>
            <dl id="keys" class="facts panel" popover="auto">
                {KEYS.map(|(keys, does)| fact(keys, does))}
            </dl>
            {rehearsal::bar(studio)}
        </div>
        {move || {
            if is_listed.get() {
                untrack(|| list::view(controls))
            } else {
                untrack(|| surface::view(controls).into_any())
            }
        }}
        <div class="legend" role="group" aria-label="Show only one arc">
            {legend}
        </div>
    }
    .into_any()
}
