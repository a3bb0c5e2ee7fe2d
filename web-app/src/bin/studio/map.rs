//! Placing destinations on the table.

use figurines_core::api::studio::{SetUnderlay, UNDERLAY};
use figurines_core::api::{PlaceName, TownView};
use figurines_core::studio::{Draft, Key};
use figurines_core::town::{Footprint, Map};
use figurines_web::forms::Outcome;
use figurines_web::pictures::TownMap;
use figurines_web::task::Task;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::json;

use crate::files;
use crate::state::Studio;

/// The draft's map, with whatever has no place yet set out in rows.
pub fn town(studio: Studio) -> Memo<TownView> {
    Memo::new(move |_| {
        let draft: &Draft = &studio.draft.read();
        let mut map: Map =
            serde_json::from_value(draft.value(&"map".into()).clone()).unwrap_or_default();
        let places = Vec::from_iter(
            draft
                .members("destination")
                .into_iter()
                .map(|(key, _)| PlaceName { id: key.id().into(), label: draft.title(key) }),
        );
        map.footprints = places
            .iter()
            .filter_map(|it| {
                serde_json::from_value(
                    draft.value(&Key::new("map.footprint", it.id.as_str())).clone(),
                )
                .ok()
            })
            .collect();
        map.lay_out(places.iter().map(|it| &it.id));
        TownView {
            name: String::new(),
            invitation: None,
            map,
            places,
            figurines: Vec::new(),
            questions: Vec::new(),
        }
    })
}

pub fn view(studio: Studio) -> AnyView {
    let (town, task, board) = (town(studio), Task::default(), NodeRef::<Div>::new());
    let (size, underlay) = (
        move || town.read().map.size.map(f64::from),
        Memo::new(move |_| studio.live.read().as_ref()?.underlay),
    );
    let handle = move |id: figurines_core::ids::DestinationId| {
        let (key, dragged) = (
            StoredValue::new(Key::new("map.footprint", id.as_str())),
            RwSignal::new(None::<[f64; 2]>),
        );
        let (name, footprint) = (
            town.read_untracked().label(&id).to_owned(),
            Memo::new(move |_| town.read().map.footprint(&id).cloned()),
        );
        let at = move || {
            dragged.get().or(footprint.get().map(|it| it.at.map(f64::from))).unwrap_or_default()
        };
        let put = move |to: [f64; 2]| {
            let at = [0, 1].map(|side| to[side].clamp(0.0, size()[side]).round() as u16);
            studio.set(
                key.get_value(),
                footprint.get().map(|it| json!(Footprint { at, ..it })),
                "place",
            );
            studio.open(key.get_value(), None);
        };
        let follow = move |event: PointerEvent| {
            let area = board.get()?.get_bounding_client_rect();
            let scale = size()[0] / area.width();
            dragged.get().map(|_| {
                dragged.set(Some([
                    (f64::from(event.client_x()) - area.left()) * scale,
                    (f64::from(event.client_y()) - area.top()) * scale,
                ]));
            })
        };
        let nudge = move |event: KeyboardEvent| {
            let [x, y] = [
                ("ArrowLeft", [-1.0, 0.0]),
                ("ArrowRight", [1.0, 0.0]),
                ("ArrowUp", [0.0, -1.0]),
                ("ArrowDown", [0.0, 1.0]),
            ]
            .into_iter()
            .find(|it| it.0 == event.key())?
            .1;
            let step = if event.shift_key() { 50.0 } else { 5.0 };
            event.prevent_default();
            put([at()[0] + x * step, at()[1] + y * step]);
            Some(())
        };
        view! {
            <button class="handle" aria-label=format!("Move {name}")
                style:left=move || format!("{}%", 100.0 * at()[0] / size()[0]) style:top=move || format!("{}%", 100.0 * at()[1] / size()[1])
                on:pointerdown=move |event| { _ = event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()); dragged.set(Some(at())); }
                on:pointermove=move |event| _ = follow(event)
                on:pointerup=move |_| { put(at()); dragged.set(None); }
                on:keydown=move |event| _ = nudge(event) />
        }
    };
    let upload = Callback::new(move |mut files: Vec<_>| {
        let picture = files.pop();
        task.run(|_| SetUnderlay { picture: picture.clone() }, drop);
    });
    view! {
        <div class="toolbar">
            <p class="what hint">"Drag a destination, or nudge it with the arrow keys."</p>
            <Outcome task />
            {files::chooser(studio, "Lay a plan or photograph under it…", "image/png,image/jpeg,image/webp,image/svg+xml", false, upload)}
            <button hidden=move || underlay.read().is_none() on:click=move |_| upload.run(Vec::new())>"Take it away"</button>
        </div>
        <div class="drawing-board">
            <div node_ref=board class:has-underlay=move || underlay.read().is_some() style=("--ratio", move || (size()[0] / size()[1]).to_string())>
                {move || underlay.get().map(|since| view! { <img alt="" src=format!("{UNDERLAY}?since={}", since.0) /> })}
                {move || view! { <TownMap town=town.get() label="The town's map">""</TownMap> }}
                <For each=move || Vec::from_iter(town.read().places.iter().map(|it| it.id.clone())) key=Clone::clone children=handle />
            </div>
        </div>
    }
    .into_any()
}
