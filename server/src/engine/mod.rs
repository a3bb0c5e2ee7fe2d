//! The one task that owns the game. It plays inputs in batches, and commits each batch whole.

mod follow;
mod turn;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::game::{Game, Input, Outcome};
use figurines_core::time::{Span, WallTime};
use figurines_core::town::Release;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use turn::{Load, Panic};

use crate::host::{Host, Question};
use crate::store::{Batch, Entry, Fenced, Running, Step};

/// How often an idle engine notes that it is running. An outage is known to within this.
const HEARTBEAT: Span = Span::seconds(5);
/// With several servers, it renews the lease too.
const SHARED_HEARTBEAT: Span = Span::seconds(1);
/// Many small commits would keep webhooks from the database, so inputs are left to gather.
const GATHER: Duration = Duration::from_millis(15);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// [`Game::step`], unless a test stands in rules that panic.
pub type Rules = fn(&mut Game, WallTime, &Input) -> Outcome;

pub struct Engine {
    host: Host,
    running: Running,
    questions: mpsc::Receiver<Question>,
    rules: Rules,
    /// The last `alive_at` that was committed.
    noted_alive: WallTime,
    /// After a panic, each step is committed alone, so that the next panic names its cause.
    is_careful: bool,
    /// The log is folded while the next batch is played.
    folding: Option<JoinHandle<()>>,
}

impl Engine {
    pub(crate) fn new(host: Host, running: Running, questions: mpsc::Receiver<Question>) -> Self {
        let noted_alive = running.progress.alive_at;
        Self {
            host,
            running,
            questions,
            rules: Game::step,
            noted_alive,
            is_careful: false,
            folding: None,
        }
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub fn game(&self) -> &Game {
        &self.running.game
    }

    /// Plays until the host stops, which it lets the batch in hand finish first. It fails only if
    /// another engine has taken over.
    pub async fn run(mut self) -> Result<()> {
        self.lead().await
    }

    fn heartbeat(&self) -> Span {
        if self.host.store().is_shared() { SHARED_HEARTBEAT } else { HEARTBEAT }
    }

    async fn lead(&mut self) -> Result<()> {
        let mut pause = FIRST_PAUSE;
        while !self.host.is_stopping() {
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
        let (game, entry) =
            (&mut self.running.game, Entry::Publish(Box::new(release.authored().clone())));
        let step =
            Step { key: None, outcome: game.publish(release)?, at: game.now(), entry, fault: None };
        self.commit(Batch { steps: vec![step], ..Batch::default() }).await
    }

    /// Answers questions, and if nothing is due waits until something is. The game is as it was
    /// committed here, so nothing is shown that could yet be lost.
    async fn rest(&mut self, load: Load) {
        match load {
            Load::Busy => {
                for _ in 0..self.questions.len() {
                    _ = self.questions.try_recv().map(|question| question(&self.running.game));
                }
                tokio::task::yield_now().await;
            }
            Load::CaughtUp => self.answer_until(sleep(GATHER)).await,
            Load::Idle => {
                self.is_careful = false;
                let (host, heartbeat) = (self.host.clone(), self.noted_alive + self.heartbeat());
                let until = self.game().next_deadline().map_or(heartbeat, |it| it.min(heartbeat));
                let wait = (until - host.now()).min(HEARTBEAT).into();
                self.answer_until(timeout(wait, host.inbox_filled())).await;
            }
        }
    }

    async fn answer_until(&mut self, alarm: impl Future) {
        let mut alarm = std::pin::pin!(alarm);
        loop {
            tokio::select! {
                Some(question) = self.questions.recv() => question(&self.running.game),
                _ = &mut alarm => return,
            }
        }
    }

    /// Memory is ahead of the database, so it is thrown away and read again.
    async fn recover(&mut self, mut error: anyhow::Error, pause: &mut Duration) -> Result<()> {
        loop {
            tracing::error!("the batch was dropped, and will be played again: {error:#}");
            if !error.is::<Panic>() {
                self.host.vitals().cannot_store(&error, self.host.now());
            }
            tokio::select! {
                () = sleep(*pause) => *pause = (*pause * 2).min(LONGEST_PAUSE),
                () = self.host.stopped() => return Ok(()),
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

    async fn reload(&mut self) -> Result<()> {
        let stored = self.host.store().load().await?;
        anyhow::ensure!(stored.progress.fence == self.running.progress.fence, Fenced);
        (self.noted_alive, self.running) = (stored.progress.alive_at, stored);
        Ok(())
    }

    async fn commit(&mut self, mut batch: Batch) -> Result<()> {
        let Running { game, progress } = &mut self.running;
        if !batch.steps.is_empty() {
            batch.complete(game);
        }
        progress.last_input += batch.steps.len() as i64;
        progress.release = game.release_id();
        if let Some(folding) = self.folding.take() {
            folding.await?;
        }
        self.host.store().commit(&batch, *progress).await?;
        self.folding = Some(tokio::spawn(fold_log(self.host.clone())));
        self.noted_alive = progress.alive_at;
        self.host.vitals().clear(Trouble::Database);
        self.host.vitals().count(&batch);
        self.host.show(self.game());
        self.host.committed(&batch);
        Ok(())
    }
}

/// A failure loses nothing: the log grows until it can be folded, or a commit fails.
async fn fold_log(host: Host) {
    if let Err(error) = host.store().fold_log().await {
        tracing::warn!("the database's log could not be folded into it: {error:#}");
    }
}
