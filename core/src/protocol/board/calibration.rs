//! From the table's millimetres to a projector's pixels.

use std::fmt;

use super::Point;
use crate::town::Millimetres;

data! {
    /// One of the crosses on the plan: its column and its row, each from 0 to 4.
    #[derive(Copy)]
    pub struct Mark(u8, u8);

    /// Four marks on the table, and where the projector's light falls on each.
    pub struct Calibration {
        /// In order round the part of the table that they span.
        pub marks: [Mark; 4],
        /// In the window's pixels.
        pub pins: [Point; 4],
        /// The size that the window had. At any other, the pins mean nothing.
        pub window: [u32; 2],
        /// Whether it draws only within the marks, and leaves the rest to other projectors.
        pub is_clipped: bool,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum CalibrationError {
    #[error("Choose four marks that go round in order, with no three in a line.")]
    Marks,
    #[error("The corners cross. Drag them so that they go round in order.")]
    Crossed,
    #[error(
        "At this slant part of the table is beyond the horizon. Check the corners and their marks."
    )]
    TooSlanted,
}

/// A perspective mapping of one plane to another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Homography([[f64; 3]; 3]);

impl Mark {
    const LAST: u8 = 4;
    pub const CORNERS: [Self; 4] = [Self(0, 0), Self(4, 0), Self(4, 4), Self(0, 4)];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::LAST).flat_map(|column| (0..=Self::LAST).map(move |row| Self(column, row)))
    }

    pub fn at(self, [width, depth]: Millimetres) -> Point {
        let along = |step: u8, side: u16| {
            f64::from(step.min(Self::LAST)) * f64::from(side) / f64::from(Self::LAST)
        };
        Point::new(along(self.0, width), along(self.1, depth))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.0.min(Self::LAST)), self.1.min(Self::LAST) + 1)
    }
}

impl Calibration {
    /// The whole table in the middle of the window, taking up `share` of it.
    pub fn centred(table: Millimetres, window: [u32; 2], share: f64) -> Self {
        let size = Point::from(table);
        let screen = Point::new(window[0].into(), window[1].into());
        let scale = share * (screen.x / size.x).min(screen.y / size.y);
        let pins = Mark::CORNERS.map(|mark| (screen - size * scale) * 0.5 + mark.at(table) * scale);
        Self { marks: Mark::CORNERS, pins, window, is_clipped: true }
    }

    /// For a mirror.
    pub fn flip(&mut self) {
        self.pins.swap(0, 1);
        self.pins.swap(2, 3);
    }

    pub fn rotate(&mut self) {
        self.pins.rotate_left(1);
    }

    /// The part of the table that this projector draws.
    pub fn region(&self, table: Millimetres) -> [Point; 4] {
        if self.is_clipped { self.marks } else { Mark::CORNERS }.map(|mark| mark.at(table))
    }

    pub fn homography(&self, table: Millimetres) -> Result<Homography, CalibrationError> {
        let marks = self.marks.map(|mark| mark.at(table));
        let from = Homography::of_square(marks).ok_or(CalibrationError::Marks)?;
        let to = Homography::of_square(self.pins).ok_or(CalibrationError::Crossed)?;
        let whole = to.after(from.inverse());
        let is_in_front =
            |mark: &Mark| whole.lift(mark.at(table))[2] / whole.lift(marks[0])[2] > 0.02;
        Mark::CORNERS.iter().all(is_in_front).then_some(whole).ok_or(CalibrationError::TooSlanted)
    }
}

impl Homography {
    /// As the value of a CSS `transform`, for an element that has a pixel for each millimetre.
    pub fn css(&self) -> String {
        let column = |nth: usize| {
            let [x, y, w] = self.0.map(|row| row[nth] * self.0[2][2].signum());
            format!("{x},{y},0,{w}")
        };
        format!("matrix3d({},{},0,0,1,0,{})", column(0), column(1), column(2))
    }

    pub fn apply(&self, at: Point) -> Point {
        let [x, y, w] = self.lift(at);
        Point::new(x / w, y / w)
    }

    /// From the unit square to these corners, if they go round a convex shape (Heckbert, 1989).
    fn of_square(corners @ [a, b, c, d]: [Point; 4]) -> Option<Self> {
        let side = |at: usize| corners[(at + 1) % 4] - corners[at % 4];
        let turns = [0, 1, 2, 3].map(|at| side(at).cross(side(at + 1)));
        let all_turn = |sense: f64| turns.iter().all(|turn| (1.0..1e12).contains(&(turn * sense)));
        let is_convex = all_turn(1.0) || all_turn(-1.0);
        let skew = a - b + c - d;
        let area = (b - c).cross(d - c);
        let g = skew.cross(d - c) / area;
        let h = (b - c).cross(skew) / area;
        let across = b * (1.0 + g) - a;
        let down = d * (1.0 + h) - a;
        is_convex.then_some(Self([[across.x, down.x, a.x], [across.y, down.y, a.y], [g, h, 1.0]]))
    }

    /// The adjugate, which differs from the inverse only by a factor that division cancels.
    fn inverse(self) -> Self {
        let at = |row: usize, column: usize| self.0[row % 3][column % 3];
        let entry = |i: usize, j: usize| {
            at(j + 1, i + 1) * at(j + 2, i + 2) - at(j + 1, i + 2) * at(j + 2, i + 1)
        };
        Self([0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j))))
    }

    fn after(self, first: Self) -> Self {
        let entry = |row: [f64; 3], j: usize| (0..3).map(|k| row[k] * first.0[k][j]).sum();
        Self(self.0.map(|row| [0, 1, 2].map(|j| entry(row, j))))
    }

    fn lift(&self, at: Point) -> [f64; 3] {
        self.0.map(|[x, y, constant]| x * at.x + y * at.y + constant)
    }
}
