//! Destinations down, and the day across.

mod gestures;
mod layout;
mod paint;

use figurines_core::api::accounts::GetVenue;
use figurines_core::figures::{counted, grouped, percent};
use figurines_core::studio::timeline::{BarKind, Minute, Timeline};
use figurines_web::browser::effect;
use figurines_web::forms::{Field, Pick, options};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use gestures::Hands;
use layout::{Layout, Window};
use leptos::html::Canvas;
use leptos::prelude::*;
use paint::{Palette, Scene, arc_colour, arc_mark};
use wasm_bindgen::JsCast;

use crate::state::Studio;
use crate::worker;

const KEYS: [(&str, &str); 10] = [
    ("Drag on empty ground, or N", "Make one"),
    ("Drag, or Shift and an arrow", "Move what is selected"),
    ("Drag an end, or < > , .", "Stretch it"),
    ("The same with Alt", "Copy it"),
    ("Arrows, Page Up and Down", "Move the cursor"),
    ("Click, Enter, [ ]", "Select; with Shift, several"),
    ("Shift and drag, or A", "Select an area, or a whole arc"),
    ("Ctrl and the wheel, + − 0", "Zoom"),
    ("Delete", "Take it off the timeline"),
    ("Ctrl Z, Ctrl Y", "Undo, redo"),
];

pub fn view(studio: Studio) -> AnyView {
    let (words, arc, kind) =
        (RwSignal::<String>::default(), RwSignal::new(None::<String>), RwSignal::new(""));
    let timeline = Memo::new(move |_| {
        let (words, arc, kind) = (words.get().to_lowercase(), arc.get(), kind.get());
        Timeline::of(&studio.draft.read(), |key, value| {
            key.0.starts_with(kind)
                && arc.as_ref().is_none_or(|arc| value["arc"] == **arc)
                && (words.is_empty() || value.to_string().to_lowercase().contains(&words))
        })
    });
    let hands = Hands {
        studio,
        timeline,
        window: RwSignal::new(Window {
            zoom: 1.0,
            first_minute: 0.0,
            scrolled: 0.0,
            size: [800.0, 600.0],
        }),
        drag: RwSignal::default(),
        row: RwSignal::default(),
        making: RwSignal::new(BarKind::Event),
        told: RwSignal::default(),
    };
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
    let arcs = Memo::new(move |_| {
        Vec::from_iter(
            studio
                .draft
                .read()
                .members("arc")
                .into_iter()
                .map(|(key, _)| (key.id().to_owned(), studio.draft.read().title(key))),
        )
    });
    let legend = move || {
        let chips = arcs.get().into_iter().enumerate().map(|(nth, (id, name))| {
            let id = StoredValue::new(Some(id));
            let is_only = move || *arc.read() == *id.read_value();
            view! {
                <button aria-pressed=move || is_only().to_string() on:click=move |_| arc.set(id.get_value().filter(|_| !is_only()))>
                    <b style:background=arc_colour(Some(nth), false)>{arc_mark(nth)}</b>{name}
                </button>
            }
        });
        chips.collect_view()
    };
    view! {
        <div class="toolbar">
            <Field task=Task::default() name="words" label="With the words" kind="search" value=words />
            <Pick label="Show" options=kinds value=kind />
            <Pick label="Dragging makes" options=makes value=hands.making />
            <button aria-label="Zoom out" on:click=move |_| hands.zoom(0.5)>"−"</button>
            <button aria-label="Zoom in" on:click=move |_| hands.zoom(2.0)>"+"</button>
            <button on:click=move |_| hands.select_all(|_, _| true) aria-label="Select all shown">"Select all"</button>
            <button popovertarget="keys">"Keys"</button>
            <dl id="keys" class="facts panel" popover="auto">{KEYS.map(|(keys, does)| view! { <dt>{keys}</dt><dd>{does}</dd> })}</dl>
            {rehearsal(studio)}
        </div>
        {surface(hands)}
        <div class="legend" role="group" aria-label="Show only one arc">{legend}</div>
    }
    .into_any()
}

