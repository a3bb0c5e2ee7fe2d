//! How the projection looks.

use std::ops::RangeInclusive;

use figurines_core::protocol::board::{Labelling, Look};
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::table::{Control, SetLook};
use figurines_core::town::Colour;
use leptos::prelude::*;

use crate::ui::{Bound, Choice, Field, Outcome, Pick, Task, Tick, options};

/// The look as this page has it, which may be ahead of the server's.
#[derive(Clone, Copy)]
struct Wanted {
    look: RwSignal<Look>,
    is_changed: RwSignal<bool>,
}

pub fn panel(control: Memo<Control>) -> impl IntoView {
    let task = Task::default();
    let wanted = Wanted::new(Memo::new(move |_| control.read().look.clone()), task);
    let sizes = Vec::from_iter(Look::BATCH_SIZES.map(|it| (it, counted(it, "move"))));
    let millimetres =
        |range: RangeInclusive<u8>| Vec::from_iter(range.map(|it| (it, format!("{it} mm"))));
    let labellings =
        options([(Labelling::AtArrows, "At the arrows"), (Labelling::InBox, "In a box")]);
    let batch_size = wanted.part(|it| &mut it.batch_size);
    let font_size = wanted.part(|it| &mut it.font_size);
    let line_width = wanted.part(|it| &mut it.line_width);
    let arrows = wanted.colour(|it| &mut it.arrows);
    let names = wanted.colour(|it| &mut it.names);
    view! {
        <section class="panel form" aria-label="Projection">
            <div class="grid">
                <Tick label="Projection on" value=wanted.part(|it| &mut it.projection) />
                <Tick label="Show the map" value=wanted.part(|it| &mut it.map) />
            </div>
            <div class="grid">
                <Pick label="Batch size, from the next update" options=sizes value=batch_size />
                <Pick label="Font size" options=millimetres(Look::FONT_SIZES) value=font_size />
                <Pick label="Line width" options=millimetres(Look::LINE_WIDTHS) value=line_width />
                <Field task name="arrows" label="Colour of arrows" kind="color" value=arrows />
                <Field task name="names" label="Colour of names" kind="color" value=names />
            </div>
            <Choice label="Names" options=labellings value=wanted.part(|it| &mut it.labelling) />
            <Outcome task />
        </section>
    }
}

impl Wanted {
    /// The latest change goes as soon as the last is answered. Others' changes come in between.
    fn new(stored: Memo<Look>, task: Task) -> Self {
        let look = RwSignal::new(stored.get_untracked());
        let is_changed = RwSignal::new(false);
        Effect::new(move || {
            if is_changed.get() && !task.is_busy.get() {
                is_changed.set(false);
                task.afresh().run(|_| SetLook { look: look.get_untracked() }, drop);
            }
        });
        Effect::new(move || {
            let stored = stored.get();
            if !is_changed.get_untracked() && !task.is_busy.get_untracked() {
                look.set(stored);
            }
        });
        Self { look, is_changed }
    }

    fn part<T: Clone + Send + Sync>(self, field: fn(&mut Look) -> &mut T) -> Bound<T> {
        let set = move |value| {
            *field(&mut self.look.write()) = value;
            self.is_changed.set(true);
        };
        Bound::new(move || field(&mut self.look.get()).clone(), set)
    }

    fn colour(self, field: fn(&mut Look) -> &mut Colour) -> Bound<String> {
        let colour = self.part(field);
        let set = move |text: String| _ = text.try_into().map(|it| colour.set(it));
        Bound::new(move || colour.get().to_string(), set)
    }
}
