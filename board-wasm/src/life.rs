//! Who is where, and who is on their way.

use figurines_core::api::{BoardView, TownView};
use figurines_core::board::{Arrow, FIGURINE_SPACING, Point};
use figurines_core::ids::PlayerId;

use crate::canvas::{Canvas, Drawn};
use crate::journeys::Glimpse;
use crate::town;

const LINE_MILLIMETRES: f64 = 4.5;
/// Where along an arrow its name may stand, the best place first.
const NAME_PLACES: [f64; 5] = [0.5, 0.36, 0.64, 0.22, 0.78];

pub fn draw<'a>(
    canvas: &Canvas,
    town: &TownView,
    view: &BoardView,
    journeys: impl Iterator<Item = Glimpse<'a>>,
    followed: Option<PlayerId>,
) -> Drawn {
    let map = &town.map;
    canvas.wipe();
    for footprint in &map.footprints {
        let here = view.standing.iter().filter(|it| it.at == footprint.destination);
        for (standing, spot) in here.zip(footprint.spots()) {
            let is_followed = followed == Some(standing.player);
            canvas.colour(if is_followed { "yours" } else { "figurine" })?;
            canvas.dot(spot, FIGURINE_SPACING * if is_followed { 0.55 } else { 0.36 })?;
            // Someone who has collapsed is a ring.
            if standing.is_incapacitated {
                canvas.colour("land")?;
                canvas.dot(spot, FIGURINE_SPACING * 0.22)?;
            }
        }
    }

    let placed = journeys.filter_map(|glimpse| {
        let (from, to) =
            (map.footprint(&glimpse.traveller.from)?, map.footprint(&glimpse.traveller.to)?);
        let is_followed = followed == Some(glimpse.traveller.player);
        Some((is_followed, Arrow::between(from, to, glimpse.traveller.player), glimpse))
    });
    let mut arrows: Vec<_> = placed.collect();
    arrows.sort_by_key(|(is_followed, ..)| *is_followed);
    let colour = |is_followed| if is_followed { "yours" } else { "arrow" };
    for (is_followed, arrow, glimpse) in &arrows {
        canvas.pen.set_global_alpha(glimpse.brightness);
        canvas.colour(colour(*is_followed))?;
        trace(canvas, arrow.up_to(glimpse.drawn), if *is_followed { 2.0 } else { 1.0 })?;
    }
    canvas.pen.set_global_alpha(1.0);
    town::label(canvas, town)?;
    let mut taken: Vec<Point> = map.footprints.iter().map(|footprint| footprint.centre()).collect();
    for (is_followed, arrow, glimpse) in &arrows {
        let room = |at: Point| {
            taken.iter().map(|&other| (at - other).length()).fold(110.0 * canvas.boost, f64::min)
        };
        let places = NAME_PLACES.iter().rev().map(|&share| arrow.at(share));
        let at = places.max_by(|&a, &b| room(a).total_cmp(&room(b))).unwrap_or(arrow.tip);
        taken.push(at);
        canvas.pen.set_global_alpha(glimpse.brightness * glimpse.drawn.powi(4));
        canvas.write(&glimpse.traveller.name, at, colour(*is_followed))?;
    }
    canvas.pen.set_global_alpha(1.0);
    Ok(())
}

fn trace(canvas: &Canvas, arrow: Arrow, weight: f64) -> Drawn {
    let (pen, (neck, [left, right])) = (&canvas.pen, arrow.head());
    let width = LINE_MILLIMETRES * weight * canvas.boost;
    canvas.dot(arrow.start, 1.3 * width)?;
    pen.set_line_width(width);
    pen.begin_path();
    pen.move_to(arrow.start.x, arrow.start.y);
    pen.quadratic_curve_to(arrow.control.x, arrow.control.y, neck.x, neck.y);
    pen.stroke();
    pen.begin_path();
    for corner in [arrow.tip, left, right] {
        pen.line_to(corner.x, corner.y);
    }
    pen.fill();
    Ok(())
}
