//! What lets a command cost what its silo costs, rather than what the town costs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::timers::Queue;
use super::{Alarm, Ground, Location, Spot, Stage};
use crate::ids::{InstanceId, PlayerId, QualityId, SiloId, SlotId, ThingId};
use crate::rules::{Game, head_counts};
use crate::town::Level;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Index {
    pub timers: Queue,
    /// By [`name_key`](crate::town::parser::name_key), for both spellings.
    pub names: BTreeMap<String, PlayerId>,
    /// Small enough to stay in the cache, as the records of 40 acquaintances would not.
    pub silo_of: FxHashMap<PlayerId, SiloId>,
    pub silos: SilosBySpot,
    /// Those that have room.
    pub roomy: SilosBySpot,
    pub lying: BTreeMap<Ground, BTreeMap<ThingId, BTreeSet<InstanceId>>>,
    /// Travellers who wait for a meeting, the longest waiting first.
    pub waiting: BTreeSet<(SiloId, PlayerId)>,
    pub incapacitated: BTreeSet<PlayerId>,
    /// Of the town's qualities that have changed.
    pub slots: FxHashMap<QualityId, SlotId>,
    /// For each game hour, how many players sent their last text in it.
    pub turnout: BTreeMap<u8, u32>,
    /// How many players have each value of the qualities that are counted.
    pub heads: BTreeMap<(QualityId, Level), u32>,
}

/// Those of the hub are under `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SilosBySpot(BTreeMap<Option<Spot>, BTreeSet<SiloId>>);

impl SilosBySpot {
    pub fn at(&self, spot: &Option<Spot>) -> &BTreeSet<SiloId> {
        self.0.get(spot).unwrap_or(const { &BTreeSet::new() })
    }

    pub fn set(&mut self, spot: &Option<Spot>, silo: SiloId, is_member: bool) {
        if is_member {
            self.0.entry(spot.clone()).or_default().insert(silo);
        } else {
            remove_from_group(&mut self.0, spot, silo);
        }
    }
}

fn remove_from_group<K: Ord, V: Ord>(groups: &mut BTreeMap<K, BTreeSet<V>>, key: &K, value: V) {
    if groups.get_mut(key).is_some_and(|group| group.remove(&value) && group.is_empty()) {
        groups.remove(key);
    }
}

impl Index {
    pub fn add_lying(&mut self, ground: &Ground, thing: &ThingId, instance: InstanceId) {
        let piles = self.lying.entry(ground.clone()).or_default();
        piles.entry(thing.clone()).or_default().insert(instance);
    }

    pub fn remove_lying(&mut self, ground: &Ground, thing: &ThingId, instance: InstanceId) {
        let Some(piles) = self.lying.get_mut(ground) else { return };
        remove_from_group(piles, thing, instance);
        if piles.is_empty() {
            self.lying.remove(ground);
        }
    }
}

impl Game {
    pub(in crate::rules) fn derive_index(&self) -> Index {
        let mut index = Index::default();
        for (id, player) in self.players.iter() {
            if !player.is_erased {
                index.names.extend(player.profile.name_keys().map(|key| (key, id)));
            }
            for key in head_counts::of_player(&self.release, player) {
                *index.heads.entry(key).or_default() += 1;
            }
            index.silo_of.extend(player.silo.map(|silo| (id, silo)));
            if let Some(hour) = player.texting.last_hour {
                *index.turnout.entry(hour).or_default() += 1;
            }
            for (&kind, &timer) in &player.timers {
                index.timers.add(Alarm::Player(id, kind), Some(timer));
            }
            if player.stage() == Some(Stage::Waiting) {
                index.waiting.extend(player.silo.map(|silo| (silo, id)));
            }
            if player.is_playing() && player.is_incapacitated() {
                index.incapacitated.insert(id);
            }
        }
        for (id, silo) in self.silos.iter() {
            index.silos.set(&silo.spot, id, true);
            index.roomy.set(&silo.spot, id, self.has_room(silo));
        }
        for (id, instance) in self.instances.iter() {
            if let Location::Lying(ground) = &instance.location {
                index.add_lying(ground, &instance.thing, id);
            }
            index.timers.add(Alarm::Abandoned(id), instance.abandoned);
        }
        index.slots.extend(self.qualities.iter().map(|(slot, it)| (it.id.clone(), slot)));
        index
    }
}
