//! What the pointer means on the timeline.

use std::collections::BTreeSet;

use figurines_core::tools::studio::timeline::{Bar, BarId, BarKind, Minute, Shift};

use super::layout::{GUTTER, HEADER, Layout, PACING, SCROLL_BAR};

/// How near to a bar's end, or to a beat, counts as on it.
const GRIP: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub at: [f64; 2],
    pub held: Held,
}

/// The keys that change what a gesture does.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub shift: bool,
    pub copy: bool,
}

/// What lies under the pointer.
#[derive(Debug, PartialEq)]
pub enum Target<'a> {
    Ruler,
    ScrollBar,
    Beat(usize),
    RowName(usize),
    Bar(&'a Bar, Grip),
    Ground,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grip {
    Start,
    End,
    Whole,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drag {
    Cursor,
    Scroll,
    Beat(usize, Minute),
    Shift {
        start: [f64; 2],
        grip: Grip,
        shift: Shift,
    },
    /// Over empty ground: to make a bar, or with Shift to select several.
    Sweep {
        rows: [usize; 2],
        minutes: [Minute; 2],
        selects: bool,
    },
}

impl<'a> Target<'a> {
    pub fn at(layout: &Layout<'a>, selected: &BTreeSet<BarId>, at @ [x, y]: [f64; 2]) -> Self {
        if y < HEADER {
            let is_near = |&beat: &Minute| y < PACING && (layout.x(beat) - x).abs() < 2.0 * GRIP;
            return layout.timeline.beats.iter().position(is_near).map_or(Self::Ruler, Self::Beat);
        } else if x > layout.window.size[0] - SCROLL_BAR + 2.0 {
            return Self::ScrollBar;
        } else if x < GUTTER {
            return Self::RowName(layout.row_at(y));
        }
        let Some((bar, area)) = layout.bar_at(at) else { return Self::Ground };
        let is_near = |gap: f64| gap < GRIP && area.width > 3.0 * GRIP;
        match bar.kind {
            // One too thin to aim at is not taken by chance: a click must select it first.
            _ if area.height < GRIP && !selected.contains(&bar.id) => Self::Ground,
            _ if is_near(x - area.x) => Self::Bar(bar, Grip::Start),
            _ if is_near(area.x + area.width - x) => Self::Bar(bar, Grip::End),
            BarKind::Ground => Self::Ground,
            _ => Self::Bar(bar, Grip::Whole),
        }
    }

    /// The pointer's shape, as CSS names it.
    pub fn shape(&self) -> &'static str {
        match self {
            Self::Ruler | Self::ScrollBar | Self::Beat(_) | Self::RowName(_) => "pointer",
            Self::Bar(_, Grip::Whole) => "grab",
            Self::Bar(..) => "ew-resize",
            Self::Ground => "crosshair",
        }
    }

    pub fn drag(
        &self,
        layout: &Layout<'_>,
        Pointer { at: start @ [x, y], held }: Pointer,
    ) -> Option<Drag> {
        let minute = layout.nearest_minute(x);
        Some(match *self {
            Self::Ruler => Drag::Cursor,
            Self::ScrollBar => Drag::Scroll,
            Self::Beat(beat) => Drag::Beat(beat, minute),
            Self::RowName(_) => return None,
            Self::Bar(_, grip) => Drag::Shift { start, grip, shift: Shift::default() },
            Self::Ground => Drag::Sweep {
                rows: [layout.row_at(y); 2],
                minutes: [minute; 2],
                selects: held.shift,
            },
        })
    }
}

impl Drag {
    pub fn pulled(self, layout: &Layout<'_>, Pointer { at: [x, y], held }: Pointer) -> Self {
        let minute = layout.nearest_minute(x);
        let row = layout.row_at(y);
        match self {
            Self::Cursor | Self::Scroll => self,
            Self::Beat(beat, _) => Self::Beat(beat, minute),
            Self::Shift { start, grip, .. } => {
                let by = layout.snapped((x - start[0]) / layout.scale);
                let rows = row as isize - layout.row_at(start[1]) as isize;
                let none = Shift { is_copy: held.copy, ..Shift::default() };
                let shift = match grip {
                    Grip::Start => Shift { from: by, ..none },
                    Grip::End => Shift { to: by, ..none },
                    Grip::Whole => Shift { from: by, to: by, rows, ..none },
                };
                Self::Shift { start, grip, shift }
            }
            Self::Sweep { rows: [first, _], minutes: [from, _], selects } => {
                let last = if selects { row } else { first };
                Self::Sweep { rows: [first, last], minutes: [from, minute], selects }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::author::timeline::layout::Window;
    use crate::pages::author::timeline::sample;

    fn point(layout: &Layout<'_>, row: usize, at: Minute) -> [f64; 2] {
        let area = layout.row(row);
        [layout.x(at), area.y + 0.75 * area.height]
    }

    fn drag(layout: &Layout<'_>, from: [f64; 2], to: [f64; 2], held: Held) -> Drag {
        let begun =
            Target::at(layout, &BTreeSet::new(), from).drag(layout, Pointer { at: from, held });
        begun.unwrap().pulled(layout, Pointer { at: to, held })
    }

    #[test]
    fn each_part_of_the_canvas_is_a_target_of_its_own() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Window::default());
        let rain = sample::rain(&timeline);
        let target = |at| Target::at(&layout, &BTreeSet::new(), at);
        let beat = layout.x(timeline.beats[2]);
        assert_eq!(target([beat, 20.0]), Target::Beat(2));
        assert_eq!(target([beat, HEADER - 5.0]), Target::Ruler);
        assert_eq!(target([20.0, layout.row(2).y + 1.0]), Target::RowName(2));
        assert_eq!(target(point(&layout, 1, rain.from)), Target::Bar(rain, Grip::Start));
        assert_eq!(target(point(&layout, 1, rain.from + 90)), Target::Bar(rain, Grip::Whole));
        assert_eq!(target(point(&layout, 1, rain.to)), Target::Bar(rain, Grip::End));
        assert_eq!(target(point(&layout, 2, rain.from)), Target::Ground);
    }

    #[test]
    fn a_whole_bar_changes_rows_and_an_end_only_stretches() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Window::default());
        let rain = sample::rain(&timeline);
        let shift = |at| {
            let to = point(&layout, 2, at + 62);
            match drag(&layout, point(&layout, 1, at), to, Held::default()) {
                Drag::Shift { shift, .. } => shift,
                other => panic!("{other:?} is no shift"),
            }
        };
        assert_eq!(shift(rain.from + 90), Shift { from: 60, to: 60, rows: 1, is_copy: false });
        assert_eq!(shift(rain.to), Shift { to: 60, ..Shift::default() });
    }

    #[test]
    fn a_sweep_stays_within_the_day_and_leaves_its_row_only_to_select() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Window::default());
        for (selects, rows) in [(false, [0, 0]), (true, [0, 2])] {
            let held = Held { shift: selects, copy: false };
            let swept = drag(&layout, point(&layout, 0, 100), point(&layout, 2, -50), held);
            assert_eq!(swept, Drag::Sweep { rows, minutes: [100, 0], selects });
        }
    }
}
