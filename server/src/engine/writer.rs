//! The engine's loop. It plays inputs in batches, and commits each batch whole.

use figurines_core::protocol::story::Scene;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use figurines_core::protocol::traffic::Trouble;
use figurines_core::rules::{Game, Happening};
use figurines_core::run::Run;
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Release;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::handle::{Counts, Question, Shared};
use super::turn::{HEARTBEAT, Load, Panic, Turn};
use super::{
    Batch, EngineHandle, Fenced, Hook, JournalEntry, Outline, Rules, ServerId, Step, Stored,
    commit, inbox, lease, showing, state,
};
use crate::clock::Clock;
use crate::db::Db;
use crate::notifier::{Bell, Notifier};

/// With several servers, the heartbeat renews the lease too.
const SHARED_HEARTBEAT: Span = Span::seconds(1);
/// How often to look for what other servers have put in the inbox.
const LOOK_FOR_INPUTS: Duration = Duration::from_millis(200);
/// Many small commits would keep webhooks from the database, so inputs are left to gather.
const GATHER: Duration = Duration::from_millis(15);
/// It bounds a transaction, and so how long a webhook can wait for the database.
const MOST_INPUTS: u32 = 768;
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub struct Engine {
    pub(super) shared: Arc<Shared>,
    pub(super) id: ServerId,
    pub(super) stored: Stored,
    pub(super) rules: Rules,
    /// The last `alive_at` that was committed.
    pub(super) noted_alive: WallTime,
    hooks: &'static [Hook],
    questions: mpsc::Receiver<Question>,
    /// After a panic, each step is committed alone, so that the next panic names its cause.
    is_careful: bool,
    /// The log is folded while the next batch is played.
    folding: Option<JoinHandle<()>>,
}

