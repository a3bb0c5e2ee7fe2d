//! The table against the game, and the projector's geometry.

use std::collections::BTreeSet;

use figurines_core::dice::Dice;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{
    Calibration, CalibrationError, Census, Edge, FIGURINE_SPACING, Grid, Label, Mark, Point, Table,
    Whereabouts, crossings, place_labels,
};
use figurines_core::time::{Span, WallTime};
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use proptest::prelude::*;

use crate::support::{bundled, scattered};

/// Does every move of a whole update, and holds the table to `census`.
fn update_whole(table: &mut Table, census: &Census) {
    let before = table.standing.clone();
    if table.start(census, usize::MAX, 12).is_ok() {
        let update = table.update.clone().unwrap();
        (0..update.batches.len())
            .for_each(|batch| table.mark_batch(update.id, batch, true).unwrap());
        table.finish(update.id);
    }
    for (player, whereabouts, _) in &census.players {
        let expected = match whereabouts {
            Whereabouts::OnTheWayFrom(from) => {
                Some(before.get(player).map_or(from, |it| &it.destination))
            }
            Whereabouts::At(at) => Some(at),
            Whereabouts::Off => None,
        };
        assert_eq!(table.standing.get(player).map(|it| &it.destination), expected, "{player}");
    }
    assert_apart(table);
    assert_eq!(table.count_moves(census), 0);
}

