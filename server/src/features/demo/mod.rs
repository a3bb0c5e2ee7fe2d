//! The demo's bots. They rehearse the first hours, and then play on live, through the inbox.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::dice::Dice;
use figurines_core::rules::{StaffAction, Stage};
use figurines_core::run::{Input, Outcome};
use figurines_core::time::{Span, WallTime};
use figurines_core::tools::bots::{BotAction, Troupe};
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use figurines_core::town::Release;

use crate::db::Db;
use crate::engine::{Batch, Hook, InputKey, Progress, Step, archive, commit, state};
use crate::features::sign_up::admit_simulated;
use crate::http::Services;
use crate::secrets;
use crate::settings::Settings;

const BOTS: u32 = 240;
/// The demo opens when one part in this many of its day is over: three hours of 24.
const HEAD_START: u32 = 8;
const PULSE: Duration = Duration::from_millis(300);
/// Once a visitor is in, a hosted run starts after this, unless someone at the console is quicker.
const HOSTS_PATIENCE: Span = Span::seconds(20);
const STEPS_A_BATCH: usize = 10_000;

/// Stores what bots have played, as the engine would have.
pub struct Recorder {
    db: Db,
    hooks: &'static [Hook],
    progress: Progress,
    steps: Vec<Step>,
}

impl Recorder {
    /// For a rehearsal that has not begun.
    pub async fn new(db: Db, hooks: &'static [Hook], rehearsal: &mut Rehearsal) -> Result<Self> {
        let progress = state::create(&db, rehearsal.run_mut()).await?;
        Ok(Self { db, hooks, progress, steps: Vec::new() })
    }

    pub fn add(&mut self, at: WallTime, input: Input, outcome: Outcome) {
        self.steps.push(Step::own(at, input, outcome));
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() > STEPS_A_BATCH
    }

    pub async fn store(&mut self, rehearsal: &mut Rehearsal, now: WallTime) -> Result<()> {
        let batch = Batch { steps: std::mem::take(&mut self.steps), is_rehearsed: true };
        self.progress.alive_at = now;
        commit(&self.db, rehearsal.run_mut(), &mut self.progress, &batch, self.hooks).await?;
        let players = rehearsal.run().players().count() as u64;
        while archive::pack_what_is_old(&self.db, self.progress.fence, players, now).await? {}
        Ok(())
    }
}

/// Stores a run that began a while before `now`, with all that has happened in it since. A hosted one has yet to start.
pub async fn rehearse_the_morning(
    db: &Db,
    hooks: &'static [Hook],
    settings: &Settings,
    release: Arc<Release>,
    now: WallTime,
) -> Result<Troupe> {
    let calendar = settings.planned(&release, None)?.calendar(now)?;
    let players = release.town.bots.in_demo.unwrap_or(BOTS);
    let is_hosted = calendar.hosted().is_some();
    let run = settings
        .new_run(release, now - calendar.open_time().share(u32::from(!is_hosted), HEAD_START))?;
    let plan = Plan { players, seed: secrets::random_seed()?, ..Plan::default() };
    let mut rehearsal = Rehearsal::of(run, &plan)?;
    let mut recorder = Recorder::new(db.clone(), hooks, &mut rehearsal).await?;
    if !is_hosted {
        rehearsal.play_until(now, &mut |_, at, input, outcome| recorder.add(at, input, outcome));
    }
    recorder.store(&mut rehearsal, now).await?;
    Ok(rehearsal.into_troupe())
}

/// Runs until the server stops or the game ends.
pub async fn keep_lively(services: Services, troupe: Troupe) {
    if let Err(error) = play(&services, troupe).await
        && !services.notifier.is_stopping()
    {
        tracing::error!("the bots have stopped: {error:#}");
    }
}

async fn play(
    Services { db, engine, messaging, notifier, .. }: &Services,
    mut troupe: Troupe,
) -> Result<()> {
    let mut changes = notifier.changes();
    let mut deliveries = 0_u64..;
    let mut starts = None;
    while engine.ask(|game| game.is_open() || (game.is_hosted() && !game.has_ended())).await? {
        let changed = std::iter::from_fn(|| changes.try_recv().ok());
        let buzzed = Vec::from_iter(changed.flat_map(|it| it.players.clone()));
        let now = engine.now();
        let mut dice = Dice::new(secrets::random_seed()?);
        let turn = engine.ask(move |game| {
            buzzed.into_iter().for_each(|player| troupe.nudge(game, player, now));
            // A visitor who waits on the road should not wait in vain.
            let is_awaited = game.players().any(|(id, it)| {
                it.stage() == Some(Stage::Waiting) && troupe.temperament(id).is_none()
            });
            let mut actions =
                Vec::from_iter(is_awaited.then(|| troupe.summon(game, &mut dice)).flatten());
            while troupe.next_turn().is_some_and(|at| at <= now) {
                actions.extend(troupe.take_turn(game));
            }
            let is_wanted =
                game.awaits_host() && game.players().any(|it| troupe.temperament(it.0).is_none());
            (actions, is_wanted, troupe)
        });
        let (actions, is_wanted);
        (actions, is_wanted, troupe) = turn.await?;
        if is_wanted && *starts.get_or_insert(now + HOSTS_PATIENCE) <= now {
            let start = Input::Staff(StaffAction::Open { silently: false, until: None });
            engine.submit(&InputKey::order(&secrets::token()?), start).await?;
        }
        for (action, delivery) in actions.into_iter().zip(&mut deliveries) {
            match action {
                BotAction::Text(player, text) => {
                    engine.receive(player, &delivery.to_string(), text).await?;
                }
                BotAction::Join(bot, registration) => {
                    let key = secrets::token()?;
                    if let Ok(player) =
                        admit_simulated(db, engine, messaging, &key, *registration).await?
                    {
                        troupe.joined(bot, player);
                    }
                }
            }
        }
        tokio::time::sleep(PULSE).await;
    }
    Ok(())
}
