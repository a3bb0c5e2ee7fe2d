//! Carries out what the pointer and the keys ask for.

use std::collections::BTreeSet;

use figurines_core::tools::studio::timeline::{
    ALL_OVER, BEATS, Bar, BarId, BarKind, Filter, Minute, Row, Shift, Timeline,
};
use figurines_core::town::HUB;
use figurines_core::town::draft::Key;
use leptos::prelude::*;
use serde_json::json;

use super::gestures::{Drag, Held, Pointer, Target};
use super::keys::Action;
use super::layout::{GUTTER, HEADER, Layout, Window};
use crate::pages::author::state::{Panel, Studio};
use crate::pages::author::words::kind_of;

#[derive(Clone, Copy)]
pub struct Controls {
    pub studio: Studio,
    pub filter: RwSignal<Filter>,
    pub timeline: Memo<Timeline>,
    pub window: RwSignal<Window>,
    pub drag: RwSignal<Option<Drag>>,
    /// The keyboard's row.
    pub row: RwSignal<Option<usize>>,
    /// What a sweep makes.
    pub making: RwSignal<BarKind>,
    /// For those who cannot see the canvas.
    pub told: RwSignal<String>,
}

impl Controls {
    pub fn new(studio: Studio) -> Self {
        let filter = RwSignal::default();
        let timeline = Memo::new(move |_| Timeline::of(&studio.draft.read(), &filter.read()));
        Self {
            studio,
            filter,
            timeline,
            window: RwSignal::default(),
            drag: RwSignal::default(),
            row: RwSignal::default(),
            making: RwSignal::new(BarKind::Event),
            told: RwSignal::default(),
        }
    }

    fn with<T>(self, look: impl FnOnce(&Layout<'_>) -> T) -> T {
        look(&Layout::new(&self.timeline.read_untracked(), self.window.get_untracked()))
    }

    pub fn press(self, pointer: Pointer) {
        let selected = self.studio.bars.get();
        self.drag.set(self.with(|layout| {
            let target = Target::at(layout, &selected, pointer.at);
            match target {
                Target::RowName(row) => {
                    let place = &layout.timeline.rows[row].place;
                    if ![HUB, ALL_OVER].contains(&&**place) {
                        self.studio.open(Key::new("destination", place), None);
                    }
                }
                Target::Bar(bar, _) if pointer.held.shift || !selected.contains(&bar.id) => {
                    self.select(bar, pointer.held.shift);
                }
                _ => {}
            }
            target.drag(layout, pointer)
        }));
        self.pull(pointer);
    }

    /// Gives the pointer's shape.
    pub fn pull(self, pointer: Pointer) -> &'static str {
        self.with(|layout| {
            let Some(drag) = self.drag.get() else {
                return Target::at(layout, &self.studio.bars.read(), pointer.at).shape();
            };
            if drag == Drag::Cursor {
                let last = layout.timeline.length() - 1;
                self.studio.cursor.set(layout.nearest_minute(pointer.at[0]).min(last));
            }
            if drag == Drag::Scroll {
                self.window.set(layout.scrolled_to(pointer.at[1]));
            }
            self.drag.set(Some(drag.pulled(layout, pointer)));
            "grabbing"
        })
    }

    pub fn release(self, pointer: Pointer) {
        let studio = self.studio;
        let drag = self.drag.write().take();
        match drag {
            Some(Drag::Cursor) if studio.panel.get() != Panel::Phone => {
                studio.panel.set(Panel::Moment);
            }
            Some(Drag::Beat(beat, at)) => {
                let mut beats = studio.draft.read().value(&"beats".into()).clone();
                beats[BEATS[beat].0] = json!(self.timeline.read().face(at));
                studio.set("beats".into(), Some(beats), BEATS[beat].0);
            }
            Some(Drag::Shift { shift, .. }) if (shift.from, shift.to, shift.rows) != (0, 0, 0) => {
                self.shift(shift);
            }
            Some(Drag::Sweep { rows: [a, b], minutes: [first, last], selects }) => {
                let [from, to] = [first.min(last), first.max(last)];
                if selects && (a != b || from < to) {
                    let rows = a.min(b)..=a.max(b);
                    self.select_all(|row, bar| {
                        rows.contains(&row) && bar.from <= to && bar.to >= from
                    });
                } else if from < to {
                    self.create(a, (from, to));
                } else {
                    self.with(|it| it.bar_at(pointer.at).map(|(bar, _)| self.select(bar, selects)));
                }
            }
            _ => {}
        }
    }

    pub fn wheel(self, [x, y]: [f64; 2], pointer: Pointer, zooms: bool) {
        let turn @ [_, down] = if pointer.held.shift { [x + y, 0.0] } else { [x, y] };
        self.window.set(self.with(|layout| match zooms {
            true => layout.zoomed((-down.clamp(-60.0, 60.0) / 200.0).exp(), pointer.at),
            false => layout.scrolled(turn),
        }));
    }

    /// Shows so many minutes, from about the time cursor.
    pub fn show(self, minutes: Minute) {
        let whole = f64::from(self.timeline.read_untracked().length());
        self.zoom(whole / f64::from(minutes) / self.with(|it| it.window.zoom));
    }

    /// About the time cursor.
    pub fn zoom(self, factor: f64) {
        self.window.set(self.with(|layout| {
            let x = layout.x(self.studio.cursor.get()).min(layout.window.size[0]).max(GUTTER);
            let last = layout.timeline.rows.len() - 1;
            let y = self.row.get().map_or(HEADER, |row| layout.row(row.min(last)).y);
            layout.zoomed(factor, [x, y])
        }));
    }

