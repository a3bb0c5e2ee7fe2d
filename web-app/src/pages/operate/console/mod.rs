//! Running the day.

mod day;
mod holds;
pub mod pacing;
pub mod today;
pub mod write;
