//! Going over to another release of the town, without stopping.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Game, Ground, Happening, Instance, Location, Place, Spot, qualities, turning_points};
use crate::ids::{DestinationId, DilemmaId, InstanceId, MissionId, ThingId};
use crate::town::{Audience, Release, Side, Source};

/// Why a release was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum InUse {
    #[error("players or things are at the destination `{0}`, or on their way; keep it, inside too")]
    Destination(DestinationId),
    #[error("the thing `{0}` is in play; keep it, and remove its spawns to retire it")]
    Thing(ThingId),
    #[error("a player has the dilemma `{0}` open; keep it, and remove its scopes to retire it")]
    Dilemma(DilemmaId),
    #[error("a player is on the mission `{0}`; keep it, and remove its scopes to retire it")]
    Mission(MissionId),
    #[error("`{0}` has changed how a player looks, or waits for one to wake; keep it")]
    Effect(Source),
    #[error("the start and the length of the day cannot change during a run")]
    Day,
}

impl InUse {
    /// The path of what must be kept.
    pub fn path(&self) -> Option<String> {
        Some(match self {
            Self::Destination(id) => format!("destination.{id}"),
            Self::Thing(id) => format!("thing.{id}"),
            Self::Dilemma(id) => format!("dilemma.{id}"),
            Self::Mission(id) => format!("mission.{id}"),
            Self::Effect(source) => source.to_string(),
            Self::Day => return None,
        })
    }
}

impl Game {
    /// Why `release` could not be published just now.
    pub fn objection_to(&self, release: &Release) -> Option<InUse> {
        let game = self.in_the_ids_of(release);
        ensure_nothing_is_lost(&game, release, &surplus_instances(&game, release)).err()
    }

    /// Whether `release` has renamed anything since the one that is played.
    pub(crate) fn is_renamed_by(&self, release: &Release) -> bool {
        release.renames != self.release.renames
    }

    /// Its release is still the old one.
    pub(super) fn in_the_ids_of(&self, release: &Release) -> Cow<'_, Self> {
        if !self.is_renamed_by(release) {
            return Cow::Borrowed(self);
        }
        let mut game = self.clone();
        let renames = &release.renames;
        renames.follow(&mut game.world);
        game.players.edit_all(|it| renames.follow(it));
        game.silos.edit_all(|it| renames.follow(it));
        game.instances.edit_all(|it| renames.follow(it));
        game.qualities.edit_all(|it| renames.follow(it));
        game.index = game.derive_index();
        Cow::Owned(game)
    }

    /// For each destination, thing, dilemma and mission that is in use, by how many players.
    pub fn users(&self) -> BTreeMap<String, u32> {
        let mut users = BTreeMap::new();
        for (id, player) in self.players() {
            let uses = [
                self.place(id).destination().cloned().map(InUse::Destination),
                self.held(id).cloned().map(InUse::Thing),
                player.dilemma.clone().map(InUse::Dilemma),
                player.mission.as_ref().map(|it| InUse::Mission(it.mission.clone())),
            ];
            for path in uses.iter().flatten().filter_map(InUse::path) {
                *users.entry(path).or_default() += 1;
            }
        }
        users
    }
}

pub(crate) fn adopt(game: &mut Game, release: Arc<Release>) -> Result<(), InUse> {
    let renamed = game.in_the_ids_of(&release);
    let surplus = surplus_instances(&renamed, &release);
    ensure_nothing_is_lost(&renamed, &release, &surplus)?;
    if let Cow::Owned(renamed) = renamed {
        *game = renamed;
    }
    for instance in surplus {
        game.put(instance, Location::Vanished);
        game.instances.remove(instance);
    }
    // A new scope whose start has passed must not fire, but one that waits for the opening must.
    let waiting = game.release.next_moment(game.world.scopes_from);
    let passed = waiting.map_or(game.game_time(), |start| start.min(game.game_time()));
    game.world.scopes_from = game.world.scopes_from.max(passed);
    game.release = release.dealt(game.world.seed);
    game.relearn();
    game.world.release.advance();
    spawn_missing_instances(game);
    qualities::refit(game);
    // Silo sizes may have changed.
    game.index = game.derive_index();
    qualities::follow_counts(game);
    game.announce(Happening::Published);
    if game.is_open() {
        turning_points::keep_time(game);
    }
    Ok(())
}