    /// Gives whether the key means anything here.
    pub fn key(self, key: &str, held: Held) -> bool {
        let at = self.studio.cursor.get();
        let Some(action) = Action::of(key, held, self.with(|it| it.step()), at) else {
            return false;
        };
        let timeline = self.timeline.get_untracked();
        let selected = self.studio.bars.get();
        let row = self.row.get().unwrap_or(0).min(timeline.rows.len() - 1);
        match action {
            Action::Go { rows, minutes } => self.go(row.saturating_add_signed(rows), at + minutes),
            Action::Shift(shift) => self.shift(shift),
            Action::Select(which) => {
                if let Some(bar) = which.among(&timeline.rows[row].bars, &selected) {
                    self.go(row, bar.from);
                    self.select(bar, held.shift);
                }
            }
            Action::SelectArc => {
                let arc =
                    timeline.bars().find(|it| selected.contains(&it.1.id)).and_then(|it| it.1.arc);
                self.select_all(|_, bar| arc.is_some() && bar.arc == arc);
            }
            Action::Create => self.create(row, (at, (at + 30).min(timeline.length()))),
            Action::Zoom(factor) => self.zoom(factor),
            Action::Fit => self.show(timeline.length()),
            Action::Hour => self.show(60),
            Action::Remove => {
                let changes = timeline.remove(&self.studio.draft.read(), &selected);
                if changes.is_empty() && timeline.bars().any(|it| selected.contains(&it.1.id)) {
                    self.studio.say("A description has no other place to be. Its form has Delete.");
                }
                self.studio.change(changes);
                self.keep(BTreeSet::new());
            }
            Action::Cancel => {
                self.drag.set(None);
                self.keep(BTreeSet::new());
            }
        }
        true
    }

    fn go(self, row: usize, at: Minute) {
        let timeline = self.timeline.read_untracked();
        let row = row.min(timeline.rows.len() - 1);
        let at = at.clamp(0, timeline.length() - 1);
        let Row { bars, label, .. } = &timeline.rows[row];
        let here = bars.iter().filter(|bar| (bar.from..=bar.to).contains(&at));
        let here =
            Vec::from_iter(here.map(|bar| format!("{} {}", kind_of(&bar.id.key), bar.label)))
                .join(", ");
        self.told.set(format!("{label}, {}: {here}", timeline.face(at)));
        self.window.set(self.with(|layout| layout.showing(row, at)));
        self.row.set(Some(row));
        self.studio.cursor.set(at);
    }

    fn keep(self, bars: BTreeSet<BarId>) {
        let timeline = self.timeline.read_untracked();
        self.told.set(match timeline.bars().find(|it| bars.contains(&it.1.id)) {
            Some((row, bar)) if bars.len() == 1 => self.describe(&timeline, row, bar),
            _ => format!("{} bars selected", bars.len()),
        });
        self.studio.bars.set(bars);
    }

    /// All that the canvas shows of a bar, in words.
    pub fn describe(self, timeline: &Timeline, row: usize, bar: &Bar) -> String {
        let [from, to] = [bar.from, bar.to].map(|at| timeline.face(at));
        let draft = self.studio.draft.read_untracked();
        let arc = draft.value(&bar.id.key)["arc"]
            .as_str()
            .map(|it| format!(", in {}", draft.title(&Key::new("arc", it))));
        let reach = self.studio.rehearsed.read().as_ref().and_then(|it| it.reach(&bar.id.key));
        let more = [arc, reach.map(|it| format!(", met by {it}"))].into_iter().flatten();
        let place = &timeline.rows[row].label;
        format!(
            "{} {}: {place}, {from} to {to}{}",
            kind_of(&bar.id.key),
            bar.label,
            String::from_iter(more)
        )
    }

    pub fn select(self, bar: &Bar, adds: bool) {
        let mut bars = if adds { self.studio.bars.get() } else { BTreeSet::new() };
        if !bars.remove(&bar.id) {
            bars.insert(bar.id.clone());
            self.studio.open(bar.id.key.clone(), None);
        }
        self.keep(bars);
    }

    pub fn select_all(self, is_wanted: impl Fn(usize, &Bar) -> bool) {
        let timeline = self.timeline.read();
        let bars = timeline.bars().filter(|(_, bar)| bar.kind != BarKind::Ground);
        self.keep(bars.filter(|it| is_wanted(it.0, it.1)).map(|it| it.1.id.clone()).collect());
    }

    fn shift(self, shift: Shift) {
        let Studio { draft, bars, .. } = self.studio;
        let (changes, after) =
            self.timeline.read().shift(&draft.read(), |id| bars.read().contains(id), shift);
        self.studio.change(changes);
        self.keep(after.into_iter().collect());
    }

    fn create(self, row: usize, span: (Minute, Minute)) {
        let made =
            self.timeline.read().create(&self.studio.draft.read(), self.making.get(), row, span);
        if let Some((mut change, bar)) = made {
            // It must not be hidden by the filter that it is made under.
            let Filter { arc, place, .. } = self.filter.get_untracked();
            change.1.iter_mut().zip(&arc).for_each(|(item, arc)| item.value["arc"] = json!(arc));
            self.filter.set(Filter { arc, place, ..Filter::default() });
            self.studio.change(vec![change]);
            let field = if bar.key.kind() == "description" { "/outside" } else { "/text" };
            self.studio.open(bar.key.clone(), Some(field.into()));
            self.keep([bar].into());
        }
    }
}
