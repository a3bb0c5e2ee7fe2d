//! The one grid of spots on which figurines stand: a honeycomb, less the destinations and their labels.

use super::Point;
use crate::town::{Map, Millimetres};

/// The room that one figurine takes.
pub const FIGURINE_SPACING: f64 = 24.0;
const HALF_COLUMN: i32 = 12;
const ROW: i32 = 21;
const MARGIN: i32 = 18;
const LABEL_DEPTH: i32 = 36;
/// Nobody is stood further than this from their destination.
const FURTHEST: i32 = 3_000;

data! {
    /// Its half column and its row, whose sum is even. It means the same on every map.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub struct StandingSpot(i32, i32);
}

impl StandingSpot {
    pub fn at(self) -> Point {
        Point::new((self.0 * HALF_COLUMN).into(), (self.1 * ROW).into())
    }
}

pub struct Grid {
    size: [i32; 2],
    /// Left, top, right and bottom.
    taken_up: Vec<[i32; 4]>,
    /// From any spot to the others, nearest first.
    steps: Vec<(i32, i32)>,
}

impl Grid {
    pub fn of(map: &Map) -> Self {
        let reach = (Point::from(map.size).length() as i32).min(FURTHEST);
        let columns = reach / HALF_COLUMN;
        let rows = reach / ROW;
        let steps =
            (-rows..=rows).flat_map(|row| (-columns..=columns).map(move |column| (column, row)));
        let distance =
            |&(column, row): &(i32, i32)| (column * HALF_COLUMN).pow(2) + (row * ROW).pow(2);
        let mut steps = Vec::from_iter(
            steps.filter(|it| (it.0 + it.1) % 2 == 0 && distance(it) <= reach * reach),
        );
        steps.sort_unstable_by_key(|it| (distance(it), *it));
        let taken_up = map.footprints.iter().map(|it| {
            let [x, y] = it.at.map(i32::from);
            let half = i32::from(it.size) / 2 + HALF_COLUMN;
            [x - half, y - half, x + half, y + half + LABEL_DEPTH]
        });
        Self { size: map.size.map(i32::from), taken_up: taken_up.collect(), steps }
    }

    /// Nearest first.
    pub fn around(&self, [x, y]: Millimetres) -> impl Iterator<Item = StandingSpot> {
        let row = (i32::from(y) + ROW / 2) / ROW;
        let column = i32::from(x) / HALF_COLUMN;
        let column = column + (column + row) % 2;
        self.steps
            .iter()
            .map(move |step| StandingSpot(column + step.0, row + step.1))
            .filter(|&spot| self.has(spot))
    }

    pub fn spots(&self) -> impl Iterator<Item = StandingSpot> {
        let rows = (0..=self.size[1] / ROW).flat_map(|row| {
            (row % 2..=self.size[0] / HALF_COLUMN).step_by(2).map(move |it| StandingSpot(it, row))
        });
        rows.filter(|&spot| self.has(spot))
    }

    fn has(&self, StandingSpot(column, row): StandingSpot) -> bool {
        let x = column * HALF_COLUMN;
        let y = row * ROW;
        (MARGIN..=self.size[0] - MARGIN).contains(&x)
            && (MARGIN..=self.size[1] - MARGIN).contains(&y)
            && !self.taken_up.iter().any(|&[left, top, right, bottom]| {
                (left..right).contains(&x) && (top..bottom).contains(&y)
            })
    }
}
