//! Running the day.

mod day;
mod holds;
mod hosting;
pub mod pacing;
pub mod story;
pub mod today;
pub mod write;