fn surface(hands: Hands) -> AnyView {
    let (studio, canvas, palette, is_due) = (
        hands.studio,
        NodeRef::<Canvas>::new(),
        StoredValue::<Palette>::default(),
        StoredValue::new(false),
    );
    let now = Memo::new(move |_| Some((studio.live.read().as_ref()?.now?.0 / 60_000) as Minute));
    let paint = move || {
        is_due.try_set_value(false);
        let (canvas, density) = (canvas.try_get_untracked()??, window().device_pixel_ratio());
        let (timeline, pen) = (
            hands.timeline.read_untracked(),
            canvas.get_context("2d").ok()??.dyn_into::<web_sys::CanvasRenderingContext2d>().ok()?,
        );
        let layout = Layout::new(&timeline, hands.window.get_untracked());
        let [width, height] = layout.window.size.map(|side| (side * density) as u32);
        if [canvas.width(), canvas.height()] != [width, height] {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        pen.save();
        pen.scale(density, density).ok()?;
        let scene = Scene {
            pen: &pen,
            palette: &palette.read_value(),
            layout: &layout,
            draft: &studio.draft.read_untracked(),
            selected: &studio.bars.read_untracked(),
            drag: hands.drag.get_untracked(),
            cursor: (hands.row.get_untracked(), studio.cursor.get_untracked()),
            now: now.get_untracked(),
            rehearsed: None,
        };
        studio
            .rehearsed
            .with_untracked(|rehearsed| Scene { rehearsed: rehearsed.as_ref(), ..scene }.paint());
        pen.restore();
        Some(())
    };
    Effect::new(move || {
        hands.timeline.track();
        hands.window.track();
        hands.drag.track();
        hands.row.track();
        now.track();
        studio.draft.track();
        studio.bars.track();
        studio.cursor.track();
        studio.rehearsed.track();
        if !std::mem::replace(&mut *is_due.write_value(), true) {
            request_animation_frame(move || _ = paint());
        }
    });
    // Its size and the page's colours can change for many reasons, and looking is cheap.
    let fit = move || {
        let canvas = canvas.get()?;
        let (size, colours) =
            ([canvas.client_width(), canvas.client_height()].map(f64::from), Palette::of(&canvas)?);
        if size != hands.window.read_untracked().size || colours.card != palette.read_value().card {
            palette.set_value(colours);
            hands.window.write().size = size;
        }
        Some(())
    };
    effect(fit);
    figurines_web::browser::every(300, move || _ = untrack(fit));
    let shape = RwSignal::new("auto");
    view! {
        <div class="surface">
            <canvas node_ref=canvas tabindex="0" role="application" aria-label="The timeline" aria-describedby="keys" style:cursor=move || shape.get()
                on:pointerdown=move |event| { _ = canvas.get().map(|it| it.set_pointer_capture(event.pointer_id())); hands.press(&event); }
                on:pointermove=move |event| shape.set(hands.pull(&event))
                on:pointerup=move |event| hands.release(&event)
                on:pointercancel=move |_| hands.drag.set(None)
                on:wheel=move |event| hands.wheel(&event)
                on:keydown=move |event| hands.key(&event) />
            <p class="told" role="status">{hands.told}</p>
        </div>
    }
    .into_any()
}

fn rehearsal(studio: Studio) -> AnyView {
    let (players, progress, venue) =
        (RwSignal::new(1_000_u32), RwSignal::new(None), fetch(|| GetVenue {}).value);
    let ids = Memo::new(move |_| {
        Vec::from_iter(
            studio.draft.read().members("schedule").iter().map(|(key, _)| key.id().to_owned()),
        )
    });
    let schedule = RwSignal::new(None);
    let schedules = move || {
        let options =
            Vec::from_iter(ids.get().into_iter().map(|id| (Some(id.as_str().into()), id)));
        let of_the_run = venue.get().and_then(|it| it.schedule);
        let first = options.iter().find(|it| it.0 == of_the_run).or(options.first());
        schedule.set(first.and_then(|it| it.0.clone()));
        (options.len() > 1).then(|| view! { <Pick label="Schedule" options value=schedule /> })
    };
    let found = move || {
        let (it, tariff) = (studio.rehearsed.get()?, venue.get()?.tariff);
        let met = percent(
            it.met.values().filter(|&&count| count > 0).count() as u64,
            it.met.len() as u64,
        );
        let words = format!(
            "{} met {met} of the content, and {} died. The bill would be {}. Paler bars were met by fewer, and outlined ones by nobody.",
            counted(it.players, "player"),
            it.deaths,
            tariff.of(it.segments)
        );
        Some(
            view! { <p class="findings" role="status">{words}<button class="quiet" on:click=move |_| studio.rehearsed.set(None)>"Clear"</button></p> },
        )
    };
    view! {
        <Pick label="Players" options=Vec::from([40, 200, 1_000, 3_000].map(|it| (it, grouped(it)))) value=players />
        {schedules}
        <button class="primary" disabled=move || progress.read().is_some() on:click=move |_| worker::rehearse(studio, players.get(), schedule.get(), progress)>
            {move || progress.get().map_or("Rehearse".to_owned(), |so_far| format!("Rehearsing, {}%", so_far / 10))}
        </button>
        {found}
    }
    .into_any()
}
