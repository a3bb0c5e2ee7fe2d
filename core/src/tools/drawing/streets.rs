//! Streets that join every destination to its neighbours, and the houses along them.

use std::collections::BTreeMap;

use super::land::{Land, cheapest_way};
use super::lines::{corners, path, smooth};
use crate::dice::Dice;
use crate::protocol::board::{FIGURINE_SPACING, Point};
use crate::town::{Footprint, Outline};

const MOST_HOUSES: usize = 700;

/// In millimetres. Each ends at a destination, or on another street.
pub fn lay(land: &Land, footprints: &[Footprint]) -> Vec<Vec<Point>> {
    let places = Vec::from_iter(footprints.iter().map(|it| Point::from(it.at)));
    let apart = |a: usize, b: usize| (places[a] - places[b]).length();
    // Two are neighbours if no third is nearer to both. That joins them all, and leaves some loops.
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut pairs = Vec::from_iter(pairs.filter(|&(a, b)| {
        (0..places.len()).all(|c| apart(a, c).max(apart(b, c)) >= 0.92 * apart(a, b))
    }));
    pairs.sort_by(|x, y| apart(x.0, x.1).total_cmp(&apart(y.0, y.1)));

    // Where a street runs through each cell that has one, and which cells it joins.
    let mut paved = BTreeMap::from_iter(places.iter().map(|&it| (land.cell(it), it)));
    let mut joined = std::collections::BTreeSet::new();
    let mut streets = Vec::new();
    for (a, b) in pairs {
        let cost = |cell: usize| match () {
            () if paved.contains_key(&cell) => 0.8,
            () if land.coast.heights[cell] <= 0.0 => 60.0,
            () if land.height.heights[cell] <= 0.008 => 8.0,
            () => 0.7 + 2.6 * land.roughness.heights[cell],
        };
        let goal = land.cell(places[b]);
        let way = cheapest_way(&land.height, land.cell(places[a]), |it| it == goal, cost)
            .unwrap_or_default();
        let mut stretch = Vec::new();
        for cell in way {
            stretch.push(cell);
            if stretch.len() == 1 || !paved.contains_key(&cell) {
                continue;
            }
            let steps =
                Vec::from_iter(stretch.windows(2).map(|it| (it[0].min(it[1]), it[0].max(it[1]))));
            if !steps.iter().all(|it| joined.contains(it)) {
                let mut street = Vec::from_iter(
                    stretch.iter().map(|it| paved.get(it).copied().unwrap_or(land.place(*it))),
                );
                smooth(&mut street, 8, |_| false);
                paved.extend(stretch.iter().copied().zip(street.iter().copied()));
                joined.extend(steps);
                streets.push(street);
            }
            stretch = vec![cell];
        }
    }
    streets
}

pub fn outlines(streets: &[Vec<Point>]) -> Vec<Outline> {
    streets.iter().map(|it| Outline(path(&corners(it, 0.6), 1.0))).collect()
}

/// They crowd towards the destinations, and leave the figurines their room.
pub fn houses(
    land: &Land,
    streets: &[Vec<Point>],
    footprints: &[Footprint],
    seed: u32,
) -> Vec<Outline> {
    let dice = &mut Dice::new(u64::from(seed) + (2 << 32));
    let mut built = Vec::<Point>::new();
    let mut houses = String::new();
    for (pair, side) in
        streets.iter().flat_map(|it| it.windows(2)).flat_map(|it| [(it, 1.0), (it, -1.0)])
    {
        let along = (pair[1] - pair[0]).unit();
        let across = along.to_the_left() * side;
        let [length, depth] = [8 + dice.below(5), 7 + dice.below(4)].map(f64::from);
        let at = pair[0] + across * (15.0 + depth);
        let distances =
            footprints.iter().map(|it| (at - it.at.into()).length() - 0.7 * f64::from(it.size));
        let to_town = distances.fold(f64::MAX, f64::min);
        let is_clear =
            |others: &[Point], gap: f64| others.iter().all(|it| (*it - at).length() > gap);
        if built.len() < MOST_HOUSES
            && to_town > FIGURINE_SPACING
            && f64::from(dice.below(260)) + 40.0 > to_town
            && land.is_dry(at, 20.0)
            && is_clear(&built, 28.0)
            && streets.iter().all(|it| is_clear(it, 13.0 + depth))
        {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
            houses +=
                &path(&corners.map(|(x, y)| at + along * (x * length) + across * (y * depth)), 1.0);
            houses.push('Z');
            built.push(at);
        }
    }
    Vec::from_iter((!houses.is_empty()).then_some(Outline(houses)))
}
