//! What is shown while the projector is calibrated.

use figurines_core::protocol::TownView;
use figurines_core::protocol::board::{Mark, Plate, Point};

use crate::canvas::{Canvas, Drawn, Writing};

const GRID_LINES: u8 = 20;

/// Lines, the plan's marks, and the square of each destination.
pub fn draw(canvas: &Canvas, town: &TownView) -> Drawn {
    let table = town.map.size;
    let size = Point::from(town.map.size);
    for line in 0..=GRID_LINES {
        let at = size * (f64::from(line) / f64::from(GRID_LINES));
        canvas.ink(&canvas.token("figurine"), if line % 5 == 0 { 0.9 } else { 0.3 });
        canvas.line(&[Point::new(at.x, 0.0), Point::new(at.x, size.y)], 2.0);
        canvas.line(&[Point::new(0.0, at.y), Point::new(size.x, at.y)], 2.0);
    }
    canvas.ink(&canvas.token("metal"), 0.8);
    for it in &town.map.footprints {
        let [a, b, c, d] =
            Plate { centre: it.at.into(), half: Point::from([it.size; 2]) * 0.5 }.corners();
        canvas.line(&[a, b, c, d, a], 2.0);
    }
    Mark::all().try_for_each(|mark| {
        let at = mark.at(table);
        let beside = Point::new(
            at.x + if at.x < size.x { 52.0 } else { -52.0 },
            at.y + if at.y < size.y { 40.0 } else { -40.0 },
        );
        canvas.ink(&canvas.token("arrow"), 1.0).ring(at, 14.0, 3.0)?;
        canvas.write(Writing::new(&mark.to_string(), beside, 44.0))
    })
}
