//! All of the integration tests, as one binary so that they link once.

#![allow(clippy::unwrap_used)]

mod board;
mod channels;
mod checks;
mod corpora;
mod drawing;
mod fuzz;
mod hints;
mod invariants;
mod journeys;
mod loading;
mod merging;
mod opt_outs;
mod phrasings;
mod pieces;
mod random_play;
mod reference;
mod rehearsals;
mod rescheduling;
mod story_checks;
mod studio;
mod support;
mod transcripts;
mod upgrades;
mod wording;
