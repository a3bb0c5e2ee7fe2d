//! Taking texts to a gateway. Each attempt is on disk before it is made.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::api::Delivery;
use figurines_core::api::traffic::Trouble;
use figurines_core::time::{Span, WallTime};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::pace::{Pace, back_off};
use super::queue::Queue;
use super::sorter::{Route, STOPPED, Sorter};
use super::watch::{Due, Watch};
use super::{AT_A_TIME, Brakes};
use crate::address::Address;
use crate::gateway::{Finding, Gateway, Outcome, Parcel};
use crate::host::Host;
use crate::store::{Fate, Letter, Setback, Settlement};
use crate::{files, inbound};

/// How often what is stored is looked at while texts wait, as reports may come to another server.
const LOOK_AGAIN: Duration = Duration::from_millis(500);
/// Of a text whose sending had no answer, where the gateway cannot say what became of it.
const MOST_BLIND_ATTEMPTS: u32 = 2;
/// The same where it says that it never had the text. Its list may yet be wrong.
const MOST_ATTEMPTS: u32 = 3;
const MOST_DOUBLINGS: u32 = 6;

pub struct Courier {
    host: Host,
    gateway: Arc<dyn Gateway>,
    sorter: Sorter,
    queue: Queue,
    pace: Pace,
    watch: Watch,
    brakes: Brakes,
    /// When a text last went to find out whether a suspension is over.
    probed_at: Option<WallTime>,
    /// The last of the game's texts that is in the queue.
    cursor: i64,
    /// When what is stored is next to be read.
    next_look: Instant,
    /// Texts in doubt that may be sent again, and what the gateway said of each.
    cleared: HashMap<i64, Finding>,
    /// Texts that the gateway has barred, each with how many others it had taken by then.
    barred: HashMap<i64, u64>,
    taken: u64,
    /// Why the gateway takes no texts.
    fault: Option<String>,
    in_flight: JoinSet<(Letter, Landed)>,
    settlement: Settlement,
}

/// The gateway's answer to one request.
enum Landed {
    Sent { outcome: Outcome, left: Instant, valid_for: Span },
    Enquired(Finding),
    Recalled(bool),
}

impl Courier {
    pub fn new(host: Host, gateway: Arc<dyn Gateway>, sorter: Sorter) -> Self {
        Self {
            pace: Pace::new(host.settings().gateway.rate, Instant::now()),
            host,
            gateway,
            sorter,
            queue: Queue::default(),
            watch: Watch::default(),
            brakes: Brakes::default(),
            probed_at: None,
            cursor: 0,
            next_look: Instant::now(),
            cleared: HashMap::new(),
            barred: HashMap::new(),
            taken: 0,
            fault: None,
            in_flight: JoinSet::new(),
            settlement: Settlement::default(),
        }
    }

    pub async fn run(mut self) -> Result<()> {
        while !self.host.is_stopping() {
            if self.next_look <= Instant::now() {
                self.look().await?;
            }
            self.sorter.review().await?;
            let leaving = self.choose().await?;
            self.settle().await?;
            for (letter, parcel) in leaving {
                let (left, valid_for) = (Instant::now(), parcel.valid_for);
                self.ask(letter, move |it| Landed::Sent {
                    outcome: it.send(&parcel),
                    left,
                    valid_for,
                });
            }
            self.wait().await?;
        }
        while let Some(landed) = self.in_flight.join_next().await {
            self.take_in(landed?).await?;
        }
        self.settle().await
    }

    fn ask(
        &mut self,
        letter: Letter,
        request: impl FnOnce(&dyn Gateway) -> Landed + Send + 'static,
    ) {
        let gateway = self.gateway.clone();
        self.in_flight.spawn_blocking(move || (letter, request(&*gateway)));
    }

    async fn settle(&mut self) -> Result<()> {
        let is_slow =
            self.watch.longest_wait(self.host.now()) > self.host.settings().gateway.confirm_within;
        let why = self.fault.as_deref().or(self.watch.stuck());
        let why = why.or(is_slow.then_some("those that it has taken do not leave its queue"));
        let words =
            why.map(|why| format!("The SMS gateway takes no texts: {why}. They wait on disk."));
        self.sorter.note(Trouble::Gateway, words);
        self.sorter.settle(&std::mem::take(&mut self.settlement)).await
    }

