//! What a gateway brings: texts, and reports on those that it was given.

use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::protocol::traffic::Trouble;

use super::sorting::HeardBy;
use crate::messaging::channels::{Heard, Unheard, Webhook};
use crate::messaging::handle::{Messaging, Shared};

const MAX_ID_BYTES: usize = 128;
/// Well within the time that a gateway waits for an answer.
const WAIT_FOR_EARLIER_TEXTS: Duration = Duration::from_secs(4);

impl Messaging {
    /// Returns once what it heard is on disk.
    pub async fn hear(&self, webhook: &Webhook<'_>) -> Result<Result<(), Unheard>> {
        let Shared { gateway, gap, notifier, webhooks_refused, .. } = &*self.0;
        match gateway.as_ref().context("there is no gateway")?.hear(webhook) {
            Ok(Heard::Text(text)) if !(1..=MAX_ID_BYTES).contains(&text.id.len()) => {
                return Ok(Err(Unheard::LongId { most: MAX_ID_BYTES }));
            }
            Ok(Heard::Text(text)) => {
                gap.note_webhook();
                if self.has_a_list() {
                    // So that it is played after any that were missed.
                    gap.wait_until_open(false, WAIT_FOR_EARLIER_TEXTS).await;
                }
                // The gateway may not bring it again.
                self.receive(text, HeardBy::Webhook).await.inspect_err(|_| gap.set_open(true))?;
            }
            Ok(Heard::Report(reference, result)) => self.take_report(reference, result).await?,
            Ok(Heard::Nothing) => {}
            Err(Unheard::Unsigned) => {
                webhooks_refused.inc();
                let words = "A request that claims to be from the SMS gateway was refused for its \
                    signature. If it was, players' texts are not getting in: check `public_url` \
                    and the gateway's keys.";
                notifier.troubles().raise(Trouble::Webhook, words);
                return Ok(Err(Unheard::Unsigned));
            }
            Err(why) => return Ok(Err(why)),
        }
        Ok(Ok(()))
    }
}
