//! One batch: the inputs that wait, each at the time that it came in, and all that fell due between.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::figures::roughly;
use figurines_core::game::{Culprit, Input};
use figurines_core::time::{Span, WallTime};

use super::{Engine, HEARTBEAT};
use crate::store::{Batch, Entry, InputKey, Pending, Step};

/// These bound a transaction, and so how long a webhook can wait for the database.
const MOST_INPUTS: u32 = 768;
const MOST_TICKS: usize = 16;
const DUE_PER_TICK: u32 = 32;

#[derive(Debug, PartialEq)]
pub enum Load {
    /// More may be waiting.
    Busy,
    /// There was work, and it is all done.
    CaughtUp,
    Idle,
}

#[derive(Debug, thiserror::Error)]
#[error("the engine panicked: {message}")]
pub struct Panic {
    /// The input in the inbox, or none for something that was due.
    key: Option<InputKey>,
    at: WallTime,
    message: String,
}

impl Engine {
    pub(super) async fn turn(&mut self) -> Result<Load> {
        if let Some(input) = self.news_of_the_clock() {
            return self.heed_the_clock(input).await;
        }
        // Read first, so that whatever was acknowledged before it is in the inbox below.
        let now = self.host.now();
        let limit = if self.is_careful { 1 } else { MOST_INPUTS };
        let pending = self.host.store().pending(limit).await?;
        let mut turn = Turn {
            is_whole: pending.len() < limit as usize,
            engine: self,
            batch: Batch::default(),
            ticks: 0,
        };
        turn.play(pending, now)?;
        let Turn { batch, is_whole, .. } = turn;
        let is_idle = is_whole && batch.steps.is_empty();
        if !is_idle || self.running.progress.alive_at - self.noted_alive >= self.heartbeat() {
            self.commit(batch).await?;
        }
        Ok(match (is_idle, is_whole) {
            (true, _) => Load::Idle,
            (_, true) => Load::CaughtUp,
            _ => Load::Busy,
        })
    }

    fn news_of_the_clock(&self) -> Option<Input> {
        match (self.host.clock().doubt().is_some(), self.game().is_held()) {
            (true, false) if !self.game().has_ended() => Some(Input::ClockDoubted),
            (false, true) => Some(Input::ClockTrusted),
            _ => None,
        }
    }

    async fn heed_the_clock(&mut self, input: Input) -> Result<Load> {
        let now = self.host.now();
        let mut turn = Turn { is_whole: false, engine: self, batch: Batch::default(), ticks: 0 };
        turn.step(None, now, input.into())?;
        let batch = turn.batch;
        self.running.progress.alive_at = self.running.progress.alive_at.max(now);
        self.commit(batch).await.map(|()| Load::Busy)
    }

    /// Passes over what made the engine panic, so that play can go on.
    pub(super) async fn set_aside(&mut self, Panic { key, at, message }: Panic) -> Result<()> {
        let what = key.as_ref().map_or("a timer", InputKey::as_str);
        tracing::error!("{what} has been set aside, and play goes on; please report this fault");
        let input = Input::SetAside(if key.is_some() { Culprit::Input } else { Culprit::Timer });
        let outcome = contained(None, at, || (self.rules)(&mut self.running.game, at, &input))?;
        let step = Step {
            key,
            at,
            entry: Entry::Input(input),
            outcome,
            fault: Some(message.replace('\0', "")),
        };
        self.commit(Batch { steps: vec![step], ..Batch::default() }).await
    }
}

struct Turn<'a> {
    engine: &'a mut Engine,
    batch: Batch,
    ticks: usize,
    /// Whether the batch takes in all that there is to do.
    is_whole: bool,
}

impl Turn<'_> {
    fn play(&mut self, pending: Vec<Pending>, now: WallTime) -> Result<(), Panic> {
        for Pending { key, received, entry } in pending {
            // All that can be due between two texts of one moment is the first's doing, and the
            // second's step sees to it. That spares the journal a row for each.
            let follows_a_text = self.batch.steps.last().is_some_and(|it| {
                it.at == received && matches!(it.entry, Entry::Input(Input::Text { .. }))
            });
            if !follows_a_text && !self.catch_up(received)? {
                return Ok(());
            }
            let entry = entry.map_err(|error| Panic {
                key: Some(key.clone()),
                at: received,
                message: format!("{error:#}"),
            })?;
            self.step(Some(key), received, entry)?;
        }
        if self.is_whole {
            self.catch_up(now)?;
        }
        Ok(())
    }

    /// Does what is due by `until`, and says whether the batch has room to go on.
    fn catch_up(&mut self, until: WallTime) -> Result<bool, Panic> {
        loop {
            let (game, alive_at) = (self.engine.game(), self.engine.running.progress.alive_at);
            let was_down =
                until - alive_at > game.tuning().delays.outage.max(HEARTBEAT + HEARTBEAT);
            let horizon = if was_down { alive_at } else { until };
            let is_due = game.next_deadline().is_some_and(|deadline| deadline <= horizon);
            if self.ticks == MOST_TICKS || (self.engine.is_careful && !self.batch.steps.is_empty())
            {
                self.is_whole = false;
                return Ok(false);
            } else if is_due {
                self.ticks += 1;
                self.step(
                    None,
                    horizon,
                    Entry::Input(Input::Tick {
                        limit: if self.engine.is_careful { 1 } else { DUE_PER_TICK },
                    }),
                )?;
                continue;
            }
            self.engine.running.progress.alive_at = alive_at.max(until);
            if !was_down {
                return Ok(true);
            }
            self.report_outage(until - alive_at);
            self.step(None, until, Entry::Input(Input::Resumed { since: alive_at }))?;
        }
    }

    fn report_outage(&self, length: Span) {
        if !self.engine.game().has_ended() {
            let words = format!(
                "The server was down for {}, or its clock leapt. The game clock stood still meanwhile.",
                roughly(length)
            );
            self.engine.host.vitals().raise(Trouble::Outage, words, self.engine.host.now());
        }
    }

    fn step(&mut self, key: Option<InputKey>, at: WallTime, entry: Entry) -> Result<(), Panic> {
        let (rules, game) = (self.engine.rules, &mut self.engine.running.game);
        let outcome = contained(key.as_ref(), at, || entry.play(game, at, rules))?;
        self.batch.steps.push(Step { key, at, entry, outcome, fault: None });
        Ok(())
    }
}

/// A game that has panicked is never looked at again: the engine reloads it.
fn contained<T>(
    key: Option<&InputKey>,
    at: WallTime,
    work: impl FnOnce() -> T,
) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let message = cause
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(cause.downcast_ref::<&str>().copied());
        Panic {
            key: key.cloned(),
            at,
            message: message.unwrap_or("for no stated reason").to_owned(),
        }
    })
}
