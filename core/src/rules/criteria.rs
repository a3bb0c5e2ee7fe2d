//! Judging a mission by its criteria.

use std::cmp::Reverse;

use super::state::Verdict;
use super::{Game, Happening, Health, Status, questions};
use crate::ids::{DestinationId, PlayerId, ThingId};
use crate::town::{Criterion, Facts, MissionEnd, ThingKind, Trigger};

/// Something that may set off a criterion.
#[derive(Debug, Clone)]
pub enum Occurrence {
    PickedUp(ThingId),
    Used(ThingId),
    Arrived(DestinationId),
    InNeedPickedUp(ThingId),
    InNeedUsed(ThingId),
    InNeedArrived(DestinationId),
    InNeedHealthChanged { from: Health, to: Health },
    InNeedWoke,
    InNeedDied,
    InNeedLeft,
    TimeRanOut,
}

impl Occurrence {
    /// After these, a mission that goes on could never end.
    fn is_final(&self) -> bool {
        matches!(self, Self::TimeRanOut | Self::InNeedDied | Self::InNeedLeft)
    }
}

impl Game {
    /// Helpers are judged once the action in hand is over. So where a helper's own action heals the
    /// player in need, the helper's criterion comes before the recovery's.
    pub(super) fn tell_helpers(&mut self, in_need: PlayerId, occurrence: &Occurrence) {
        let helpers = self.players[in_need].helpers.iter();
        self.turn.occurrences.extend(helpers.map(|&helper| (helper, occurrence.clone())));
    }

    pub(super) fn judge(&mut self, player: PlayerId, occurrence: &Occurrence) {
        let verdict = self.verdict(player, occurrence);
        let criterion = verdict.as_ref().map(|verdict| verdict.criterion.clone());
        if let Some(verdict) = verdict {
            self.pass_verdict(player, verdict);
        }
        if occurrence.is_final() {
            self.end_mission(player, MissionEnd::Failure, criterion);
        }
    }

    /// The criterion of the player's mission that `occurrence` meets, if there is one.
    pub(super) fn verdict(&self, player: PlayerId, occurrence: &Occurrence) -> Option<Verdict> {
        let assignment = self.players[player].mission.as_ref()?;
        let criteria = self.release.mission(&assignment.mission)?.criteria.iter();
        let met = criteria.filter(|it| {
            sets_off(self, occurrence, &it.when) && self.for_player(player).allow(&it.condition)
        });
        let criterion = met.min_by_key(|criterion| Reverse(criterion.rank))?.id.clone();
        Some(Verdict { assignment: assignment.clone(), criterion })
    }

    pub(super) fn criterion(&self, verdict: &Verdict) -> Option<&Criterion> {
        self.release.mission(&verdict.assignment.mission)?.criterion(&verdict.criterion)
    }

    pub(super) fn pass_verdict(&mut self, player: PlayerId, verdict: Verdict) {
        let mission = verdict.assignment.mission.clone();
        let criterion = verdict.criterion.clone();
        self.emit(player, Happening::CriterionMet { mission, criterion: criterion.clone() });
        if let Some(ending) = self.criterion(&verdict).and_then(|criterion| criterion.ends) {
            self.end_mission(player, ending, Some(criterion));
        }
        if self.players[player].status != Status::Resting {
            carry_out_verdict(self, player, &verdict);
        } else if !self.players[player].verdicts.contains(&verdict) {
            self.players.edit(player).verdicts.push(verdict);
        }
    }

    /// Applies the effects that waited for a resting player.
    pub(super) fn carry_out_verdicts(&mut self, player: PlayerId) {
        for verdict in std::mem::take(&mut self.players.edit(player).verdicts) {
            carry_out_verdict(self, player, &verdict);
        }
    }
}

fn carry_out_verdict(game: &mut Game, player: PlayerId, verdict: &Verdict) {
    let source = verdict.source();
    game.affect_around(player, verdict.assignment.in_need, &source);
    let dilemma = game.criterion(verdict).and_then(|criterion| criterion.dilemma.clone());
    // After the end, nobody could answer.
    match dilemma.filter(|_| !game.has_ended()) {
        Some(dilemma) if game.release.town.is_classic() => game.give_dilemma(player, &dilemma),
        Some(dilemma) => questions::queue(game, player, &dilemma, None),
        None => {}
    }
}

fn sets_off(game: &Game, occurrence: &Occurrence, trigger: &Trigger) -> bool {
    use {Occurrence as O, Trigger as T};
    let is_of =
        |thing, kind: &ThingKind| game.release.thing(thing).is_some_and(|it| it.kind == *kind);
    match (occurrence, trigger) {
        (O::PickedUp(thing), T::PicksUp(wanted))
        | (O::Used(thing), T::Uses(wanted))
        | (O::InNeedPickedUp(thing), T::InNeedPicksUp(wanted))
        | (O::InNeedUsed(thing), T::InNeedUses(wanted)) => thing == wanted,
        (O::PickedUp(thing), T::PicksUpKind(kind))
        | (O::Used(thing), T::UsesKind(kind))
        | (O::InNeedPickedUp(thing), T::InNeedPicksUpKind(kind))
        | (O::InNeedUsed(thing), T::InNeedUsesKind(kind)) => is_of(thing, kind),
        (O::Arrived(at), T::Arrives(wanted)) | (O::InNeedArrived(at), T::InNeedArrives(wanted)) => {
            at == wanted
        }
        (O::InNeedHealthChanged { from, to }, &T::InNeedReachesHealth(mark)) => {
            let from = from.value();
            let to = to.value();
            mark != from && (from.min(to)..=from.max(to)).contains(&mark)
        }
        (O::InNeedWoke, T::InNeedWakes)
        | (O::InNeedDied, T::InNeedDies)
        | (O::InNeedLeft, T::InNeedLeaves)
        | (O::TimeRanOut, T::TimeRunsOut) => true,
        _ => false,
    }
}
