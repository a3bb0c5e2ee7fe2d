//! What happens on the way.

use crate::game::state::Promise;
use crate::game::{Arrival, Game, Happening, Journey, Spot, Stage, Status, TimerKind};
use crate::ids::{DestinationId, PlayerId, SiloId};
use crate::time::Span;
use crate::town::Experience;

impl Game {
    pub(super) fn set_off(&mut self, player: PlayerId, from: Spot, to: &DestinationId) {
        let experience = self.draw_experience(player);
        let partner =
            (experience == Experience::Meeting).then(|| self.waiting_for(player)).flatten();
        let silo = partner.map_or_else(|| self.new_hub_silo(), |(silo, _)| silo);
        let left_behind = self.company(player);
        self.stop_timer(player, TimerKind::Healing);
        self.enter(player, silo);
        let record = self.players.edit(player);
        record.past.journeys = record.past.journeys.saturating_add(1);
        record.journey = Some(Journey {
            from: from.destination.clone(),
            to: to.clone(),
            stage: Stage::Quiet,
            promise: None,
        });
        let scenery = self.silos[silo].scenery.clone();
        self.emit_before(player, left_behind, Happening::SetOff { from, scenery });

        let delays = self.tuning().delays.clone();
        self.set_stage(player, Stage::Quiet, Some(delays.quiet));
        let is_eventful = match (experience, partner) {
            (Experience::Meeting, Some((_, partner))) => return self.pair(player, partner),
            (Experience::Meeting, None) => {
                return self.set_stage(player, Stage::Waiting, Some(delays.waiting));
            }
            (Experience::Dilemma, _) => self.dilemma_on_the_way(player, to),
            (Experience::Mission, _) => self.mission_on_the_way(player, to),
            (Experience::Quiet, _) => false,
        };
        if !is_eventful {
            self.one_hub_event(player);
        }
    }

    fn draw_experience(&mut self, player: PlayerId) -> Experience {
        let weights = &self.world.tuning.weights;
        let first = weights.first_journey.filter(|_| self.players[player].past.journeys == 0);
        let odds = [
            (Experience::Meeting, weights.meeting.into()),
            (Experience::Dilemma, weights.dilemma.into()),
            (Experience::Mission, weights.mission.into()),
            (Experience::Quiet, weights.quiet.into()),
        ];
        first.or_else(|| self.world.dice.weighted(&odds)).unwrap_or(Experience::Quiet)
    }

    /// Whether there is a dilemma to give now, or to promise for the arrival.
    fn dilemma_on_the_way(&mut self, player: PlayerId, to: &DestinationId) -> bool {
        let now = self.dilemmas_for(player, None);
        let has_mission = self.players[player].mission.is_some();
        let later = if has_mission { 0 } else { self.dilemmas_for(player, Some(to)).len() };
        if let Some(dilemma) = self.now_or_later(player, &now, later, Promise::Dilemma) {
            self.set_stage(player, Stage::Dilemma, None);
            self.give_dilemma(player, dilemma);
        }
        now.len() + later > 0
    }

    fn mission_on_the_way(&mut self, player: PlayerId, to: &DestinationId) -> bool {
        let (now, later) =
            (self.missions_for(player, None), self.missions_for(player, Some(to)).len());
        if let Some(mission) = self.now_or_later(player, &now, later, Promise::Mission) {
            self.give_mission(player, mission);
        }
        now.len() + later > 0
    }

    /// Draws evenly from what fits here and what fits at the destination. The latter is only
    /// promised, because the player may yet go somewhere else.
    fn now_or_later<'a, T>(
        &mut self,
        player: PlayerId,
        now: &'a [T],
        later: usize,
        promise: Promise,
    ) -> Option<&'a T> {
        let drawn = now.get(self.world.dice.below((now.len() + later) as u32) as usize);
        if let Some(journey) = &mut self.players.edit(player).journey {
            journey.promise = (drawn.is_none() && later > 0).then_some(promise);
        }
        drawn
    }

    fn new_hub_silo(&mut self) -> SiloId {
        let (day, now) = (self.release.day(), self.game_time());
        let valid = self.release.town.hub.iter().filter(|it| {
            let range = day.range(it.from, it.to);
            (*range.start()..*range.end()).contains(&now)
        });
        let scenery = self.world.dice.pick(&valid.collect::<Vec<_>>()).map(|it| it.id.clone());
        self.new_silo(None, scenery)
    }

    fn waiting_for(&self, player: PlayerId) -> Option<(SiloId, PlayerId)> {
        self.index.waiting.iter().copied().find(|&(_, other)| !self.are_apart(player, other))
    }

    fn pair(&mut self, player: PlayerId, partner: PlayerId) {
        let (since, delays) = (self.open_time(), &self.tuning().delays);
        let length = delays.meeting.min(delays.longest_meeting);
        for (one, other) in [(partner, player), (player, partner)] {
            self.set_stage(one, Stage::Meeting { with: other, since }, Some(length));
            self.emit(one, Happening::Met { other });
        }
        self.note_meeting(player, &[partner]);
    }

    pub(super) fn prolong_meeting(&mut self, player: PlayerId) {
        let Some(Stage::Meeting { with, since }) = self.players[player].stage() else { return };
        let delays = &self.tuning().delays;
        let length = delays.meeting.min((since + delays.longest_meeting) - self.open_time());
        for one in [player, with] {
            self.start_timer(one, TimerKind::Hub, length);
        }
    }

    /// Takes a player out of a meeting, or out of waiting for one, to travel on quietly in a silo
    /// of their own.
    pub(super) fn travel_alone(&mut self, player: PlayerId) {
        let record = &self.players[player];
        let (Some(stage), Some(silo)) = (record.stage(), record.silo) else { return };
        self.part(player);
        if matches!(stage, Stage::Meeting { .. } | Stage::Waiting) {
            self.set_stage(player, Stage::Quiet, Some(self.tuning().delays.quiet));
        }
        if self.silos[silo].members.len() > 1 {
            let own = self.new_hub_silo();
            self.enter(player, own);
        }
    }

    /// When one of a pair moves on, the other arrives at once.
    fn part(&mut self, player: PlayerId) {
        if let Some(Stage::Meeting { with, .. }) = self.players[player].stage() {
            self.set_stage(with, Stage::Quiet, Some(Span::ZERO));
        }
    }

    pub(in crate::game) fn end_of_the_road(&mut self, player: PlayerId) {
        if let Some(to) = self.players[player].journey.as_ref().map(|journey| journey.to.clone()) {
            self.arrive(player, &to, Arrival::Travelled);
        }
    }

    /// Ends a journey, if there is one, and gives what it had promised.
    pub(super) fn end_journey(&mut self, player: PlayerId) -> Option<Promise> {
        self.part(player);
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
        let (Some(journey), Some(silo)) = (&mut record.journey, record.silo) else { return };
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
