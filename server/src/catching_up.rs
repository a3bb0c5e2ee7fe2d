//! Fetching the texts that a gateway gave up on bringing. A gap may be the proxy's or the
//! network's, which no server sees, so the list is read all the time.

use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::api::traffic::Trouble;
use figurines_core::time::{Span, WallTime};
use tokio::time::{sleep, timeout};

use crate::host::Host;
use crate::inbound::{self, Way};
use crate::store::Fact;

const LOOK_EVERY: Duration = Duration::from_secs(30);
const TRY_AGAIN: Duration = Duration::from_secs(1);
/// A text may take a while to show in the list.
const OVERLAP: Span = Span::minutes(2);
/// As far back as repeats are known.
const FURTHEST_BACK: Span = Span::hours(7 * 24);
/// Well within the time that a gateway waits for an answer.
const WEBHOOKS_WAIT: Duration = Duration::from_secs(4);
const FAILURES_TO_ALERT: u32 = 3;

/// Runs until the host stops. `last_alive` is when the run was last served.
pub async fn keep_up(host: Host, last_alive: WallTime) {
    let mut failures = 0;
    while host.gateway().is_some_and(|it| it.inbox().is_some()) && host.leading().await.is_some() {
        let caught_up = catch_up(&host, last_alive).await;
        let is_database_away = caught_up.is_err() && host.store().has_run().await.is_err();
        host.is_behind().send_replace(is_database_away);
        failures = if caught_up.is_ok() { 0 } else { failures + 1 };
        match caught_up {
            Ok(()) => host.vitals().clear(Trouble::CatchingUp),
            Err(error) if failures >= FAILURES_TO_ALERT && !is_database_away => {
                let words = format!(
                    "The SMS gateway's list of incoming texts cannot be read, so any that were missed must wait: {error:#}."
                );
                host.vitals().raise(Trouble::CatchingUp, words, host.now());
            }
            Err(_) => {}
        }
        let mut behind = host.is_behind().subscribe();
        if timeout(LOOK_EVERY, behind.wait_for(|&it| it)).await.is_ok_and(|it| it.is_ok()) {
            sleep(TRY_AGAIN).await;
        }
    }
}

/// A new text waits a moment for those that were missed, so that it is played after them.
pub async fn wait_for_earlier_texts(host: &Host) {
    if host.leads() {
        _ = timeout(WEBHOOKS_WAIT, host.is_behind().subscribe().wait_for(|&it| !it)).await;
    }
}

/// A webhook has failed, and the gateway may not bring its text again.
pub fn fall_behind(host: &Host) {
    if host.gateway().is_some_and(|it| it.inbox().is_some()) {
        host.is_behind().send_replace(true);
    }
}

async fn catch_up(host: &Host, last_alive: WallTime) -> Result<()> {
    let (store, now) = (host.store(), host.now());
    let restored_at: Option<WallTime> = store.fact(Fact::RestoredAt).await?;
    // It never goes back: what came before the first reading may have left no trace to know it by.
    let since =
        store.fact(Fact::CaughtUp).await?.unwrap_or(last_alive).max(store.created_at().await?);
    let gateway = host.gateway().context("there is no gateway")?.clone();
    let list =
        move || gateway.inbox().context("it keeps no list")?.since(since.max(now - FURTHEST_BACK));
    for text in tokio::task::spawn_blocking(list).await?? {
        let way = if text.sent < restored_at { Way::LostTime } else { Way::List };
        inbound::from_gateway(host, text, way).await?;
    }
    store.set_fact(Fact::CaughtUp, &since.max(now - OVERLAP)).await
}
