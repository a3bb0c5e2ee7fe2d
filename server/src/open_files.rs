//! Sharing out the files that the system lets a process have open. Each connection is one.

use std::sync::LazyLock;

/// For the database, the log and backups.
const SET_ASIDE: u64 = 128;
const PLENTY: u64 = 65_536;
/// Each has a thread while it waits for the gateway.
pub const MOST_SENDS: usize = 1_024;

/// How many of each there may be. Live pages cannot take the room that webhooks need.
pub struct Shares {
    pub live_pages: usize,
    pub connections: usize,
    pub sends: usize,
}

/// The first call raises the process's limit as far as it may.
pub fn shares() -> &'static Shares {
    static SHARES: LazyLock<Shares> = LazyLock::new(|| {
        let files = raise_limit().saturating_sub(SET_ASIDE).max(SET_ASIDE) as usize;
        let sends = (files / 8).min(MOST_SENDS);
        Shares { live_pages: files * 5 / 8, connections: files / 4, sends }
    });
    &SHARES
}

#[cfg(unix)]
fn raise_limit() -> u64 {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Nofile);
    let current = current.unwrap_or(PLENTY);
    let wanted = maximum.unwrap_or(PLENTY).min(PLENTY);
    let raise = || setrlimit(Nofile, Rlimit { current: Some(wanted), maximum });
    if wanted > current && raise().is_ok() { wanted } else { current }
}

#[cfg(not(unix))]
fn raise_limit() -> u64 {
    PLENTY
}
