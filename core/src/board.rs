//! The geometry of the table, in millimetres. Pages only draw what is worked out here.

use std::f64::consts::PI;
use std::ops::{Add, Mul, Sub};

use crate::ids::PlayerId;
use crate::town::Footprint;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The room that one figurine takes.
pub const FIGURINE_SPACING: f64 = 24.0;
/// The room under a destination that arrows leave for its label.
const LABEL_DEPTH: f64 = 42.0;
const HEAD_LENGTH: f64 = 34.0;
const HEAD_HALF_WIDTH: f64 = 15.0;
/// How many differently bowed arrows can join the same two places.
const LANES: u32 = 5;

/// A quadratic curve from the edge of one destination to the edge of another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrow {
    pub start: Point,
    pub control: Point,
    pub tip: Point,
}

impl Arrow {
    /// It bows to the traveller's left, so arrows in opposite directions never lie on each other.
    pub fn between(from: &Footprint, to: &Footprint, traveller: PlayerId) -> Self {
        let (a, b) = (from.centre(), to.centre());
        let bow = 0.10 + 0.05 * f64::from(traveller.0 % LANES);
        let control = (a + b) * 0.5 + (b - a).to_the_left() * bow;
        let edge = |it: &Footprint| {
            let heading = (control - it.centre()).unit();
            it.centre() + heading * (it.radius() + LABEL_DEPTH * heading.y.max(0.0))
        };
        Self { start: edge(from), control, tip: edge(to) }
    }

    /// The point `share` of the way along.
    pub fn at(self, share: f64) -> Point {
        self.up_to(share).tip
    }

    /// The first `share` of the curve, as an arrow of its own.
    pub fn up_to(self, share: f64) -> Self {
        let between = |a: Point, b: Point| a + (b - a) * share;
        let control = between(self.start, self.control);
        Self { start: self.start, control, tip: between(control, between(self.control, self.tip)) }
    }

    /// Where the line ends and the head begins, and the head's two back corners.
    pub fn head(self) -> (Point, [Point; 2]) {
        let heading = (self.tip - self.control).unit();
        let (neck, across) =
            (self.tip - heading * HEAD_LENGTH, heading.to_the_left() * HEAD_HALF_WIDTH);
        (neck, [neck + across, neck - across])
    }
}

impl Footprint {
    pub fn centre(&self) -> Point {
        Point { x: self.at[0].into(), y: self.at[1].into() }
    }

    /// The circle that clears its silhouette.
    fn radius(&self) -> f64 {
        f64::from(self.size) * 0.68
    }

    /// Where figurines stand, nearest first: in arcs over it, which leave the label below it clear.
    pub fn spots(&self) -> impl Iterator<Item = Point> {
        const ARC: f64 = 1.15 * PI;
        (0..).flat_map(move |ring| {
            let radius = self.radius() + FIGURINE_SPACING * (0.5 + f64::from(ring));
            let step = FIGURINE_SPACING / radius;
            (0..(ARC / step) as u32).map(move |place| {
                // Each ring fills from both of its ends, beside the door, up to the roof.
                let from_top = (ARC / 2.0 - step * f64::from(place / 2))
                    * if place % 2 == 0 { 1.0 } else { -1.0 };
                self.centre() + Point { x: from_top.sin(), y: -from_top.cos() } * radius
            })
        })
    }
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::EPSILON))
    }

    fn to_the_left(self) -> Self {
        Self { x: self.y, y: -self.x }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn footprint(x: u16, y: u16) -> Footprint {
        Footprint { destination: "here".into(), at: [x, y], size: 100, silhouette: None }
    }

    #[test]
    fn an_arrow_runs_from_edge_to_edge_and_the_way_back_bows_the_other_way() {
        let (west, east) = (footprint(200, 500), footprint(1200, 500));
        let (there, back) =
            (Arrow::between(&west, &east, PlayerId(1)), Arrow::between(&east, &west, PlayerId(1)));
        assert!(((there.start - west.centre()).length() - 68.0).abs() < 1e-9);
        assert!(((there.at(1.0) - east.centre()).length() - 68.0).abs() < 1e-9);
        assert!(there.at(0.5).y < 450.0 && back.at(0.5).y > 550.0);
    }

    #[test]
    fn figurines_stand_clear_of_each_other() {
        let spots: Vec<Point> = footprint(1000, 1000).spots().take(200).collect();
        for (index, one) in spots.iter().enumerate() {
            assert!(
                spots[..index]
                    .iter()
                    .all(|other| (*one - *other).length() > 0.95 * FIGURINE_SPACING)
            );
        }
    }
}
