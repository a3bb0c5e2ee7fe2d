//! The ground of a first map: a field of noise on a slope, cut into sea, sand, river and greens.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::field::Field;
use super::lines::{area, corners, path, smooth};
use crate::dice::Dice;
use crate::protocol::board::Point;
use crate::town::{Millimetres, Outline};

/// Along the table's longer side.
const CELLS: f64 = 140.0;

pub struct Land {
    /// The millimetres from one cell to the next, across and down.
    step: Point,
    /// Above 0 it is dry.
    pub height: Field,
    /// The same before the river was cut.
    pub coast: Field,
    pub greens: Field,
    /// From 0 to 1. It makes a street wander.
    pub roughness: Field,
}

impl Land {
    /// With `wetness` at 1 it has as much water as the seed gives it. `dry` are discs that must be land.
    pub fn new(size: Millimetres, seed: u32, wetness: f64, dry: &[(Point, f64)]) -> Self {
        let table = Point::from(size.map(|it| it.max(1)));
        let cells =
            [table.x, table.y].map(|it| (it / table.x.max(table.y) * CELLS).ceil() as usize + 1);
        let step = Point::new(table.x / (cells[0] - 1) as f64, table.y / (cells[1] - 1) as f64);
        let dice = &mut Dice::new(seed.into());
        let seaward =
            Point::new(f64::from(dice.below(201)) - 100.5, f64::from(dice.below(201)) - 100.5)
                .unit();
        let sea = f64::from(20 + dice.below(14)) / 100.0 * wetness;
        let hills = noise(cells, 48.0, 4, dice);
        let slope = hills.map(|cell, it| it - 0.95 * hills.point(cell).dot(seaward) / CELLS);
        let level = slope.quantile(sea);
        let in_millimetres =
            |cell| Point::new(slope.point(cell).x * step.x, slope.point(cell).y * step.y);
        let clearance = |cell| {
            dry.iter()
                .map(|(at, radius)| 1.0 - (in_millimetres(cell) - *at).length() / radius)
                .fold(f64::MIN, f64::max)
        };
        let coast = slope.map(|cell, it| (it - level).max(0.12 * clearance(cell)));
        let meadows = noise(cells, 24.0, 3, dice);
        let lush = meadows.quantile(0.7);
        let mut land = Self {
            step,
            greens: meadows.map(|cell, it| (it - lush).min(coast.heights[cell] - 0.04)),
            roughness: noise(cells, 14.0, 2, dice),
            height: coast.clone(),
            coast,
        };
        if wetness > 0.6 {
            land.cut_river(dice, clearance);
        }
        land
    }

    /// From high ground at the table's edge, by the valleys, widening as it goes.
    fn cut_river(&mut self, dice: &mut Dice, clearance: impl Fn(usize) -> f64) -> Option<()> {
        let field = &self.coast;
        let high = field.quantile(0.7);
        let springs = field
            .cells()
            .filter(|&it| field.neighbours(it).count() < 8 && field.heights[it] > high);
        let spring = *dice.pick(&Vec::from_iter(springs))?;
        let deep = field.quantile(0.1).min(0.0);
        let cost = |cell: usize| {
            let at = field.point(cell);
            let to_edge =
                at.x.min(at.y).min(field.width as f64 - at.x).min(field.depth() as f64 - at.y);
            let rough = self.roughness.heights[cell];
            0.2 + 40.0 * rough * rough * rough
                + (22.0 - to_edge).max(0.0)
                + if clearance(cell) > -0.2 { 1e3 } else { 0.0 }
        };
        let mut course = Vec::from_iter(
            cheapest_way(field, spring, |it| field.heights[it] <= deep, cost)?
                .iter()
                .map(|&it| field.point(it)),
        );
        smooth(&mut course, 6, |_| false);
        self.height = field.map(|cell, height| {
            let widths = course.iter().zip(0..).map(|(at, nth)| {
                (field.point(cell) - *at).length()
                    - 1.0
                    - 1.3 * f64::from(nth) / course.len() as f64
            });
            height.min(0.012 * widths.fold(f64::MAX, f64::min))
        });
        Some(())
    }

    pub fn millimetres(&self, at: Point) -> Point {
        Point::new(at.x * self.step.x, at.y * self.step.y)
    }

    pub fn place(&self, cell: usize) -> Point {
        self.millimetres(self.height.point(cell))
    }