fn ensure_nothing_is_lost(
    game: &Game,
    release: &Release,
    surplus: &[InstanceId],
) -> Result<(), InUse> {
    let keeps_spot = |spot: &Spot| match release.destination(&spot.destination) {
        Some(it) if spot.side == Side::Outside || it.has_inside() => Ok(()),
        _ => Err(InUse::Destination(spot.destination.clone())),
    };
    if release.day() != game.release.day() {
        return Err(InUse::Day);
    }
    for (id, player) in game.players() {
        match game.place(id) {
            Place::At(spot) => keeps_spot(&spot)?,
            Place::OnTheWay(to) => keeps_spot(&Spot::new(&to, Side::Outside))?,
            Place::Offboard => {}
        }
        if let Some(dilemma) = player.dilemma.as_ref().filter(|it| release.dilemma(it).is_none()) {
            return Err(InUse::Dilemma(dilemma.clone()));
        }
        let mut assignments =
            player.verdicts.iter().map(|it| &it.assignment).chain(&player.mission);
        if let Some(lost) = assignments.find(|it| release.mission(&it.mission).is_none()) {
            return Err(InUse::Mission(lost.mission.clone()));
        }
        let verdicts = player.verdicts.iter().map(|it| it.source().on(Audience::Player));
        let looks = player.looks.replaced.iter().chain(&player.looks.added).cloned();
        if let Some(lost) =
            verdicts.chain(looks).find(|it| player.is_playing() && release.effect(it).is_none())
        {
            return Err(InUse::Effect(lost.source));
        }
    }
    for (_, instance) in game.instances().filter(|(id, _)| surplus.binary_search(id).is_err()) {
        release.thing(&instance.thing).ok_or_else(|| InUse::Thing(instance.thing.clone()))?;
        keeps_spot(&instance.spawn)?;
        if let Location::Lying(Ground::At(spot)) = &instance.location {
            keeps_spot(spot)?;
        }
    }
    Ok(())
}

/// For each thing and spawn point, how many more instances `release` has than the game.
fn shortfall(game: &Game, release: &Release) -> BTreeMap<(ThingId, Spot), i64> {
    let mut shortfall = BTreeMap::new();
    for thing in &release.town.things {
        for spawn in &thing.spawns {
            let key = (thing.id.clone(), Spot::new(&spawn.at, spawn.side));
            *shortfall.entry(key).or_default() += i64::from(spawn.count);
        }
    }
    for (_, instance) in game.instances() {
        *shortfall.entry((instance.thing.clone(), instance.spawn.clone())).or_default() -= 1;
    }
    shortfall
}

/// The instances that `release` no longer wants and that nobody would miss, in order.
fn surplus_instances(game: &Game, release: &Release) -> Vec<InstanceId> {
    let mut shortfall = shortfall(game, release);
    let idle =
        game.instances().filter(|(_, it)| it.is_at_spawn() || it.location == Location::Vanished);
    let surplus = idle.filter(|(_, instance)| {
        let short = shortfall.entry((instance.thing.clone(), instance.spawn.clone())).or_default();
        *short += 1;
        *short <= 0
    });
    surplus.map(|(id, _)| id).collect()
}

pub(super) fn spawn_missing_instances(game: &mut Game) {
    for ((thing, spawn), short) in shortfall(game, &game.release) {
        for _ in 0..short {
            let id = game.world.last.instance.advance();
            let instance = Instance {
                thing: thing.clone(),
                spawn: spawn.clone(),
                location: Location::Vanished,
                carries: BTreeMap::new(),
                left_by: None,
                abandoned: None,
            };
            game.instances.insert(id, instance);
            game.put(id, Location::Lying(Ground::At(spawn.clone())));
        }
    }
}
