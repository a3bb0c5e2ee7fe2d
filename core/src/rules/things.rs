//! Where instances go.

use super::state::Alarm;
use super::{
    Game, Ground, Happening, Instance, Location, Occurrence, Place, Refusal, collecting, qualities,
};
use crate::ids::{InstanceId, PlayerId, ThingId};
use crate::town::WhenDestroyed;

impl Game {
    /// Leaves what a player holds where they are.
    pub(super) fn let_go(&mut self, player: PlayerId) -> Option<ThingId> {
        let instance = self.players[player].held?;
        self.put(instance, Location::Lying(self.ground(player)?));
        let circle = self.players[player].circle();
        let instance = self.instances.edit(instance);
        instance.left_by = (!instance.is_at_spawn()).then_some(circle);
        Some(instance.thing.clone())
    }

    pub(super) fn lying_by(&self, player: PlayerId, thing: &ThingId) -> Option<InstanceId> {
        let pile = self.index.lying.get(&self.ground(player)?)?.get(thing)?;
        self.within_reach(player, pile).next().filter(|_| self.is_seen(player, thing))
    }

    /// Whether its hours and its `if` let a player see it where it lies.
    pub(crate) fn is_seen(&self, player: PlayerId, thing: &ThingId) -> bool {
        self.release.thing(thing).is_some_and(|it| {
            let is_in_its_hours = || self.release.day().is_within(it.from, it.to, self.game_time());
            (it.from.or(it.to).is_none() || is_in_its_hours())
                && it.condition.as_ref().is_none_or(|it| it.holds(&self.for_player(player)))
        })
    }

    /// The instance vanishes or returns to its spawn point, as its class says.
    pub(super) fn destroy(&mut self, id: InstanceId, by: Option<PlayerId>) {
        let instance = &self.instances[id];
        let thing = instance.thing.clone();
        let spawn = instance.spawn.clone();
        let place = match &instance.location {
            Location::Carried(player) => self.place(*player),
            Location::Lying(Ground::At(spot)) => Place::At(spot.clone()),
            Location::Lying(Ground::Hub(_)) | Location::Vanished => Place::Offboard,
        };
        let location = match self.release.thing(&thing).map(|class| class.when_destroyed) {
            Some(WhenDestroyed::Returns) => Location::Lying(Ground::At(spawn)),
            Some(WhenDestroyed::Vanishes) | None => Location::Vanished,
        };
        self.put(id, location);
        self.instances.edit(id).carries.clear();
        self.record(by, place, Vec::new(), Happening::ThingDestroyed { thing });
    }

    pub(super) fn destroy_all_on(&mut self, ground: &Ground) {
        let piles = self.index.lying.get(ground).into_iter().flat_map(|piles| piles.values());
        for instance in piles.flatten().copied().collect::<Vec<_>>() {
            self.destroy(instance, None);
        }
    }

    /// The only way that an instance moves, so that none is ever lost or doubled.
    pub(super) fn put(&mut self, id: InstanceId, location: Location) {
        let instance = self.instances.edit(id);
        instance.left_by = None;
        match std::mem::replace(&mut instance.location, location) {
            Location::Carried(player) => self.players.edit(player).held = None,
            Location::Lying(ground) => self.index.remove_lying(&ground, &instance.thing, id),
            Location::Vanished => {}
        }
        match &instance.location {
            Location::Carried(player) => self.players.edit(*player).held = Some(id),
            Location::Lying(ground) => self.index.add_lying(ground, &instance.thing, id),
            Location::Vanished => {}
        }
        let is_astray = matches!(instance.location, Location::Lying(_)) && !instance.is_at_spawn();
        let patience = self.release.thing(&instance.thing).and_then(|class| class.abandoned_after);
        match patience.filter(|_| is_astray) {
            Some(patience) => self.start(Alarm::Abandoned(id), patience),
            None => self.cancel(Alarm::Abandoned(id)),
        }
        let release = self.release.clone();
        let Instance { location, thing, .. } = &self.instances[id];
        if let (&Location::Carried(player), Some(thing)) = (location, release.thing(thing)) {
            let words = collecting::words_of(self, id, thing);
            qualities::change(self, Some(player), &words);
        }
    }
}

pub(super) fn take(game: &mut Game, player: PlayerId, thing: &ThingId) -> Result<(), Refusal> {
    let instance = game.lying_by(player, thing).ok_or(Refusal::NotHere)?;
    if let Some(guard) = game.characters_by(player).into_iter().find(|it| it.guards) {
        return Err(Refusal::Guarded(guard.id.clone()));
    }
    put_down(game, player);
    game.put(instance, Location::Carried(player));
    game.emit_in_silo(player, Happening::PickedUp { thing: thing.clone() });
    game.judge(player, &Occurrence::PickedUp(thing.clone()));
    game.tell_helpers(player, &Occurrence::InNeedPickedUp(thing.clone()));
    Ok(())
}

pub(super) fn put_down(game: &mut Game, player: PlayerId) -> Option<()> {
    let thing = game.let_go(player)?;
    game.emit_in_silo(player, Happening::Dropped { thing });
    Some(())
}

pub(super) fn is_wearing(game: &Game, player: PlayerId) -> bool {
    game.held(player).and_then(|id| game.release.thing(id)).is_some_and(|it| it.is_clothing())
}
