//! The curve of a journey, in the living view.

use super::Point;
use crate::ids::PlayerId;
use crate::town::Footprint;

/// The room under a destination that arrows leave for its label.
const LABEL_DEPTH: f64 = 42.0;
/// How many differently bowed arrows can join the same two places.
const LANES: u32 = 5;

/// A quadratic curve from the edge of one destination to the edge of another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrow {
    start: Point,
    control: Point,
    tip: Point,
}

impl Arrow {
    /// It bows to the traveller's left, so arrows in opposite directions never lie on each other.
    pub fn between(from: &Footprint, to: &Footprint, traveller: PlayerId) -> Self {
        let a = Point::from(from.at);
        let b = Point::from(to.at);
        let bow = 0.10 + 0.05 * f64::from(traveller.0 % LANES);
        let control = (a + b) * 0.5 + (b - a).to_the_left() * bow;
        let edge = |it: &Footprint| {
            let heading = (control - it.at.into()).unit();
            Point::from(it.at)
                + heading * (f64::from(it.size) * 0.68 + LABEL_DEPTH * heading.y.max(0.0))
        };
        Self { start: edge(from), control, tip: edge(to) }
    }

    /// The point `share` of the way along.
    pub fn at(self, share: f64) -> Point {
        let between = |a: Point, b: Point| a + (b - a) * share;
        between(between(self.start, self.control), between(self.control, self.tip))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_runs_from_edge_to_edge_and_the_way_back_bows_the_other_way() {
        let [west, east] = [200, 1200].map(|x| Footprint {
            destination: "here".into(),
            at: [x, 500],
            pinned: false,
            size: 100,
            silhouette: None,
        });
        let there = Arrow::between(&west, &east, PlayerId(1));
        let back = Arrow::between(&east, &west, PlayerId(1));
        assert!(((there.at(0.0) - west.at.into()).length() - 68.0).abs() < 1e-9);
        assert!(((there.at(1.0) - east.at.into()).length() - 68.0).abs() < 1e-9);
        assert!(there.at(0.5).y < 450.0 && back.at(0.5).y > 550.0);
    }
}
