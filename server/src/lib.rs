//! The Figurines server and command line. The game itself is in `figurines-core`; this crate gives
//! it time, storage and a way to reach phones and browsers.

pub mod cli;
mod crowd;
pub mod engine;
pub mod host;
pub mod http;
pub mod outbox;
mod report;
mod serving;
pub mod settings;
pub mod store;
pub mod towns;

fn random_seed() -> anyhow::Result<u64> {
    getrandom::u64().map_err(|error| anyhow::anyhow!("the system gives no random numbers: {error}"))
}
