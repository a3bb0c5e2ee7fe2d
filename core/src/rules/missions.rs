//! Giving and ending missions: one at a time, and each only once.

use super::{Assignment, Cast, Game, Happening, TimerKind};
use crate::ids::{CriterionId, DestinationId, MissionId, PlayerId};
use crate::town::{Audience, Facts, Mission, MissionEnd, Source};

/// A player in need is drawn from this many, however many there are in town.
const SHORTLIST: usize = 32;

impl Game {
    /// Those in scope at a destination, or with none in the hub, that the player could be given.
    pub(super) fn missions_for(
        &self,
        player: PlayerId,
        place: Option<&DestinationId>,
    ) -> Vec<MissionId> {
        if self.players[player].mission.is_some() {
            return Vec::new();
        }
        let current = self.release.mission_scopes.current(place, self.game_time());
        let fits = |id: &&MissionId| {
            self.release.mission(id).is_some_and(|it| qualifies(self, player, it))
        };
        current.into_iter().filter(fits).cloned().collect()
    }

    pub(super) fn give_mission(&mut self, player: PlayerId, id: &MissionId) {
        let release = self.release.clone();
        let Some(mission) = release.mission(id) else { return };
        let in_need = mission.in_need.then(|| draw_player_in_need(self, player)).flatten();
        if let Some(in_need) = in_need {
            self.players.edit(in_need).helpers.insert(player);
        }
        let record = self.players.edit(player);
        record.past.missions.insert(id.clone(), None);
        record.mission = Some(Assignment { mission: id.clone(), in_need });
        if let Some(limit) = mission.time_limit {
            self.start_timer(player, TimerKind::Mission, limit);
        }
        self.emit(player, Happening::MissionGiven { mission: id.clone(), in_need });
        self.affect_around(player, in_need, &Source::Mission(id.clone()));
    }

    /// Applies the effects of a mission or a criterion to all of its audiences.
    pub(super) fn affect_around(
        &mut self,
        player: PlayerId,
        in_need: Option<PlayerId>,
        source: &Source,
    ) {
        let onlookers = self.onlookers(player, in_need.as_slice(), source);
        let cast = Cast { player, subject: in_need, thing: None };
        self.affect(player, source.on(Audience::Player), &cast);
        if let Some(in_need) = in_need.filter(|&other| !self.are_apart(player, other)) {
            self.affect(in_need, source.on(Audience::Subject), &cast);
        }
        for (onlooker, audience) in onlookers {
            self.affect(onlooker, source.on(audience), &cast);
        }
    }

    pub(super) fn end_mission(
        &mut self,
        player: PlayerId,
        ending: MissionEnd,
        criterion: Option<CriterionId>,
    ) {
        let Some(mission) = self.release_from_mission(player) else { return };
        self.players.edit(player).past.missions.insert(mission.clone(), Some(ending));
        self.emit(player, Happening::MissionEnded { mission, ending, criterion });
    }

    pub(super) fn release_from_mission(&mut self, player: PlayerId) -> Option<MissionId> {
        let Assignment { mission, in_need } = self.players.edit(player).mission.take()?;
        if let Some(in_need) = in_need {
            self.players.edit(in_need).helpers.remove(&player);
        }
        self.stop_timer(player, TimerKind::Mission);
        Some(mission)
    }
}

pub(super) fn qualifies(game: &Game, player: PlayerId, mission: &Mission) -> bool {
    let had = &game.players[player].past.missions;
    let ended =
        |id: &Option<MissionId>, how| id.as_ref().is_none_or(|id| had.get(id) == Some(&Some(how)));
    !had.contains_key(&mission.id)
        && game.for_player(player).allow(&mission.condition)
        && had.len() >= mission.after_missions.into()
        && ended(&mission.after_failing, MissionEnd::Failure)
        && ended(&mission.after_completing, MissionEnd::Success)
        && (!mission.in_need || players_in_need(game, player, PlayerId(0)).next().is_some())
}

/// Those whom the player could be sent to help, going round from `first`.
fn players_in_need(
    game: &Game,
    player: PlayerId,
    first: PlayerId,
) -> impl Iterator<Item = PlayerId> {
    let all = &game.index.incapacitated;
    all.range(first..).chain(all.range(..first)).copied().filter(move |&other| {
        other != player
            && game.players[other].is_active()
            && game.spot(other).is_some()
            && !game.are_apart(player, other)
    })
}

fn draw_player_in_need(game: &mut Game, player: PlayerId) -> Option<PlayerId> {
    let first = PlayerId(game.world.dice.below(game.world.last.player.0) + 1);
    let shortlist: Vec<PlayerId> = players_in_need(game, player, first).take(SHORTLIST).collect();
    game.world.dice.pick(&shortlist).copied()
}
