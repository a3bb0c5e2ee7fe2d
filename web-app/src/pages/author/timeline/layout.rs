//! Where things lie on the timeline's canvas, in CSS pixels.

use figurines_core::tools::studio::timeline::{Bar, BarKind, Minute, Row, Timeline};

pub const GUTTER: f64 = 124.0;
pub const PACING: f64 = 78.0;
/// The pacing strip, and under it the rulers of the story's hours and the run's days.
pub const HEADER: f64 = PACING + 38.0;
const MOST_PIXELS_A_MINUTE: f64 = 40.0;
/// It has room for a name.
const LANE: f64 = 20.0;
const LEAST_ROW: f64 = 11.0;
/// A guess that spares measuring.
pub const LETTER: f64 = 5.9;
pub const LONGEST_LABEL: usize = 28;
/// For the mark of its arc, or after a rehearsal for its reach.
const BEFORE_A_LABEL: f64 = 44.0;
pub const SCROLL_BAR: f64 = 12.0;

/// What part of the timeline is in view.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    /// How many times the whole day would fill the canvas.
    pub zoom: f64,
    pub first_minute: f64,
    pub scrolled: f64,
    pub size: [f64; 2],
    /// All the rows share the canvas, and so have no room for labels.
    pub is_overview: bool,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            first_minute: 0.0,
            scrolled: 0.0,
            size: [800.0, 600.0],
            is_overview: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Layout<'a> {
    pub timeline: &'a Timeline,
    pub window: Window,
    /// Pixels a minute.
    pub scale: f64,
    /// Of each row, and the bottom of the last, before scrolling.
    tops: Vec<f64>,
    /// Of each row: the lane of each of its bars, and how many lanes that makes.
    lanes: Vec<(Vec<usize>, usize)>,
}

impl<'a> Layout<'a> {
    pub fn new(timeline: &'a Timeline, mut window: Window) -> Self {
        let [width, height] = window.size;
        let length = f64::from(timeline.length());
        let whole = ((width - GUTTER - SCROLL_BAR) / length).max(0.01);
        window.zoom = window.zoom.min(MOST_PIXELS_A_MINUTE / whole).max(1.0);
        window.first_minute = window.first_minute.clamp(0.0, length - length / window.zoom);
        let mut layout = Self {
            timeline,
            scale: whole * window.zoom,
            window,
            tops: vec![0.0],
            lanes: Vec::new(),
        };
        layout.lanes = timeline.rows.iter().map(|row| layout.share_lanes(row)).collect();
        let weight = |lanes: usize| 1.0 + (lanes as f64).sqrt();
        let share = (height - HEADER) / layout.lanes.iter().map(|it| weight(it.1)).sum::<f64>();
        let mut bottom = 0.0;
        for &(_, lanes) in &layout.lanes {
            // There is always an empty strip to drag on.
            let tall = LANE * (lanes.max(1) + 1) as f64 + 4.0;
            let shared = (share * weight(lanes)).min(1.6 * tall);
            bottom += shared.max(if window.is_overview { LEAST_ROW } else { tall });
            layout.tops.push(bottom);
        }
        layout.window.scrolled = window.scrolled.min(bottom - (height - HEADER)).max(0.0);
        layout
    }

    /// No bar runs into another, or into another's label.
    fn share_lanes(&self, row: &Row) -> (Vec<usize>, usize) {
        let extents = row.bars.iter().enumerate().filter(|it| it.1.kind != BarKind::Ground).map(
            |(nth, bar)| {
                let label =
                    self.label(bar).filter(|_| !self.window.is_overview).unwrap_or(self.span(bar));
                (nth, label[0].min(self.span(bar)[0]), label[1].max(self.span(bar)[1]))
            },
        );
        let mut extents = Vec::from_iter(extents);
        extents.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut lanes = vec![0; row.bars.len()];
        let mut ends = Vec::<f64>::new();
        for (nth, from, to) in extents {
            lanes[nth] = ends.iter().position(|&end| end <= from + 0.01).unwrap_or(ends.len());
            ends.resize(ends.len().max(lanes[nth] + 1), 0.0);
            ends[lanes[nth]] = to;
        }
        (lanes, ends.len())
    }

