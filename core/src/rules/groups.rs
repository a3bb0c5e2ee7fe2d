//! Supervised groups, such as a class. Within one, adults and under-18s mix.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    Channel, Game, Happening, Registration, RegistrationError, Rejection, players, safety,
};
use crate::ids::{GroupId, PlayerId};

/// Players who join together, or not at all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub group: GroupId,
    /// They meet nobody else.
    pub keeps_to_itself: bool,
    pub members: Vec<Registration>,
}

impl Game {
    pub fn members<'a>(&'a self, group: &'a GroupId) -> impl Iterator<Item = PlayerId> + 'a {
        self.players().filter(move |(_, it)| it.group.as_ref() == Some(group)).map(|(id, _)| id)
    }

    pub fn keeps_to_itself(&self, group: &GroupId) -> bool {
        self.members(group).any(|id| self.players[id].keeps_to_group)
    }
}

/// They are numbered one after another, and have no phones.
pub(super) fn admit(game: &mut Game, party: &Party) -> Result<(), Rejection> {
    game.ensure_not_ended()?;
    let mut names = BTreeSet::new();
    for member in &party.members {
        let keys = BTreeSet::from(game.vet(member)?.name_keys());
        if !keys.into_iter().all(|key| names.insert(key)) {
            return Err(RegistrationError::NicknameTaken.into());
        }
    }
    for member in &party.members {
        players::register(game, member)?;
        let player = game.world.last.player;
        assign(game, player, Some(party.group.clone()), party.keeps_to_itself);
        game.set_channel(player, Channel::Web);
        players::approve(game, player)?;
    }
    Ok(())
}

/// A newcomer to a group keeps to it if the others do.
pub(super) fn join(game: &mut Game, player: PlayerId, group: Option<GroupId>) {
    let keeps_to_it = group.as_ref().is_some_and(|it| game.keeps_to_itself(it));
    assign(game, player, group, keeps_to_it);
}

pub(super) fn keep(game: &mut Game, group: &GroupId, to_itself: bool) {
    for player in Vec::from_iter(game.members(group)) {
        assign(game, player, Some(group.clone()), to_itself);
    }
}

fn assign(game: &mut Game, player: PlayerId, group: Option<GroupId>, keeps_to_it: bool) {
    let mut others =
        game.players[player].silo.map_or_else(Vec::new, |it| game.silos[it].members.clone());
    let record = game.players.edit(player);
    record.group = group;
    record.keeps_to_group = keeps_to_it;
    others.extend(record.helpers.iter().copied().chain(record.in_need()));
    game.emit(player, Happening::GroupChanged);
    for other in others {
        if game.are_apart(player, other) {
            safety::separate(game, player, other);
        }
    }
}
