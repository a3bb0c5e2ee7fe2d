//! The small jobs that come round again and again.

use std::time::Duration;

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::game::Game;
use figurines_core::time::{Phase, Span};
use tokio::time::timeout;

use crate::host::Host;

const TIDY_EVERY: Duration = Duration::from_secs(60);
const WATCH_EVERY: Duration = Duration::from_secs(2);
/// How long a visitor has to text their code.
const TIME_TO_PROVE: Span = Span::hours(1);

/// Runs until the host stops.
pub async fn keep_house(host: Host) {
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
            watch_the_clock(&host);
        }
    };
    tokio::join!(tidying, watching);
}

async fn tidy(host: &Host) -> Result<()> {
    let (store, now) = (host.store(), host.now());
    host.limits().forget_the_idle();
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
    store.scrub(!host.ask(Game::is_open).await?).await
}

fn watch_the_clock(host: &Host) {
    let (now, machine) = (host.now(), crate::clock::machine_time());
    let gap = now.max(machine) - now.min(machine);
    if gap < Span::minutes(1) {
        return host.vitals().clear(Trouble::Clock);
    }
    let words = format!(
        "The server's clock has jumped, and is {} {} the game's. The game keeps its own time. Please have the server's clock checked.",
        figurines_core::figures::roughly(gap),
        if machine < now { "behind" } else { "ahead of" },
    );
    host.vitals().raise(Trouble::Clock, words, now);
}
