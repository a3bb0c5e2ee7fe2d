//! Choosing texts for a gateway, as fast as it takes them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::protocol::Delivery;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::{Span, WallTime};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::checks::Checks;
use super::holds::Holds;
use super::outgoing::{self, AT_A_TIME, Outgoing, Source};
use super::pace::Pace;
use super::queue::Queue;
use super::unconfirmed::{Due, Unconfirmed};
use super::updates::{FinalStatus, Updates};
use crate::address::Address;
use crate::messaging::Messaging;
use crate::messaging::channels::{Finding, Gateway, OutgoingId, SendRequest, SendResult};
use crate::open_files;
use crate::settings::GatewaySettings;

/// How often what is stored is looked at while texts wait, as reports may come to another server.
const LOOK_AGAIN: Duration = Duration::from_millis(500);
const MOST_DOUBLINGS: u32 = 6;

pub struct Sender {
    pub(super) messaging: Messaging,
    gateway: Arc<dyn Gateway>,
    pub(super) checks: Checks,
    pub(super) queue: Queue,
    pub(super) pace: Pace,
    pub(super) unconfirmed: Unconfirmed,
    holds: Holds,
    /// When a text last went to find out whether a suspension is over.
    probed_at: Option<WallTime>,
    /// The first of the game's texts that is not yet in the queue.
    cursor: u64,
    /// When what is stored is next to be read.
    pub(super) next_look: Instant,
    /// Texts in doubt that may be sent again, and what the gateway said of each.
    pub(super) cleared: HashMap<OutgoingId, Finding>,
    /// Texts that the gateway has barred, each with how many others it had taken by then.
    pub(super) barred: HashMap<OutgoingId, u64>,
    pub(super) taken: u64,
    /// Why the gateway takes no texts.
    pub(super) fault: Option<String>,
    in_flight: JoinSet<(Outgoing, Answered)>,
    pub(super) updates: Updates,
}

/// The gateway's answer to one request.
pub enum Answered {
    Sent { result: SendResult, left: Instant, valid_for: Span },
    Enquired(Finding),
    Recalled(bool),
}

impl Sender {
    pub fn new(messaging: Messaging, gateway: Arc<dyn Gateway>, checks: Checks) -> Self {
        Self {
            pace: Pace::new(messaging.0.settings.gateway.rate, Instant::now()),
            messaging,
            gateway,
            checks,
            queue: Queue::default(),
            unconfirmed: Unconfirmed::default(),
            holds: Holds::default(),
            probed_at: None,
            cursor: 0,
            next_look: Instant::now(),
            cleared: HashMap::new(),
            barred: HashMap::new(),
            taken: 0,
            fault: None,
            in_flight: JoinSet::new(),
            updates: Updates::default(),
        }
    }

    pub async fn run(mut self) -> Result<()> {
        while !self.messaging.0.notifier.is_stopping() {
            if self.next_look <= Instant::now() {
                self.look().await?;
            }
            self.checks.review().await?;
            let leaving = self.choose().await?;
            self.store().await?;
            for (text, request) in leaving {
                let left = Instant::now();
                self.ask(text, move |it| Answered::Sent {
                    result: it.send(&request),
                    left,
                    valid_for: request.valid_for,
                });
            }
            self.wait().await?;
        }
        while let Some(answered) = self.in_flight.join_next().await {
            self.take_in(answered?).await?;
        }
        self.store().await
    }

    pub(super) fn now(&self) -> WallTime {
        self.messaging.0.engine.now()
    }

    pub(super) fn settings(&self) -> &GatewaySettings {
        &self.messaging.0.settings.gateway
    }

    fn ask(
        &mut self,
        text: Outgoing,
        request: impl FnOnce(&dyn Gateway) -> Answered + Send + 'static,
    ) {
        let gateway = self.gateway.clone();
        self.in_flight.spawn_blocking(move || (text, request(&*gateway)));
    }

