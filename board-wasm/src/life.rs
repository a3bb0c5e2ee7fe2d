//! The living view: who is where, who is on their way, and the hour.

use std::collections::BTreeSet;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{Arrow, Edge, FIGURINE_SPACING, Grid, Mark, Point};
use figurines_core::protocol::table::Traveller;
use figurines_core::protocol::{BoardView, TownView};
use figurines_core::time::{Span, TimeOfDay};
use figurines_core::town::{Footprint, Millimetres};

use crate::canvas::{Canvas, Drawn, Writing};
use crate::journeys::Glimpse;
use crate::lettering::facing;
use crate::{plaque, town};

/// Where along an arrow its name may stand, the best place first.
const NAME_PLACES: [f64; 5] = [0.5, 0.36, 0.64, 0.22, 0.78];
const CURVE_STEPS: u32 = 28;
const MOST_DOTS: u32 = 400;

/// Over a model, real figurines stand for the players, so there a crowd is only a pool of light.
pub fn crowds(canvas: &Canvas, town: &TownView, grid: &Grid, view: &BoardView) -> Drawn {
    if view.standing.is_empty() { hour(canvas, town, view) } else { standing(canvas, town, view) }?;
    let mut taken = BTreeSet::new();
    let names = town::characters_names(canvas, town);
    let is_clear = |at: Point| !names.iter().any(|it| it.contains((at.x, at.y)));
    let figurine = canvas.token("figurine");
    let yours = canvas.token("yours");
    for crowd in &view.crowds {
        let Some(footprint) = town.map.footprint(&crowd.at) else { continue };
        let radius =
            f64::from(footprint.size) * 0.7 + 18.0 * f64::from(crowd.players.min(MOST_DOTS)).sqrt();
        canvas.ink(&figurine, if view.look.map { 0.13 } else { 0.4 });
        canvas.glow(footprint.at.into(), radius, &view.look.arrows.to_string())?;
        let spots =
            grid.around(footprint.at).filter(|&spot| is_clear(spot.at()) && taken.insert(spot));
        for (nth, spot) in (0..crowd.players.min(MOST_DOTS)).zip(spots).filter(|_| view.look.map) {
            match nth {
                0 if view.followed.as_ref() == Some(&crowd.at) => {
                    canvas.ink(&yours, 1.0).disc(spot.at(), FIGURINE_SPACING * 0.55)
                }
                // Someone who has collapsed is a ring.
                _ if nth + crowd.incapacitated >= crowd.players => {
                    canvas.ink(&figurine, 1.0).ring(spot.at(), FIGURINE_SPACING * 0.27, 2.5)
                }
                _ => canvas.ink(&figurine, 1.0).disc(spot.at(), FIGURINE_SPACING * 0.32),
            }?;
        }
    }
    Ok(())
}

/// The time goes once round the rim in a day, as the sun does: east at six, and south at noon.
/// Gives its place, and the darkness from -1 to 1.
fn sun(time: TimeOfDay, table: Millimetres) -> (Point, f64) {
    let day = time.since_midnight().millis() as f64 / Span::DAY.millis() as f64;
    let (east, north) = (std::f64::consts::TAU * day).sin_cos();
    let middle = Point::from(table) * 0.5;
    let out = 1.0 / east.abs().max(north.abs());
    (middle + Point::new(east * out * middle.x, -north * out * middle.y), north)
}

fn hour(canvas: &Canvas, town: &TownView, view: &BoardView) -> Drawn {
    let table = town.map.size;
    let (sun, darkness) = sun(view.clock.time, table);
    if view.look.map {
        let whole = Mark::CORNERS.map(|mark| mark.at(table));
        canvas.ink(&canvas.token("night"), 0.42 * darkness.max(0.0)).polygon(&whole);
    }
    let light = canvas.token(if darkness < 0.0 { "arrow" } else { "figurine" });
    canvas.ink(&light, 0.35).glow(sun, 420.0, &light)?;
    let edge = Edge::nearest(sun, table);
    let size = Point::from(table);
    let centre = Point::new(sun.x.min(size.x - 70.0).max(70.0), sun.y.min(size.y - 70.0).max(70.0));
    let centre = edge.foot(centre, table) + edge.reading().to_the_left() * 30.0;
    // On a screen, the plaque has the time.
    if view.calibration.is_none() && view.look.map {
        return Ok(());
    }
    let time = view.clock.time.to_string();
    let read_from = facing(view, edge);
    canvas.ink(&light, 1.0).write(Writing { read_from, ..Writing::new(&time, centre, 40.0) })
}

