//! The town itself, or on a model only what the story changes.

use figurines_core::protocol::board::{Mark, Point};
use figurines_core::protocol::{Sighting, TownView};
use figurines_core::town::{Outline, Terrain};
use kurbo::{BezPath, PathEl, Rect};
use web_sys::CanvasWindingRule;

use crate::canvas::{Canvas, Drawn, Writing};

const TEXT_MILLIMETRES: f64 = 27.0;
const SMALLEST_TEXT_PIXELS: f64 = 11.0;

pub fn draw(canvas: &Canvas, town: &TownView) -> Drawn {
    let map = &town.map;
    // A picture under it shows through, dimmed for the dark.
    let opacity = if town.theme.ground.is_some() { 0.6 } else { 1.0 };
    canvas
        .ink(&canvas.token("land"), opacity)
        .polygon(&Mark::CORNERS.map(|mark| mark.at(map.size)));
    map.layers().into_iter().for_each(|layer| ground(canvas, layer.ground, layer.outlines));
    canvas.ink(&canvas.token("metal"), 1.0);
    for it in &map.footprints {
        let stood = |at: Point| {
            Point::from(it.at) + (at - Point::new(50.0, 50.0)) * (f64::from(it.size) / 100.0)
        };
        canvas
            .fill(flatten(it.shape(), stood).iter().map(Vec::as_slice), CanvasWindingRule::Evenodd);
    }
    let size = text_size(canvas, town);
    canvas.ink(&canvas.token("label"), 1.0);
    map.footprints.iter().try_for_each(|it| {
        let [x, y] = it.label_at(size);
        let text = town.label(&it.destination);
        let half = canvas.length_of(text, size) / 2.0 + 6.0;
        let x = x.min(f64::from(map.size[0]) - half).max(half);
        canvas.write(Writing::new(text, Point::new(x, y), size))
    })?;
    characters(canvas, town)
}

/// A model has no tide and no characters, so the projector adds those. Dark rooms cannot be built at all.
pub fn draw_on_model(canvas: &Canvas, town: &TownView) -> Drawn {
    if town.map.dark {
        return draw(canvas, town);
    }
    town.map.changing.iter().for_each(|layer| ground(canvas, layer.ground, &layer.outlines));
    characters(canvas, town)
}

fn ground(canvas: &Canvas, ground: Terrain, outlines: &[Outline]) {
    let colour = if ground == Terrain::Railway { Terrain::Path } else { ground };
    canvas.ink(&canvas.token(colour.name()), 1.0);
    for runs in outlines.iter().map(|outline| flatten(&outline.0, |at| at)) {
        match ground {
            Terrain::Street => runs.iter().for_each(|run| canvas.line(run, 16.0)),
            Terrain::Path => runs.iter().for_each(|run| canvas.line(run, 2.5)),
            Terrain::Railway => runs.iter().for_each(|run| canvas.line(run, 5.0)),
            _ => canvas.fill(runs.iter().map(Vec::as_slice), CanvasWindingRule::Nonzero),
        }
    }
}

/// Players are dots. A character is a name, in a colour of its own.
fn characters(canvas: &Canvas, town: &TownView) -> Drawn {
    canvas.ink(&canvas.token("character"), 1.0);
    let name = |it: &Sighting| canvas.write(Writing::new(&it.name, it.at.into(), TEXT_MILLIMETRES));
    town.characters.iter().try_for_each(name)
}

/// Where the characters' names stand, with a margin.
pub fn characters_names(canvas: &Canvas, town: &TownView) -> Vec<Rect> {
    let area = |it: &Sighting| {
        let Point { x, y } = it.at.into();
        let width = canvas.length_of(&it.name, TEXT_MILLIMETRES) + TEXT_MILLIMETRES;
        Rect::from_center_size((x, y), (width, 1.8 * TEXT_MILLIMETRES))
    };
    town.characters.iter().map(area).collect()
}

/// On a small screen, names grow beyond their true size to stay legible.
pub fn text_size(canvas: &Canvas, town: &TownView) -> f64 {
    let smallest =
        SMALLEST_TEXT_PIXELS * canvas.lens.density / canvas.scale(Point::from(town.map.size) * 0.5);
    smallest.clamp(TEXT_MILLIMETRES, 1.4 * TEXT_MILLIMETRES)
}

/// Perspective bends no straight line, so curves are cut into those. An outline that cannot be
/// read is left out.
fn flatten(outline: &str, place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
    let mut runs = Vec::<Vec<Point>>::new();
    kurbo::flatten(BezPath::from_svg(outline).unwrap_or_default(), 0.15, |step| {
        match (step, runs.last_mut()) {
            (PathEl::MoveTo(to), _) => runs.push(vec![place(Point::new(to.x, to.y))]),
            (PathEl::LineTo(to), Some(run)) => run.push(place(Point::new(to.x, to.y))),
            (PathEl::ClosePath, Some(run)) => run.push(run[0]),
            _ => {}
        }
    });
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_becomes_closed_runs_in_their_place() {
        let runs = flatten("M0 0 h10 v10 z M20 20 q10 0 10 10", |at| at * 2.0);
        let corners = [(0.0, 0.0), (20.0, 0.0), (20.0, 20.0), (0.0, 0.0)];
        assert_eq!(runs[0], corners.map(|(x, y)| Point::new(x, y)));
        assert!(runs[1].len() > 3);
    }

    #[test]
    fn an_unreadable_outline_is_left_out() {
        assert!(flatten("M0 0 L banana", |at| at).is_empty());
    }
}
