//! A whole run, played by bots through the real parser, rules and narrator.

mod budget;
mod choices;
mod coverage;
mod findings;
mod mix;
mod stories;
mod tally;
mod traffic;

use std::sync::Arc;

pub use budget::{BudgetTrial, ThriftStep};
pub use choices::{EndingTrial, QualityFigures};
pub use findings::{Crowding, Findings, HourFigures, Met, MissionFigures, Story, StoryLine};
pub use mix::{Mix, OverTheWhole};
use serde::Deserialize;
use tally::Tally;

use super::bots::Conduct;
use crate::ids::{PlayerId, ScheduleId};
use crate::narrator::Prominence;
use crate::rules::{Channel, Setup, StaffAction, Thrift};
use crate::run::budget::{Budget, Outlook};
use crate::run::{Input, Outcome, Run};
use crate::time::{WallTime, Zone};
use crate::tools::bots::{BotAction, Troupe};
use crate::town::{CalendarError, Release};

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
    pub mix: Mix,
    pub conduct: Conduct,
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
            mix: Mix::default(),
            conduct: Conduct::default(),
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
    #[error(transparent)]
    Mix(#[from] OverTheWhole),
}

/// Is shown each input, when it was played, what it gave, and the game after it.
pub type Observer<'a> = dyn FnMut(&Run, WallTime, Input, Outcome) + 'a;

pub struct Rehearsal {
    run: Run,
    troupe: Troupe,
    tally: Tally,
    thrift: Thrift,
    mix: Mix,
    budget: Option<Budget>,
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
        let calendar = schedule.calendar(zone, now)?;
        let setup = Setup { calendar, tuning: schedule.tuning, seed: plan.seed, now };
        Self::of(Run::new(release, setup), plan)
    }

    /// Brings bots to a game that has not begun.
    pub fn of(run: Run, plan: &Plan) -> Result<Self, PlanError> {
        if !(1..=MOST_PLAYERS).contains(&plan.players) {
            return Err(PlanError::Players);
        }
        plan.mix.sms()?;
        let mut troupe = Troupe::new(&run, plan.players, plan.seed);
        troupe.conduct = plan.conduct;
        Ok(Self {
            troupe,
            tally: Tally::new(&run, plan),
            thrift: plan.thrift,
            mix: plan.mix,
            budget: plan.budget.map(|total| Budget::new(total, 0, 0, [])),
            run,
        })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// For a host that stores the game as it goes.
    pub fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    /// How much of the story has been told, in thousandths.
    pub fn progress(&self) -> u64 {
        (self.run.game_time().0 * 1_000 / self.run.release().day().ends().0).unsigned_abs()
    }

    /// Plays all that comes by `until`, and says whether there is more.
    pub fn play_until(&mut self, until: WallTime, observe: &mut Observer<'_>) -> bool {
        if self.budget.is_none() && self.run.thrift() != self.thrift {
            self.play(self.run.now(), Input::SetThrift(self.thrift), observe);
        }
        if self.run.awaits_host() {
            self.play(
                self.run.now(),
                Input::Staff(StaffAction::Open { silently: false, until: None }),
                observe,
            );
        }
        loop {
            let due = self.run.next_deadline();
            let turn = self.troupe.next_turn();
            let Some(now) = due.into_iter().chain(turn).min() else { return false };
            if now > until {
                return true;
            }
            self.tally.pass_time(&self.run, now);
            if due == Some(now) {
                self.play(now, Input::Tick { limit: 1 }, observe);
                continue;
            }
            match self.troupe.take_turn(&self.run) {
                Some(BotAction::Text(player, text)) => {
                    _ = self.play(now, Input::Text { player, text, received: now }, observe);
                }
                Some(BotAction::Join(bot, registration)) => {
                    if let Some(player) = self.play(now, Input::Register(registration), observe) {
                        self.troupe.joined(bot, player);
                        self.tally.introduce(&self.run, &self.troupe, player);
                        let channel = self.mix.habit_of(player).channel;
                        if channel != Channel::Sms {
                            self.play(now, Input::SetChannel { player, channel }, observe);
                        }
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
        self.tally.conclude(&self.run)
    }

    /// Its bots, for a host to go on with.
    pub fn into_troupe(self) -> Troupe {
        self.troupe
    }

    /// Gives the player whom the input registered.
    fn play(
        &mut self,
        now: WallTime,
        input: Input,
        observe: &mut Observer<'_>,
    ) -> Option<PlayerId> {
        let mut outcome = self.run.step(now, &input);
        let mut reports = Vec::new();
        if let Some(budget) = &mut self.budget {
            if budget.is_due_for_review(now) {
                reports.extend(budget.review(Outlook::of(&self.run, now)).map(Input::SetThrift));
            }
            let withheld = outcome.texts.extract_if(.., |text| {
                self.run.goes_by_text(text)
                    && budget.pay(Some(text.player), text.kind, text.prose.segments()).is_err()
            });
            reports.extend(withheld.map(|it| Input::TextExpired {
                player: it.player,
                receipt: it.receipt,
                asked: None,
            }));
        }
        self.tally.count(&self.run, &self.troupe, &input, &outcome);
        let registered = outcome.registered();
        for text in &outcome.texts {
            let is_pushed =
                self.mix.habit_of(text.player).is_notified && text.prominence != Prominence::Quiet;
            // Whoever has just written from their page is still looking at it.
            if is_pushed || text.kind.is_asked_for() || self.run.goes_by_text(text) {
                self.troupe.nudge(&self.run, text.player, now);
            }
            reports.extend(Input::sending(text));
        }
        observe(&self.run, now, input, outcome);
        reports.into_iter().for_each(|report| _ = self.play(now, report, observe));
        registered
    }
}
