//! A server from start to stop. This is the one place that knows every feature.

mod chores;
mod serving;
mod wiring;

pub use serving::{link, listen, lock, serve, stop_signal};
pub use wiring::{HOOKS, start};
