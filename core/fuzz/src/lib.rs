//! One body for both the property test of a parser and its fuzz target.
//!
//! ```text
//! #[test]
//! fn fuzz_dates() {
//!     figurines_fuzz::check(["2027-03-01"], 500, |bytes| assert!(read(bytes).len() < 100));
//! }
//! ```
//!
//! With a line for it in `scripts/fuzz.sh`, `./x fuzz dates` runs the same test under libFuzzer.

use std::panic::RefUnwindSafe;

#[cfg(not(fuzzing))]
mod damage;

/// Gives `property` each sample, and then `cases` damaged ones, which are the same in every run.
///
/// Under `./x fuzz` the samples are where libFuzzer starts, and it goes on until its time is up.
pub fn check(
    samples: impl IntoIterator<Item = impl Into<Vec<u8>>>,
    cases: u32,
    property: impl Fn(&[u8]) + RefUnwindSafe,
) {
    let samples: Vec<Vec<u8>> = samples.into_iter().map(Into::into).collect();
    assert!(!samples.is_empty(), "a fuzz target needs samples to start from");
    samples.iter().for_each(|sample| property(sample));
    explore(&samples, cases, property);
}

#[cfg(not(fuzzing))]
fn explore(samples: &[Vec<u8>], cases: u32, property: impl Fn(&[u8])) {
    use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

    let rng_seed = RngSeed::Fixed(24);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&damage::damaged(samples), |bytes| {
        property(&bytes);
        Ok(())
    });
    match result {
        Ok(()) => {}
        Err(TestError::Fail(why, bytes)) => panic!("{why}\ninput: b\"{}\"", bytes.escape_ascii()),
        Err(TestError::Abort(why)) => panic!("{why}"),
    }
}

#[cfg(fuzzing)]
fn explore(samples: &[Vec<u8>], _cases: u32, property: impl Fn(&[u8]) + RefUnwindSafe) {
    // libFuzzer's arguments cannot hold a space, so the paths among them are relative.
    let folder = std::env::var("FIGURINES_FUZZ_FOLDER").expect("./x fuzz names a folder");
    std::env::set_current_dir(folder).expect("./x fuzz has made the folder");
    for (number, sample) in samples.iter().enumerate() {
        std::fs::write(format!("corpus/sample-{number}"), sample).expect("the corpus is writable");
    }
    let target = bolero::check!().with_shrink_time(std::time::Duration::ZERO);
    target.for_each(|bytes: &[u8]| property(bytes));
}
