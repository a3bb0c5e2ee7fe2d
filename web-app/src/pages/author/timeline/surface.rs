//! The canvas, which is painted at most once a frame.

use figurines_core::tools::studio::timeline::Minute;
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::CanvasRenderingContext2d;

use super::controls::Controls;
use super::gestures::{Held, Pointer};
use super::layout::Layout;
use super::paint::Scene;
use super::palette::Palette;
use crate::ui::{effect, every};

pub fn view(controls: Controls) -> impl IntoView {
    let studio = controls.studio;
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    let palette = StoredValue::<Palette>::default();
    let is_due = StoredValue::new(false);
    let now = Memo::new(move |_| Some((studio.live.read().as_ref()?.now?.0 / 60_000) as Minute));
    let paint = move || {
        is_due.try_set_value(false);
        let canvas = canvas.try_get_untracked()??;
        let density = window().device_pixel_ratio();
        let timeline = controls.timeline.read_untracked();
        let pen = canvas.get_context("2d").ok()??.dyn_into::<CanvasRenderingContext2d>().ok()?;
        let layout = Layout::new(&timeline, controls.window.get_untracked());
        let [width, height] = layout.window.size.map(|side| (side * density) as u32);
        if [canvas.width(), canvas.height()] != [width, height] {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        pen.save();
        pen.scale(density, density).ok()?;
        let rehearsed = studio.rehearsed.read_untracked();
        let scene = Scene {
            pen: &pen,
            palette: &palette.read_value(),
            layout: &layout,
            draft: &studio.draft.read_untracked(),
            selected: &studio.bars.read_untracked(),
            drag: controls.drag.get_untracked(),
            row: controls.row.get_untracked(),
            cursor: studio.cursor.get_untracked(),
            now: now.get_untracked(),
            rehearsed: rehearsed.as_ref(),
        };
        scene.paint();
        pen.restore();
        Some(())
    };
    Effect::new(move || {
        controls.timeline.track();
        controls.window.track();
        controls.drag.track();
        controls.row.track();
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
        let size = [canvas.client_width(), canvas.client_height()].map(f64::from);
        let colours = Palette::of(&canvas)?;
        if size != controls.window.read_untracked().size
            || colours.card != palette.read_value().card
        {
            palette.set_value(colours);
            controls.window.write().size = size;
        }
        Some(())
    };
    effect(fit);
    every(300, move || _ = untrack(fit));
    let shape = RwSignal::new("auto");
    let press = move |event: PointerEvent| {
        _ = canvas.get().map(|it| it.set_pointer_capture(event.pointer_id()));
        controls.press(pointer(&event));
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        let unit = if event.delta_mode() == 0 { 1.0 } else { 30.0 };
        let turn = [event.delta_x(), event.delta_y()].map(|it| it * unit);
        controls.wheel(turn, pointer(&event), event.ctrl_key() || event.meta_key());
    };
    let key = move |event: KeyboardEvent| {
        let held = Held { shift: event.shift_key(), copy: event.alt_key() };
        if !event.ctrl_key() && !event.meta_key() && controls.key(&event.key(), held) {
            event.prevent_default();
        }
    };
    view! {
        <div class="surface">
            <canvas
                node_ref=canvas
                tabindex="0"
                role="application"
                aria-label="The timeline"
                aria-describedby="keys"
                style:cursor=move || shape.get()
                on:pointerdown=press
                on:pointermove=move |event| shape.set(controls.pull(pointer(&event)))
                on:pointerup=move |event| controls.release(pointer(&event))
                on:pointercancel=move |_| controls.drag.set(None)
                on:wheel=wheel
                on:keydown=key
            />
            <p class="told" role="status">
                {controls.told}
            </p>
        </div>
    }
}

fn pointer(event: &web_sys::MouseEvent) -> Pointer {
    let held = Held { shift: event.shift_key(), copy: event.alt_key() || event.ctrl_key() };
    Pointer { at: [event.offset_x().into(), event.offset_y().into()], held }
}