    async fn store(&mut self) -> Result<()> {
        let is_slow = self.unconfirmed.longest_wait(self.now()) > self.settings().confirm_within;
        let why = self.fault.as_deref().or(self.unconfirmed.stuck());
        let why = why.or(is_slow.then_some("those that it has taken do not leave its queue"));
        let words =
            why.map(|why| format!("The SMS gateway takes no texts: {why}. They wait on disk."));
        self.checks.note(Trouble::Gateway, words);
        self.checks.store(&std::mem::take(&mut self.updates)).await
    }

    /// Reads what others have stored: new texts, reports and holds.
    async fn look(&mut self) -> Result<()> {
        // Stored first, so that a finished text is not read again as new.
        self.store().await?;
        let db = &self.messaging.0.db.clone();
        let now = self.now();
        self.next_look = Instant::now() + LOOK_AGAIN;
        self.holds = Holds::read(db).await?;
        if self.probe().is_some_and(|at| now - at >= self.settings().retry_after) {
            self.holds.lift_suspension(db).await?;
            self.messaging.0.notifier.announce([]);
        }
        let stored = outgoing::read(db, self.unconfirmed.ids()).await?;
        for due in self.unconfirmed.review(&stored, self.settings().confirm_within, now) {
            self.see_to(due);
        }
        let notes = outgoing::unsent(db, Source::Notes, 0).await?;
        notes.into_iter().chain(outgoing::requeued(db).await?).for_each(|it| self.queue.add(it));
        loop {
            let texts = outgoing::unsent(db, Source::Game, self.cursor).await?;
            self.cursor = texts.last().map_or(self.cursor, |it| it.id.number() + 1);
            texts.iter().for_each(|&it| self.queue.add(it));
            if texts.len() < AT_A_TIME as usize {
                return Ok(());
            }
        }
    }

    fn see_to(&mut self, due: Due) {
        match due {
            Due::Forget(queued, status) => {
                self.unconfirmed.remove(queued);
                match status {
                    Delivery::Queued => self.queue.put_off(queued, |_| Instant::now()),
                    _ => self.queue.finish(queued),
                }
            }
            Due::Enquire(text) => {
                let enquire = self.enquiry(&text);
                self.ask(text, move |it| Answered::Enquired(enquire(it)));
            }
            Due::Recall(text) => {
                let enquire = self.enquiry(&text);
                let reference = text.reference();
                // It may have left, and its report have gone astray.
                self.ask(text, move |it| match enquire(it) {
                    gone @ Finding::Has(SendResult::Accepted | SendResult::Delivered) => {
                        Answered::Enquired(gone)
                    }
                    Finding::NeverHad => Answered::Recalled(true),
                    _ => Answered::Recalled(it.recall(reference)),
                });
            }
        }
    }

    fn enquiry(&self, text: &Outgoing) -> impl FnOnce(&dyn Gateway) -> Finding + use<> {
        let request = text.to.clone().map(|to| self.request(text, to));
        let at = text.attempted_at;
        move |it| request.map_or(Finding::CannotSay, |request| it.enquire(&request, at))
    }

    /// When the text left that is finding out whether the present suspension is over.
    fn probe(&self) -> Option<WallTime> {
        self.probed_at.filter(|&at| self.holds.suspension.as_ref().is_some_and(|it| at > it.at))
    }

    /// How many more texts may leave. While the gateway is down, one at a time finds out whether
    /// it is back.
    fn room(&self) -> usize {
        let most = match &self.holds.suspension {
            _ if self.holds.is_held || self.unconfirmed.stuck().is_some() => 0,
            Some(it) => usize::from(
                self.now() - it.at >= self.settings().retry_after && self.probe().is_none(),
            ),
            None if self.pace.is_down() => 1,
            None => self.gateway.most_at_once().min(open_files::shares().sends),
        };
        most.saturating_sub(self.in_flight.len() + self.unconfirmed.count_queued())
    }

