//! All of the integration tests, as one binary so that they link once.

#![allow(clippy::unwrap_used)]

mod corpora;
mod invariants;
mod loading;
mod random_play;
mod support;
mod transcripts;
