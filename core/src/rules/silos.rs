//! Who is with whom. Silos are made on demand and removed when empty.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Game, Ground, Silo, Spot};
use crate::ids::{DescriptionId, DestinationId, PlayerId, SiloId};
use crate::town::Side;

impl Game {
    /// The silo with room whose members the player knows best, or else a new one.
    pub(super) fn choose_silo(&mut self, player: PlayerId, spot: &Spot) -> SiloId {
        let record = &self.players[player];
        let is_fit = |&id: &SiloId| record.silo != Some(id) && self.admits(id, player);
        let spot = Some(spot.clone());
        // Only the silos of people whom they know can score, so no others need looking at.
        let roomy = self.index.roomy.at(&spot);
        let mut scores = BTreeMap::<SiloId, u64>::new();
        for known in &record.acquaintances {
            if let Some(&silo) = self.index.silo_of.get(&known.player)
                && roomy.contains(&silo)
            {
                *scores.entry(silo).or_default() += known.depth(&self.tuning().limits);
            }
        }
        let fit = scores.into_iter().filter(|(id, _)| is_fit(id));
        let best = fit.max_by_key(|&(id, score)| (score, Reverse(id)));
        let any = best.map(|(id, _)| id).or_else(|| roomy.iter().copied().find(is_fit));
        any.unwrap_or_else(|| self.new_silo(spot, None))
    }

    pub(super) fn new_silo(
        &mut self,
        spot: Option<Spot>,
        scenery: Option<DescriptionId>,
    ) -> SiloId {
        let id = self.world.last.silo.advance();
        self.index.silos.set(&spot, id, true);
        self.silos.insert(id, Silo { spot, scenery, members: Vec::new() });
        id
    }

    pub(super) fn enter(&mut self, player: PlayerId, silo: SiloId) {
        if self.players[player].silo != Some(silo) {
            self.vacate(player);
            self.players.edit(player).silo = Some(silo);
            self.index.silo_of.insert(player, silo);
            self.silos.edit(silo).members.push(player);
            review_room(self, silo);
        }
    }

    pub(super) fn vacate(&mut self, player: PlayerId) {
        let Some(silo) = self.players.edit(player).silo.take() else { return };
        self.index.silo_of.remove(&player);
        self.silos.edit(silo).members.retain(|&member| member != player);
        review_room(self, silo);
        if self.silos[silo].members.is_empty() {
            self.destroy_all_on(&Ground::Hub(silo));
            self.index.silos.set(&self.silos[silo].spot, silo, false);
            self.silos.remove(silo);
        }
    }

    pub(super) fn has_room(&self, silo: &Silo) -> bool {
        let destination =
            silo.spot.as_ref().and_then(|at| self.release.destination(&at.destination));
        destination.is_some_and(|destination| silo.members.len() < destination.silo_size.into())
    }

    /// Whether the player is to be kept apart from nobody in the silo.
    pub(super) fn admits(&self, silo: SiloId, player: PlayerId) -> bool {
        !self.silos[silo].members.iter().any(|&member| self.are_apart(player, member))
    }

    /// The active players at one spot, or with none in the whole hub.
    pub(super) fn active_in(&self, spot: Option<Spot>) -> impl Iterator<Item = PlayerId> {
        let members = self.index.silos.at(&spot).iter().flat_map(|&silo| &self.silos[silo].members);
        members.copied().filter(|&member| self.players[member].is_active())
    }

    pub(super) fn active_at<'a>(
        &'a self,
        destination: &'a DestinationId,
        sides: &'a [Side],
    ) -> impl Iterator<Item = PlayerId> + 'a {
        sides.iter().flat_map(|&side| self.active_in(Some(Spot::new(destination, side))))
    }

    /// The active players in the other silos on the player's side, bar any who are kept apart.
    pub(super) fn nearby(&self, player: PlayerId) -> Vec<PlayerId> {
        let record = &self.players[player];
        let here =
            self.spot(player).into_iter().flat_map(|spot| self.active_in(Some(spot.clone())));
        here.filter(|&id| self.players[id].silo != record.silo && !self.are_apart(player, id))
            .collect()
    }
}

fn review_room(game: &mut Game, id: SiloId) {
    let silo = &game.silos[id];
    let is_roomy = !silo.members.is_empty() && game.has_room(silo);
    game.index.roomy.set(&silo.spot, id, is_roomy);
}
