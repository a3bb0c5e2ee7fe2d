//! The spotlight, and how the projection looks.

use std::ops::RangeInclusive;

use figurines_core::api::board::{Control, Light, Lit, SetLook, Subject};
use figurines_core::api::players::FindPlayers;
use figurines_core::board::{Colour, Labelling, Look};
use figurines_core::figures::counted;
use figurines_web::forms::{Bound, Choice, Field, Form, Outcome, Pick, Tick, options};
use figurines_web::pictures::Silhouette;
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{console, write};

pub fn spotlight(control: Memo<Control>) -> AnyView {
    let (task, search, places) =
        (Task::default(), RwSignal::<String>::default(), write::destinations());
    let (place, town) = (
        RwSignal::new(places.first().map_or("".into(), |it| it.0.clone())),
        StoredValue::new(console().venue.get_untracked().town),
    );
    let light = move |on: Option<Subject>| task.run(|_| Light { on: on.clone() }, drop);
    let found = fetch(move || FindPlayers { search: search.get(), status: None, page: 0 }).value;
    let candidates = move || {
        let players =
            found.get().filter(|_| !search.read().trim().is_empty())?.players.into_iter().take(4);
        Some(players.map(|it| view! { <button on:click=move |_| light(Some(Subject::Figurine(it.id)))>{format!("{} {}", it.id, it.nickname)}</button> }).collect_view())
    };
    let row = move |Lit { figurine, destination, .. }| {
        view! {
            <li><div>
                <Silhouette of=town.read_value().figurine(figurine.model.as_ref()).cloned() />
                <span class="what"><b dir="auto">{format!("{} {}", figurine.player, figurine.name)}</b> " " <span dir="auto">{figurine.description}</span></span>
                <span class="aside">{town.read_value().label(&destination).to_owned()}</span>
            </div></li>
        }
    };
    let caption =
        move || match (control.read().spotlight.as_ref()?, control.read().lit.len() as u64) {
            (Subject::Destination(at), count) => Some(format!(
                "{} should be standing at {}.",
                counted(count, "figurine"),
                town.read_value().label(at)
            )),
            (_, 0) => Some("That figurine is not on the table.".to_owned()),
            _ => Some("It is lit on the table.".to_owned()),
        };
    view! {
        <section class="panel form" aria-label="Spotlight">
            <div class="split">
                <div class="form">
                    <Field task name="figurine" label="Where is this figurine?" kind="search" value=search />
                    <div class="buttons start">{candidates}</div>
                </div>
                <Form task class="inline" on_submit=move || light(Some(Subject::Destination(place.get())))>
                    <Pick label="Who should be standing at" options=places value=place />
                    <button>"Audit"</button>
                </Form>
            </div>
            <Outcome task />
            <div class="heading" hidden=move || caption().is_none()><p class="what" role="status">{caption}</p><button on:click=move |_| light(None)>"Light off"</button></div>
            <ul class="rows" hidden=move || control.read().lit.is_empty()><For each=move || control.get().lit key=|it| it.figurine.player children=row /></ul>
        </section>
    }
    .into_any()
}

pub fn look(control: Memo<Control>) -> AnyView {
    let (task, draft, stored) = (
        Task::default(),
        RwSignal::new(control.get_untracked().look),
        Memo::new(move |_| control.read().look.clone()),
    );
    // The latest change goes as soon as the last has been answered, and others' changes come in between.
    let is_changed = RwSignal::new(false);
    Effect::new(move || {
        if is_changed.get() && !task.is_busy.get() {
            is_changed.set(false);
            task.afresh().run(|_| SetLook { look: draft.get_untracked() }, drop);
        }
    });
    Effect::new(move || {
        let look = stored.get();
        if !is_changed.get_untracked() && !task.is_busy.get_untracked() {
            draft.set(look);
        }
    });
    fn part<T: Clone + Send + Sync>(
        draft: RwSignal<Look>,
        is_changed: RwSignal<bool>,
        field: fn(&mut Look) -> &mut T,
    ) -> Bound<T> {
        Bound::new(
            move || field(&mut draft.get()).clone(),
            move |value| {
                *field(&mut draft.write()) = value;
                is_changed.set(true);
            },
        )
    }
    let batch_sizes = Vec::from_iter(Look::BATCH_SIZES.map(|it| (it, counted(it, "move"))));
    let millimetres =
        |range: RangeInclusive<u8>| Vec::from_iter(range.map(|it| (it, format!("{it} mm"))));
    let colour = move |field| {
        let colour: Bound<Colour> = part(draft, is_changed, field);
        Bound::new(
            move || colour.get.get().as_str().to_owned(),
            move |text: String| text.try_into().into_iter().for_each(|it| colour.set.run(it)),
        )
    };
    view! {
        <section class="panel form" aria-label="Projection">
            <div class="grid">
                <Tick label="Projection on" value=part(draft, is_changed, |it| &mut it.projection) />
                <Tick label="Show the map" value=part(draft, is_changed, |it| &mut it.map) />
            </div>
            <div class="grid">
                <Pick label="Batch size, from the next update" options=batch_sizes value=part(draft, is_changed, |it| &mut it.batch_size) />
                <Pick label="Font size" options=millimetres(Look::FONT_SIZES) value=part(draft, is_changed, |it| &mut it.font_size) />
                <Pick label="Line width" options=millimetres(Look::LINE_WIDTHS) value=part(draft, is_changed, |it| &mut it.line_width) />
                <Field task name="arrows" label="Colour of arrows" kind="color" value=colour(|it| &mut it.arrows) />
                <Field task name="names" label="Colour of names" kind="color" value=colour(|it| &mut it.names) />
            </div>
            <Choice label="Names" options=options([(Labelling::AtArrows, "At the arrows"), (Labelling::InBox, "In a box")]) value=part(draft, is_changed, |it| &mut it.labelling) />
            <Outcome task />
        </section>
    }
    .into_any()
}
