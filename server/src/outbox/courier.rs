//! Taking texts to a gateway. Each attempt is on disk before it is made.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::api::Delivery;
use figurines_core::api::traffic::Trouble;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::AT_A_TIME;
use super::pace::{Pace, back_off};
use super::queue::Queue;
use super::sorter::{Route, STOPPED, Sorter};
use crate::gateway::{Gateway, Outcome, Parcel};
use crate::host::Host;
use crate::store::{Fate, Letter, Settlement};

const MOST_IN_FLIGHT: usize = 32;
/// How often a text in doubt is looked at, as its report may come to another server.
const LOOK_AGAIN: Duration = Duration::from_millis(500);

pub struct Courier {
    host: Host,
    gateway: Arc<dyn Gateway>,
    sorter: Sorter,
    queue: Queue,
    pace: Pace,
    /// The last of the game's texts that is in the queue.
    cursor: i64,
    in_flight: JoinSet<(Letter, Outcome)>,
    settlement: Settlement,
}

impl Courier {
    pub fn new(host: Host, gateway: Arc<dyn Gateway>, sorter: Sorter) -> Self {
        let pace = Pace::new(host.settings().gateway.rate, Instant::now());
        Self {
            host,
            gateway,
            sorter,
            queue: Queue::default(),
            pace,
            cursor: 0,
            in_flight: JoinSet::new(),
            settlement: Settlement::default(),
        }
    }

    pub async fn run(mut self) -> Result<()> {
        while !self.host.is_stopping() {
            // Settled first, so that a finished text is not read again as new.
            self.settle().await?;
            self.read_new().await?;
            self.sorter.review().await?;
            let leaving = self.choose().await?;
            self.settle().await?;
            for (letter, parcel) in leaving {
                let gateway = self.gateway.clone();
                self.in_flight.spawn_blocking(move || (letter, gateway.send(&parcel)));
            }
            self.wait().await?;
        }
        while let Some(landed) = self.in_flight.join_next().await {
            self.take_in(landed?).await?;
        }
        self.settle().await
    }

    async fn settle(&mut self) -> Result<()> {
        self.sorter.settle(&std::mem::take(&mut self.settlement)).await
    }

    async fn read_new(&mut self) -> Result<()> {
        let store = self.host.store();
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

    /// While the gateway is down, one text at a time finds out whether it is back.
    fn room(&self) -> usize {
        (if self.pace.is_down() { 1 } else { MOST_IN_FLIGHT }).saturating_sub(self.in_flight.len())
    }

    /// Takes as many texts as the rate allows, and gives those that are to be sent.
    async fn choose(&mut self) -> Result<Vec<(Letter, Parcel)>> {
        let (now, mut tickets, mut leaving) = (Instant::now(), Vec::new(), Vec::new());
        while let Some(ticket) =
            self.queue.peek(now).filter(|_| tickets.len() < self.room() && self.pace.next() <= now)
        {
            self.queue.take(ticket);
            self.pace.spend(ticket.segments, now);
            tickets.push(ticket);
        }
        let mut letters =
            self.host.store().letters(tickets.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
        for ticket in tickets {
            let letter = letters
                .iter()
                .position(|it| it.ticket.id == ticket.id)
                .map(|at| letters.swap_remove(at));
            let is_in_doubt = |it: &Letter| {
                it.attempts > 0
                    && self.host.now() - it.attempted_at
                        < self.host.settings().gateway.confirm_within
            };
            match letter.filter(|it| it.status <= Delivery::Sending) {
                None => self.queue.finish(ticket),
                Some(letter) if is_in_doubt(&letter) => {
                    self.queue.put_off(ticket, |_| now + LOOK_AGAIN);
                }
                Some(letter) if let Some(rest) = self.rest_of_pause(&letter) => {
                    self.queue.put_off(ticket, |_| now + rest);
                }
                Some(letter) => match self.sorter.route(&letter) {
                    Route::Settled(fate) => self.finish(letter, fate),
                    Route::Send(to) => {
                        let parcel = Parcel {
                            reference: letter.reference(),
                            to,
                            words: letter.words.clone(),
                        };
                        self.settlement.attempts.push(ticket);
                        leaving.push((letter, parcel));
                        continue;
                    }
                },
            }
            self.pace.refund(ticket.segments);
        }
        Ok(leaving)
    }

    /// How much longer a text waits, after the report that put it back in the queue.
    fn rest_of_pause(&self, letter: &Letter) -> Option<Duration> {
        let doublings =
            letter.round.checked_sub(1).filter(|_| letter.status == Delivery::Queued)?;
        let pause = Duration::from(self.host.settings().gateway.retry_after) * (1 << doublings);
        pause.checked_sub((self.host.now() - letter.attempted_at).into())
    }

    async fn wait(&mut self) -> Result<()> {
        let is_ready = self.queue.peek(Instant::now()).is_some();
        let due = if is_ready { Some(self.pace.next()) } else { self.queue.next_due() }
            .filter(|_| self.room() > 0);
        tokio::select! {
            Some(landed) = self.in_flight.join_next() => self.take_in(landed?).await?,
            () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            () = self.host.outbox_filled() => {}
        }
        while let Some(landed) = self.in_flight.try_join_next() {
            self.take_in(landed?).await?;
        }
        Ok(())
    }

    async fn take_in(&mut self, (letter, outcome): (Letter, Outcome)) -> Result<()> {
        let (ticket, now) = (letter.ticket, Instant::now());
        if !matches!(outcome, Outcome::Accepted | Outcome::Delivered | Outcome::Unknown(_)) {
            self.settlement.retractions.push(ticket);
            self.sorter.refund(ticket);
        }
        let is_misconfigured = matches!(outcome, Outcome::Misconfigured(_));
        let fate = match outcome {
            Outcome::Accepted => Fate::Sent,
            Outcome::Delivered => Fate::Delivered,
            Outcome::Refused(why) | Outcome::Missed(why) => Fate::Failed(why),
            Outcome::OptedOut => {
                crate::inbound::note_opt_out(&self.host, &letter).await?;
                Fate::Withheld(STOPPED)
            }
            Outcome::Unknown(why) | Outcome::Later(why) | Outcome::Misconfigured(why) => {
                self.pace.fail(now);
                self.queue.put_off(ticket, |tries| now + back_off(tries));
                if is_misconfigured || self.pace.is_down() {
                    self.sorter.note(
                        Trouble::Gateway,
                        Some(format!("The SMS gateway takes no texts: {why}. They wait on disk.")),
                    );
                }
                return Ok(());
            }
        };
        self.pace.succeed();
        self.sorter.note(Trouble::Gateway, None);
        self.finish(letter, fate);
        Ok(())
    }

    fn finish(&mut self, letter: Letter, fate: Fate) {
        self.queue.finish(letter.ticket);
        self.settlement.fates.push((letter, fate));
    }
}
