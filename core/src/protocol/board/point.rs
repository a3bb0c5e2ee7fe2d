//! Points, segments and the table's edges.

use std::ops::{Add, Mul, Sub};

use crate::town::Millimetres;

data! {
    #[derive(Copy, Default)]
    pub struct Point {
        pub x: f64,
        pub y: f64,
    }

    #[derive(Copy)]
    pub struct Segment {
        pub from: Point,
        pub to: Point,
    }

    /// As the map is drawn, and in the order of walking round.
    #[derive(Copy, Eq)]
    pub enum Edge {
        South,
        East,
        North,
        West,
    }
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::EPSILON))
    }

    pub fn to_the_left(self) -> Self {
        Self::new(self.y, -self.x)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }
}

impl Segment {
    pub fn at(self, share: f64) -> Point {
        self.from + (self.to - self.from) * share
    }

    pub fn crosses(self, other: Self) -> bool {
        let parts = |a: Self, b: Self| {
            (a.to - a.from).cross(b.from - a.from) * (a.to - a.from).cross(b.to - a.from) < 0.0
        };
        parts(self, other) && parts(other, self)
    }
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    pub fn nearest(to: Point, table: Millimetres) -> Self {
        let distance = |edge: &Self| (edge.foot(to, table) - to).length();
        Self::ALL
            .into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(Self::South)
    }

    /// The point of this edge that is nearest to `of`.
    pub fn foot(self, of: Point, [width, depth]: Millimetres) -> Point {
        match self {
            Self::South => Point::new(of.x, depth.into()),
            Self::East => Point::new(width.into(), of.y),
            Self::North => Point::new(of.x, 0.0),
            Self::West => Point::new(0.0, of.y),
        }
    }

    /// The way that writing runs for someone who stands here. Up is to its left.
    pub fn reading(self) -> Point {
        match self {
            Self::South => Point::new(1.0, 0.0),
            Self::East => Point::new(0.0, -1.0),
            Self::North => Point::new(-1.0, 0.0),
            Self::West => Point::new(0.0, 1.0),
        }
    }
}

impl From<Millimetres> for Point {
    fn from([x, y]: Millimetres) -> Self {
        Self::new(x.into(), y.into())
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
