//! The way out. Only the server that leads sends, and each attempt is on disk before it is made.

mod answers;
mod checks;
mod delivering;
pub mod holds;
mod notifying;
pub mod outgoing;
mod pace;
mod queue;
pub mod reach;
mod reports;
mod sender;
pub mod spending;
mod unconfirmed;
pub mod updates;
