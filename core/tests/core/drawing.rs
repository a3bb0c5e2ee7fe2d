//! Maps from seeds.

use figurines_core::protocol::board::FIGURINE_SPACING;
use figurines_core::tools::drawing::Roll;
use figurines_core::town::draft::Draft;
use figurines_core::town::{Map, Outline};
use kurbo::{BezPath, ParamCurveNearest, Point, Shape};

use crate::support::{BASES, bundled, files, release_of};

fn starter() -> Draft {
    Draft::of(release_of(&files("../content/starter", "toml")).authored())
}

fn paths(outlines: &[Outline]) -> Vec<BezPath> {
    outlines.iter().map(|it| BezPath::from_svg(&it.0).unwrap()).collect()
}

fn places(map: &Map) -> Vec<Point> {
    map.footprints.iter().map(|it| Point::new(it.at[0].into(), it.at[1].into())).collect()
}

fn touches(street: &BezPath, point: Point) -> bool {
    street.segments().any(|it| it.nearest(point, 0.1).distance_sq < 9.0)
}

fn assert_playable(map: &Map, seed: u32) {
    let places = places(map);
    let water = paths(&map.water);
    for (nth, place) in places.iter().enumerate() {
        assert!(
            water.iter().all(|it| it.winding(*place) == 0),
            "seed {seed}: {nth} is under water"
        );
        for (other, at) in places[..nth].iter().enumerate() {
            let halves = f64::from(map.footprints[nth].size + map.footprints[other].size) / 2.0;
            assert!(place.distance(*at) - halves >= 3.0 * FIGURINE_SPACING, "seed {seed}: no room");
        }
    }
    let ends = |it: &BezPath| {
        [it.elements()[0], *it.elements().last().unwrap()].map(|it| it.end_point().unwrap())
    };
    let meet = |a: &BezPath, b: &BezPath| ends(a).into_iter().any(|it| touches(b, it));
    let mut unwalked = paths(&map.streets);
    let mut walked = Vec::from_iter(unwalked.extract_if(.., |it| touches(it, places[0])));
    let mut next = 0;
    while let Some(street) = walked.get(next).cloned() {
        walked.extend(unwalked.extract_if(.., |it| meet(it, &street) || meet(&street, it)));
        next += 1;
    }
    assert!(
        places.iter().all(|&at| walked.iter().any(|it| touches(it, at))),
        "seed {seed}: one is cut off"
    );
}

#[test]
fn every_destination_is_dry_has_room_and_is_on_the_streets() {
    for (map, seeds) in [(starter().map(), 40), (bundled().town.map.clone(), 4)] {
        (0..seeds).for_each(|seed| assert_playable(&Roll::of(seed).draw(&map).unwrap(), seed));
    }
}

#[test]
fn a_seed_has_one_map_whatever_was_there_before() {
    let map = starter().map();
    let [first, other] = [7, 8].map(|seed| Roll::of(seed).draw(&map).unwrap());
    assert_eq!(Roll::of(7).draw(&other).unwrap(), first);
    assert!(first.water != other.water && places(&first) != places(&other));
    let draft = starter().with(Roll::of(7).changes(&starter()).unwrap());
    assert_eq!((draft.load(&BASES).problems, draft.map()), (vec![], first));
}

#[test]
fn what_is_pinned_stays_and_is_kept_dry() {
    let mut map = Roll::of(1).draw(&starter().map()).unwrap();
    map.footprints[2].pinned = true;
    for seed in 2..20 {
        let rolled = Roll::of(seed).draw(&map).unwrap();
        assert_eq!(rolled.footprints[2], map.footprints[2]);
        assert_playable(&rolled, seed);
        assert_eq!(places(&Roll { coast: seed, places: None }.draw(&map).unwrap()), places(&map));
    }
}

#[test]
fn a_table_that_is_too_small_says_so() {
    let map = Map { size: [400, 300], ..bundled().town.map.clone() };
    assert!(Roll::of(1).draw(&map).unwrap_err().to_string().contains("no room for"));
}
