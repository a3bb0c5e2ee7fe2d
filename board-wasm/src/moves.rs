//! An update's arrows, and figurines in the spotlight.

use figurines_core::protocol::board::{FIGURINE_SPACING, Look, Point, Segment};
use figurines_core::protocol::table::{BatchView, Lit};
use figurines_core::town::Millimetres;

use crate::canvas::{Canvas, Drawn, Writing};
use crate::lettering::{Lettering, RING};

/// `drawn` runs from 0 to 1 as the batch comes up.
pub fn batch(
    canvas: &Canvas,
    table: Millimetres,
    look: &Look,
    batch: &BatchView,
    lettering: &Lettering,
    drawn: f64,
) -> Drawn {
    let arrows = &look.arrows.to_string();
    let names = &look.names.to_string();
    let edge = batch.edge;
    // The edge at which to stand is lit, as far as the update has come.
    let middle = edge.foot(Point::from(table) * 0.5, table);
    let inward = edge.reading().to_the_left();
    let half = edge.reading() * (Point::from(table).dot(edge.reading()).abs() / 2.0);
    let rim = Segment { from: middle - half + inward * 4.0, to: middle + half + inward * 4.0 };
    let light = canvas.token("figurine");
    let reached = rim.at(f64::from(batch.done) / f64::from(batch.total.max(1)));
    canvas.ink(&light, 0.35).line(&[rim.from, rim.to], 8.0);
    canvas.ink(&light, 1.0).line(&[rim.from, reached], 8.0);
    let count = format!("{} / {}", batch.batch + 1, batch.batches);
    let read_from = lettering.read_from.unwrap_or(edge);
    let centre = rim.at(0.5) + inward * 46.0;
    canvas.write(Writing { read_from, ..Writing::new(&count, centre, 32.0) })?;
    for it in &batch.moves {
        if !it.is_done {
            canvas.ink(arrows, 0.5).glow(it.path.from, 3.0 * RING, arrows)?;
            canvas.ink(names, 1.0).ring(it.path.from, RING, 3.5)?;
        }
        let opacity = if it.is_done { 0.35 } else { 0.8 * drawn };
        canvas.ink(names, opacity).ring(it.path.to, RING, 1.8)?;
    }
    for Segment { from, to } in batch.moves.iter().filter(|it| !it.is_done).map(|it| it.path) {
        let start = from + (to - from).unit() * RING.min(0.3 * (to - from).length());
        let tip = Segment { from: start, to }.at(drawn);
        canvas.ink(arrows, 1.0).arrow(&[start, tip], f64::from(look.line_width) * 1.5);
    }
    lettering.draw(canvas, look, drawn, |at| batch.moves.get(at).is_some_and(|it| !it.is_done))
}

/// `beat` runs from 0 to 1 again and again.
pub fn spotlight(
    canvas: &Canvas,
    look: &Look,
    lit: &[Lit],
    lettering: &Lettering,
    beat: f64,
) -> Drawn {
    let light = canvas.token("yours");
    if let [one] = lit {
        canvas.ink(&light, 0.75).glow(one.at, 230.0, &look.names.to_string())?;
        for phase in [0.0, 1.0 / 3.0, 2.0 / 3.0].map(|lead: f64| (beat + lead).fract()) {
            canvas.ink(&light, phase).ring(one.at, RING + 330.0 * (1.0 - phase).powi(2), 5.0)?;
        }
    }
    let radius = if lit.len() == 1 { RING } else { 0.42 * FIGURINE_SPACING };
    lit.iter().try_for_each(|it| canvas.ink(&light, 1.0).ring(it.at, radius, 4.0))?;
    lettering.draw(canvas, look, 1.0, |_| true)
}