    /// Reads what others have stored: new texts, reports and brakes.
    async fn look(&mut self) -> Result<()> {
        // Settled first, so that a finished text is not read again as new.
        self.settle().await?;
        let host = self.host.clone();
        let (store, settings, now) = (host.store(), &host.settings().gateway, host.now());
        self.next_look = Instant::now() + LOOK_AGAIN;
        self.brakes = Brakes::read(store).await?;
        if self.probe().is_some_and(|at| now - at >= settings.retry_after) {
            self.brakes.lift_suspension(store).await?;
            host.announce([].into());
        }
        let watched = store.letters(self.watch.ids()).await?;
        for due in self.watch.review(&watched, settings.confirm_within, now) {
            self.see_to(due);
        }
        let (notes, requeued) =
            (store.unsent(i64::MIN, 0, AT_A_TIME).await?, store.requeued(AT_A_TIME).await?);
        notes.into_iter().chain(requeued).for_each(|ticket| self.queue.add(ticket));
        loop {
            let tickets = store.unsent(self.cursor, i64::MAX, AT_A_TIME).await?;
            self.cursor = tickets.last().map_or(self.cursor, |it| it.id);
            tickets.iter().for_each(|&ticket| self.queue.add(ticket));
            if tickets.len() < AT_A_TIME as usize {
                return Ok(());
            }
        }
    }

    fn see_to(&mut self, due: Due) {
        match due {
            Due::Forget(ticket, status) => {
                self.watch.remove(ticket);
                match status {
                    Delivery::Queued => self.queue.put_off(ticket, |_| Instant::now()),
                    _ => self.queue.finish(ticket),
                }
            }
            Due::Enquire(letter) => {
                let enquire = self.enquiry(&letter);
                self.ask(letter, move |it| Landed::Enquired(enquire(it)));
            }
            Due::Recall(letter) => {
                let (enquire, reference) = (self.enquiry(&letter), letter.reference());
                // It may have left, and its report have gone astray.
                self.ask(letter, move |it| match enquire(it) {
                    Finding::Has(outcome @ (Outcome::Accepted | Outcome::Delivered)) => {
                        Landed::Enquired(Finding::Has(outcome))
                    }
                    Finding::NeverHad => Landed::Recalled(true),
                    _ => Landed::Recalled(it.recall(reference)),
                });
            }
        }
    }

    fn enquiry(&self, letter: &Letter) -> impl FnOnce(&dyn Gateway) -> Finding + use<> {
        let (parcel, at) =
            (letter.to.clone().map(|to| self.parcel(letter, to)), letter.attempted_at);
        move |it| parcel.map_or(Finding::CannotSay, |parcel| it.enquire(&parcel, at))
    }

    /// When the text left that is finding out whether the present suspension is over.
    fn probe(&self) -> Option<WallTime> {
        self.probed_at.filter(|&at| self.brakes.suspension.as_ref().is_some_and(|it| at > it.at))
    }

    /// How many more texts may leave. While the gateway is down, one at a time finds out whether
    /// it is back.
    fn room(&self) -> usize {
        let rested =
            |at: WallTime| self.host.now() - at >= self.host.settings().gateway.retry_after;
        let most = match &self.brakes.suspension {
            _ if self.brakes.is_held || self.watch.stuck().is_some() => 0,
            Some(it) => usize::from(rested(it.at) && self.probe().is_none()),
            None if self.pace.is_down() => 1,
            None => self.gateway.most_at_once().min(files::room().sends),
        };
        most.saturating_sub(self.in_flight.len() + self.watch.count_queued())
    }

    /// Takes as many texts as the rate allows, and gives those that are to be sent.
    async fn choose(&mut self) -> Result<Vec<(Letter, Parcel)>> {
        let (now, room, mut tickets, mut leaving) =
            (Instant::now(), self.room(), Vec::new(), Vec::new());
        while let Some(ticket) =
            self.queue.peek(now).filter(|_| tickets.len() < room && self.pace.next() <= now)
        {
            self.queue.take(ticket);
            self.pace.spend(ticket.segments, now);
            tickets.push(ticket);
        }
        let letters =
            self.host.store().letters(Vec::from_iter(tickets.iter().map(|it| it.id))).await?;
        let mut letters: HashMap<_, _> = letters.into_iter().map(|it| (it.ticket.id, it)).collect();
        for ticket in tickets {
            let finding = self.cleared.remove(&ticket.id);
            match letters.remove(&ticket.id).filter(|it| it.status <= Delivery::Sending) {
                None => self.queue.finish(ticket),
                Some(letter) if letter.attempts > 0 && finding.is_none() => {
                    self.watch.add(letter, None);
                }
                Some(letter) if let Some(rest) = self.rest_of_pause(&letter) => {
                    self.queue.put_off(ticket, |_| now + rest);
                }
                Some(letter) => match self.sorter.route(&letter).await? {
                    // It must not be told again in a recap if it may have been read.
                    Route::Settled(_)
                        if letter.attempts > 0 && !matches!(finding, Some(Finding::NeverHad)) =>
                    {
                        self.finish(letter, Fate::Unconfirmed);
                    }
                    Route::Settled(fate) => self.finish(letter, fate),
                    Route::Send(to) => {
                        let (parcel, attempted_at) = (self.parcel(&letter, to), self.host.now());
                        self.probed_at =
                            Some(attempted_at).filter(|_| self.brakes.suspension.is_some());
                        self.settlement.attempts.push(ticket);
                        let attempts = letter.attempts + 1;
                        leaving.push((Letter { attempts, attempted_at, ..letter }, parcel));
                        continue;
                    }
                },
            }
            self.pace.refund(ticket.segments);
        }
        Ok(leaving)
    }

