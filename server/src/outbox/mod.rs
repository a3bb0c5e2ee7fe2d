//! Sending what the game has written. Only the server that leads does it.

mod brakes;
mod courier;
mod pace;
mod queue;
mod sorter;
mod watch;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use brakes::Brakes;
pub(crate) use brakes::Suspension;
use courier::Courier;
use figurines_core::api::traffic::Trouble;
use sorter::{Route, Sorter};

use crate::host::Host;
use crate::store::{Fact, Fate, Fenced, Settlement, Store};

const AT_A_TIME: u32 = 512;
/// As in the engine, texts are left to gather into fewer commits.
const GATHER: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_secs(1);

/// Runs until the host stops.
pub async fn deliver(host: Host) {
    while let Some(fence) = host.leading().await {
        let sending = host.clone();
        // In a task of its own, so that a panic ends only that.
        let result = tokio::spawn(async move {
            let sorter = Sorter::new(sending.clone(), fence).await?;
            match sending.gateway().filter(|_| !sending.settings().gateway.dry_run) {
                Some(gateway) => Courier::new(sending.clone(), gateway.clone(), sorter).run().await,
                None => hand_over(&sending, sorter).await,
            }
        });
        if let Err(error) = result.await.unwrap_or_else(|panic| Err(panic.into())) {
            if !error.is::<Fenced>() {
                tracing::error!(
                    "texts wait on disk, as the outbox cannot be read or written: {error:#}"
                );
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

/// What is wrong with sending, as every server can read it.
pub(crate) async fn troubles(store: &Store) -> Result<BTreeMap<Trouble, String>> {
    let mut troubles: BTreeMap<_, _> = store.fact(Fact::SendingTroubles).await?.unwrap_or_default();
    troubles.extend(Brakes::read(store).await?.troubles());
    Ok(troubles)
}

pub(crate) fn alert_barred(host: &Host, why: &str) {
    let words = format!("The SMS gateway will not text a number: {why}. Other texts go on.");
    host.vitals().raise(Trouble::Recipient, words, host.now());
}

/// With no gateway to wait for, a text has arrived once it is marked so: pages read the store.
async fn hand_over(host: &Host, mut sorter: Sorter) -> Result<()> {
    while !host.is_stopping() {
        let tickets = host.store().unsent(i64::MIN, i64::MAX, AT_A_TIME).await?;
        if tickets.is_empty() || Brakes::read(host.store()).await?.is_held {
            host.outbox_filled().await;
            continue;
        }
        sorter.review().await?;
        let mut settlement = Settlement::default();
        for letter in host.store().letters(tickets.iter().map(|it| it.id)).await? {
            let fate = match sorter.route(&letter).await? {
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
