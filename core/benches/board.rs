//! Planning an update of 300 moves among 1,000 figurines. Run it with `./x bench board`.

#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/core/support.rs"]
mod support;

use std::time::{Duration, Instant};

use figurines_core::protocol::board::{Label, Table, crossings, place_labels};

const UPDATES: u64 = 20;

fn main() {
    let mut set = Table::default();
    set.start(&support::scattered(1_000, 0, 0), usize::MAX, 12).unwrap();
    let first = set.update.clone().unwrap();
    set.mark(first.id, &Vec::from_iter(first.moves.iter().map(|it| it.player)), true).unwrap();
    set.finish(first.id);
    let mut slowest = Duration::ZERO;
    let mut planned = 0;
    let mut in_order = 0;
    let mut worst = 0.0_f64;
    let mut overlaps = 0;
    for seed in 1..=UPDATES {
        let mut table = set.clone();
        let census = support::scattered(1_000, 300, seed);
        let start = Instant::now();
        table.start(&census, usize::MAX, 12).unwrap();
        let update = table.update.unwrap();
        let batches = Vec::from_iter(update.batches.iter().enumerate().map(|(nth, batch)| {
            let paths = Vec::from_iter(update.moves_of(nth).map(|it| it.path));
            let labels =
                Vec::from_iter(paths.iter().map(|&path| Label { text: "1000 Abeleenno", path }));
            (place_labels(&labels, None, batch.edge, 30.0, census.map.size), paths)
        }));
        slowest = slowest.max(start.elapsed());
        for (plates, _) in &batches {
            let clashes = |(nth, plate): &(usize, &Option<_>)| {
                plate.is_none_or(|plate| {
                    plates[..*nth].iter().flatten().any(|it| it.overlaps(plate))
                })
            };
            overlaps += plates.iter().enumerate().filter(clashes).count();
        }
        let ours: usize = batches.iter().map(|(_, paths)| crossings(paths)).sum();
        let theirs: usize =
            Vec::from_iter(update.moves.iter().map(|it| it.path)).chunks(12).map(crossings).sum();
        planned += ours;
        in_order += theirs;
        worst = worst.max(ours as f64 / theirs as f64);
    }
    println!("| Of {UPDATES} updates | |\n|---|---|");
    println!("| Crossings, as planned and in order of joining | {planned} and {in_order} |");
    println!("| The worst update's share of those | {:.1}% |", 100.0 * worst);
    println!("| Labels that overlap or are left out | {overlaps} |");
    println!("| The slowest planning, labels included | {:.1} ms |", slowest.as_secs_f64() * 1e3);
}
