//! The demo's bots. They rehearse the first hours, and then play on live, through the inbox.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::bots::{Deed, Troupe};
use figurines_core::dice::Dice;
use figurines_core::game::{Game, Input, Outcome, Stage};
use figurines_core::ids::{PlayerId, ReleaseId};
use figurines_core::rehearsal::{Plan, Rehearsal};
use figurines_core::time::WallTime;
use figurines_core::town::Release;

use crate::host::Host;
use crate::settings::Settings;
use crate::store::{Batch, Entry, Progress, Step, Store};

const BOTS: u32 = 240;
/// How much of the day is over when the demo opens: three hours of 24.
const HEAD_START: (u32, u32) = (1, 8);
const PULSE: Duration = Duration::from_millis(300);

/// Stores a run that began a while before `now`, with all that has happened in it since.
pub async fn rehearse_the_morning(
    store: &Store,
    settings: &Settings,
    release: Arc<Release>,
    now: WallTime,
) -> Result<Troupe> {
    let (_, calendar) = settings.plan(&release, now)?;
    let mut game =
        settings.new_game(release, now - calendar.open_time().share(HEAD_START.0, HEAD_START.1))?;
    store.create_run(&mut game).await?;
    let mut rehearsal = Rehearsal::of(
        game,
        &Plan { players: BOTS, seed: crate::secrets::random_seed()?, ..Plan::default() },
    )?;
    let mut recorder = Recorder::default();
    rehearsal.play_until(now, &mut |_, at, input, outcome| recorder.add(at, input, outcome));
    let (mut game, troupe) = rehearsal.hand_over();
    recorder.store(store, Some(&mut game), now).await?;
    Ok(troupe)
}

/// Stores what bots have played, as the engine would have.
#[derive(Default)]
pub struct Recorder {
    steps: Vec<Step>,
    stored: i64,
}

impl Recorder {
    pub fn add(&mut self, at: WallTime, input: Input, outcome: Outcome) {
        self.steps.push(Step { key: None, at, entry: Entry::Input(input), outcome, fault: None });
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() > 10_000
    }

    /// The last batch comes with the game, as it then is.
    pub async fn store(
        &mut self,
        store: &Store,
        game: Option<&mut Game>,
        now: WallTime,
    ) -> Result<()> {
        let mut batch = Batch {
            steps: std::mem::take(&mut self.steps),
            is_rehearsed: true,
            ..Batch::default()
        };
        game.into_iter().for_each(|game| batch.complete(game));
        self.stored += batch.steps.len() as i64;
        store
            .commit(
                &batch,
                Progress {
                    fence: 0,
                    release: ReleaseId(1),
                    last_input: self.stored,
                    alive_at: now,
                },
            )
            .await
    }
}

/// Runs until the host stops or the game ends.
pub async fn keep_lively(host: Host, troupe: Troupe) {
    if let Err(error) = play(&host, troupe).await
        && !host.is_stopping()
    {
        tracing::error!("the bots have stopped: {error:#}");
    }
}

async fn play(host: &Host, mut troupe: Troupe) -> Result<()> {
    let (mut changes, mut dice, mut deliveries) =
        (host.changes(), Dice::new(crate::secrets::random_seed()?), 0_u64..);
    while host.ask(Game::is_open).await? {
        let buzzed: Vec<PlayerId> =
            std::iter::from_fn(|| changes.try_recv().ok()).flat_map(|it| (*it).clone()).collect();
        let now = host.now();
        let turn = host.ask(move |game| {
            buzzed.into_iter().for_each(|player| troupe.nudge(game, player, now));
            // A visitor who waits on the road should not wait in vain.
            let is_awaited = game.players().any(|(id, it)| {
                it.stage() == Some(Stage::Waiting) && troupe.temperament(id).is_none()
            });
            let mut deeds =
                Vec::from_iter(is_awaited.then(|| troupe.summon(game, &mut dice)).flatten());
            while troupe.next_turn().is_some_and(|at| at <= now) {
                deeds.extend(troupe.take_turn(game));
            }
            (deeds, troupe, dice)
        });
        let deeds;
        (deeds, troupe, dice) = turn.await?;
        for (deed, delivery) in deeds.into_iter().zip(&mut deliveries) {
            match deed {
                Deed::Text(player, text) => {
                    host.receive(player, &delivery.to_string(), text).await?;
                }
                Deed::Join(bot, registration) => {
                    let owner = host.store().add_simulated(&crate::secrets::token()?).await?;
                    if let Ok(player) = host.admit(&owner, *registration).await? {
                        troupe.joined(bot, player);
                    }
                }
            }
        }
        tokio::time::sleep(PULSE).await;
    }
    Ok(())
}