    pub fn cell(&self, at: Point) -> usize {
        self.height.cell(Point::new(at.x / self.step.x, at.y / self.step.y))
    }

    /// Whether a disc has no water in it, as far as its middle and two rings tell.
    pub fn is_dry(&self, at: Point, radius: f64) -> bool {
        let headings =
            (0..9).map(|nth| Point::new(f64::from(nth % 3 - 1), f64::from(nth / 3 - 1)).unit());
        let mut points =
            headings.flat_map(|it| [0.35, 0.7, 1.0].map(|share| at + it * (share * radius)));
        points.all(|it| self.height.heights[self.cell(it)] > 0.0)
    }

    /// For each cell, whether it is of the largest piece of land. A river parts nothing, as it can be bridged.
    pub fn mainland(&self) -> Vec<bool> {
        let field = &self.coast;
        let mut unseen = Vec::from_iter(field.heights.iter().map(|&it| it > 0.0));
        let mut largest = Vec::new();
        for start in field.cells() {
            let mut piece = Vec::from_iter(std::mem::take(&mut unseen[start]).then_some(start));
            let mut done = 0;
            while let Some(&cell) = piece.get(done) {
                piece.extend(field.neighbours(cell).filter(|&it| std::mem::take(&mut unseen[it])));
                done += 1;
            }
            largest = std::cmp::max_by_key(largest, piece, Vec::len);
        }
        largest.into_iter().for_each(|cell| unseen[cell] = true);
        unseen
    }

    /// All of a field that is above 0, as one outline.
    pub fn outline(&self, field: &Field) -> Vec<Outline> {
        let far = field.point(field.heights.len() - 1);
        let rings = field.rings().into_iter().filter(|it| area(it) > 7.0).map(|mut ring| {
            smooth(&mut ring, 2, |it| it.x * it.y == 0.0 || it.x == far.x || it.y == far.y);
            path(
                &Vec::from_iter(corners(&ring, 0.05).into_iter().map(|it| self.millimetres(it))),
                1.0,
            ) + "Z"
        });
        Vec::from_iter(Some(String::from_iter(rings)).filter(|it| !it.is_empty()).map(Outline))
    }
}

/// From 0 to 1: blotches of about `span` cells, with ever finer and fainter ones over them.
fn noise(cells: [usize; 2], span: f64, octaves: u32, dice: &mut Dice) -> Field {
    let octaves = Vec::from_iter((0..octaves).map(|nth| {
        let fineness = f64::from(1 << nth);
        let knots = cells.map(|it| (it as f64 * fineness / span) as usize + 2);
        (fineness, Field::new(knots, |_| f64::from(dice.below(1_000)) / 1_000.0))
    }));
    let whole: f64 = octaves.iter().map(|it| 1.0 / it.0).sum();
    Field::new(cells, |at| {
        let layers = octaves.iter().map(|(fineness, knots)| {
            let at = at * (fineness / span);
            let cell = at.y as usize * knots.width + at.x as usize;
            let blend =
                |a: f64, b: f64, share: f64| a + (b - a) * share * share * (3.0 - 2.0 * share);
            let row =
                |cell: usize| blend(knots.heights[cell], knots.heights[cell + 1], at.x.fract());
            blend(row(cell), row(cell + knots.width), at.y.fract()) / fineness
        });
        layers.sum::<f64>() / whole
    })
}

/// By Dijkstra's method. `cost` is that of going one cell's length into a cell.
pub fn cheapest_way(
    field: &Field,
    from: usize,
    is_goal: impl Fn(usize) -> bool,
    cost: impl Fn(usize) -> f64,
) -> Option<Vec<usize>> {
    let mut best = vec![(u64::MAX, from); field.heights.len()];
    best[from].0 = 0;
    let mut frontier = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((so_far, cell))) = frontier.pop() {
        if is_goal(cell) {
            let mut way = Vec::from_iter(std::iter::successors(Some(cell), |&it| {
                (it != from).then(|| best[it].1)
            }));
            way.reverse();
            return Some(way);
        }
        for next in field.neighbours(cell).filter(|_| so_far == best[cell].0).collect::<Vec<_>>() {
            let total = so_far
                + (100.0 * cost(next) * (field.point(next) - field.point(cell)).length()) as u64
                + 1;
            if total < best[next].0 {
                best[next] = (total, cell);
                frontier.push(Reverse((total, next)));
            }
        }
    }
    None
}