    fn parcel(&self, letter: &Letter, to: Address) -> Parcel {
        let waited =
            if letter.ticket.kind.keeps() { Span::ZERO } else { self.host.now() - letter.at };
        let valid_for = self.host.settings().gateway.stale_after.millis() - waited.millis();
        Parcel {
            reference: letter.reference(),
            to,
            words: letter.words.clone(),
            valid_for: Span::from_millis(valid_for),
        }
    }

    /// How much longer a text waits, after the report that put it back in the queue.
    fn rest_of_pause(&self, letter: &Letter) -> Option<Duration> {
        let doublings = match (letter.status, &self.brakes.suspension) {
            // It sits out a turn, so that another text finds out whether any can go.
            (Delivery::Queued, Some(_)) if letter.round > 0 => letter.setbacks.max(1),
            (Delivery::Queued, _) => letter.setbacks.checked_sub(1)?,
            _ => return None,
        };
        let pause = Duration::from(self.host.settings().gateway.retry_after)
            * (1 << doublings.min(MOST_DOUBLINGS));
        pause.checked_sub((self.host.now() - letter.attempted_at).into())
    }

    async fn wait(&mut self) -> Result<()> {
        let is_ready = self.queue.peek(Instant::now()).is_some();
        let next_text = if is_ready { Some(self.pace.next()) } else { self.queue.next_due() };
        let is_watchful = is_ready || !self.watch.is_empty() || self.brakes.suspension.is_some();
        let next_look = is_watchful.then_some(self.next_look);
        let due = next_text.filter(|_| self.room() > 0).into_iter().chain(next_look).min();
        tokio::select! {
            Some(landed) = self.in_flight.join_next() => self.take_in(landed?).await?,
            () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            () = self.host.outbox_filled() => self.next_look = Instant::now(),
        }
        while let Some(landed) = self.in_flight.try_join_next() {
            self.take_in(landed?).await?;
        }
        // A text that is tried again must be read without the attempt that failed.
        if !self.settlement.retractions.is_empty() {
            self.settle().await?;
        }
        Ok(())
    }

    async fn take_in(&mut self, (letter, landed): (Letter, Landed)) -> Result<()> {
        let (ticket, now) = (letter.ticket, self.host.now());
        match landed {
            Landed::Sent { outcome, left, valid_for } => {
                self.take_answer(letter, outcome, left, valid_for).await?;
            }
            Landed::Enquired(Finding::Has(outcome)) if outcome != Outcome::Queued => {
                inbound::report(&self.host, letter.reference(), outcome).await?;
                self.watch.keep(ticket, now);
                self.next_look = Instant::now();
            }
            Landed::Enquired(Finding::Has(_)) if letter.queued_until.is_none() => {
                let valid_for = self.host.settings().gateway.stale_after;
                self.watch_queued(letter, None, valid_for);
            }
            Landed::Enquired(Finding::NeverHad) if letter.attempts >= MOST_ATTEMPTS => {
                self.finish(letter, Fate::Failed("the gateway never took it".into()));
            }
            Landed::Enquired(Finding::CannotSay) if letter.queued_until.is_some() => {
                self.watch.keep(ticket, now);
            }
            Landed::Enquired(Finding::CannotSay) if letter.attempts >= MOST_BLIND_ATTEMPTS => {
                self.finish(letter, Fate::Unconfirmed);
            }
            Landed::Enquired(finding @ (Finding::CannotSay | Finding::NeverHad)) => {
                self.watch.remove(ticket);
                self.cleared.insert(ticket.id, finding);
                self.queue.put_off(ticket, |_| Instant::now());
            }
            Landed::Recalled(true) if letter.is_stopped => {
                self.retract(&letter);
                self.finish(letter, Fate::Withheld(STOPPED));
            }
            Landed::Recalled(_) if letter.queued_until.is_some_and(|until| now > until) => {
                if !ticket.kind.keeps() || letter.is_stopped {
                    self.finish(letter, Fate::Stale);
                } else {
                    let (store, why) = (self.host.store(), "it lapsed in the gateway's queue");
                    store.requeue(letter.reference(), Setback::OfTheGateway, why, now).await?;
                    self.watch.keep(ticket, now);
                }
            }
            Landed::Enquired(_) | Landed::Recalled(_) => self.watch.keep(ticket, now),
        }
        Ok(())
    }

