//! The Figurines server and command line. The game itself is in `figurines-core`; this crate gives
//! it time, storage and a way to reach phones and browsers.

mod accounts;
pub mod address;
mod backups;
mod catching_up;
pub mod cli;
pub mod clock;
mod connections;
mod crowd;
pub mod engine;
pub mod exchange;
mod export;
mod files;
pub mod gateway;
pub mod host;
mod housekeeping;
pub mod http;
mod inbound;
mod intake;
mod markup;
pub mod outbox;
mod paper;
mod report;
mod secrets;
mod serving;
pub mod settings;
mod sketch;
pub mod store;
mod stories;
mod town_folder;
pub mod towns;
mod vitals;
