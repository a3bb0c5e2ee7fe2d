//! What the engine, the outbox and the routes share: the store, the time, and ways to wake each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use figurines_core::game::{Game, Input, Registration, Rejection, StaffAction};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
use tokio::sync::{Notify, broadcast, mpsc, oneshot, watch};

use crate::engine::Engine;
use crate::http::Limits;
use crate::settings::Settings;
use crate::store::{Act, Arrival, Batch, InputKey, Owner, Store, Verdict};

/// A request waits this long for the engine. Its sender may then safely try again.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(20);

pub(crate) type Question = Box<dyn FnOnce(&Game) + Send>;

/// The wall clock. Tests bring their own.
pub type Clock = Arc<dyn Fn() -> WallTime + Send + Sync>;

pub fn system_clock() -> Clock {
    Arc::new(|| jiff::Timestamp::now().into())
}

/// Something has been committed, which concerns these players.
pub type Change = Arc<BTreeSet<PlayerId>>;

#[derive(Clone)]
pub struct Host(Arc<Shared>);

struct Shared {
    store: Store,
    settings: Settings,
    limits: Limits,
    clock: Clock,
    questions: mpsc::Sender<Question>,
    inbox: Notify,
    outbox: Notify,
    changes: broadcast::Sender<Change>,
    stopping: watch::Sender<bool>,
}

impl Host {
    /// Takes over the run that is in `store`. Nothing is played until the engine is run.
    pub async fn take_over(
        store: Store,
        settings: Settings,
        clock: Clock,
    ) -> Result<(Self, Engine)> {
        let running = store.take_over().await?;
        let (questions, asked) = mpsc::channel(256);
        let host = Self(Arc::new(Shared {
            store,
            settings,
            limits: Limits::default(),
            clock,
            questions,
            inbox: Notify::new(),
            outbox: Notify::new(),
            changes: broadcast::Sender::new(256),
            stopping: watch::Sender::new(false),
        }));
        Ok((host.clone(), Engine::new(host, running, asked)))
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.0.limits
    }

    pub fn now(&self) -> WallTime {
        (self.0.clock)()
    }

    /// Reads the game between two commits.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Game) -> T + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let question = Box::new(move |game: &Game| drop(answer.send(question(game))));
        self.0.questions.send(question).await.map_err(|_| anyhow!("the engine has stopped"))?;
        answered.await.context("the engine has stopped")
    }

    /// Returns once the text is on disk. `delivery` is the gateway's id for it.
    pub async fn receive(&self, player: PlayerId, delivery: &str, text: String) -> Result<()> {
        self.submit(&InputKey::text(player, delivery), |received| Input::Text {
            player,
            text,
            received,
        })
        .await
    }

    pub async fn submit(
        &self,
        key: &InputKey,
        input: impl FnOnce(WallTime) -> Input,
    ) -> Result<()> {
        let arrival = Arrival::at(self.now());
        self.store().enqueue(key, arrival, input(arrival.time())).await?;
        self.wake_engine();
        Ok(())
    }

    /// Has the game play something that staff do, and gives what it made of it.
    pub async fn order(
        &self,
        key: &InputKey,
        input: impl Into<crate::store::Entry>,
        act: &Act,
    ) -> Result<Verdict> {
        self.store().enqueue_act(key, input, act).await?;
        self.verdict(key).await
    }

    /// Registers and approves a player. For an owner who has one already, it gives that one.
    pub async fn admit(
        &self,
        owner: &Owner,
        registration: Registration,
    ) -> Result<Result<PlayerId, Rejection>> {
        let key = self.store().register(owner, registration, Arrival::at(self.now())).await?;
        let player = match self.verdict(&key.context("the sign-up has gone")?).await? {
            Ok(player) => player.context("a registration made no player")?,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let approval = InputKey::approval(player);
        self.submit(&approval, |_| Input::Staff(StaffAction::Approve { player })).await?;
        Ok(self.verdict(&approval).await?.map(|_| player))
    }

    /// Waits until an input that is on disk has been played.
    pub async fn verdict(&self, key: &InputKey) -> Result<Verdict> {
        let mut changes = self.changes();
        self.wake_engine();
        let played = async {
            loop {
                match self.store().verdict(key).await? {
                    Some(verdict) => return Ok(verdict),
                    None => drop(changes.recv().await),
                }
            }
        };
        tokio::time::timeout(PATIENCE, played).await.context("the engine is behind")?
    }

    pub async fn release(&self) -> Result<Arc<figurines_core::town::Release>> {
        self.ask(|game| game.release().clone()).await
    }

    pub fn changes(&self) -> broadcast::Receiver<Change> {
        self.0.changes.subscribe()
    }

    pub fn stop(&self) {
        self.0.stopping.send_replace(true);
    }

    pub fn is_stopping(&self) -> bool {
        *self.0.stopping.borrow()
    }

    pub async fn stopped(&self) {
        _ = self.0.stopping.subscribe().wait_for(|&is_stopping| is_stopping).await;
    }

    pub fn wake_engine(&self) {
        self.0.inbox.notify_one();
    }

    pub(crate) async fn inbox_filled(&self) {
        self.0.inbox.notified().await;
    }

    pub(crate) async fn outbox_filled(&self) {
        self.0.outbox.notified().await;
    }

    pub(crate) fn committed(&self, batch: &Batch) {
        let outcomes = || batch.steps.iter().map(|step| &step.outcome);
        if outcomes().any(|outcome| !outcome.texts.is_empty()) {
            self.0.outbox.notify_one();
        }
        if !batch.steps.is_empty() {
            let events = outcomes().flat_map(|outcome| &outcome.events);
            self.announce(
                events
                    .flat_map(|event| event.player.iter().chain(&event.witnesses))
                    .copied()
                    .collect(),
            );
        }
    }

    pub(crate) fn announce(&self, players: BTreeSet<PlayerId>) {
        // It is no fault if no page is watching.
        _ = self.0.changes.send(Arc::new(players));
    }
}
