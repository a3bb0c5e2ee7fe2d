//! What happens on the way.

use super::state::Promise;
use super::{
    Arrival, Game, Happening, Journey, Spot, Stage, Status, TimerKind, acquaintance, local_events,
};
use crate::ids::{DestinationId, PlayerId, SiloId};
use crate::time::Span;
use crate::town::{Experience, Facts};

impl Game {
    /// Takes a player out of a meeting, or out of waiting for one, to travel on quietly in a silo
    /// of their own.
    pub(super) fn travel_alone(&mut self, player: PlayerId) {
        let record = &self.players[player];
        let Some(stage) = record.stage() else { return };
        let Some(silo) = record.silo else { return };
        part(self, player);
        if matches!(stage, Stage::Meeting { .. } | Stage::Waiting) {
            self.set_stage(player, Stage::Quiet, Some(self.tuning().delays.quiet));
        }
        if self.silos[silo].members.len() > 1 {
            let own = new_hub_silo(self);
            self.enter(player, own);
        }
    }

    /// Ends a journey, if there is one, and gives what it had promised.
    pub(super) fn end_journey(&mut self, player: PlayerId) -> Option<Promise> {
        part(self, player);
        self.set_stage(player, Stage::Quiet, None);
        self.players.edit(player).journey.take()?.promise
    }

    /// `arrives_after` is none for a stage that no timer ends.
    pub(super) fn set_stage(
        &mut self,
        player: PlayerId,
        stage: Stage,
        arrives_after: Option<Span>,
    ) {
        let record = self.players.edit(player);
        let Some(journey) = &mut record.journey else { return };
        let Some(silo) = record.silo else { return };
        journey.stage = stage;
        let is_resting = record.status == Status::Resting;
        if stage == Stage::Waiting {
            self.index.waiting.insert((silo, player));
        } else {
            self.index.waiting.remove(&(silo, player));
        }
        match arrives_after {
            Some(span) => self.start_timer(player, TimerKind::Hub, span),
            None => self.stop_timer(player, TimerKind::Hub),
        }
        if is_resting {
            self.freeze_timer(player, TimerKind::Hub);
        }
    }
}

pub(super) fn set_off(game: &mut Game, player: PlayerId, from: Spot, to: &DestinationId) {
    let steps = game.steps(&from.destination, to).unwrap_or(1);
    let experience = draw_experience(game, player);
    let partner = (experience == Experience::Meeting).then(|| waiting_for(game, player)).flatten();
    let silo = partner.map_or_else(|| new_hub_silo(game), |(silo, _)| silo);
    let left_behind = game.company(player);
    game.stop_timer(player, TimerKind::Healing);
    game.enter(player, silo);
    let record = game.players.edit(player);
    record.past.journeys = record.past.journeys.saturating_add(1);
    record.texting.recall.came_from = Some(from.destination.clone());
    record.journey = Some(Journey {
        from: from.destination.clone(),
        to: to.clone(),
        stage: Stage::Quiet,
        promise: None,
    });
    let scenery = game.silos[silo].scenery.clone();
    game.emit_before(player, left_behind, Happening::SetOff { from, scenery });

    let delays = game.tuning().delays.clone();
    game.set_stage(player, Stage::Quiet, Some(delays.quiet.share(steps, 1)));
    let is_eventful = match (experience, partner) {
        (Experience::Meeting, Some((_, partner))) => return pair(game, player, partner),
        (Experience::Meeting, None) => {
            return game.set_stage(player, Stage::Waiting, Some(delays.waiting));
        }
        (Experience::Dilemma, _) => dilemma_on_the_way(game, player, to),
        (Experience::Mission, _) => mission_on_the_way(game, player, to),
        (Experience::Quiet, _) => false,
    };
    if !is_eventful {
        local_events::one_hub_event(game, player);
    }
}

