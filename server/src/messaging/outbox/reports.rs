//! A gateway's later word on a text that it was given.

use anyhow::Result;
use figurines_core::protocol::traffic::Trouble;

use super::holds::{SUSPENSION, Suspension};
use super::outgoing::Outgoing;
use super::updates::{self, FinalStatus, Setback};
use crate::messaging::channels::{Reference, SendResult};
use crate::messaging::handle::{Messaging, Shared};
use crate::notifier::Bell;

/// Of a text that the gateway takes, and then is too busy to send.
const MOST_RETRIES: u32 = 5;
/// That one text may set off, each after others have been seen to go.
const MOST_SUSPENSIONS: u32 = 2;

impl Messaging {
    pub(crate) async fn take_report(&self, reference: Reference, result: SendResult) -> Result<()> {
        let Shared { db, engine, notifier, .. } = &*self.0;
        let now = engine.now();
        let setback = match &result {
            SendResult::Queued | SendResult::Stuck(_) => return Ok(()),
            SendResult::Misconfigured(why) => {
                let earlier = SUSPENSION.get(db).await?;
                SUSPENSION.set(db, &Some(Suspension { why: why.clone(), at: now })).await?;
                // While other texts go, the fault may be only this one's.
                Some(earlier.map_or(Setback::OfItsOwn { most: MOST_SUSPENSIONS }, |_| {
                    Setback::OfTheGateway
                }))
            }
            SendResult::Barred(why) => {
                self.alert_barred(why);
                Some(Setback::OfItsOwn { most: 1 })
            }
            SendResult::Missed(_) => Some(Setback::OfItsOwn { most: 1 }),
            SendResult::Later(_) => Some(Setback::OfItsOwn { most: MOST_RETRIES }),
            _ => None,
        };
        let why = result.clone().fault().unwrap_or_default();
        if let Some(setback) = setback
            && updates::requeue(db, reference, setback, &why, now).await?
        {
            notifier.ring(Bell::Outbox);
            notifier.announce([]);
            return Ok(());
        }
        let status = match result {
            SendResult::Accepted => FinalStatus::Sent,
            SendResult::Delivered => FinalStatus::Delivered,
            SendResult::OptedOut => FinalStatus::Withheld("the carrier has had STOP from them"),
            _ => FinalStatus::Failed(why),
        };
        let Some(text) = updates::report(db, reference, status, now).await? else { return Ok(()) };
        if result == SendResult::OptedOut {
            self.note_opt_out(&text).await?;
        }
        if text.queued_until.is_some() {
            notifier.ring(Bell::Outbox);
        }
        notifier.ring(Bell::Inbox);
        notifier.announce(text.queued.player);
        Ok(())
    }

    /// The carrier has had a STOP that never came here.
    pub(super) async fn note_opt_out(&self, text: &Outgoing) -> Result<()> {
        let Some(to) = &text.to else { return Ok(()) };
        // A START that has come since the text was tried has lifted the block.
        self.set_stopped(to, true, text.attempted_at.max(text.at), &text.reference().to_string())
            .await
    }

    pub(super) fn alert_barred(&self, why: &str) {
        let words = format!("The SMS gateway will not text a number: {why}. Other texts go on.");
        self.0.notifier.troubles().raise(Trouble::Recipient, words);
    }
}
