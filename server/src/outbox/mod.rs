//! Sending what the game has written. Only the server that leads does it.

mod courier;
mod pace;
mod queue;
mod sorter;

use std::time::Duration;

use anyhow::Result;
use courier::Courier;
use sorter::{Route, Sorter};

use crate::host::Host;
use crate::store::{Fate, Fenced, Settlement};

const AT_A_TIME: u32 = 512;
/// As in the engine, texts are left to gather into fewer commits.
const GATHER: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_secs(1);

/// Runs until the host stops.
pub async fn deliver(host: Host) {
    while let Some(fence) = host.leading().await {
        let result = async {
            let sorter = Sorter::new(host.clone(), fence).await?;
            match host.gateway().filter(|_| !host.settings().gateway.dry_run) {
                Some(gateway) => Courier::new(host.clone(), gateway.clone(), sorter).run().await,
                None => hand_over(&host, sorter).await,
            }
        };
        if let Err(error) = result.await {
            if !error.is::<Fenced>() {
                tracing::error!(
                    "texts wait on disk, as the outbox cannot be read or written: {error:#}"
                );
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

/// With no gateway to wait for, a text has arrived once it is marked so: pages read the store.
async fn hand_over(host: &Host, mut sorter: Sorter) -> Result<()> {
    while !host.is_stopping() {
        let tickets = host.store().unsent(i64::MIN, i64::MAX, AT_A_TIME).await?;
        if tickets.is_empty() {
            host.outbox_filled().await;
            continue;
        }
        sorter.review().await?;
        let mut settlement = Settlement::default();
        for letter in host.store().letters(tickets.iter().map(|it| it.id)).await? {
            let fate = match sorter.route(&letter) {
                Route::Settled(fate) => fate,
                Route::Send(_) => {
                    settlement.attempts.push(letter.ticket);
                    Fate::Delivered
                }
            };
            settlement.fates.push((letter, fate));
        }
        sorter.settle(&settlement).await?;
        if tickets.len() < AT_A_TIME as usize {
            tokio::time::sleep(GATHER).await;
        }
    }
    Ok(())
}