    /// Takes as many texts as the rate allows, and gives those that are to be sent.
    async fn choose(&mut self) -> Result<Vec<(Outgoing, SendRequest)>> {
        let now = Instant::now();
        let room = self.room();
        let mut chosen = Vec::new();
        while let Some(next) =
            self.queue.peek(now).filter(|_| chosen.len() < room && self.pace.next() <= now)
        {
            self.queue.take(next);
            self.pace.spend(next.segments, now);
            chosen.push(next);
        }
        let stored =
            outgoing::read(&self.messaging.0.db, chosen.iter().map(|it| it.id).collect()).await?;
        let mut stored: HashMap<_, _> = stored.into_iter().map(|it| (it.queued.id, it)).collect();
        let mut leaving = Vec::new();
        for queued in chosen {
            let finding = self.cleared.remove(&queued.id);
            match stored.remove(&queued.id).filter(|it| it.status <= Delivery::Sending) {
                None => self.queue.finish(queued),
                Some(text) if text.attempts > 0 && finding.is_none() => {
                    self.unconfirmed.add(text, None);
                }
                Some(text) if let Some(rest) = self.rest_of_pause(&text) => {
                    self.queue.put_off(queued, |_| now + rest);
                }
                Some(text) => match self.checks.route(&text).await? {
                    // It must not be told again in a recap if it may have been read.
                    Err(_) if text.attempts > 0 && !matches!(finding, Some(Finding::NeverHad)) => {
                        self.finish(text, FinalStatus::Unconfirmed);
                    }
                    Err(status) => self.finish(text, status),
                    Ok(to) => {
                        let attempted_at = self.now();
                        self.probed_at =
                            Some(attempted_at).filter(|_| self.holds.suspension.is_some());
                        self.updates.attempts.push(queued);
                        let request = self.request(&text, to);
                        let attempts = text.attempts + 1;
                        leaving.push((Outgoing { attempts, attempted_at, ..text }, request));
                        continue;
                    }
                },
            }
            self.pace.refund(queued.segments);
        }
        Ok(leaving)
    }

    fn request(&self, text: &Outgoing, to: Address) -> SendRequest {
        let waited = if text.queued.kind.keeps() { Span::ZERO } else { self.now() - text.at };
        let valid_for = Span::from_millis(self.settings().stale_after.millis() - waited.millis());
        SendRequest { reference: text.reference(), to, words: text.words.clone(), valid_for }
    }

    /// How much longer a text waits, after the report that put it back in the queue.
    fn rest_of_pause(&self, text: &Outgoing) -> Option<Duration> {
        let doublings = match (text.status, &self.holds.suspension) {
            // It sits out a turn, so that another text finds out whether any can go.
            (Delivery::Queued, Some(_)) if text.round > 0 => text.setbacks.max(1),
            (Delivery::Queued, _) => text.setbacks.checked_sub(1)?,
            _ => return None,
        };
        let pause =
            Duration::from(self.settings().retry_after) * (1 << doublings.min(MOST_DOUBLINGS));
        pause.checked_sub((self.now() - text.attempted_at).into())
    }

    async fn wait(&mut self) -> Result<()> {
        let is_ready = self.queue.peek(Instant::now()).is_some();
        let next_text = if is_ready { Some(self.pace.next()) } else { self.queue.next_due() };
        let is_watchful =
            is_ready || !self.unconfirmed.is_empty() || self.holds.suspension.is_some();
        let next_look = is_watchful.then_some(self.next_look);
        let due = next_text.filter(|_| self.room() > 0).into_iter().chain(next_look).min();
        tokio::select! {
            Some(answered) = self.in_flight.join_next() => self.take_in(answered?).await?,
            () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            () = self.checks.wait_for_texts() => self.next_look = Instant::now(),
        }
        while let Some(answered) = self.in_flight.try_join_next() {
            self.take_in(answered?).await?;
        }
        // A text that is tried again must be read without the attempt that failed.
        if !self.updates.retractions.is_empty() {
            self.store().await?;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, text: Outgoing, status: FinalStatus) {
        self.unconfirmed.remove(text.queued);
        self.barred.remove(&text.queued.id);
        self.queue.finish(text.queued);
        self.updates.finished.push((text, status));
    }
}
