//! Records on their way to storage, and back. Recovery reads them, and replays no rule.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Run, upgrades};
use crate::ids::{InstanceId, PlayerId, SiloId, SlotId, TextId};
use crate::narrator::{Mind, Narrator};
use crate::rules::{Game, Ground, Location, Player, Records, World};
use crate::town::Release;

/// The version of every record, input and event that this program writes.
pub const STATE_VERSION: u32 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordKind {
    Calendar,
    World,
    Player,
    Silo,
    Instance,
    /// One of the town's.
    Quality,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub kind: RecordKind,
    pub id: u64,
    pub version: u32,
    /// JSON, or none for a record that is to be deleted.
    pub body: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("the game was stored by a newer Figurines (state version {0}); upgrade to open it")]
    Newer(u32),
    #[error("the stored {} {id} cannot be read: {cause}", kind.name())]
    Unreadable { kind: RecordKind, id: u64, cause: serde_json::Error },
    #[error("the stored game has no {}", .0.name())]
    Missing(RecordKind),
    #[error("the stored {} {id} refers to a record that is missing or disagrees", kind.name())]
    Inconsistent { kind: RecordKind, id: u64 },
}

impl RecordKind {
    pub const ALL: [Self; 6] =
        [Self::Calendar, Self::World, Self::Player, Self::Silo, Self::Instance, Self::Quality];

    pub fn name(self) -> &'static str {
        match self {
            Self::Calendar => "calendar",
            Self::World => "world",
            Self::Player => "player",
            Self::Silo => "silo",
            Self::Instance => "instance",
            Self::Quality => "quality",
        }
    }

    fn ensure_consistent(self, id: impl Into<u64>, holds: bool) -> Result<(), RestoreError> {
        holds.then_some(()).ok_or(RestoreError::Inconsistent { kind: self, id: id.into() })
    }

    fn record<T: Serialize>(self, id: impl Into<u64>, value: Option<&T>) -> Record {
        let body = value.map(|value| serde_json::to_string(value).expect("records are plain data"));
        Record { kind: self, id: id.into(), version: STATE_VERSION, body }
    }
}

/// A player and what they have been told change together, so they share a record.
#[derive(Serialize, Deserialize)]
struct PlayerRecord<P, M> {
    player: P,
    mind: M,
}

#[derive(Serialize, Deserialize)]
struct WorldRecord<W> {
    world: W,
    last_text: TextId,
}

impl Record {
    fn read<T: DeserializeOwned>(&self) -> Result<T, RestoreError> {
        let body = self.body.as_deref().unwrap_or_default();
        let read = match self.version {
            STATE_VERSION => serde_json::from_str(body),
            ..STATE_VERSION => serde_json::from_str(body).and_then(|old| {
                serde_json::from_value(upgrades::upgraded(self.kind, self.version, old))
            }),
            newer => return Err(RestoreError::Newer(newer)),
        };
        read.map_err(|cause| RestoreError::Unreadable { kind: self.kind, id: self.id, cause })
    }
}

impl Run {
    /// The records that have changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Record> {
        let Self { game, narrator } = self;
        let world = WorldRecord { world: &game.world, last_text: narrator.last_text };
        let mut records = vec![RecordKind::World.record(0_u64, Some(&world))];
        if std::mem::take(&mut game.is_calendar_unstored) {
            records.push(RecordKind::Calendar.record(0_u64, Some(game.calendar())));
        }
        let players: BTreeSet<PlayerId> =
            game.players.take_changed().into_iter().chain(narrator.minds.take_changed()).collect();
        for id in players {
            let record = PlayerRecord { player: &game.players[id], mind: narrator.mind(id) };
            records.push(RecordKind::Player.record(id.0, Some(&record)));
        }
        for id in game.silos.take_changed() {
            records.push(RecordKind::Silo.record(id.0, game.silos.get(id)));
        }
        for id in game.instances.take_changed() {
            records.push(RecordKind::Instance.record(id.0, game.instances.get(id)));
        }
        for id in game.qualities.take_changed() {
            records.push(RecordKind::Quality.record(id.0, game.qualities.get(id)));
        }
        records
    }

    /// The run as it was stored, on the release that it was then playing.
    pub fn restore(
        release: Arc<Release>,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<Self, RestoreError> {
        let mut calendar = None;
        let mut world = None;
        let mut players = Records::default();
        let mut minds = Records::default();
        let mut silos = Records::default();
        let mut instances = Records::default();
        let mut qualities = Records::default();
        for record in records {
            match record.kind {
                RecordKind::Calendar => calendar = Some(record.read()?),
                RecordKind::World => world = Some(record.read::<WorldRecord<World>>()?),
                RecordKind::Player => {
                    let PlayerRecord::<Player, Mind> { player, mind } = record.read()?;
                    players.restore(PlayerId(record.id as u32), player);
                    minds.restore(PlayerId(record.id as u32), mind);
                }
                RecordKind::Quality => qualities.restore(SlotId(record.id as u32), record.read()?),
                RecordKind::Silo => silos.restore(SiloId(record.id), record.read()?),
                RecordKind::Instance => {
                    instances.restore(InstanceId(record.id as u32), record.read()?);
                }
            }
        }
        let calendar = calendar.ok_or(RestoreError::Missing(RecordKind::Calendar))?;
        let WorldRecord { world, last_text } =
            world.ok_or(RestoreError::Missing(RecordKind::World))?;
        let game = Game::restore(release, calendar, world, players, silos, instances, qualities);
        check_references(&game)?;
        Ok(Self { game, narrator: Narrator::restore(minds, last_text) })
    }
}

/// The rules index records by id, so every stored id must lead somewhere.
fn check_references(game: &Game) -> Result<(), RestoreError> {
    let exists = |id| game.player(id).is_some();
    for id in (1..=game.world.last.player.0).map(PlayerId) {
        let holds = game.player(id).is_some_and(|player| {
            let in_silo = |silo| game.silos.get(silo).is_some_and(|it| it.members.contains(&id));
            let carried =
                |it| game.instances.get(it).is_some_and(|it| it.location == Location::Carried(id));
            let others = player.in_need().into_iter().chain(player.partner());
            player.silo.map_or(!player.is_playing(), in_silo)
                && player.held.is_none_or(carried)
                && player.helpers.iter().copied().chain(others).all(exists)
        });
        RecordKind::Player.ensure_consistent(id.0, holds)?;
    }
    for (id, silo) in game.silos.iter() {
        let is_member = |&it: &PlayerId| game.player(it).is_some_and(|it| it.silo == Some(id));
        RecordKind::Silo.ensure_consistent(id.0, silo.members.iter().all(is_member))?;
    }
    for (id, instance) in game.instances.iter() {
        let holds = match instance.location {
            Location::Carried(by) => game.player(by).is_some_and(|it| it.held == Some(id)),
            Location::Lying(Ground::Hub(silo)) => game.silos.get(silo).is_some(),
            Location::Lying(Ground::At(_)) | Location::Vanished => true,
        };
        RecordKind::Instance.ensure_consistent(id.0, holds)?;
    }
    Ok(())
}
