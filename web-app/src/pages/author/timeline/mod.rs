//! Destinations down, and the day across.

mod controls;
mod gestures;
mod keys;
mod layout;
mod paint;
mod palette;
mod rehearsal;
#[cfg(test)]
pub mod sample;
mod surface;

use figurines_core::tools::studio::timeline::{BarKind, Timeline};
use leptos::prelude::*;

use self::controls::Controls;
use self::keys::KEYS;
use self::palette::{arc_colour, arc_mark};
use super::items;
use super::state::Studio;
use crate::ui::{Field, Pick, fact, options};

pub fn view(studio: Studio) -> AnyView {
    let words = RwSignal::new(String::new());
    let arc = RwSignal::new(None::<String>);
    let kind = RwSignal::new("");
    let timeline = Memo::new(move |_| {
        let words = words.get().to_lowercase();
        let arc = arc.get();
        let kind = kind.get();
        Timeline::of(&studio.draft.read(), |key, value| {
            key.0.starts_with(kind)
                && arc.as_ref().is_none_or(|arc| value["arc"] == **arc)
                && (words.is_empty() || value.to_string().to_lowercase().contains(&words))
        })
    });
    let controls = Controls::new(studio, timeline);
    let kinds = options([
        ("", "Every kind"),
        ("event", "Events ▬"),
        ("dilemma", "Dilemmas ◆"),
        ("mission", "Missions ⚑"),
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
        let is_only = move || *arc.read() == *id.read_value();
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
            <Field label="With the words" kind="search" value=words />
            <Pick label="Show" options=kinds value=kind />
            <Pick label="Dragging makes" options=makes value=controls.making />
            <button aria-label="Zoom out" on:click=move |_| controls.zoom(0.5)>
                "−"
            </button>
            <button aria-label="Zoom in" on:click=move |_| controls.zoom(2.0)>
                "+"
            </button>
            <button on:click=select_all aria-label="Select all shown">
                "Select all"
            </button>
            <button popovertarget="keys">"Keys"</button>
            <dl id="keys" class="facts panel" popover="auto">
                {KEYS.map(|(keys, does)| fact(keys, does))}
            </dl>
            {rehearsal::bar(studio)}
        </div>
        {surface::view(controls)}
        <div class="legend" role="group" aria-label="Show only one arc">
            {legend}
        </div>
    }
    .into_any()
}
