//! The two tasks that empty the outbox: one for the gateway, and one for the web.

use std::time::Duration;

use anyhow::Result;

use super::checks::Checks;
use super::holds::Holds;
use super::notifying::Notifying;
use super::outgoing::{self, AT_A_TIME, Source};
use super::sender::Sender;
use super::updates::{FinalStatus, Updates};
use crate::engine::Fenced;
use crate::messaging::Messaging;

/// As in the engine, texts are left to gather into fewer commits.
const GATHER: Duration = Duration::from_millis(20);
const RETRY: Duration = Duration::from_secs(1);

impl Messaging {
    /// Runs until the server stops.
    pub async fn deliver(self) {
        let by_web = self.keep_at(|it, fence| Notifying::new(it, fence).run());
        tokio::join!(self.keep_at(Self::deliver_as), by_web);
    }

    async fn keep_at<F: Future<Output = Result<()>> + Send + 'static>(
        &self,
        work: fn(Self, i64) -> F,
    ) {
        while let Some(fence) = self.0.engine.leading().await {
            // In a task of its own, so that a panic ends only that.
            let result = tokio::spawn(work(self.clone(), fence)).await;
            if let Err(error) = result.unwrap_or_else(|panic| Err(panic.into())) {
                if !error.is::<Fenced>() {
                    tracing::error!(
                        "texts wait on disk, as the outbox cannot be read or written: {error:#}"
                    );
                }
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    async fn deliver_as(self, fence: i64) -> Result<()> {
        let checks = Checks::new(self.clone(), fence).await?;
        match self.0.gateway.clone().filter(|_| !self.0.settings.gateway.dry_run) {
            Some(gateway) => Sender::new(self, gateway, checks).run().await,
            None => self.hand_over(checks).await,
        }
    }

    /// With no gateway to wait for, a text has arrived once it is marked so: pages read the database.
    async fn hand_over(&self, mut checks: Checks) -> Result<()> {
        let db = &self.0.db;
        while !self.0.notifier.is_stopping() {
            let mut queued = outgoing::unsent(db, Source::Notes, 0).await?;
            queued.extend(outgoing::unsent(db, Source::Game, 0).await?);
            if queued.is_empty() || Holds::read(db).await?.is_held {
                checks.wait_for_texts().await;
                continue;
            }
            checks.review().await?;
            let mut updates = Updates::default();
            for text in outgoing::read(db, Vec::from_iter(queued.iter().map(|it| it.id))).await? {
                let status = match checks.route(&text).await? {
                    Err(status) => status,
                    Ok(_) => {
                        updates.attempts.push(text.queued);
                        FinalStatus::Delivered
                    }
                };
                updates.finished.push((text, status));
            }
            checks.store(&updates).await?;
            if queued.len() < AT_A_TIME as usize {
                tokio::time::sleep(GATHER).await;
            }
        }
        Ok(())
    }
}
