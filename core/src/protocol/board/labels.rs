//! Finding room for names beside their arrows.

use std::f64::consts::TAU;

use super::{Edge, FIGURINE_SPACING, Point, Segment};
use crate::town::Millimetres;

const BEARINGS: u32 = 16;
/// What a label pays for each thing that it covers, in millimetres further from its figurine.
const COVERING_AN_END: f64 = 400.0;
const COVERING_AN_ARROW: f64 = 70.0;

/// A rectangle that lies square to the table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plate {
    pub centre: Point,
    /// Half of its extent, across the table and down it.
    pub half: Point,
}

pub struct Label<'a> {
    pub text: &'a str,
    /// It stands near the start. For a figurine that stays put, both ends are the same.
    pub path: Segment,
}

impl Plate {
    /// The height of a line, in font sizes.
    pub const LINE: f64 = 1.4;

    /// For writing of this length and height that is read from `edge`.
    pub fn facing(edge: Edge, centre: Point, length: f64, height: f64) -> Self {
        let is_sideways = edge.reading().x == 0.0;
        let half =
            if is_sideways { Point::new(height, length) } else { Point::new(length, height) };
        Self { centre, half: half * 0.5 }
    }

    /// The room to leave for `text`, whatever the font. The projector squeezes what is wider.
    pub fn length_of(text: &str, font_size: f64) -> f64 {
        font_size
            * (0.7 + text.chars().map(|it| if it < '\u{1100}' { 0.58 } else { 1.0 }).sum::<f64>())
    }

    pub fn overlaps(self, other: Self) -> bool {
        let apart = self.centre - other.centre;
        apart.x.abs() < self.half.x + other.half.x && apart.y.abs() < self.half.y + other.half.y
    }

    pub fn corners(self) -> [Point; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| self.centre + Point::new(x * self.half.x, y * self.half.y))
    }

    /// Its point that is nearest to `at`.
    pub fn nearest(self, at: Point) -> Point {
        let least = self.centre - self.half;
        let most = self.centre + self.half;
        Point::new(at.x.clamp(least.x, most.x), at.y.clamp(least.y, most.y))
    }

    /// Moved as little as puts it on the table.
    pub fn kept_on(self, table: Millimetres) -> Self {
        let most = Point::from(table) - self.half;
        let x = self.centre.x.min(most.x).max(self.half.x);
        let y = self.centre.y.min(most.y).max(self.half.y);
        Self { centre: Point::new(x, y), ..self }
    }

    fn is_crossed_by(self, path: Segment) -> bool {
        let [a, b, c, d] = self.corners();
        path.crosses(Segment { from: a, to: c }) || path.crosses(Segment { from: b, to: d })
    }
}

/// A plate for each label that the table has room for, and none on another. They keep off the
/// arrows where they can.
pub fn place_labels(
    labels: &[Label<'_>],
    list: Option<Plate>,
    edge: Edge,
    font_size: f64,
    table: Millimetres,
) -> Vec<Option<Plate>> {
    let mut placed: Vec<Option<Plate>> = Vec::new();
    for Label { text, path } in labels {
        let length = Plate::length_of(text, font_size);
        let shape = Plate::facing(edge, path.from, length, Plate::LINE * font_size);
        let mut best = None::<(f64, Plate)>;
        let gaps = (1..)
            .map(|ring| FIGURINE_SPACING * f64::from(ring))
            .take_while(|&gap| gap < Point::from(table).length());
        for gap in gaps {
            if best.is_some_and(|(cost, _)| cost <= gap + FIGURINE_SPACING) {
                break;
            }
            for bearing in 0..BEARINGS {
                let (y, x) = (TAU * f64::from(bearing) / f64::from(BEARINGS)).sin_cos();
                let out = 1.0 / x.abs().max(y.abs());
                let centre = path.from
                    + Point::new(x * out * (shape.half.x + gap), y * out * (shape.half.y + gap));
                let plate = Plate { centre, ..shape }.kept_on(table);
                let spaced = Plate { half: plate.half + Point::new(3.0, 3.0), ..plate };
                if !placed.iter().flatten().chain(&list).any(|it| it.overlaps(spaced)) {
                    let cost =
                        (plate.nearest(path.from) - path.from).length() + covering(plate, labels);
                    best = best.filter(|it| it.0 <= cost).or(Some((cost, plate)));
                }
            }
        }
        placed.push(best.map(|(_, plate)| plate));
    }
    placed
}

/// One plate for all the labels, a line each, at the place along `edge` where it covers least.
pub fn place_list(labels: &[Label<'_>], edge: Edge, font_size: f64, table: Millimetres) -> Plate {
    let length = labels.iter().map(|it| Plate::length_of(it.text, font_size)).fold(0.0, f64::max);
    let height = Plate::LINE * font_size * (labels.len() as f64 + 0.5);
    let places = [4, 3, 5, 2, 6, 1, 7, 0, 8].map(|eighths| {
        let foot = edge.foot(Point::from(table) * (f64::from(eighths) / 8.0), table);
        let inward = edge.reading().to_the_left() * (height / 2.0 + 2.0 * font_size);
        Plate::facing(edge, foot + inward, length, height).kept_on(table)
    });
    let cost = |plate: &Plate| covering(*plate, labels);
    places.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(places[0])
}

fn covering(plate: Plate, labels: &[Label<'_>]) -> f64 {
    let clearance = Point::new(FIGURINE_SPACING, FIGURINE_SPACING) * 0.8;
    let costs = labels.iter().map(|Label { path, .. }| {
        let ends = [path.from, path.to]
            .into_iter()
            .filter(|&centre| plate.overlaps(Plate { centre, half: clearance }));
        COVERING_AN_END * ends.count() as f64
            + COVERING_AN_ARROW * f64::from(plate.is_crossed_by(*path))
    });
    costs.sum()
}
