//! A height at each point of a grid, and the lines along which it can be cut.

use std::collections::BTreeMap;

use crate::protocol::board::Point;

#[derive(Clone)]
pub struct Field {
    pub width: usize,
    pub heights: Vec<f64>,
}

impl Field {
    pub fn new([width, depth]: [usize; 2], mut height: impl FnMut(Point) -> f64) -> Self {
        let at = |cell: usize| Point::new((cell % width) as f64, (cell / width) as f64);
        Self { width, heights: (0..width * depth).map(|cell| height(at(cell))).collect() }
    }

    pub fn depth(&self) -> usize {
        self.heights.len() / self.width
    }

    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.heights.len()
    }

    pub fn point(&self, cell: usize) -> Point {
        Point::new((cell % self.width) as f64, (cell / self.width) as f64)
    }

    /// The nearest.
    pub fn cell(&self, at: Point) -> usize {
        (at.y.round() as usize).min(self.depth() - 1) * self.width
            + (at.x.round() as usize).min(self.width - 1)
    }

    /// Up to eight.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, depth) = (self.width, self.depth());
        let span = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
        let around = span(cell / width, depth)
            .flat_map(move |y| span(cell % width, width).map(move |x| y * width + x));
        around.filter(move |&it| it != cell)
    }

    pub fn map(&self, mut change: impl FnMut(usize, f64) -> f64) -> Self {
        Self {
            width: self.width,
            heights: self.heights.iter().enumerate().map(|(cell, &it)| change(cell, it)).collect(),
        }
    }

    /// The height that this share of it lies under.
    pub fn quantile(&self, share: f64) -> f64 {
        let mut heights = self.heights.clone();
        heights.sort_by(f64::total_cmp);
        heights[((heights.len() - 1) as f64 * share) as usize]
    }

    /// The rings round all that is above 0, by marching squares. A hole's runs the other way.
    pub fn rings(&self) -> Vec<Vec<Point>> {
        let [width, depth] = [self.width, self.depth()].map(|it| it as i32);
        // Beyond the edge it falls away, so that every ring closes there.
        let height = |(x, y): (i32, i32)| match (0..width).contains(&x) && (0..depth).contains(&y) {
            true => self.heights[(y * width + x) as usize],
            false => f64::NEG_INFINITY,
        };
        // From the side by which a line enters a square to that by which it leaves, each with its higher end first.
        let mut next = BTreeMap::new();
        for (x, y) in (-1..depth).flat_map(|y| (-1..width).map(move |x| (x, y))) {
            let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
            let is_above = corners.map(|it| height(it) > 0.0);
            for from in (0..4).filter(|&it| is_above[it] && !is_above[(it + 1) % 4]) {
                let to =
                    (2..=4).map(|step| (from + step) % 4).find(|&it| is_above[it]).unwrap_or(from);
                next.insert(
                    [corners[from], corners[(from + 1) % 4]],
                    [corners[to], corners[(to + 3) % 4]],
                );
            }
        }
        let crossing = |[high, low]: [(i32, i32); 2]| {
            let [from, to] = [high, low].map(|(x, y)| Point::new(x.into(), y.into()));
            from + (to - from) * (height(high) / (height(high) - height(low)))
        };
        let mut rings = Vec::new();
        while let Some((first, mut side)) = next.pop_first() {
            let mut ring = vec![crossing(first)];
            while let Some(onward) = next.remove(&side) {
                ring.push(crossing(std::mem::replace(&mut side, onward)));
            }
            rings.push(ring);
        }
        rings
    }
}
