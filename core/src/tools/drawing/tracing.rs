//! A picture's outline, as one shape with its holes, which a laser can cut.

use super::field::Field;
use super::lines::{area, corners, path};
use crate::protocol::board::Point;
use crate::town::Outline;

/// In a box of 100 by 100, and so in millimetres for a destination of the usual size.
const FINEST: f64 = 0.12;
const COARSEST: f64 = 1.0;
const SPECK: f64 = 0.4;
/// Every page that shows the map carries it.
const LONGEST: usize = 8_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Untraceable {
    #[error("there is no shape in it; give a dark shape on a plain or clear ground")]
    Blank,
    #[error(
        "it has too much detail for a silhouette; give a solid shape on a plain or clear ground"
    )]
    Busy,
}

/// `cover` has a row after a row, from 0 for the ground to 255 for the shape. That is stood in the
/// middle of the bottom of a box of 100 by 100.
pub fn trace(width: usize, cover: &[u8]) -> Result<Outline, Untraceable> {
    let field = Field {
        width: width.max(1),
        heights: cover.iter().map(|&it| f64::from(it) - 127.5).collect(),
    };
    let mut rings = field.rings();
    // Dust on a scan must not count towards its size.
    let largest = rings.iter().map(|it| area(it)).fold(0.0, f64::max);
    rings.retain(|it| area(it) > largest / 5_000.0);
    let bounds = |along: fn(&Point) -> f64| {
        let all = || rings.iter().flatten().map(along);
        all().reduce(f64::min).zip(all().reduce(f64::max)).ok_or(Untraceable::Blank)
    };
    let ((left, right), (top, bottom)) = (bounds(|it| it.x)?, bounds(|it| it.y)?);
    let scale = 100.0 / (right - left).max(bottom - top);
    let foot = Point::new(left.midpoint(right), bottom);
    rings.iter_mut().flatten().for_each(|it| *it = (*it - foot) * scale + Point::new(50.0, 100.0));
    rings.retain(|it| area(it) > SPECK);
    let tolerances =
        std::iter::successors(Some(FINEST), |it| Some(it * 1.5)).take_while(|&it| it < COARSEST);
    let mut outlines = tolerances.map(|tolerance| {
        let thinned = rings.iter().map(|it| corners(it, tolerance)).filter(|it| it.len() > 2);
        String::from_iter(thinned.map(|it| path(&it, 10.0) + "Z"))
    });
    match outlines.find(|it| it.len() <= LONGEST) {
        Some(outline) if outline.is_empty() => Err(Untraceable::Blank),
        outline => outline.map(Outline).ok_or(Untraceable::Busy),
    }
}
