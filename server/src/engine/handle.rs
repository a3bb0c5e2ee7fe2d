//! Asking the engine about the game, and giving it inputs.

use figurines_core::protocol::TownView;
use figurines_core::protocol::story::Scene;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::ids::{PlayerId, ReleaseId};
use figurines_core::rules::{Game, Profile};
use figurines_core::run::{Input, Run};
use figurines_core::time::{Calendar, WallTime};
use figurines_core::town::Release;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

use super::{Arrival, InputKey, InputResult, JournalEntry, inbox};
use crate::clock::Clock;
use crate::db::{Act, Db};
use crate::notifier::{Bell, Notifier};

/// A request waits this long for the engine. Its sender may then safely try again.
const PATIENCE: Duration = Duration::from_secs(20);
const PATIENCE_FOR_ANSWERS: Duration = Duration::from_secs(8);

pub(super) type Question = Box<dyn FnOnce(&Run) + Send>;

#[derive(Clone)]
pub struct EngineHandle(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub db: Db,
    pub notifier: Notifier,
    pub clock: Clock,
    pub questions: mpsc::Sender<Question>,
    pub outline: watch::Sender<Arc<Outline>>,
    /// While this server leads, its fence.
    pub lead: watch::Sender<Option<i64>>,
    pub counts: Counts,
}

/// Since this server started.
#[derive(Default)]
pub(super) struct Counts {
    pub commits: Counter,
    pub texts_played: Counter,
    pub commands_refused: Counter,
    pub texts_written: Counter,
    pub rows_written: Counter,
}

/// What changes so seldom that it is read without asking the engine, which may be waiting for
/// the database.
pub struct Outline {
    pub release_id: ReleaseId,
    pub release: Arc<Release>,
    pub calendar: Calendar,
    /// When the story ends, unless it has.
    pub ends: Option<WallTime>,
    pub scene: Scene,
}

impl Outline {
    /// In the town's own language.
    pub fn town(&self) -> TownView {
        TownView::of(&self.release, &self.scene)
    }

    pub(super) fn of(game: &Game, now: WallTime) -> Arc<Self> {
        Arc::new(Self {
            release_id: game.release_id(),
            release: game.release().clone(),
            calendar: game.calendar().clone(),
            ends: game.ends(),
            scene: Scene::of(game, game.game_time_at(now)),
        })
    }
}

impl EngineHandle {
    pub fn now(&self) -> WallTime {
        self.0.clock.now()
    }

    pub fn clock(&self) -> &Clock {
        &self.0.clock
    }

    pub fn outline(&self) -> Arc<Outline> {
        self.0.outline.borrow().clone()
    }

    pub fn release(&self) -> Arc<Release> {
        self.outline().release.clone()
    }

    /// Reads the game between two commits.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Run) -> T + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let question = Box::new(move |run: &Run| {
            if !answer.is_closed() {
                // It cannot change the game, so a panic in it fails its own page and nothing else.
                _ = catch_unwind(AssertUnwindSafe(|| answer.send(question(run))));
            }
        });
        let asking = async {
            self.0.questions.send(question).await.map_err(|_| Stopped)?;
            answered.await.context("the engine gave no answer")
        };
        timeout(PATIENCE_FOR_ANSWERS, asking).await.context("the engine does not answer")?
    }

    /// None for a player who isn't there, or has been erased.
    pub async fn profile(&self, player: PlayerId) -> Result<Option<Profile>> {
        self.ask(move |game| Some(game.player(player).filter(|it| !it.is_erased)?.profile.clone()))
            .await
    }

    /// Returns once the text is on disk. `delivery` is its sender's id for it.
    pub async fn receive(&self, player: PlayerId, delivery: &str, text: String) -> Result<()> {
        let input = Input::Text { player, text, received: self.now() };
        self.submit(&InputKey::text(player, delivery), input).await
    }

    /// Returns once the input is on disk.
    pub async fn submit(&self, key: &InputKey, input: Input) -> Result<()> {
        let arrival = Arrival::at(self.now());
        let mut tx = self.0.db.begin().await?;
        inbox::add(&mut tx, key, arrival, input).await?;
        tx.commit().await?;
        self.0.notifier.ring(Bell::Inbox);
        Ok(())
    }

    /// Has the game play something that staff do, and gives what it made of it.
    pub async fn order(
        &self,
        key: &InputKey,
        entry: impl Into<JournalEntry>,
        act: &Act,
    ) -> Result<InputResult> {
        let mut tx = self.0.db.begin().await?;
        inbox::add(&mut tx, key, Arrival::at(act.line.at), entry).await?;
        act.commit(tx).await?;
        self.result(key).await
    }

    /// Waits until an input that is on disk has been played.
    pub async fn result(&self, key: &InputKey) -> Result<InputResult> {
        let mut changes = self.0.notifier.changes();
        self.0.notifier.ring(Bell::Inbox);
        let played = async {
            loop {
                match inbox::result(&self.0.db, key).await? {
                    Some(result) => return Ok(result),
                    None => drop(changes.recv().await),
                }
            }
        };
        timeout(PATIENCE, played).await.context("the engine is behind")?
    }

    pub fn leads(&self) -> bool {
        self.0.lead.borrow().is_some()
    }

    /// Waits until this server leads, and gives its fence. Gives none once it is stopping.
    pub async fn leading(&self) -> Option<i64> {
        let mut lead = self.0.lead.subscribe();
        tokio::select! {
            biased;
            () = self.0.notifier.stopped() => None,
            fence = lead.wait_for(Option::is_some) => *fence.ok()?,
        }
    }

    pub fn register_metrics(&self, registry: &mut Registry) {
        let counts = &self.0.counts;
        for (name, help, counter) in [
            ("commits", "Batches that this server's engine has committed", &counts.commits),
            ("texts_played", "Players' texts in those batches", &counts.texts_played),
            ("commands_refused", "Commands that the rules refused", &counts.commands_refused),
            ("texts_written", "Texts that the game has written", &counts.texts_written),
            ("rows_written", "Rows that those batches have written", &counts.rows_written),
        ] {
            registry.register(name, help, counter.clone());
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the engine has stopped")]
pub struct Stopped;
