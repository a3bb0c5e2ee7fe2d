//! The rules, parser and narrator of Figurines, as a deterministic state machine.
//!
//! There is no I/O, clock, thread or ambient randomness here. A host [loads](town::load) a town,
//! makes a [`Game`](game::Game) of it, and [steps](game::Game::step) that with inputs and the time.
//! Events, texts and the next deadline come out. The same town, seed and inputs give the same
//! bytes, natively and in WebAssembly.

pub mod api;
pub mod bill;
pub mod board;
pub mod bots;
pub mod charts;
pub mod dice;
pub mod figures;
pub mod game;
mod hints;
pub mod ids;
pub mod narrator;
pub mod parser;
pub mod rehearsal;
mod rudeness;
pub mod sms;
pub mod studio;
mod suggest;
pub mod time;
pub mod town;
pub mod transcript;
