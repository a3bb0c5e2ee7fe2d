//! Where things lie on the timeline's canvas, in CSS pixels.

use figurines_core::studio::timeline::{Bar, BarKind, Minute, Timeline};

pub const GUTTER: f64 = 112.0;
pub const PACING: f64 = 78.0;
/// The pacing strip and the ruler under it.
pub const HEADER: f64 = PACING + 22.0;
const MOST_PIXELS_A_MINUTE: f64 = 40.0;
/// A lane that has room for a name.
pub const TALL_LANE: f64 = 19.0;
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
        let ([width, height], length) = (window.size, f64::from(timeline.length()));
        let whole = ((width - GUTTER - 8.0) / length).max(0.01);
        window.zoom = window.zoom.min(MOST_PIXELS_A_MINUTE / whole).max(1.0);
        let weight = |lanes: usize| 1.0 + (lanes as f64).sqrt();
        let share =
            (height - HEADER) / timeline.rows.iter().map(|row| weight(row.lanes)).sum::<f64>();
        let (grown, mut tops) = (((window.zoom - 1.0) / 1.5).min(1.0), vec![0.0]);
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

    pub fn minute(&self, x: f64) -> f64 {
        self.window.first_minute + (x - GUTTER) / self.scale
    }

    /// The minutes that a drag or a key moves by.
    pub fn step(&self) -> Minute {
        [1, 5].into_iter().find(|&step| f64::from(step) * self.scale >= 7.0).unwrap_or(10)
    }

    pub fn snapped(&self, minutes: f64) -> Minute {
        (minutes / f64::from(self.step())).round() as Minute * self.step()
    }

    pub fn row_at(&self, y: f64) -> usize {
        self.tops[1..self.tops.len() - 1]
            .partition_point(|&top| top <= y - HEADER + self.window.scrolled)
    }

    pub fn rows_in_view(&self) -> std::ops::RangeInclusive<usize> {
        self.row_at(HEADER)..=self.row_at(self.window.size[1])
    }

    pub fn row(&self, row: usize) -> Area {
        let (y, height) =
            (HEADER + self.tops[row] - self.window.scrolled, self.tops[row + 1] - self.tops[row]);
        Area { x: GUTTER, y, width: self.window.size[0] - GUTTER, height }
    }

    /// How far down the canvas is scrolled, and how much of the rows it shows, each from 0 to 1.
    pub fn scroll_bar(&self) -> (f64, f64) {
        let all = self.tops[self.tops.len() - 1];
        (self.window.scrolled / all, (self.window.size[1] - HEADER) / all)
    }

    /// A row's top is left to its ground.
    pub fn bar(&self, row: usize, bar: &Bar) -> Area {
        let (whole, lanes) =
            (self.row(row), self.timeline.rows[row].lanes.max(bar.lane + 1) as f64);
        let (x, width) = (self.x(bar.from), (f64::from(bar.to - bar.from) * self.scale).max(3.0));
        let lane = (whole.height - 2.0)
            / (lanes + if whole.height >= TALL_LANE * (lanes + 1.0) { 1.0 } else { 0.25 });
        match bar.kind {
            BarKind::Ground => Area { x, width, ..whole },
            _ => Area {
                x,
                width,
                y: whole.y + whole.height - 1.0 - lane * (lanes - bar.lane as f64),
                height: lane - (lane / 9.0).min(3.0),
            },
        }
    }

    pub fn bar_at(&self, [x, y]: [f64; 2]) -> Option<(&'a Bar, Area)> {
        let row = self.row_at(y);
        let bars = self.timeline.rows[row].bars.iter().rev().map(|bar| (bar, self.bar(row, bar)));
        bars.into_iter().find(|(_, it)| {
            (it.x - 1.0..=it.x + it.width + 1.0).contains(&x)
                && (it.y..=it.y + it.height + 1.0).contains(&y)
        })
    }

    /// The window at another zoom, with what is under this point staying there.
    pub fn zoomed(&self, factor: f64, [x, y]: [f64; 2]) -> Window {
        let zoomed =
            Self::new(self.timeline, Window { zoom: self.window.zoom * factor, ..self.window });
        let (row, window) = (self.row_at(y), zoomed.window);
        let (old, new) = (self.row(row), zoomed.row(row));
        let scrolled = window.scrolled + new.y + (y - old.y) / old.height * new.height - y;
        Window { first_minute: self.minute(x) - (x - GUTTER) / zoomed.scale, scrolled, ..window }
    }

    /// The window, moved as little as brings this place and time into view.
    pub fn showing(&self, row: usize, at: Minute) -> Window {
        let (area, x, [width, height]) = (self.row(row), self.x(at), self.window.size);
        let first_minute =
            self.window.first_minute + (x - x.min(width - 40.0).max(GUTTER + 40.0)) / self.scale;
        Window {
            first_minute,
            scrolled: self.window.scrolled + area.y - area.y.min(height - area.height).max(HEADER),
            ..self.window
        }
    }
}