/// A short piece has no sun. Those on both long sides of the table read how things stand.
fn standing(canvas: &Canvas, town: &TownView, view: &BoardView) -> Drawn {
    let Point { x: width, y: depth } = town.map.size.into();
    let words = plaque::standing(view).join("   ·   ");
    let sides = [(Edge::South, depth - 60.0), (Edge::North, 60.0)];
    canvas.ink(&canvas.token("figurine"), 1.0);
    sides.into_iter().filter(|it| facing(view, it.0) == it.0).try_for_each(|(read_from, y)| {
        canvas
            .write(Writing { read_from, ..Writing::new(&words, Point::new(width / 2.0, y), 56.0) })
    })
}

pub fn journeys<'a>(
    canvas: &Canvas,
    town: &TownView,
    view: &BoardView,
    journeys: impl Iterator<Item = Glimpse<'a>>,
    followed: Option<PlayerId>,
) -> Drawn {
    let map = &town.map;
    let size = town::text_size(canvas, town);
    let yours = canvas.token("yours");
    let mut arrows = Vec::from_iter(journeys.filter_map(|glimpse| {
        let Traveller { player, from, to, .. } = glimpse.traveller;
        let arrow = Arrow::between(map.footprint(from)?, map.footprint(to)?, *player);
        Some((followed == Some(*player), arrow, glimpse))
    }));
    arrows.sort_by_key(|(is_followed, ..)| *is_followed);
    let others = view.look.arrows.to_string();
    let colour = |is_followed| if is_followed { &*yours } else { &*others };
    for (is_followed, arrow, glimpse) in &arrows {
        let point = |step| arrow.at(glimpse.drawn * f64::from(step) / f64::from(CURVE_STEPS));
        let spine = Vec::from_iter((0..=CURVE_STEPS).map(point));
        let width = size * if *is_followed { 0.36 } else { 0.14 };
        canvas.ink(colour(*is_followed), glimpse.brightness).arrow(&spine, width);
    }
    let label = |it: &Footprint| Point::new(it.at[0].into(), it.label_at(size)[1]);
    let mut taken = Vec::from_iter(map.footprints.iter().flat_map(|it| [it.at.into(), label(it)]));
    for (is_followed, arrow, glimpse) in arrows.iter().rev() {
        let (at, room) = roomiest(NAME_PLACES.map(|share| arrow.at(share)), &taken, 4.5 * size);
        if !is_followed && room <= 2.8 * size {
            continue;
        }
        taken.push(at);
        let read_from = facing(view, Edge::nearest(at, map.size));
        let name = Writing { read_from, ..Writing::new(&glimpse.traveller.name, at, size) };
        canvas.ink(colour(*is_followed), glimpse.brightness * glimpse.drawn.powi(4)).write(name)?;
    }
    Ok(())
}

/// The first place with `enough` room for a name, or else the one with most. Gives its room too.
fn roomiest(places: [Point; 5], taken: &[Point], enough: f64) -> (Point, f64) {
    let with_room = places.map(|at| {
        // Names are wider than they are high.
        let gap = |other: &Point| Point::new(at.x - other.x, 2.5 * (at.y - other.y)).length();
        (at, taken.iter().map(gap).fold(enough, f64::min))
    });
    with_room.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_goes_round_the_rim() {
        let places = [0, 6, 12, 18].map(|hour| sun(TimeOfDay::new(hour, 0), [2000, 1000]).0);
        let places = places.map(|it| [it.x.round(), it.y.round()]);
        assert_eq!(places, [[1000.0, 0.0], [2000.0, 500.0], [1000.0, 1000.0], [0.0, 500.0]]);
    }

    #[test]
    fn a_name_takes_the_best_place_that_has_room() {
        let places = NAME_PLACES.map(|share| Point::new(1000.0 * share, 0.0));
        assert_eq!(roomiest(places, &[], 100.0), (places[0], 100.0));
        assert_eq!(roomiest(places, &places[..2], 100.0), (places[2], 100.0));
        assert_eq!(roomiest(places, &places, 100.0).1, 0.0);
    }
}
