//! A server from start to stop. This is the one place that knows every feature.

mod chores;
#[cfg(feature = "hosting")]
mod https;
mod installation;
mod serving;
mod wiring;

pub use installation::Installation;
pub use serving::{Ending, Server, link, listen, lock, stop_signal};
pub use wiring::{HOOKS, start};