fn draw_experience(game: &mut Game, player: PlayerId) -> Experience {
    let weights = &game.world.tuning.weights;
    let first = weights.first_journey.filter(|_| game.players[player].past.journeys == 0);
    let odds = [
        (Experience::Meeting, weights.meeting.into()),
        (Experience::Dilemma, weights.dilemma.into()),
        (Experience::Mission, weights.mission.into()),
        (Experience::Quiet, weights.quiet.into()),
    ];
    first.or_else(|| game.world.dice.weighted(&odds)).unwrap_or(Experience::Quiet)
}

/// Whether there is a dilemma to give now, or to promise for the arrival.
fn dilemma_on_the_way(game: &mut Game, player: PlayerId, to: &DestinationId) -> bool {
    let now = game.dilemmas_for(player, None);
    let has_mission = game.players[player].mission.is_some();
    let later = if has_mission { 0 } else { game.dilemmas_for(player, Some(to)).len() };
    if let Some(dilemma) = now_or_later(game, player, &now, later, Promise::Dilemma) {
        game.set_stage(player, Stage::Dilemma, None);
        game.give_dilemma(player, dilemma);
    }
    now.len() + later > 0
}

fn mission_on_the_way(game: &mut Game, player: PlayerId, to: &DestinationId) -> bool {
    let now = game.missions_for(player, None);
    let later = game.missions_for(player, Some(to)).len();
    if let Some(mission) = now_or_later(game, player, &now, later, Promise::Mission) {
        game.give_mission(player, mission);
    }
    now.len() + later > 0
}

/// Draws evenly from what fits here and what fits at the destination. The latter is only
/// promised, because the player may yet go somewhere else.
fn now_or_later<'a, T>(
    game: &mut Game,
    player: PlayerId,
    now: &'a [T],
    later: usize,
    promise: Promise,
) -> Option<&'a T> {
    let drawn = now.get(game.world.dice.below((now.len() + later) as u32) as usize);
    if let Some(journey) = &mut game.players.edit(player).journey {
        journey.promise = (drawn.is_none() && later > 0).then_some(promise);
    }
    drawn
}

fn new_hub_silo(game: &mut Game) -> SiloId {
    let day = game.release.day();
    let now = game.game_time();
    let valid = game.release.town.hub.iter().filter(|it| {
        let range = day.range(it.from, it.to);
        (*range.start()..*range.end()).contains(&now) && game.for_town().allow(&it.condition)
    });
    let scenery = game.world.dice.pick(&valid.collect::<Vec<_>>()).map(|it| it.id.clone());
    game.new_silo(None, scenery)
}

fn waiting_for(game: &Game, player: PlayerId) -> Option<(SiloId, PlayerId)> {
    game.index.waiting.iter().copied().find(|&(_, other)| !game.are_apart(player, other))
}

fn pair(game: &mut Game, player: PlayerId, partner: PlayerId) {
    let since = game.open_time();
    let delays = &game.tuning().delays;
    let length = delays.meeting.min(delays.longest_meeting);
    for (one, other) in [(partner, player), (player, partner)] {
        game.set_stage(one, Stage::Meeting { with: other, since }, Some(length));
        game.emit(one, Happening::Met { other });
    }
    acquaintance::note_meeting(game, player, &[partner]);
}

pub(super) fn prolong_meeting(game: &mut Game, player: PlayerId) {
    let Some(Stage::Meeting { with, since }) = game.players[player].stage() else { return };
    let delays = &game.tuning().delays;
    let length = delays.meeting.min((since + delays.longest_meeting) - game.open_time());
    for one in [player, with] {
        game.start_timer(one, TimerKind::Hub, length);
    }
}

/// When one of a pair moves on, the other arrives at once.
fn part(game: &mut Game, player: PlayerId) {
    if let Some(partner) = game.players[player].partner() {
        game.set_stage(partner, Stage::Quiet, Some(Span::ZERO));
    }
}

pub(super) fn end_of_the_road(game: &mut Game, player: PlayerId) {
    if let Some(to) = game.players[player].journey.as_ref().map(|journey| journey.to.clone()) {
        game.arrive(player, &to, Arrival::Travelled);
    }
}
