//! Keeping count as a rehearsal goes by.

use super::choices::Choices;
use std::collections::BTreeMap;

use super::coverage::Coverage;
use super::stories::Stories;
use super::traffic::Traffic;
use super::{Crowding, Findings, HourFigures, Plan};
use crate::ids::{DestinationId, PlayerId};
use crate::protocol::Direction;
use crate::rules::{Game, Happening, Ignored};
use crate::run::{Input, Outcome, Run};
use crate::time::{GameTime, Span, WallTime};
use crate::tools::bots::Troupe;

const HOUR: Span = Span::hours(1);

#[derive(Debug, Default)]
pub struct Tally {
    found: Findings,
    choices: Choices,
    coverage: Coverage,
    stories: Stories,
    traffic: Traffic,
    /// The game hour in hand.
    hour: HourFigures,
    /// For each destination, its players summed over the hours, and the most in any.
    crowds: BTreeMap<DestinationId, (u32, u32)>,
    /// Where each figurine stands on the table, and where those that must be moved belong.
    table: BTreeMap<PlayerId, DestinationId>,
    moved: BTreeMap<PlayerId, Option<DestinationId>>,
    next_update: Option<WallTime>,
}

impl Tally {
    pub fn new(game: &Game, plan: &Plan) -> Self {
        let sending_rate = plan.sending_rate.max(1);
        Self {
            found: Findings { seed: plan.seed, mix: plan.mix, sending_rate, ..Findings::default() },
            stories: Stories::new(game, plan.stories.clone()),
            next_update: game.calendar().after_open(game.now(), HOUR),
            ..Self::default()
        }
    }

    pub fn introduce(&mut self, game: &Game, troupe: &Troupe, player: PlayerId) {
        self.found.players += 1;
        self.stories.introduce(game, troupe, player);
    }

    /// Closes the books on each hour that ends before `now`.
    pub fn pass_time(&mut self, game: &Game, now: WallTime) {
        while game.game_time_at(now) > self.hour_starts() + HOUR {
            self.end_hour(game);
        }
        while let Some(at) = self.next_update.filter(|&at| at <= now) {
            self.update_table();
            self.next_update = game.calendar().after_open(at, HOUR);
        }
    }

    pub fn count(&mut self, game: &Run, troupe: &Troupe, input: &Input, outcome: &Outcome) {
        if let Input::Text { player, text, .. } = input {
            self.hour.texts_in += 1;
            self.write(game, *player, Direction::In, text);
        }
        self.coverage.count(game, outcome);
        for event in &outcome.events {
            self.stories.follow(game, troupe, event);
            self.choices.count(event);
            match event.what {
                Happening::Opened { .. } if self.found.texts_out > 0 => {
                    self.traffic.end_day(&mut self.found, game);
                }
                Happening::SetOff { .. } => self.found.journeys += 1,
                Happening::Met { .. } => self.found.journeys_with_company += 1,
                Happening::NotUnderstood { .. } | Happening::Ignored(Ignored::NotUnderstood) => {
                    self.found.not_understood += 1;
                }
                Happening::Died => {
                    self.found.deaths += 1;
                    self.hour.deaths += 1;
                }
                Happening::LeftTown => self.found.left_town += 1,
                _ => {}
            }
            if let Happening::Arrived(_) | Happening::Died | Happening::LeftTown = event.what
                && let Some(player) = event.player
            {
                self.moved.insert(player, game.spot(player).map(|spot| spot.destination.clone()));
            }
        }
        for text in &outcome.texts {
            self.hour.texts_out += 1;
            self.write(game, text.player, Direction::Out, text.prose.as_str());
            if game.goes_by_text(text) {
                self.traffic.send(&mut self.found, game.now(), text.prose.segments());
            }
        }
    }

    pub fn conclude(mut self, game: &Game) -> Findings {
        while self.hour_starts() < game.release().day().ends() {
            self.end_hour(game);
        }
        self.update_table();
        self.traffic.end_day(&mut self.found, game);
        self.traffic.conclude(&mut self.found);
        let hours = self.found.hours.len().max(1) as u32;
        let crowding = game.release().town.destinations.iter().map(|it| {
            let (sum, most) = self.crowds.get(&it.id).copied().unwrap_or_default();
            Crowding { destination: it.id.clone(), mean: (sum + hours / 2) / hours, most }
        });
        self.found.crowding = crowding.collect();
        self.found.days = game.calendar().days().count() as u32;
        self.choices.conclude(&mut self.found, game);
        self.found.content = self.coverage.conclude(game.release());
        let (missions, stories) = self.stories.conclude(game);
        Findings { missions, stories, ..self.found }
    }

    fn write(&mut self, game: &Game, player: PlayerId, direction: Direction, text: &str) {
        self.traffic.count(&mut self.found, game.now(), player, direction, text);
        self.stories.write(game, player, direction, text);
    }

    fn hour_starts(&self) -> GameTime {
        GameTime(0) + Span::hours(self.found.hours.len() as i64)
    }

    fn end_hour(&mut self, game: &Game) {
        let mut hour = std::mem::take(&mut self.hour);
        hour.from = game.release().day().face(self.hour_starts());
        let mut health = 0;
        let mut crowds = BTreeMap::<_, u32>::new();
        for (id, player) in game.players().filter(|(_, player)| player.is_playing()) {
            hour.playing += 1;
            hour.incapacitated += u32::from(player.is_incapacitated());
            health += u32::from(player.health.value());
            if let Some(spot) = game.spot(id) {
                *crowds.entry(&spot.destination).or_default() += 1;
            }
        }
        for (destination, crowd) in crowds {
            let (sum, most) = self.crowds.entry(destination.clone()).or_default();
            *sum += crowd;
            *most = crowd.max(*most);
        }
        hour.mean_health = health.checked_div(hour.playing).unwrap_or(100);
        self.found.hours.push(hour);
        Choices::end_hour(&mut self.found, game);
    }

    /// However often a player has travelled since the last update, it is one move, or none.
    fn update_table(&mut self) {
        let moves = std::mem::take(&mut self.moved).into_iter().filter(|(player, to)| {
            let from = match to {
                Some(to) => self.table.insert(*player, to.clone()),
                None => self.table.remove(player),
            };
            from != *to
        });
        self.found.moves_by_open_hour.push(moves.count() as u32);
    }
}
