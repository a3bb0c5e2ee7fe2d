//! A game put together from its records. No rule is played again.

use std::sync::Arc;

use super::{Ground, Index, Instance, Location, Player, Records, Silo, World};
use crate::ids::{InstanceId, PlayerId, SiloId};
use crate::rules::{Game, Turn};
use crate::time::Calendar;
use crate::town::Release;

/// A record that refers to one that is missing or disagrees.
pub enum Dangling {
    Player(PlayerId),
    Silo(SiloId),
    Instance(InstanceId),
}

impl Game {
    pub(crate) fn restore(
        release: Arc<Release>,
        calendar: Calendar,
        world: World,
        players: Records<PlayerId, Player>,
        silos: Records<SiloId, Silo>,
        instances: Records<InstanceId, Instance>,
    ) -> Result<Self, Dangling> {
        let index = Index::default();
        let turn = Turn::default();
        let mut game = Self { release, calendar, world, players, silos, instances, index, turn };
        check_references(&game)?;
        game.index = game.derive_index();
        Ok(game)
    }
}

/// The rules index records by id, so every stored id must lead somewhere.
fn check_references(game: &Game) -> Result<(), Dangling> {
    let exists = |id: &PlayerId| game.players.get(*id).is_some();
    for id in (1..=game.world.last.player.0).map(PlayerId) {
        let holds = game.players.get(id).is_some_and(|player| {
            let in_silo = |silo| game.silos.get(silo).is_some_and(|it| it.members.contains(&id));
            let carried =
                |it| game.instances.get(it).is_some_and(|it| it.location == Location::Carried(id));
            player.silo.map_or(!player.is_playing(), in_silo)
                && player.held.is_none_or(carried)
                && player
                    .helpers
                    .iter()
                    .chain(&player.in_need())
                    .chain(&player.partner())
                    .all(exists)
        });
        holds.then_some(()).ok_or(Dangling::Player(id))?;
    }
    for (id, silo) in game.silos.iter() {
        let is_member = |&it: &PlayerId| game.players.get(it).is_some_and(|it| it.silo == Some(id));
        silo.members.iter().all(is_member).then_some(()).ok_or(Dangling::Silo(id))?;
    }
    for (id, instance) in game.instances.iter() {
        let holds = match instance.location {
            Location::Carried(by) => game.players.get(by).is_some_and(|it| it.held == Some(id)),
            Location::Lying(Ground::Hub(silo)) => game.silos.get(silo).is_some(),
            Location::Lying(Ground::At(_)) | Location::Vanished => true,
        };
        holds.then_some(()).ok_or(Dangling::Instance(id))?;
    }
    Ok(())
}

/// Two games are equal if they hold the same, and so would play on alike.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.world == other.world
            && self.calendar == other.calendar
            && self.index == other.index
            && self.players == other.players
            && self.silos == other.silos
            && self.instances == other.instances
    }
}
