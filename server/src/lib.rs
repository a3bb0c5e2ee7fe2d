//! The Figurines server and command line. The game itself is in `figurines-core`; this crate gives
//! it time, storage and a way to reach phones and browsers.
//!
//! Imports run one way: [`cli`] → [`app`] → [`features`] → [`http`] → [`messaging`] → [`engine`] →
//! [`notifier`] → [`db`]. The other modules know none of these.

pub mod address;
pub mod app;
pub mod cli;
pub mod clock;
pub mod db;
pub mod engine;
pub mod features;
pub mod http;
pub mod messaging;
pub mod notifier;
pub mod open_files;
mod secrets;
pub mod settings;
pub mod towns;
