//! The texts that are for the web. Each is on its player's page already, and here it may become a
//! notification as well, or be handed to the gateway after all.

use std::time::Duration;

use anyhow::{Result, ensure};
use figurines_core::ids::TextId;
use figurines_core::narrator::{Prominence, TextKind};
use figurines_core::protocol::Delivery;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::Span;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::holds::Holds;
use super::outgoing::{self, AT_A_TIME, Outgoing, Queued};
use super::pace::back_off;
use super::queue::Queue;
use super::reach;
use super::updates::{FinalStatus, Updates};
use crate::db::sql;
use crate::engine::Fenced;
use crate::messaging::Messaging;
use crate::messaging::handle::Shared;
use crate::messaging::push::subscriptions::{self, Browser};
use crate::messaging::push::{Notification, PushClient, PushResult};
use crate::notifier::{Bell, Change};

/// As in the engine, texts are left to gather into fewer commits.
const GATHER: Duration = Duration::from_millis(50);
/// How long a text waits for a push service, before that counts as a fault.
const PATIENCE: Span = Span::minutes(5);
const LOOK_FOR_A_LIFTED_HOLD: Duration = Duration::from_secs(1);

pub struct Notifying {
    messaging: Messaging,
    fence: i64,
    queue: Queue,
    /// The first text that has not been looked at.
    cursor: u64,
    in_flight: JoinSet<(Outgoing, Vec<(Browser, PushResult)>)>,
    updates: Updates,
}

impl Notifying {
    pub fn new(messaging: Messaging, fence: i64) -> Self {
        let (queue, in_flight, updates) = Default::default();
        Self { messaging, fence, queue, cursor: 0, in_flight, updates }
    }

    /// No attempt is stored before it is made: one that is repeated takes the place of the first.
    pub async fn run(mut self) -> Result<()> {
        let Messaging(shared) = self.messaging.clone();
        while !shared.notifier.is_stopping() {
            if Holds::read(&shared.db).await?.is_held {
                shared.notifier.listen(Bell::Web, Some(LOOK_FOR_A_LIFTED_HOLD)).await;
                continue;
            }
            let has_more = self.look().await?;
            self.send().await?;
            self.store().await?;
            if !has_more {
                self.wait().await?;
            }
        }
        // What is still in flight may never be answered, and is sent again at the next start.
        self.store().await
    }

    /// Queues the new texts that call for a notification, and says whether there may be more.
    async fn look(&mut self) -> Result<bool> {
        let new = outgoing::unsent_by_web(&self.messaging.0.db, self.cursor).await?;
        self.cursor = new.last().map_or(self.cursor, |it| it.id.number() + 1);
        for (text, _) in self.sort(&new).await? {
            self.queue.add(text.queued);
        }
        Ok(new.len() == AT_A_TIME as usize)
    }

    /// Gives those that are to be pushed, and to where. It sees to the rest.
    async fn sort(&mut self, queued: &[Queued]) -> Result<Vec<(Outgoing, Vec<Browser>)>> {
        if queued.is_empty() {
            return Ok(Vec::new());
        }
        let Messaging(shared) = self.messaging.clone();
        let Shared { db, settings, notifier, .. } = &*shared;
        let texts = outgoing::read(db, queued.iter().map(|it| it.id).collect()).await?;
        let browsers =
            subscriptions::of_players(db, queued.iter().flat_map(|it| it.player), &settings.push)
                .await?;
        let mut pushes = Vec::new();
        for text in texts.into_iter().filter(|it| it.status == Delivery::Queued) {
            let Queued { player: Some(player), kind, .. } = text.queued else { continue };
            let browsers = browsers.get(&player).filter(|it| !it.is_empty());
            let is_unwanted = text.prominence() == Prominence::Quiet
                || (kind == TextKind::Reply && notifier.pages().is_looking(player))
                || self.time_left(&text) <= Span::ZERO;
            match browsers {
                Some(_)
                    if self.can_text(&text)
                        && reach::was_asked_by_phone(db, player, kind, text.at).await? =>
                {
                    self.updates.for_the_gateway.push(text.queued);
                }
                Some(_) if is_unwanted => self.updates.finished.push((text, FinalStatus::Shown)),
                Some(browsers) => pushes.push((text, browsers.clone())),
                None if self.is_for_sms(&text).await? => {
                    self.updates.for_the_gateway.push(text.queued);
                }
                None => self.updates.finished.push((text, FinalStatus::Shown)),
            }
        }
        Ok(pushes)
    }

    fn time_left(&self, text: &Outgoing) -> Span {
        let lasts = self.messaging.0.settings.gateway.stale_after;
        let waited = self.messaging.now() - text.at;
        // What keeps is tried for a day.
        match text.queued.kind.keeps() && waited < Span::DAY {
            true => lasts,
            false => Span::from_millis(lasts.millis() - waited.millis()),
        }
    }

    fn can_text(&self, text: &Outgoing) -> bool {
        text.to.as_ref().is_some_and(|to| self.messaging.0.settings.can_text(to))
            && !text.is_stopped
    }

