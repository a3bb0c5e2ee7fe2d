//! How long the bundled town takes to read a text. Run it with `./x bench parser`.

#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/core/support.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use figurines_core::town::parser::Anywhere;

const RUNS: usize = 9;
const TEXTS_A_RUN: usize = 20_000;

/// Each kind's texts, with a bar between them.
const KINDS: [(&str, &str); 5] = [
    (
        "Tidy",
        "go library|GO the pier|pick up rope|use|drop|update|b|say is anyone there?|rest 3|help",
    ),
    (
        "Wrapped",
        "can I go to the library please|hi, could you take me to the cinema? thanks x|pick the rope up|\
         I think I'll pick up the rope|go to Mr Kowal's place|what do I do|go cafe\n--\nBo, Box Office",
    ),
    ("Misspelt", "go libary|go to the hosptial|tkae teh umbrela|go staon|use bandge|lighthose"),
    ("Two commands", "pick up rope and go to the pier|drop kite. say anyone want a kite?"),
    (
        "Chat",
        "sorry|See you at six, and bring the tickets|I have to go now|what time does it finish tonight?|\
         Running late. The train was cancelled, so I'll get the next one and meet you by the doors",
    ),
];

fn main() {
    let release = support::bundled();
    println!("| Texts | A text |\n|---|---|");
    for (kind, texts) in KINDS {
        let mut runs = [(); RUNS].map(|()| {
            let start = Instant::now();
            for text in texts.split('|').cycle().take(TEXTS_A_RUN) {
                black_box(release.lexicon().read(black_box(text), &Anywhere));
            }
            start.elapsed()
        });
        runs.sort();
        println!("| {kind} | {:.1} µs |", runs[RUNS / 2].as_secs_f64() * 1e6 / TEXTS_A_RUN as f64);
    }
}