impl Engine {
    /// Takes over the run in `db`, unless another server leads it. Nothing is played until it is run.
    pub async fn new(
        db: Db,
        notifier: Notifier,
        clock: Clock,
        id: ServerId,
        hooks: &'static [Hook],
    ) -> Result<Self> {
        let leads = lease::is_free_for(&db, &id).await?;
        let stored =
            if leads { lease::take_over(&db, &id).await? } else { state::load(&db).await? };
        let (ask, questions) = mpsc::channel(256);
        clock.set_ending(stored.run.ends());
        let outline = watch::Sender::new(Outline::of(&stored.run, clock.now()));
        let shared = Arc::new(Shared {
            db,
            notifier,
            clock,
            questions: ask,
            outline,
            lead: watch::Sender::new(leads.then_some(stored.progress.fence)),
            counts: Counts::default(),
        });
        Ok(Self {
            shared,
            id,
            noted_alive: stored.progress.alive_at,
            stored,
            rules: Run::step,
            hooks,
            questions,
            is_careful: false,
            folding: None,
        })
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// For before it runs, when its handle gets no answers.
    pub fn game(&self) -> &Game {
        &self.stored.run
    }

    pub fn handle(&self) -> EngineHandle {
        EngineHandle(self.shared.clone())
    }

    /// Plays until the server stops, which it lets the batch in hand finish first. It fails only if
    /// another engine has taken over.
    pub async fn lead(&mut self) -> Result<()> {
        let mut pause = FIRST_PAUSE;
        while !self.shared.notifier.is_stopping() {
            match self.turn().await {
                Ok(load) => {
                    pause = FIRST_PAUSE;
                    self.rest(load).await;
                }
                Err(error) if error.is::<Fenced>() => return Err(error),
                Err(error) => self.recover(error, &mut pause).await?,
            }
        }
        Ok(())
    }

    /// Plays all that waits, and then goes over to `release`.
    pub async fn publish(&mut self, release: Arc<Release>) -> Result<()> {
        while self.turn().await? != Load::Idle {}
        let entry = JournalEntry::Publish(Box::new(release.authored().clone()));
        let outcome = self.stored.run.publish(release)?;
        self.commit(vec![Step::own(self.stored.run.now(), entry, outcome)]).await
    }

    async fn turn(&mut self) -> Result<Load> {
        let Shared { db, clock, notifier, .. } = &*self.shared;
        // Read first, so that whatever was acknowledged before it is in the inbox below.
        let now = clock.now();
        let mut turn = Turn::new(&mut self.stored, self.rules, self.is_careful, notifier);
        let load = if turn.heed_the_clock(clock.doubt().is_some(), now)? {
            Load::Busy
        } else {
            let limit = if self.is_careful { 1 } else { MOST_INPUTS };
            let pending = inbox::pending(db, limit).await?;
            turn.play(pending.len() < limit as usize, pending, now)?
        };
        let steps = turn.steps;
        let unnoted = self.stored.progress.alive_at - self.noted_alive;
        if load != Load::Idle || unnoted >= self.heartbeat() {
            self.commit(steps).await?;
        }
        Ok(load)
    }

    fn heartbeat(&self) -> Span {
        if self.shared.db.is_shared() { SHARED_HEARTBEAT } else { HEARTBEAT }
    }

    /// Answers questions, and if nothing is due waits until something is. The game is as it was
    /// committed here, so nothing is shown that could yet be lost.
    async fn rest(&mut self, load: Load) {
        match load {
            Load::Busy => {
                for _ in 0..self.questions.len() {
                    _ = self.questions.try_recv().map(|question| question(&self.stored.run));
                }
                tokio::task::yield_now().await;
            }
            Load::CaughtUp => self.answer_until(sleep(GATHER)).await,
            Load::Idle => {
                self.is_careful = false;
                let heartbeat = self.noted_alive + self.heartbeat();
                let until =
                    self.stored.run.next_deadline().map_or(heartbeat, |it| it.min(heartbeat));
                let shared = self.shared.clone();
                let wait = (until - shared.clock.now()).min(HEARTBEAT).into();
                let filled = shared
                    .notifier
                    .listen(Bell::Inbox, shared.db.is_shared().then_some(LOOK_FOR_INPUTS));
                self.answer_until(timeout(wait, filled)).await;
            }
        }
    }

    pub(super) async fn answer_until(&mut self, alarm: impl Future) {
        let mut alarm = std::pin::pin!(alarm);
        loop {
            tokio::select! {
                Some(question) = self.questions.recv() => question(&self.stored.run),
                _ = &mut alarm => return,
            }
        }
    }

    /// Memory is ahead of the database, so it is thrown away and read again.
    async fn recover(&mut self, mut error: anyhow::Error, pause: &mut Duration) -> Result<()> {
        loop {
            tracing::error!("the batch was dropped, and will be played again: {error:#}");
            if !error.is::<Panic>() {
                self.shared.notifier.troubles().cannot_store(&error);
            }
            tokio::select! {
                () = sleep(*pause) => *pause = (*pause * 2).min(LONGEST_PAUSE),
                () = self.shared.notifier.stopped() => return Ok(()),
            }
            let result = match (self.reload().await, error.downcast::<Panic>()) {
                (Ok(()), Ok(panic)) if std::mem::replace(&mut self.is_careful, true) => {
                    self.set_aside(panic).await
                }
                (result, _) => result,
            };
            if result.is_ok() {
                // Staff need the console most when nothing can be stored.
                self.rest(Load::Busy).await;
            }
            match result {
                Err(next) if !next.is::<Fenced>() => error = next,
                result => return result,
            }
        }
    }

    async fn set_aside(&mut self, panic: Panic) -> Result<()> {
        let step = panic.set_aside(&mut self.stored.run, self.rules)?;
        self.commit(vec![step]).await
    }

    async fn reload(&mut self) -> Result<()> {
        let stored = state::load(&self.shared.db).await?;
        ensure!(stored.progress.fence == self.stored.progress.fence, Fenced);
        self.adopt(stored);
        Ok(())
    }

    pub(super) fn adopt(&mut self, stored: Stored) {
        let shown = self.stored.progress.last_input;
        self.noted_alive = stored.progress.alive_at;
        self.stored = stored;
        self.show(&[]);
        // What another server has played meanwhile went by no page here.
        if self.stored.progress.last_input != shown {
            tokio::spawn(self.shared.notifier.pages().clone().refresh_all());
        }
    }

    async fn commit(&mut self, steps: Vec<Step>) -> Result<()> {
        if let Some(folding) = self.folding.take() {
            folding.await?;
        }
        let Stored { run, progress } = &mut self.stored;
        let batch = Batch { steps, is_rehearsed: false };
        let rows = commit(&self.shared.db, run, progress, &batch, self.hooks).await?;
        self.folding = Some(tokio::spawn(fold_log(self.shared.db.clone())));
        self.noted_alive = progress.alive_at;
        self.shared.notifier.troubles().clear(Trouble::Database);
        self.count(&batch.steps, rows);
        self.show(&batch.steps);
        Ok(())
    }

    fn count(&self, steps: &[Step], rows: u64) {
        let counts = &self.shared.counts;
        counts.commits.inc();
        counts.rows_written.inc_by(rows);
        for Step { entry, outcome, .. } in steps {
            let refusals =
                outcome.events.iter().filter(|it| matches!(it.what, Happening::Refused(_)));
            counts.commands_refused.inc_by(refusals.count() as u64);
            counts.texts_played.inc_by(entry.is_text().into());
            counts.texts_written.inc_by(outcome.texts.len() as u64);
        }
    }

    /// Tells everyone of steps that have been committed.
    pub(super) fn show(&self, steps: &[Step]) {
        let Shared { outline, clock, notifier, .. } = &*self.shared;
        let run = &self.stored.run;
        let shown = outline.borrow().clone();
        let now = clock.now();
        if shown.release_id != run.release_id()
            || shown.ends != run.ends()
            || shown.calendar != *run.calendar()
        {
            clock.set_ending(run.ends());
            outline.send_replace(Outline::of(run, now));
        } else if shown.scene != Scene::of(run, run.game_time_at(now)) {
            outline.send_replace(Outline::of(run, now));
        }
        if !steps.is_empty() {
            notifier.ring(Bell::Outbox);
            notifier.ring(Bell::Web);
            showing::announce(notifier, steps);
        }
    }
}

/// A failure loses nothing: the log grows until it can be folded, or a commit fails.
async fn fold_log(db: Db) {
    if let Err(error) = db.fold_log().await {
        tracing::warn!("the database's log could not be folded into it: {error:#}");
    }
}