    /// Its left and its right.
    fn span(&self, bar: &Bar) -> [f64; 2] {
        [self.x(bar.from), self.x(bar.to).max(self.x(bar.from) + 5.0)]
    }

    /// The left and the right of its label, if that does not fit within it. It goes after it, or late in
    /// the day before.
    pub fn label(&self, bar: &Bar) -> Option<[f64; 2]> {
        let [left, right] = self.span(bar);
        let width = BEFORE_A_LABEL + LETTER * bar.label.chars().count().min(LONGEST_LABEL) as f64;
        let has_room_after = right + width <= self.x(self.timeline.length());
        (right - left < width).then_some(if has_room_after {
            [right, right + width]
        } else {
            [left - width, left]
        })
    }

    pub fn x(&self, at: Minute) -> f64 {
        GUTTER + (f64::from(at) - self.window.first_minute) * self.scale
    }

    fn minute(&self, x: f64) -> f64 {
        self.window.first_minute + (x - GUTTER) / self.scale
    }

    /// The minutes that a drag or a key moves by.
    pub fn step(&self) -> Minute {
        [1, 5].into_iter().find(|&step| f64::from(step) * self.scale >= 7.0).unwrap_or(10)
    }

    pub fn snapped(&self, minutes: f64) -> Minute {
        (minutes / f64::from(self.step())).round() as Minute * self.step()
    }

    pub fn nearest_minute(&self, x: f64) -> Minute {
        self.snapped(self.minute(x)).clamp(0, self.timeline.length())
    }

    pub fn row_at(&self, y: f64) -> usize {
        self.tops[1..self.tops.len() - 1]
            .partition_point(|&top| top <= y - HEADER + self.window.scrolled)
    }

    pub fn rows_in_view(&self) -> std::ops::RangeInclusive<usize> {
        self.row_at(HEADER)..=self.row_at(self.window.size[1])
    }

    pub fn row(&self, row: usize) -> Area {
        let y = HEADER + self.tops[row] - self.window.scrolled;
        let height = self.tops[row + 1] - self.tops[row];
        Area { x: GUTTER, y, width: self.window.size[0] - GUTTER, height }
    }

    /// How far down the canvas is scrolled, and how much of the rows it shows, each from 0 to 1.
    pub fn scroll_bar(&self) -> (f64, f64) {
        let all = self.tops[self.tops.len() - 1];
        (self.window.scrolled / all, (self.window.size[1] - HEADER) / all)
    }

    /// The window with its scroll bar's middle at this height.
    pub fn scrolled_to(&self, y: f64) -> Window {
        let seen = self.window.size[1] - HEADER;
        Window {
            scrolled: (y - HEADER) / seen * self.tops[self.tops.len() - 1] - seen / 2.0,
            ..self.window
        }
    }

    /// Those of one row. Its top is left to its ground.
    pub fn bars(&self, row: usize) -> impl DoubleEndedIterator<Item = (&'a Bar, Area)> {
        let lanes = self.lanes[row].0.iter();
        self.timeline.rows[row]
            .bars
            .iter()
            .zip(lanes)
            .map(move |(bar, &lane)| (bar, self.bar(row, bar, lane)))
    }

    pub fn bar(&self, row: usize, bar: &Bar, lane: usize) -> Area {
        let whole = self.row(row);
        let lanes = self.lanes[row].1.max(lane + 1) as f64;
        let [x, right] = self.span(bar);
        let width = right - x;
        if bar.kind == BarKind::Ground {
            return Area { x, width, ..whole };
        }
        let ground = if whole.height >= LANE * (lanes + 1.0) { 1.0 } else { 0.25 };
        let height = ((whole.height - 2.0) / (lanes + ground)).min(1.2 * LANE);
        let y = whole.y + whole.height - 1.0 - height * (lanes - lane as f64);
        Area { x, y, width, height: height - (height / 9.0).min(3.0) }
    }

