//! The rules and the narrator of Figurines, as a deterministic state machine.
//!
//! There is no I/O, clock, thread or ambient randomness here. A host [loads](town::load) a town,
//! makes a [`Run`](run::Run) of it, and [steps](run::Run::step) that with inputs and the time.
//! Events, texts and the next deadline come out. The same town, seed and inputs give the same
//! bytes, natively and in WebAssembly.
//!
//! Imports run one way: [`tools`] → [`protocol`] → [`run`] → [`narrator`] → [`rules`] → [`town`].
//! The other modules are the vocabulary that all of these share.

pub mod dice;
pub mod ids;
pub mod narrator;
pub mod protocol;
pub mod rules;
pub mod run;
mod schema;
pub mod sms;
mod suggest;
pub mod time;
pub mod tools;
pub mod town;
