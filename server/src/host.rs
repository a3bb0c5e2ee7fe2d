//! What the engine, the outbox and the routes share: the store, the time, and ways to wake each other.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use figurines_core::api::traffic::Trouble;
use figurines_core::game::{Game, Input, Registration, Rejection, StaffAction};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
use tokio::sync::{Notify, broadcast, mpsc, oneshot, watch};

use crate::clock::Clock;
use crate::engine::Engine;
use crate::gateway::{self, Gateway};
use crate::http::Limits;
use crate::intake::{self, PhoneText};
use crate::settings::Settings;
use crate::store::{Act, Arrival, Batch, Fact, Holder, InputKey, Owner, Running, Store, Verdict};
use crate::vitals::Vitals;

/// A request waits this long for the engine. Its sender may then safely try again.
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) type Question = Box<dyn FnOnce(&Game) + Send>;

/// On PostgreSQL, how often to look for what other servers have stored.
const LOOK_FOR_INPUTS: Duration = Duration::from_millis(200);
const LOOK_FOR_NOTES: Duration = Duration::from_secs(1);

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
    gateway: Option<Arc<dyn Gateway>>,
    vitals: Vitals,
    intake: mpsc::Sender<intake::Waiting>,
    /// While this server leads, its fence.
    lead: watch::Sender<Option<i64>>,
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
        let running = store.take_over(&Holder::default()).await?;
        Ok(Self::start(store, settings, clock, running, true))
    }

    /// Takes over, unless another server leads. Then it follows.
    pub async fn join(
        store: Store,
        settings: Settings,
        clock: Clock,
        holder: &Holder,
    ) -> Result<(Self, Engine)> {
        let leads = store.is_free_for(holder).await?;
        let running = if leads { store.take_over(holder).await? } else { store.load().await? };
        Ok(Self::start(store, settings, clock, running, leads))
    }

    fn start(
        store: Store,
        settings: Settings,
        clock: Clock,
        running: Running,
        leads: bool,
    ) -> (Self, Engine) {
        let (questions, asked) = mpsc::channel(256);
        let (intake, texts) = mpsc::channel(8 * intake::MOST_A_COMMIT);
        let host = Self(Arc::new(Shared {
            gateway: gateway::of(&settings),
            vitals: Vitals::default(),
            intake,
            lead: watch::Sender::new(leads.then_some(running.progress.fence)),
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
        tokio::spawn(intake::take_in(host.clone(), texts));
        (host.clone(), Engine::new(host, running, asked))
    }

    pub(crate) fn gateway(&self) -> Option<&Arc<dyn Gateway>> {
        self.0.gateway.as_ref()
    }

    pub(crate) fn vitals(&self) -> &Vitals {
        &self.0.vitals
    }

    /// This server's own, and those of sending.
    pub async fn troubles(&self) -> Vec<(Trouble, String)> {
        let sending: Option<std::collections::BTreeMap<Trouble, String>> =
            self.store().fact(Fact::SendingTroubles).await.unwrap_or_default();
        self.vitals().troubles(self.now()).into_iter().chain(sending.unwrap_or_default()).collect()
    }

    pub fn leads(&self) -> bool {
        self.0.lead.borrow().is_some()
    }

    pub(crate) fn set_lead(&self, fence: Option<i64>) {
        self.0.lead.send_replace(fence);
    }

    /// Waits until this server leads, and gives its fence. Gives none once it is stopping.
    pub(crate) async fn leading(&self) -> Option<i64> {
        let mut lead = self.0.lead.subscribe();
        tokio::select! {
            biased;
            () = self.stopped() => None,
            fence = lead.wait_for(Option::is_some) => *fence.ok()?,
        }
    }

    /// Says whether it was a player's, and if so it is on disk.
    pub(crate) async fn take_in(&self, text: PhoneText) -> Result<bool> {
        let (answer, answered) = oneshot::channel();
        self.0.intake.send((text, answer)).await.map_err(|_| anyhow!("the server is stopping"))?;
        answered.await.map_err(|_| anyhow!("a text could not be stored"))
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

    pub fn wake_outbox(&self) {
        self.0.outbox.notify_one();
    }

    pub(crate) async fn inbox_filled(&self) {
        self.filled(&self.0.inbox, LOOK_FOR_INPUTS).await;
    }

    pub(crate) async fn outbox_filled(&self) {
        self.filled(&self.0.outbox, LOOK_FOR_NOTES).await;
    }

    /// Waits until there may be something to do, or the host stops.
    async fn filled(&self, bell: &Notify, look_every: Duration) {
        tokio::select! {
            () = bell.notified() => {}
            () = tokio::time::sleep(look_every), if self.store().is_shared() => {}
            () = self.stopped() => {}
        }
    }

    pub(crate) fn committed(&self, batch: &Batch) {
        let outcomes = || batch.steps.iter().map(|step| &step.outcome);
        if !batch.steps.is_empty() {
            self.wake_outbox();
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