    pub fn lane(&self, row: usize, bar: &Bar) -> Option<usize> {
        Some(
            self.lanes[row].0
                [self.timeline.rows[row].bars.iter().position(|it| it.id == bar.id)?],
        )
    }

    pub fn bar_at(&self, [x, y]: [f64; 2]) -> Option<(&'a Bar, Area)> {
        self.bars(self.row_at(y)).rfind(|(_, it)| {
            (it.x - 1.0..=it.x + it.width + 1.0).contains(&x)
                && (it.y..=it.y + it.height + 1.0).contains(&y)
        })
    }

    pub fn scrolled(&self, [across, down]: [f64; 2]) -> Window {
        let first_minute = self.window.first_minute + across / self.scale;
        Window { first_minute, scrolled: self.window.scrolled + down, ..self.window }
    }

    /// The window at another zoom, with what is under this point staying there.
    pub fn zoomed(&self, factor: f64, [x, y]: [f64; 2]) -> Window {
        let zoomed =
            Self::new(self.timeline, Window { zoom: self.window.zoom * factor, ..self.window });
        let row = self.row_at(y);
        let window = zoomed.window;
        let old = self.row(row);
        let new = zoomed.row(row);
        let scrolled = window.scrolled + new.y + (y - old.y) / old.height * new.height - y;
        Window { first_minute: self.minute(x) - (x - GUTTER) / zoomed.scale, scrolled, ..window }
    }

    /// The window, moved as little as brings this place and time into view.
    pub fn showing(&self, row: usize, at: Minute) -> Window {
        let area = self.row(row);
        let x = self.x(at);
        let [width, height] = self.window.size;
        let across = x - x.min(width - 40.0).max(GUTTER + 40.0);
        let down = area.y - area.y.min(height - area.height).max(HEADER);
        self.scrolled([across, down])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::author::timeline::sample;

    const CLOSE: Window = Window {
        zoom: 20.0,
        first_minute: 0.0,
        scrolled: 0.0,
        size: [800.0, 150.0],
        is_overview: false,
    };

    #[test]
    fn at_first_the_whole_day_and_every_row_are_in_view() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Window::default());
        assert_eq!([0, timeline.length()].map(|at| layout.x(at).round()), [GUTTER, 788.0]);
        assert_eq!(layout.rows_in_view(), 0..=2);
        assert_eq!([0, 1, 2].map(|row| layout.row_at(layout.row(row).y + 1.0)), [0, 1, 2]);
    }

    #[test]
    fn zooming_keeps_the_minute_under_the_pointer_and_makes_steps_finer() {
        let timeline = sample::timeline();
        let whole = Layout::new(&timeline, Window::default());
        let close = Layout::new(&timeline, whole.zoomed(30.0, [400.0, 200.0]));
        assert!((whole.minute(400.0) - close.minute(400.0)).abs() < 1e-6);
        assert_eq!([whole.step(), close.step()], [10, 1]);
    }

    #[test]
    fn scrolling_stops_at_the_ends() {
        let timeline = sample::timeline();
        let scroll = |by| Layout::new(&timeline, Layout::new(&timeline, CLOSE).scrolled([by; 2]));
        assert!(scroll(-1e6).window == CLOSE);
        let end = scroll(1e6);
        assert_eq!(end.x(timeline.length()).round(), 788.0);
        assert_eq!((end.row(2).y + end.row(2).height).round(), 150.0);
    }

    #[test]
    fn a_far_place_and_time_are_brought_into_view() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Layout::new(&timeline, CLOSE).showing(2, 600));
        assert!((GUTTER..800.0).contains(&layout.x(600)));
        assert!(layout.rows_in_view().contains(&2));
    }
}
