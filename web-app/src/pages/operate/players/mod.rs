//! Finding players, and helping one.

mod deeds;
pub mod dossier;
mod facts;
pub mod list;
pub mod story;
