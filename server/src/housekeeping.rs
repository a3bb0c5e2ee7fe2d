//! The small jobs that come round again and again.

use std::time::Duration;

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::figures::roughly;
use figurines_core::game::Game;
use figurines_core::time::{Phase, Span, WallTime};
use tokio::time::timeout;

use crate::host::Host;
use crate::store::Fact;

const TIDY_EVERY: Duration = Duration::from_secs(60);
const WATCH_EVERY: Duration = Duration::from_secs(2);
const WAIT_FOR_A_SWEEP: Duration = Duration::from_secs(3);
/// How long a visitor has to text their code.
const TIME_TO_PROVE: Span = Span::hours(1);

/// Runs until the host stops.
pub async fn keep_house(host: Host) {
    alert_about_the_clock(&host);
    let tidying = async {
        loop {
            if let Err(error) = tidy(&host).await {
                tracing::error!("housekeeping failed, and will be tried again: {error:#}");
            }
            if timeout(TIDY_EVERY, host.stopped()).await.is_ok() {
                return;
            }
        }
    };
    let watching = async {
        while timeout(WATCH_EVERY, host.stopped()).await.is_err() {
            watch_the_clock(&host).await;
            host.write_ledger().await;
        }
    };
    let sweeping = async {
        while host.leading().await.is_some() {
            if let Err(error) = sweep(&host).await {
                tracing::error!(
                    "an erasure could not be finished, and will be tried again: {error:#}"
                );
            }
            // Closing a report calls for one too, and any server may do that.
            _ = timeout(WATCH_EVERY, host.erased()).await;
        }
    };
    tokio::select! {
        _ = async { tokio::join!(tidying, watching) } => {}
        () = sweeping => {}
    }
}

async fn sweep(host: &Host) -> Result<()> {
    if host.store().is_erasing().await? {
        host.store().sweep().await?;
        host.announce([].into());
    }
    Ok(())
}

/// Waits a while for an erasure to be finished, as in a small run it soon is.
pub async fn see_erased(host: &Host) -> Result<()> {
    host.write_ledger().await;
    let finished = async {
        while host.store().is_erasing().await? {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    };
    timeout(WAIT_FOR_A_SWEEP, finished).await.unwrap_or(Ok(()))
}

async fn tidy(host: &Host) -> Result<()> {
    let (store, now) = (host.store(), host.now());
    host.limits().forget_the_idle().await;
    if !host.leads() {
        return Ok(());
    }
    store.forget_strangers(now).await?;
    store.forget_abandoned(now - TIME_TO_PROVE).await?;
    store.forget_expired_passes(now).await?;
    store.forget_old_lines().await?;
    let kept_for = Span::DAY.share(host.settings().play.keep_numbers_days, 1);
    if matches!(host.ask(Game::phase).await?, Phase::Ended { since } if now - since >= kept_for) {
        store.purge_numbers().await?;
    }
    Ok(())
}

async fn watch_the_clock(host: &Host) {
    if let Some(machine) = host.clock().doubt() {
        // An admin may have vouched for it at another server.
        let trusted: Option<WallTime> =
            host.store().fact(Fact::TrustedTime).await.unwrap_or_default();
        if trusted.is_some_and(|it| it.max(machine) - it.min(machine) < Span::minutes(1)) {
            host.clock().trust();
            host.wake_engine();
        }
    }
    alert_about_the_clock(host);
}

pub fn alert_about_the_clock(host: &Host) {
    let (now, machine) = (host.now(), crate::clock::machine_time());
    let gap = roughly(now.max(machine) - now.min(machine));
    let words = match host.clock().doubt() {
        Some(_) if host.outline().ends.is_none() => format!(
            "The server's clock has jumped, and is {gap} ahead of the game's. Please have it checked."
        ),
        Some(_) => format!(
            "The server has been off, or its clock has jumped: it is {gap} ahead of the game's. The town is paused until the clock is put right, or an admin says that it is right."
        ),
        None if now - machine >= Span::minutes(1) => format!(
            "The server's clock has jumped, and is {gap} behind the game's. The game keeps its own time. Please have the server's clock checked."
        ),
        None => return host.vitals().clear(Trouble::Clock),
    };
    host.vitals().raise(Trouble::Clock, words, now);
}
