//! One batch: the inputs that wait, each at the time that it came in, and all that fell due between.

use std::panic::{AssertUnwindSafe, catch_unwind};

use figurines_core::protocol::figures::roughly;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::rules::Culprit;
use figurines_core::run::{Input, Run};
use figurines_core::time::{Span, WallTime};

use super::inbox::Pending;
use super::{InputKey, JournalEntry, Rules, Step, Stored};
use crate::notifier::Notifier;

/// How often an idle engine notes that it is running. An outage is known to within this.
pub const HEARTBEAT: Span = Span::seconds(5);
/// These bound a transaction, and so how long a webhook can wait for the database.
const MOST_TICKS: usize = 16;
const DUE_PER_TICK: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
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

impl Panic {
    /// Passes over its cause, so that play can go on.
    pub fn set_aside(self, run: &mut Run, rules: Rules) -> Result<Step, Self> {
        let Self { key, at, message } = self;
        let what = key.as_ref().map_or("a timer", InputKey::as_str);
        tracing::error!("{what} has been set aside, and play goes on; please report this fault");
        let input = Input::SetAside(if key.is_some() { Culprit::Input } else { Culprit::Timer });
        let outcome = contained(None, at, || rules(run, at, &input))?;
        Ok(Step { key, at, entry: input.into(), outcome, fault: Some(message) })
    }
}

pub struct Turn<'a> {
    stored: &'a mut Stored,
    rules: Rules,
    /// Whether to stop after one step.
    is_careful: bool,
    notifier: &'a Notifier,
    pub steps: Vec<Step>,
    ticks: usize,
}

impl<'a> Turn<'a> {
    pub fn new(
        stored: &'a mut Stored,
        rules: Rules,
        is_careful: bool,
        notifier: &'a Notifier,
    ) -> Self {
        Self { stored, rules, is_careful, notifier, steps: Vec::new(), ticks: 0 }
    }

    /// Holds the game while the clock is in doubt, and lets it go after. Says whether it did either.
    pub fn heed_the_clock(&mut self, is_in_doubt: bool, now: WallTime) -> Result<bool, Panic> {
        let input = match (is_in_doubt, self.stored.run.is_held()) {
            (true, false) if !self.stored.run.has_ended() => Input::ClockDoubted,
            (false, true) => Input::ClockTrusted,
            _ => return Ok(false),
        };
        self.step(None, now, input.into())?;
        self.stored.progress.alive_at = self.stored.progress.alive_at.max(now);
        Ok(true)
    }

    pub fn play(
        &mut self,
        is_all: bool,
        pending: Vec<Pending>,
        now: WallTime,
    ) -> Result<Load, Panic> {
        for Pending { key, received, entry } in pending {
            // All that can be due between two texts of one moment is the first's doing, and the
            // second's step sees to it. That spares the journal a row for each.
            let follows_a_text =
                self.steps.last().is_some_and(|it| it.at == received && it.entry.is_text());
            if !follows_a_text && !self.catch_up(received)? {
                return Ok(Load::Busy);
            }
            match entry {
                Ok(entry) => self.step(Some(key), received, entry)?,
                Err(error) => {
                    let message = format!("{error:#}");
                    return Err(Panic { key: Some(key), at: received, message });
                }
            }
        }
        Ok(match is_all && self.catch_up(now)? {
            true if self.steps.is_empty() => Load::Idle,
            true => Load::CaughtUp,
            false => Load::Busy,
        })
    }

    /// Does what is due by `until`, and says whether the batch has room to go on.
    fn catch_up(&mut self, until: WallTime) -> Result<bool, Panic> {
        while self.ticks < MOST_TICKS && (!self.is_careful || self.steps.is_empty()) {
            let Stored { run, progress } = &mut *self.stored;
            let alive_at = progress.alive_at;
            let was_down = until - alive_at > run.tuning().delays.outage.max(HEARTBEAT + HEARTBEAT);
            let horizon = if was_down { alive_at } else { until };
            if run.next_deadline().is_some_and(|deadline| deadline <= horizon) {
                self.ticks += 1;
                let limit = if self.is_careful { 1 } else { DUE_PER_TICK };
                self.step(None, horizon, Input::Tick { limit }.into())?;
                continue;
            }
            progress.alive_at = alive_at.max(until);
            if !was_down {
                return Ok(true);
            } else if !run.has_ended() {
                let words = format!(
                    "The server was down for {}, or its clock leapt. The game clock stood still meanwhile.",
                    roughly(until - alive_at)
                );
                self.notifier.troubles().raise(Trouble::Outage, words);
            }
            self.step(None, until, Input::Resumed { since: alive_at }.into())?;
        }
        Ok(false)
    }

    fn step(
        &mut self,
        key: Option<InputKey>,
        at: WallTime,
        entry: JournalEntry,
    ) -> Result<(), Panic> {
        let outcome =
            contained(key.as_ref(), at, || entry.play(&mut self.stored.run, at, self.rules))?;
        self.steps.push(Step { key, ..Step::own(at, entry, outcome) });
        Ok(())
    }
}

/// A game that has panicked is never looked at again: the engine reloads it.
pub fn contained<T>(
    key: Option<&InputKey>,
    at: WallTime,
    work: impl FnOnce() -> T,
) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let formatted = cause.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(cause.downcast_ref::<&str>().copied());
        Panic { key: key.cloned(), at, message: message.unwrap_or("for no stated reason").into() }
    })
}