fn assert_apart(table: &Table) {
    assert_eq!(
        BTreeSet::from_iter(table.standing.values().map(|it| it.spot)).len(),
        table.standing.len()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn after_any_play_and_any_half_done_work_one_update_sets_the_table_right(seed: u64) {
        let plan = Plan { players: 60, seed, schedule: Some("evening".into()), ..Plan::default() };
        let mut rehearsal = Rehearsal::new(bundled(), &plan).unwrap();
        let mut dice = Dice::new(seed);
        let mut table = Table::default();
        let mut now = rehearsal.run().next_deadline().unwrap();
        while rehearsal.play_until(now, &mut |_, _, _, _| {}) {
            now = now + Span::seconds(dice.below(240).into());
            let census = Census::of(rehearsal.run());
            let player = PlayerId(dice.below(60));
            match (table.update.as_ref().map(|it| (it.id, dice.below(it.batches.len() as u32) as usize)), dice.below(8)) {
                (_, 0) => _ = table.place(player, &census),
                (None, 1) => update_whole(&mut table, &census),
                (None, _) => _ = table.start(&census, 1 + dice.below(60) as usize, 1 + dice.below(12) as usize),
                (Some((id, _)), 1 | 2) => table.finish(id),
                (Some((id, _)), 3) => table.mark(id, &[player], dice.chance(50)).unwrap(),
                (Some((id, batch)), _) => table.mark_batch(id, batch, dice.chance(65)).unwrap(),
            }
            assert_apart(&table);
            // As after a restart.
            table = serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap();
        }
        table.update.clone().inspect(|it| table.finish(it.id));
        update_whole(&mut table, &Census::of(rehearsal.run()));
    }
}

#[test]
fn a_thousand_at_one_destination_spill_onto_the_spots_around_it() {
    let mut table = Table::default();
    let mut census = scattered(1_000, 0, 0);
    for place in ["library", "lighthouse", "library"] {
        census.players.iter_mut().for_each(|it| it.1 = Whereabouts::At(place.into()));
        update_whole(&mut table, &census);
    }
    let library = census.map.footprint(&"library".into()).unwrap().at;
    let spots = Vec::from_iter(table.standing.values().map(|it| it.spot.at()));
    assert!(spots.iter().all(|&at| (at - library.into()).length() < 650.0));
    assert!(
        spots
            .iter()
            .enumerate()
            .all(|(nth, &a)| spots[..nth].iter().all(|&b| (a - b).length() >= FIGURINE_SPACING))
    );
    assert!(Grid::of(&census.map).spots().count() > 4_000);
}

#[test]
fn with_little_time_newcomers_go_first_and_then_the_longest_waiting() {
    let mut table = Table::default();
    let mut census = scattered(4, 0, 0);
    update_whole(&mut table, &census);
    census.players.push((PlayerId(5), Whereabouts::At("pier".into()), WallTime(90)));
    let mut chosen = |census: &Census, most| {
        table.start(census, most, 12).unwrap();
        let update = table.update.clone().unwrap();
        table.finish(update.id);
        Vec::from_iter(update.moves.iter().map(|it| it.player.0))
    };
    for (player, since) in census.players.iter_mut().zip([30, 10, 40, 20]) {
        player.1 = Whereabouts::Off;
        player.2 = WallTime(since);
    }
    assert_eq!(chosen(&census, 2), [2, 5]);
    // To move again is not to go to the back of the queue.
    census.players[1].2 = WallTime(99);
    assert_eq!(chosen(&census, 3), [2, 4, 5]);
}

#[test]
fn batches_have_few_crossings_and_room_for_every_label() {
    let mut table = Table::default();
    update_whole(&mut table, &scattered(1_000, 0, 0));
    table.start(&scattered(1_000, 300, 1), usize::MAX, 12).unwrap();
    let update = table.update.unwrap();
    let mut planned = 0;
    let mut reach = 0.0;
    for (nth, batch) in update.batches.iter().enumerate() {
        let paths = Vec::from_iter(update.moves_of(nth).map(|it| it.path));
        assert!(paths.len() <= 12);
        reach += paths
            .iter()
            .map(|it| (batch.edge.foot(it.at(0.5), [2000; 2]) - it.at(0.5)).length())
            .sum::<f64>();
        planned += crossings(&paths);
        let labels = Vec::from_iter(
            paths.iter().map(|&path| Label { text: "1000 Twenty letters in all", path }),
        );
        let plates = Vec::from_iter(
            place_labels(&labels, None, batch.edge, 50.0, [2000; 2])
                .into_iter()
                .map(Option::unwrap),
        );
        assert!(
            plates.iter().enumerate().all(|(nth, a)| a.kept_on([2000; 2]) == *a
                && plates[..nth].iter().all(|b| !a.overlaps(*b)))
        );
    }
    let in_order: usize =
        Vec::from_iter(update.moves.iter().map(|it| it.path)).chunks(12).map(crossings).sum();
    // From any one edge, a move is 1,000 mm away on average.
    assert!(
        5 * planned <= in_order && reach / 300.0 < 700.0,
        "{planned} against {in_order}, at {} mm",
        reach / 300.0
    );
}

#[test]
fn a_calibration_is_a_true_homography_and_crossed_corners_are_refused() {
    let table = [2000; 2];
    let pins = [(300.0, 100.0), (1620.0, 100.0), (1900.0, 1000.0), (20.0, 1000.0)]
        .map(|(x, y)| Point::new(x, y));
    let mut calibration =
        Calibration { marks: Mark::CORNERS, pins, window: [1920, 1080], is_clipped: true };
    let whole = calibration.homography(table).unwrap();
    assert!((whole.apply(Point::new(1000.0, 1000.0)) - Point::new(960.0, 471.25)).length() < 1e-6);

    // Any four marks give the same mapping.
    let marks = [6, 16, 13, 9].map(|nth| Mark::all().nth(nth).unwrap());
    let part = Calibration {
        marks,
        pins: marks.map(|it| whole.apply(it.at(table))),
        ..calibration.clone()
    };
    assert!((part.homography(table).unwrap().apply(Point::default()) - pins[0]).length() < 1e-6);

    calibration.flip();
    assert!(
        (calibration.homography(table).unwrap().apply(Point::default()) - pins[1]).length() < 1e-6
    );
    calibration.pins.swap(0, 1);
    assert_eq!(calibration.homography(table), Err(CalibrationError::Crossed));
    calibration.marks[1] = calibration.marks[0];
    assert_eq!(calibration.homography(table), Err(CalibrationError::Marks));
}

#[test]
fn no_silhouette_or_label_of_the_bundled_map_lies_on_another() {
    use figurines_core::protocol::board::Plate;
    let release = bundled();
    let height = 27.0;
    let plates = Vec::from_iter(release.town.map.footprints.iter().flat_map(|it| {
        let [x, y] = it.label_at(height);
        let label = release.destination(&it.destination).unwrap().label();
        let shape = Plate { centre: it.at.into(), half: Point::from([it.size; 2]) * 0.5 };
        [
            shape,
            Plate::facing(Edge::South, Point::new(x, y), Plate::length_of(label, height), height),
        ]
        .map(|plate| (label, plate))
    }));
    for (nth, (name, plate)) in plates.iter().enumerate() {
        assert_eq!(
            plates[..nth].iter().find(|it| it.1.overlaps(*plate)).map(|it| it.0),
            None,
            "{name}"
        );
    }
}
