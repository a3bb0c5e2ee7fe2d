//! How long a rehearsal of the bundled town takes, and in how much memory. Run it with `./x bench`.

#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/core/support.rs"]
mod support;

use std::time::{Duration, Instant};

use figurines_core::tools::rehearsal::{Plan, Rehearsal};

const RUNS: usize = 3;

fn main() {
    println!(
        "| Players | Texts in | Texts out | Time | A text, in or out | Against 1,000 | Peak memory |"
    );
    println!("|---|---|---|---|---|---|---|");
    let mut first_cost = None;
    // The smaller run goes first, because the peak of memory only ever rises.
    for players in [1_000, 10_000] {
        let mut runs = [(); RUNS].map(|()| rehearse(players));
        runs.sort();
        let (time, texts_in, texts_out) = runs[RUNS / 2];
        let cost = time.as_secs_f64() * 1e6 / (texts_in + texts_out) as f64;
        let ratio = cost / *first_cost.get_or_insert(cost);
        let seconds = time.as_secs_f64();
        let memory = peak_memory().unwrap_or_else(|| "unknown".into());
        println!(
            "| {players} | {texts_in} | {texts_out} | {seconds:.2} s | {cost:.1} µs | {ratio:.2} | {memory} |"
        );
    }
}

fn rehearse(players: u32) -> (Duration, u64, u64) {
    let release = support::bundled();
    let start = Instant::now();
    let found = Rehearsal::new(release, &Plan { players, ..Plan::default() })
        .unwrap()
        .finish(&mut |_, _, _, _| {});
    (start.elapsed(), found.texts_in, found.texts_out)
}

/// Only Linux says.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(format!("{} MB", kilobytes.parse::<u64>().ok()? * 1_024 / 1_000_000))
}
