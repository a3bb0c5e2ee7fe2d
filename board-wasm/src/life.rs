//! The living view: who is where, who is on their way, and the hour.

use std::collections::BTreeSet;

use figurines_core::api::{BoardView, TownView};
use figurines_core::board::{Arrow, Edge, FIGURINE_SPACING, Grid, Mark, Point};
use figurines_core::ids::PlayerId;
use figurines_core::time::Span;

use crate::canvas::{Canvas, Drawn, Writing};
use crate::journeys::Glimpse;
use crate::town;

/// Where along an arrow its name may stand, the best place first.
const NAME_PLACES: [f64; 5] = [0.5, 0.36, 0.64, 0.22, 0.78];
const CURVE_STEPS: u32 = 28;
const MOST_DOTS: u32 = 400;

/// Over a model, real figurines stand for the players, so there a crowd is only a pool of light.
pub fn crowds(canvas: &Canvas, town: &TownView, grid: &Grid, view: &BoardView) -> Drawn {
    hour(canvas, town, view)?;
    let (mut taken, figurine, yours) =
        (BTreeSet::new(), canvas.token("figurine"), canvas.token("yours"));
    for crowd in &view.crowds {
        let Some(footprint) = town.map.footprint(&crowd.at) else { continue };
        let radius =
            f64::from(footprint.size) * 0.7 + 18.0 * f64::from(crowd.players.min(MOST_DOTS)).sqrt();
        canvas.ink(&figurine, if view.look.map { 0.13 } else { 0.4 }).glow(
            footprint.at.into(),
            radius,
            view.look.arrows.as_str(),
        )?;
        let spots = grid.around(footprint.at).filter(|&spot| taken.insert(spot));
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
fn hour(canvas: &Canvas, town: &TownView, view: &BoardView) -> Drawn {
    let (table, day) = (
        town.map.size,
        view.clock.time.since_midnight().millis() as f64 / Span::DAY.millis() as f64,
    );
    let (east, north) = (std::f64::consts::TAU * day).sin_cos();
    if view.look.map {
        canvas
            .ink(&canvas.token("night"), 0.42 * north.max(0.0))
            .polygon(&Mark::CORNERS.map(|mark| mark.at(table)));
    }
    let (middle, out) = (Point::from(table) * 0.5, 1.0 / east.abs().max(north.abs()));
    let sun = middle + Point::new(east * out * middle.x, -north * out * middle.y);
    let (edge, light) =
        (Edge::nearest(sun, table), canvas.token(if north < 0.0 { "arrow" } else { "figurine" }));
    canvas.ink(&light, 0.35).glow(sun, 420.0, &light)?;
    let centre = Point::new(
        sun.x.min(2.0 * middle.x - 70.0).max(70.0),
        sun.y.min(2.0 * middle.y - 70.0).max(70.0),
    );
    let centre = edge.foot(centre, table) + edge.reading().to_the_left() * 30.0;
    let read_from = if view.calibration.is_some() { edge } else { Edge::South };
    // On a screen, the plaque has the time.
    match view.calibration.is_some() || !view.look.map {
        true => canvas.ink(&light, 1.0).write(Writing {
            read_from,
            ..Writing::new(&view.clock.time.to_string(), centre, 40.0)
        }),
        false => Ok(()),
    }
}

pub fn journeys<'a>(
    canvas: &Canvas,
    town: &TownView,
    view: &BoardView,
    journeys: impl Iterator<Item = Glimpse<'a>>,
    followed: Option<PlayerId>,
) -> Drawn {
    let (map, size, yours) = (&town.map, town::text_size(canvas, town), canvas.token("yours"));
    let mut arrows = Vec::from_iter(journeys.filter_map(|glimpse| {
        let (from, to) =
            (map.footprint(&glimpse.traveller.from)?, map.footprint(&glimpse.traveller.to)?);
        Some((
            followed == Some(glimpse.traveller.player),
            Arrow::between(from, to, glimpse.traveller.player),
            glimpse,
        ))
    }));
    arrows.sort_by_key(|(is_followed, ..)| *is_followed);
    let colour = |is_followed| if is_followed { &*yours } else { view.look.arrows.as_str() };
    for (is_followed, arrow, glimpse) in &arrows {
        let spine = Vec::from_iter(
            (0..=CURVE_STEPS)
                .map(|step| arrow.at(glimpse.drawn * f64::from(step) / f64::from(CURVE_STEPS))),
        );
        canvas
            .ink(colour(*is_followed), glimpse.brightness)
            .arrow(&spine, size * if *is_followed { 0.36 } else { 0.14 });
    }
    let mut taken = Vec::from_iter(
        map.footprints
            .iter()
            .flat_map(|it| [it.at.into(), Point::new(it.at[0].into(), it.label_at(size)[1])]),
    );
    for (is_followed, arrow, glimpse) in arrows.iter().rev() {
        // Names are wider than they are high.
        let room = |at: Point| {
            taken
                .iter()
                .map(|&other| Point::new(at.x - other.x, 2.5 * (at.y - other.y)).length())
                .fold(4.5 * size, f64::min)
        };
        let places = NAME_PLACES.iter().rev().map(|&share| arrow.at(share));
        let Some(at) = places
            .max_by(|&a, &b| room(a).total_cmp(&room(b)))
            .filter(|&at| *is_followed || room(at) > 2.8 * size)
        else {
            continue;
        };
        taken.push(at);
        let read_from =
            if view.calibration.is_some() { Edge::nearest(at, map.size) } else { Edge::South };
        let name = Writing { read_from, ..Writing::new(&glimpse.traveller.name, at, size) };
        canvas.ink(colour(*is_followed), glimpse.brightness * glimpse.drawn.powi(4)).write(name)?;
    }
    Ok(())
}
