//! Where things lie on the timeline's canvas, in CSS pixels.

use figurines_core::tools::studio::timeline::{Bar, BarKind, Minute, Timeline};

pub const GUTTER: f64 = 112.0;
pub const PACING: f64 = 78.0;
/// The pacing strip and the ruler under it.
pub const HEADER: f64 = PACING + 22.0;
const MOST_PIXELS_A_MINUTE: f64 = 40.0;
/// A lane that has room for a name.
const TALL_LANE: f64 = 19.0;
const LEAST_ROW: f64 = 11.0;

/// What part of the timeline is in view.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    /// How many times the whole day would fill the canvas.
    pub zoom: f64,
    pub first_minute: f64,
    pub scrolled: f64,
    pub size: [f64; 2],
}

impl Default for Window {
    fn default() -> Self {
        Self { zoom: 1.0, first_minute: 0.0, scrolled: 0.0, size: [800.0, 600.0] }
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
}

impl<'a> Layout<'a> {
    /// Rows share the canvas while the whole day is in view, and grow as it is zoomed.
    pub fn new(timeline: &'a Timeline, mut window: Window) -> Self {
        let [width, height] = window.size;
        let length = f64::from(timeline.length());
        let whole = ((width - GUTTER - 8.0) / length).max(0.01);
        window.zoom = window.zoom.min(MOST_PIXELS_A_MINUTE / whole).max(1.0);
        let weight = |lanes: usize| 1.0 + (lanes as f64).sqrt();
        let share =
            (height - HEADER) / timeline.rows.iter().map(|row| weight(row.lanes)).sum::<f64>();
        let grown = ((window.zoom - 1.0) / 1.5).min(1.0);
        let mut tops = vec![0.0];
        for row in &timeline.rows {
            let tall = TALL_LANE * (row.lanes.max(1) + 1) as f64 + 4.0;
            let least = (share * weight(row.lanes)).min(1.6 * tall).max(LEAST_ROW);
            tops.push(tops[tops.len() - 1] + least + grown * (tall - least).max(0.0));
        }
        window.first_minute = window.first_minute.clamp(0.0, length - length / window.zoom);
        window.scrolled = window.scrolled.min(tops[tops.len() - 1] - (height - HEADER)).max(0.0);
        Self { timeline, scale: whole * window.zoom, window, tops }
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

    /// A row's top is left to its ground.
    pub fn bar(&self, row: usize, bar: &Bar) -> Area {
        let whole = self.row(row);
        let lanes = self.timeline.rows[row].lanes.max(bar.lane + 1) as f64;
        let x = self.x(bar.from);
        let width = (f64::from(bar.to - bar.from) * self.scale).max(3.0);
        let ground = if whole.height >= TALL_LANE * (lanes + 1.0) { 1.0 } else { 0.25 };
        let lane = (whole.height - 2.0) / (lanes + ground);
        if bar.kind == BarKind::Ground {
            return Area { x, width, ..whole };
        }
        let y = whole.y + whole.height - 1.0 - lane * (lanes - bar.lane as f64);
        Area { x, y, width, height: lane - (lane / 9.0).min(3.0) }
    }

    pub fn bar_at(&self, [x, y]: [f64; 2]) -> Option<(&'a Bar, Area)> {
        let row = self.row_at(y);
        let mut bars =
            self.timeline.rows[row].bars.iter().rev().map(|bar| (bar, self.bar(row, bar)));
        bars.find(|(_, it)| {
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

    const CLOSE: Window =
        Window { zoom: 20.0, first_minute: 0.0, scrolled: 0.0, size: [800.0, 150.0] };

    #[test]
    fn at_first_the_whole_day_and_every_row_are_in_view() {
        let timeline = sample::timeline();
        let layout = Layout::new(&timeline, Window::default());
        assert_eq!([0, timeline.length()].map(|at| layout.x(at).round()), [GUTTER, 792.0]);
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
        assert_eq!(end.x(timeline.length()).round(), 792.0);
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