    async fn take_answer(
        &mut self,
        letter: Letter,
        outcome: Outcome,
        left: Instant,
        valid_for: Span,
    ) -> Result<()> {
        let (ticket, now) = (letter.ticket, Instant::now());
        let may_have_gone = matches!(
            outcome,
            Outcome::Accepted
                | Outcome::Delivered
                | Outcome::Queued
                | Outcome::Stuck(_)
                | Outcome::Unknown(_)
        );
        if !may_have_gone {
            self.retract(&letter);
        }
        match &outcome {
            Outcome::Misconfigured(why) => {
                self.pace.fail_for_all(left, now);
                self.fault = Some(why.clone());
            }
            Outcome::Unknown(why) | Outcome::Later(why) => {
                self.pace.fail(ticket, left, now);
                self.fault = self.pace.is_failing().then(|| why.clone());
            }
            // What a request says that left before the latest failure is out of date.
            _ if self.pace.succeed(left) => self.fault = None,
            _ => {}
        }
        self.taken +=
            u64::from(matches!(outcome, Outcome::Accepted | Outcome::Delivered | Outcome::Queued));
        match outcome {
            Outcome::Accepted => self.finish(letter, Fate::Sent),
            Outcome::Delivered => self.finish(letter, Fate::Delivered),
            Outcome::Queued => self.watch_queued(letter, None, valid_for),
            Outcome::Stuck(why) => self.watch_queued(letter, Some(why), valid_for),
            Outcome::Unknown(_) => self.watch.add(letter, None),
            Outcome::Refused(why) | Outcome::Missed(why) => self.finish(letter, Fate::Failed(why)),
            Outcome::Barred(why) => self.set_aside(letter, why),
            Outcome::OptedOut => {
                inbound::note_opt_out(&self.host, &letter).await?;
                self.finish(letter, Fate::Withheld(STOPPED));
            }
            Outcome::Later(_) | Outcome::Misconfigured(_) => {
                self.cleared.insert(ticket.id, Finding::CannotSay);
                self.queue.put_off(ticket, |tries| now + back_off(tries));
            }
        }
        Ok(())
    }

    fn watch_queued(&mut self, letter: Letter, stuck: Option<String>, valid_for: Span) {
        // Kannel counts in whole minutes, and a report takes a moment.
        let until = letter.attempted_at + valid_for + Span::minutes(1);
        self.settlement.queued.push((letter.ticket, until));
        self.watch.add(Letter { queued_until: Some(until), ..letter }, stuck);
    }

    /// The fault may be the sender's, so a text fails only once others have been seen to go.
    fn set_aside(&mut self, letter: Letter, why: String) {
        let (ticket, settings) = (letter.ticket, &self.host.settings().gateway);
        super::alert_barred(&self.host, &why);
        let others_go = *self.barred.entry(ticket.id).or_insert(self.taken) < self.taken;
        if others_go || self.host.now() - letter.at + settings.retry_after > settings.stale_after {
            return self.finish(letter, Fate::Failed(why));
        }
        let again = Instant::now() + settings.retry_after.into();
        self.queue.put_off(ticket, |_| again);
    }

    /// For an attempt that is known not to have gone.
    fn retract(&mut self, letter: &Letter) {
        self.settlement.retractions.push(letter.ticket);
        self.sorter.refund(letter.ticket);
    }

    fn finish(&mut self, letter: Letter, fate: Fate) {
        self.watch.remove(letter.ticket);
        self.barred.remove(&letter.ticket.id);
        self.queue.finish(letter.ticket);
        self.settlement.fates.push((letter, fate));
    }
}
