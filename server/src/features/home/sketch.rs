//! The map, with only as much detail as a phone can show.

use figurines_core::protocol::board;
use figurines_core::tools::drawing::corners;
use figurines_core::town::{Map, Outline, Terrain};
use kurbo::{BezPath, PathEl, Point};

/// What is smaller than the map's width over this is left out.
const GRAIN: f64 = 1_000.0;

pub fn thin_out(map: &mut Map) {
    // Trees and houses are most of the map's bytes, and specks at this size.
    (map.blocks, map.paths) = Default::default();
    map.greens.truncate(1);
    let grain = f64::from(map.size[0]) / GRAIN;
    let areas = map
        .changing
        .iter_mut()
        .filter(|it| matches!(it.ground, Terrain::Sand | Terrain::Green | Terrain::Water));
    let areas = areas.flat_map(|it| &mut it.outlines);
    for outline in map.sand.iter_mut().chain(&mut map.greens).chain(&mut map.water).chain(areas) {
        sketch(outline, grain);
    }
    for footprint in &mut map.footprints {
        let grain = grain * 100.0 / f64::from(footprint.size);
        footprint.silhouette.iter_mut().for_each(|outline| sketch(outline, grain));
    }
}

/// Makes a filled shape of straight lines between whole numbers, unless that would show.
fn sketch(outline: &mut Outline, grain: f64) {
    let Some(path) = BezPath::from_svg(&outline.0).ok().filter(|_| grain >= 0.7) else { return };
    let mut rings = Vec::<Vec<Point>>::new();
    kurbo::flatten(path, grain / 4.0, |step| match step {
        PathEl::MoveTo(point) => rings.push(vec![point]),
        _ => rings.last_mut().into_iter().for_each(|ring| ring.extend(step.end_point())),
    });
    let mut data = String::new();
    let mut pen = Point::ZERO;
    let rings = rings
        .iter()
        .map(|ring| Vec::from_iter(ring.iter().map(|it| board::Point::new(it.x, it.y))));
    for ring in rings.map(|ring| corners(&ring, 0.7 * grain)).filter(|it| it.len() > 2) {
        let steps = ring.iter().map(|it| Point::new(it.x, it.y)).map(|corner| {
            let step = corner.round() - std::mem::replace(&mut pen, corner.round());
            format!("{} {}", step.x, step.y)
        });
        data += &format!("m{}", Vec::from_iter(steps).join(" ").replace(" -", "-"));
    }
    outline.0 = data;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_and_holes_stay_and_wobbles_go() {
        let house = "M0 0l50 .2L100 0V100H0zM40.2 40h20v20h-20zM5 5h.2v.2z";
        let sketched = |grain| {
            let mut outline = Outline(house.into());
            sketch(&mut outline, grain);
            outline.0
        };
        assert_eq!(sketched(1.0), "m0 0 100 0 0 100-100 0m40-60 20 0 0 20-20 0");
        assert_eq!(sketched(0.1), house);
    }
}
