//! A whole run, played by bots through the real parser, rules and narrator.

mod budget;
mod coverage;
mod findings;
mod stories;
mod tally;
mod traffic;

use std::sync::Arc;

pub use budget::{Budget, ThriftStep};
pub use findings::{Crowding, Findings, HourFigures, Met, MissionFigures, Story, StoryLine};
use serde::Deserialize;
use tally::Tally;

use crate::bill::{Outlook, Purse};
use crate::bots::{Deed, Troupe};
use crate::game::{Game, Input, Outcome, Setup, StaffAction, Thrift};
use crate::ids::{PlayerId, ScheduleId};
use crate::time::{Calendar, CalendarError, WallTime, Zone};
use crate::town::Release;

pub const MOST_PLAYERS: u32 = 100_000;

/// A Monday at midnight, in UTC. A rehearsal has no use for the real date, and must not depend on it.
const START: WallTime = WallTime(1_740_960_000_000);

#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub players: u32,
    pub seed: u64,
    /// Without it, the town's first.
    pub schedule: Option<ScheduleId>,
    pub thrift: Thrift,
    /// A budget in segments, kept as a server keeps it. It chooses the thrift.
    pub budget: Option<u64>,
    /// What the gateway can send, in segments an hour.
    pub sending_rate: u32,
    /// Players whose whole story is wanted, beyond one of each temperament.
    pub stories: Vec<PlayerId>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            players: 1_000,
            seed: 1,
            schedule: None,
            thrift: Thrift::None,
            budget: None,
            sending_rate: 3_600,
            stories: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("a rehearsal has from 1 to {MOST_PLAYERS} players")]
    Players,
    #[error("the town has no schedule `{id}`; {remedy}")]
    NoSuchSchedule { id: ScheduleId, remedy: String },
    #[error(transparent)]
    Calendar(#[from] CalendarError),
}

/// Is shown each input, when it was played, what it gave, and the game after it.
pub type Observer<'a> = dyn FnMut(&Game, WallTime, Input, Outcome) + 'a;

pub struct Rehearsal {
    game: Game,
    troupe: Troupe,
    tally: Tally,
    purse: Option<Purse>,
}

impl Rehearsal {
    pub fn new(release: Arc<Release>, plan: &Plan) -> Result<Self, PlanError> {
        let schedule = release.schedule(plan.schedule.as_ref()).ok_or_else(|| {
            let id = plan.schedule.clone().unwrap_or_else(|| "".into());
            let remedy =
                crate::suggest::remedy(id.as_str(), release.town.schedules.iter().map(|it| &it.id));
            PlanError::NoSuchSchedule { id, remedy }
        })?;
        let zone = Zone::default();
        let now = schedule.first_day.map_or(START, |day| zone.at(day.into(), Default::default()));
        let calendar = Calendar::plan(&schedule, zone, now)?;
        Self::of(
            Game::new(release, Setup { calendar, tuning: schedule.tuning, seed: plan.seed, now }),
            plan,
        )
    }

    /// Brings bots to a game that has not begun.
    pub fn of(game: Game, plan: &Plan) -> Result<Self, PlanError> {
        if !(1..=MOST_PLAYERS).contains(&plan.players) {
            return Err(PlanError::Players);
        }
        Ok(Self {
            troupe: Troupe::new(&game, plan.players, plan.seed),
            tally: Tally::new(&game, plan),
            purse: plan.budget.map(|total| Purse::new(total, 0, 0, [])),
            game,
        })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For a host that stores the game as it goes.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// How much of the story has been told, in thousandths.
    pub fn progress(&self) -> u64 {
        (self.game.game_time().0 * 1_000 / self.game.release().day().ends().0).unsigned_abs()
    }

    /// Plays all that comes by `until`, and says whether there is more.
    pub fn play_until(&mut self, until: WallTime, observe: &mut Observer<'_>) -> bool {
        if self.purse.is_none() && self.game.thrift() != self.tally.plan.thrift {
            self.play(self.game.now(), Input::SetThrift(self.tally.plan.thrift), observe);
        }
        loop {
            let (due, turn) = (self.game.next_deadline(), self.troupe.next_turn());
            let Some(now) = due.into_iter().chain(turn).min() else { return false };
            if now > until {
                return true;
            }
            self.tally.pass_time(&self.game, now);
            if due == Some(now) {
                self.play(now, Input::Tick { limit: 1 }, observe);
                continue;
            }
            match self.troupe.take_turn(&self.game) {
                Some(Deed::Text(player, text)) => {
                    _ = self.play(now, Input::Text { player, text, received: now }, observe);
                }
                Some(Deed::Join(bot, registration)) => {
                    if let Some(player) = self.play(now, Input::Register(registration), observe) {
                        self.troupe.joined(bot, player);
                        self.tally.introduce(&self.game, &self.troupe, player);
                        self.play(now, Input::Staff(StaffAction::Approve { player }), observe);
                    }
                }
                None => {}
            }
        }
    }

    /// Plays the rest of the run.
    pub fn finish(mut self, observe: &mut Observer<'_>) -> Findings {
        self.play_until(WallTime(i64::MAX), observe);
        self.tally.conclude(&self.game)
    }

    /// The game so far and its bots, for a host to go on with.
    pub fn hand_over(self) -> (Game, Troupe) {
        (self.game, self.troupe)
    }

    /// Gives the player whom the input registered.
    fn play(
        &mut self,
        now: WallTime,
        input: Input,
        observe: &mut Observer<'_>,
    ) -> Option<PlayerId> {
        let (mut outcome, mut reports) = (self.game.step(now, &input), Vec::new());
        if let Some(purse) = &mut self.purse {
            if purse.is_due_for_review(now) {
                reports.extend(purse.review(Outlook::of(&self.game, now)).map(Input::SetThrift));
            }
            let withheld = outcome.texts.extract_if(.., |text| {
                purse
                    .pay(Some(text.player), text.kind, crate::sms::segments(text.prose.as_str()))
                    .is_err()
            });
            reports.extend(withheld.map(|it| Input::TextExpired {
                player: it.player,
                receipt: it.receipt,
                asked: None,
            }));
        }
        self.tally.count(&self.game, &self.troupe, &input, &outcome);
        let registered = outcome.registered();
        for text in &outcome.texts {
            self.troupe.nudge(&self.game, text.player, now);
            reports.extend(
                text.asks
                    .clone()
                    .map(|dilemma| Input::DilemmaSent { player: text.player, dilemma }),
            );
        }
        observe(&self.game, now, input, outcome);
        reports.into_iter().for_each(|report| _ = self.play(now, report, observe));
        registered
    }
}
