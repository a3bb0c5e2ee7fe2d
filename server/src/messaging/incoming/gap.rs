//! Whether the gateway may have texts that its webhooks failed to bring.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout};

/// A gap in the way to this server shows only as a silence. Twilio's retries can all fail in less.
const SILENCE: Duration = Duration::from_secs(2);

pub struct WebhookGap {
    is_open: watch::Sender<bool>,
    last_webhook: watch::Sender<Instant>,
}

impl Default for WebhookGap {
    /// The time before a start is one.
    fn default() -> Self {
        Self { is_open: watch::Sender::new(true), last_webhook: watch::Sender::new(Instant::now()) }
    }
}

impl WebhookGap {
    pub fn set_open(&self, is_open: bool) {
        self.is_open.send_replace(is_open);
    }

    pub fn note_webhook(&self) {
        if self.last_webhook.send_replace(Instant::now()).elapsed() >= SILENCE {
            self.set_open(true);
        }
    }

    pub async fn wait_until_open(&self, is_open: bool, at_most: Duration) {
        _ = timeout(at_most, self.is_open.subscribe().wait_for(|&it| it == is_open)).await;
    }
}
