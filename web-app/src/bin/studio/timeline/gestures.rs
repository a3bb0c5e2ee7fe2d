//! What the pointer and the keys do on the timeline.

use std::collections::BTreeSet;

use figurines_core::studio::Key;
use figurines_core::studio::timeline::{BEATS, Bar, BarId, BarKind, Minute, Shift, Timeline};
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::prelude::*;
use serde_json::json;

use super::layout::{GUTTER, HEADER, Layout, PACING, Window};
use crate::state::{Panel, Studio};
use crate::words::kind_of;

/// How near to a bar's end, or to a beat, counts as on it.
const GRIP: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Drag {
    Cursor,
    Beat(usize, Minute),
    /// `ends` says which of a bar's two ends go with the pointer.
    Shift {
        start: [f64; 2],
        ends: [bool; 2],
        shift: Shift,
    },
    /// Over empty ground: to make a bar, or with Shift to select several.
    Sweep {
        rows: [usize; 2],
        minutes: [Minute; 2],
        selects: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Hands {
    pub studio: Studio,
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

fn point(event: &web_sys::MouseEvent) -> [f64; 2] {
    [event.offset_x().into(), event.offset_y().into()]
}

impl Hands {
    fn with<T>(self, look: impl FnOnce(&Layout<'_>) -> T) -> T {
        look(&Layout::new(&self.timeline.read_untracked(), self.window.get_untracked()))
    }

    /// The bar that a drag from this point would take, and which of its ends would follow.
    fn grip<'a>(self, layout: &Layout<'a>, at @ [x, _]: [f64; 2]) -> Option<(&'a Bar, [bool; 2])> {
        let (bar, area) = layout.bar_at(at)?;
        // One too thin to aim at is not taken by chance: a click must select it first.
        if area.height < GRIP && !self.studio.bars.read_untracked().contains(&bar.id) {
            return None;
        }
        let gaps = [x - area.x, area.x + area.width - x];
        match gaps.map(|gap| gap < GRIP && area.width > 3.0 * GRIP) {
            [false, false] => (bar.kind != BarKind::Ground).then_some((bar, [true; 2])),
            ends => Some((bar, ends)),
        }
    }

    pub fn press(self, event: &PointerEvent) {
        let (start @ [x, y], studio) = (point(event), self.studio);
        let drag = self.with(|layout| {
            let (row, minute) = (
                layout.row_at(y),
                layout.snapped(layout.minute(x)).clamp(0, layout.timeline.length()),
            );
            let beat = layout
                .timeline
                .beats
                .iter()
                .position(|&at| y < PACING && (layout.x(at) - x).abs() < 2.0 * GRIP);
            if y < HEADER {
                return Some(beat.map_or(Drag::Cursor, |beat| Drag::Beat(beat, minute)));
            } else if x < GUTTER {
                studio.open(Key::new("destination", &layout.timeline.rows[row].place), None);
                return None;
            }
            match self.grip(layout, start) {
                Some((bar, ends)) => {
                    if event.shift_key() || !studio.bars.read().contains(&bar.id) {
                        self.select(bar, event.shift_key());
                    }
                    Some(Drag::Shift { start, ends, shift: Shift::default() })
                }
                None => Some(Drag::Sweep {
                    rows: [row; 2],
                    minutes: [minute; 2],
                    selects: event.shift_key(),
                }),
            }
        });
        self.drag.set(drag);
        self.pull(event);
    }

    /// Gives the pointer's shape.
    pub fn pull(self, event: &PointerEvent) -> &'static str {
        let at @ [x, y] = point(event);
        self.with(|layout| {
            let minute = layout.snapped(layout.minute(x)).clamp(0, layout.timeline.length());
            let pulled = match self.drag.get() {
                None => {
                    return match self.grip(layout, at) {
                        _ if y < HEADER || x < GUTTER => "pointer",
                        Some((_, [true, true])) => "grab",
                        Some(_) => "ew-resize",
                        None => "crosshair",
                    };
                }
                Some(Drag::Cursor) => {
                    self.studio.cursor.set(minute.min(layout.timeline.length() - 1));
                    Drag::Cursor
                }
                Some(Drag::Beat(beat, _)) => Drag::Beat(beat, minute),
                Some(Drag::Shift { start, ends, .. }) => {
                    let [from, to] = ends.map(|follows| {
                        Minute::from(follows) * layout.snapped((x - start[0]) / layout.scale)
                    });
                    let rows = if ends == [true; 2] {
                        layout.row_at(y) as isize - layout.row_at(start[1]) as isize
                    } else {
                        0
                    };
                    Drag::Shift {
                        start,
                        ends,
                        shift: Shift {
                            from,
                            to,
                            rows,
                            is_copy: event.alt_key() || event.ctrl_key(),
                        },
                    }
                }
                Some(Drag::Sweep { rows, minutes, selects }) => Drag::Sweep {
                    rows: [rows[0], if selects { layout.row_at(y) } else { rows[0] }],
                    minutes: [minutes[0], minute],
                    selects,
                },
            };
            self.drag.set(Some(pulled));
            "grabbing"
        })
    }

    pub fn release(self, event: &PointerEvent) {
        let (studio, drag) = (self.studio, self.drag.write().take());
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
            Some(Drag::Sweep { mut rows, mut minutes, selects }) => {
                rows.sort_unstable();
                minutes.sort_unstable();
                if selects && (rows[0], minutes[0]) != (rows[1], minutes[1]) {
                    self.select_all(|row, bar| {
                        (rows[0]..=rows[1]).contains(&row)
                            && bar.from <= minutes[1]
                            && bar.to >= minutes[0]
                    });
                } else if minutes[0] < minutes[1] {
                    self.create(rows[0], (minutes[0], minutes[1]));
                } else {
                    self.with(|layout| {
                        layout.bar_at(point(event)).map(|(bar, _)| self.select(bar, selects))
                    });
                }
            }
            _ => {}
        }
    }

    pub fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == 0 { 1.0 } else { 30.0 };
        let [across, down] = if event.shift_key() {
            [event.delta_x() + event.delta_y(), 0.0]
        } else {
            [event.delta_x(), event.delta_y()]
        }
        .map(|it| it * unit);
        self.window.set(self.with(|layout| match event.ctrl_key() || event.meta_key() {
            true => layout.zoomed((-down.clamp(-60.0, 60.0) / 200.0).exp(), point(event)),
            false => Window {
                first_minute: layout.window.first_minute + across / layout.scale,
                scrolled: layout.window.scrolled + down,
                ..layout.window
            },
        }));
    }

    /// About the time cursor.
    pub fn zoom(self, factor: f64) {
        self.window.set(self.with(|layout| {
            let row = self
                .row
                .get()
                .map_or(HEADER, |row| layout.row(row.min(layout.timeline.rows.len() - 1)).y);
            layout.zoomed(
                factor,
                [layout.x(self.studio.cursor.get()).min(layout.window.size[0]).max(GUTTER), row],
            )
        }));
    }

    pub fn key(self, event: &KeyboardEvent) {
        let (studio, step, timeline) =
            (self.studio, self.with(|layout| layout.step()), self.timeline.get_untracked());
        let (row, at) =
            (self.row.get().unwrap_or(0).min(timeline.rows.len() - 1), studio.cursor.get());
        let (shifted, is_copy) = (event.shift_key(), event.alt_key());
        let by = |from, to, rows| self.shift(Shift { from, to, rows, is_copy });
        let visit = |bar: Option<&Bar>| {
            bar.into_iter().for_each(|bar| {
                self.go(row, bar.from);
                self.select(bar, shifted);
            });
        };
        let (bars, arc) = (
            &timeline.rows[row].bars,
            timeline
                .bars()
                .find(|it| studio.bars.read().contains(&it.1.id))
                .and_then(|it| it.1.arc),
        );
        let own = bars.iter().rposition(|bar| studio.bars.read().contains(&bar.id));
        match &*event.key() {
            _ if event.ctrl_key() || event.meta_key() => return,
            "ArrowLeft" if shifted || is_copy => by(-step, -step, 0),
            "ArrowRight" if shifted || is_copy => by(step, step, 0),
            "ArrowUp" if shifted || is_copy => by(0, 0, -1),
            "ArrowDown" if shifted || is_copy => by(0, 0, 1),
            "ArrowLeft" => self.go(row, at - step),
            "ArrowRight" => self.go(row, at + step),
            "ArrowUp" => self.go(row.saturating_sub(1), at),
            "ArrowDown" => self.go(row + 1, at),
            "PageUp" => self.go(row, at - 60),
            "PageDown" => self.go(row, at + 60),
            "]" | "}" => visit(bars.get(own.map_or(0, |own| own + 1))),
            "[" | "{" => visit(bars.get(own.unwrap_or(bars.len()).saturating_sub(1))),
            "Enter" | " " => visit(bars.iter().rfind(|bar| (bar.from..=bar.to).contains(&at))),
            "," => by(0, -step, 0),
            "." => by(0, step, 0),
            "<" => by(-step, 0, 0),
            ">" => by(step, 0, 0),
            "n" | "N" => self.create(row, (at, (at + 30).min(timeline.length()))),
            "a" | "A" => self.select_all(|_, bar| arc.is_some() && bar.arc == arc),
            "+" | "=" => self.zoom(1.6),
            "-" => self.zoom(1.0 / 1.6),
            "0" => self.zoom(0.0),
            "Delete" | "Backspace" => {
                let changes = timeline.remove(&studio.draft.read(), &studio.bars.read());
                if changes.is_empty() && !studio.bars.read().is_empty() {
                    studio.say(
                        "A description has no other place to be. Its form has Delete.".to_owned(),
                    );
                }
                studio.change(changes);
                self.keep(BTreeSet::new());
            }
            "Escape" => {
                self.drag.set(None);
                self.keep(BTreeSet::new());
            }
            _ => return,
        }
        event.prevent_default();
    }

    fn go(self, row: usize, at: Minute) {
        let (window, row, at, told) = self.with(|layout| {
            let (row, at) = (
                row.min(layout.timeline.rows.len() - 1),
                at.clamp(0, layout.timeline.length() - 1),
            );
            let here = layout.timeline.rows[row]
                .bars
                .iter()
                .filter(|bar| (bar.from..=bar.to).contains(&at))
                .map(|bar| bar.id.key.id());
            (
                layout.showing(row, at),
                row,
                at,
                format!(
                    "{}, {}: {}",
                    layout.timeline.rows[row].label,
                    layout.timeline.face(at),
                    Vec::from_iter(here).join(", ")
                ),
            )
        });
        self.window.set(window);
        self.row.set(Some(row));
        self.studio.cursor.set(at);
        self.told.set(told);
    }

    fn select(self, bar: &Bar, adds: bool) {
        let mut bars = if adds { self.studio.bars.get() } else { BTreeSet::new() };
        if !bars.remove(&bar.id) {
            bars.insert(bar.id.clone());
            self.studio.open(bar.id.key.clone(), None);
        }
        self.keep(bars);
    }

    pub fn select_all(self, is_wanted: impl Fn(usize, &Bar) -> bool) {
        let bars = self
            .timeline
            .read()
            .bars()
            .filter(|&(row, bar)| bar.kind != BarKind::Ground && is_wanted(row, bar))
            .map(|it| it.1.id.clone())
            .collect();
        self.keep(bars);
    }

    fn keep(self, bars: BTreeSet<BarId>) {
        let timeline = self.timeline.read_untracked();
        self.told.set(
            match timeline.bars().find(|it| bars.contains(&it.1.id)).filter(|_| bars.len() == 1) {
                Some((row, bar)) => {
                    format!(
                        "{} {}: {}, {} to {}",
                        kind_of(&bar.id.key),
                        bar.id.key.id(),
                        timeline.rows[row].label,
                        timeline.face(bar.from),
                        timeline.face(bar.to)
                    )
                }
                None => format!("{} bars selected", bars.len()),
            },
        );
        self.studio.bars.set(bars);
    }

    fn shift(self, shift: Shift) {
        let (changes, after) = self.timeline.read().shift(
            &self.studio.draft.read(),
            |id| self.studio.bars.read().contains(id),
            shift,
        );
        self.studio.change(changes);
        self.keep(after.into_iter().collect());
    }

    fn create(self, row: usize, span: (Minute, Minute)) {
        let made =
            self.timeline.read().create(&self.studio.draft.read(), self.making.get(), row, span);
        if let Some((change, bar)) = made {
            self.studio.change(vec![change]);
            self.studio.open(
                bar.key.clone(),
                Some(if bar.key.kind() == "description" { "/outside" } else { "/text" }.into()),
            );
            self.keep([bar].into());
        }
    }
}