    /// Whether it would be, with no notifications.
    async fn is_for_sms(&self, text: &Outgoing) -> Result<bool> {
        Ok(self.can_text(text) && reach::is_wanted(&self.messaging.0, text).await?)
    }

    async fn send(&mut self) -> Result<()> {
        let mut chosen = Vec::new();
        while self.in_flight.len() + chosen.len() < PushClient::MOST_AT_ONCE
            && let Some(next) = self.queue.peek(Instant::now())
        {
            self.queue.take(next);
            chosen.push(next);
        }
        // They are read again, as their reader may have signed out, or been erased, meanwhile.
        let pushes = self.sort(&chosen).await?;
        chosen.retain(|it| pushes.iter().all(|(text, _)| text.queued != *it));
        chosen.into_iter().for_each(|it| self.queue.finish(it));
        let Shared { db, engine, push, .. } = &*self.messaging.0;
        let leads = sql!("SELECT 1 FROM run WHERE fence = $1", self.fence);
        ensure!(pushes.is_empty() || db.has(leads).await?, Fenced);
        for (text, browsers) in pushes {
            let notification = Notification {
                title: engine.release().town.title().to_owned(),
                body: text.words.clone(),
                line: TextId(text.queued.id.number()),
                valid_for: self.time_left(&text),
            };
            let push = push.clone();
            self.in_flight.spawn_blocking(move || {
                let results = browsers.into_iter().map(|it| {
                    let result = push.send(&it, &notification);
                    (it, result)
                });
                (text, results.collect())
            });
        }
        Ok(())
    }

    async fn take_in(&mut self, text: Outgoing, results: Vec<(Browser, PushResult)>) -> Result<()> {
        let Messaging(shared) = self.messaging.clone();
        let best = results.iter().map(|(_, result)| *result).max().unwrap_or(PushResult::Gone);
        let patience =
            Duration::from(PATIENCE.min(shared.settings.gateway.stale_after.share(1, 2)));
        let waited = Duration::from(self.messaging.now() - text.at);
        let fault = match best {
            PushResult::Refused(status) => Some(format!("has refused a notification ({status})")),
            PushResult::Later(asked) if waited.saturating_add(asked) > patience => {
                Some("is busy, or cannot be reached".into())
            }
            _ => None,
        };
        let is_texted =
            (fault.is_some() || best == PushResult::Gone) && self.is_for_sms(&text).await?;
        if let Some(fault) = fault {
            let words = format!(
                "A push service {fault}. Such texts stay on their player's page, or go by SMS."
            );
            shared.notifier.troubles().raise(Trouble::Push, words);
        }
        for (browser, result) in &results {
            // While it is kept, the game takes its player's texts to be free.
            if *result == PushResult::Gone
                || (is_texted && matches!(result, PushResult::Refused(_)))
            {
                let mut tx = shared.db.begin().await?;
                let is_news = browser.forget(&mut tx).await?;
                self.messaging.commit_reading(tx, text.queued.player.filter(|_| is_news)).await?;
            }
        }
        let queued = text.queued;
        match best {
            _ if is_texted => self.updates.for_the_gateway.push(queued),
            PushResult::Later(asked) => {
                let asked = asked.min(shared.settings.gateway.stale_after.into());
                self.queue.put_off(queued, |tries| Instant::now() + asked.max(back_off(tries)));
                return Ok(());
            }
            PushResult::Taken => self.updates.finished.push((text, FinalStatus::Pushed)),
            PushResult::Gone | PushResult::Refused(_) => {
                self.updates.finished.push((text, FinalStatus::Shown));
            }
        }
        self.queue.finish(queued);
        Ok(())
    }

    async fn store(&mut self) -> Result<()> {
        let Shared { db, engine, notifier, .. } = &*self.messaging.0;
        let updates = std::mem::take(&mut self.updates);
        let now = engine.now();
        updates.store(db, self.fence, engine.outline().calendar.days_left(now), now).await?;
        if !updates.for_the_gateway.is_empty() {
            notifier.ring(Bell::Outbox);
        }
        if !updates.finished.is_empty() {
            notifier.ring(Bell::Inbox);
            notifier.announce_change(Change { players: updates.readers(), is_on_the_table: false });
        }
        Ok(())
    }

    async fn wait(&mut self) -> Result<()> {
        let has_room = self.in_flight.len() < PushClient::MOST_AT_ONCE;
        let due = self.queue.peek(Instant::now()).map(|_| Instant::now()).or(self.queue.next_due());
        let due = due.filter(|_| has_room);
        let notifier = self.messaging.0.notifier.clone();
        let mut answered = tokio::select! {
            Some(answered) = self.in_flight.join_next() => Some(answered),
            () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => None,
            () = notifier.listen(Bell::Web, None) => None,
        };
        tokio::time::sleep(GATHER).await;
        while let Some(next) = answered.take().or_else(|| self.in_flight.try_join_next()) {
            let (text, results) = next?;
            self.take_in(text, results).await?;
        }
        Ok(())
    }
}
