//! Sending what the game has written. The simulator's phones read their texts from the store, so
//! for them a text is delivered by being marked so.

use std::time::Duration;

use anyhow::Result;
use figurines_core::narrator::{OutgoingText, TextKind};
use figurines_core::time::Span;

use crate::host::Host;
use crate::store::Fate;

const AT_A_TIME: u32 = 256;
const RETRY: Duration = Duration::from_secs(1);

/// Runs until the host stops.
pub async fn deliver(host: Host, stale_after: Span) {
    loop {
        let wait = async {
            match deliver_some(&host, stale_after).await {
                Ok(0) => host.outbox_filled().await,
                Ok(_) => {}
                Err(error) => {
                    tracing::error!("texts wait on disk, as they could not be sent: {error:#}");
                    tokio::time::sleep(RETRY).await;
                }
            }
        };
        tokio::select! {
            () = wait => {}
            () = host.stopped() => return,
        }
    }
}

async fn deliver_some(host: &Host, stale_after: Span) -> Result<usize> {
    host.store().deliver_notes().await?;
    let texts = host.store().queued(AT_A_TIME).await?;
    if texts.is_empty() {
        return Ok(0);
    }
    let (count, now) = (texts.len(), host.now());
    let players = texts.iter().map(|text| text.player).collect();
    // What a person wrote, or what a player needs for their safety, is worth having late.
    let is_stale = |text: &OutgoingText| {
        now - text.wall > stale_after && !matches!(text.kind, TextKind::Safety | TextKind::Staff)
    };
    let fates = texts
        .into_iter()
        .map(|text| if is_stale(&text) { (text, Fate::Expired) } else { (text, Fate::Delivered) });
    host.store().settle(fates.collect(), now).await?;
    host.wake_engine();
    host.announce(players);
    Ok(count)
}
