//! Running the day.

mod day;
mod holds;
pub mod pacing;
pub mod story;
pub mod today;
pub mod write;
