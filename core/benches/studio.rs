//! How long the studio's checks take on the bundled town, natively. Run it with `./x bench`.

#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/core/support.rs"]
mod support;

use std::time::Instant;

use figurines_core::town::draft::Draft;

const RUNS: usize = 201;

fn main() {
    let draft = Draft::of(support::bundled().authored());
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        assert!(draft.load(&support::BASES).problems.is_empty());
        start.elapsed()
    });
    times.sort();
    println!("Loading and checking the draft natively: {:.1?}", times[RUNS / 2]);
}
