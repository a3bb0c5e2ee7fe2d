//! What the engine, the outbox and the routes share: the store, the time, and ways to wake each other.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use figurines_core::api::traffic::Trouble;
use figurines_core::game::{Game, Input, Registration, Rejection, StaffAction};
use figurines_core::ids::{PlayerId, ReleaseId};
use figurines_core::time::{Calendar, WallTime};
use figurines_core::town::Release;
use tokio::sync::{Mutex, Notify, broadcast, mpsc, oneshot, watch};

use crate::clock::Clock;
use crate::engine::Engine;
use crate::gateway::{self, Gateway};
use crate::http::Limits;
use crate::intake::{self, PhoneText};
use crate::settings::Settings;
use crate::store::{
    Act, Arrival, Batch, Fact, Holder, InputKey, Ledger, Owner, Running, Store, Verdict,
};
use crate::vitals::Vitals;

/// A request waits this long for the engine. Its sender may then safely try again.
const PATIENCE: Duration = Duration::from_secs(20);
const PATIENCE_FOR_ANSWERS: Duration = Duration::from_secs(8);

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
    outline: watch::Sender<Arc<Outline>>,
    erased: Notify,
    /// Whether the gateway may have texts that its webhooks failed to bring.
    is_behind: watch::Sender<bool>,
    /// Where the ledger is written, and what was last written there.
    ledger: Mutex<Option<(PathBuf, Option<Ledger>)>>,
}

/// What changes so seldom that it is read without asking the engine, which may be waiting for
/// the database.
pub struct Outline {
    pub release_id: ReleaseId,
    pub release: Arc<Release>,
    pub calendar: Calendar,
    /// When the story ends, unless it has.
    pub ends: Option<WallTime>,
}

impl Outline {
    fn of(game: &Game) -> Arc<Self> {
        Arc::new(Self {
            release_id: game.release_id(),
            release: game.release().clone(),
            calendar: game.calendar().clone(),
            ends: game.ends(),
        })
    }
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
        let gateway = gateway::of(&settings);
        clock.set_ending(running.game.ends());
        let host = Self(Arc::new(Shared {
            outline: watch::Sender::new(Outline::of(&running.game)),
            erased: Notify::new(),
            is_behind: watch::Sender::new(
                leads && gateway.as_ref().is_some_and(|it| it.inbox().is_some()),
            ),
            ledger: Mutex::default(),
            gateway,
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
        let mut troubles = self.vitals().troubles(self.now());
        // The database would keep whoever asks waiting.
        if troubles.iter().all(|(it, _)| *it != Trouble::Database) {
            troubles.extend(crate::outbox::troubles(self.store()).await.unwrap_or_default());
        }
        troubles
    }

    /// From now on the ledger is kept in this file.
    pub(crate) async fn keep_ledger_in(&self, path: PathBuf) -> Result<()> {
        self.store().set_fact(Fact::LedgerPath, &path).await?;
        *self.0.ledger.lock().await = Some((path, None));
        self.write_ledger().await;
        Ok(())
    }

    /// Brings the file up to date. A failure is an alert, and holds up nothing.
    pub(crate) async fn write_ledger(&self) {
        let mut kept = self.0.ledger.lock().await;
        let Some((path, written)) = &mut *kept else { return };
        let Ok(ledger) = self.store().ledger().await else { return };
        if written.as_ref() != Some(&ledger) {
            let (path, copy) = (path.clone(), ledger.clone());
            let done = tokio::task::spawn_blocking(move || copy.write(&path)).await;
            match done.unwrap_or_else(|error| Err(error.into())) {
                Ok(()) => *written = Some(ledger),
                Err(error) => {
                    let words =
                        format!("A restore would miss the latest STOPs and erasures: {error:#}.");
                    self.vitals().raise(Trouble::Backup, words, self.now());
                }
            }
        }
    }

    pub(crate) fn is_behind(&self) -> &watch::Sender<bool> {
        &self.0.is_behind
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
        self.0.clock.now()
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.0.clock
    }

    /// Reads the game between two commits.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Game) -> T + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let question = Box::new(move |game: &Game| {
            if !answer.is_closed() {
                // It cannot change the game, so a panic in it fails its own page and nothing else.
                _ = catch_unwind(AssertUnwindSafe(|| answer.send(question(game))));
            }
        });
        let asking = async {
            self.0.questions.send(question).await.map_err(|_| anyhow!("the engine has stopped"))?;
            answered.await.context("the engine gave no answer")
        };
        tokio::time::timeout(PATIENCE_FOR_ANSWERS, asking)
            .await
            .context("the engine does not answer")?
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

    pub fn outline(&self) -> Arc<Outline> {
        self.0.outline.borrow().clone()
    }

    pub fn release(&self) -> Arc<Release> {
        self.outline().release.clone()
    }

    /// For the engine, whenever the game is as it was committed.
    pub(crate) fn show(&self, game: &Game) {
        let shown = self.outline();
        if (shown.release_id, shown.ends) != (game.release_id(), game.ends()) {
            self.0.clock.set_ending(game.ends());
            self.0.outline.send_replace(Outline::of(game));
        }
    }

    /// Waits until someone has been erased.
    pub(crate) async fn erased(&self) {
        self.0.erased.notified().await;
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
        if batch.erases() {
            self.0.erased.notify_one();
        }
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
