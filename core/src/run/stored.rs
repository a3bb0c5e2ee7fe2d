//! Records on their way to storage, and back. Recovery reads them, and replays no rule.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Run, upgrades};
use crate::ids::{InstanceId, PlayerId, SiloId, TextId};
use crate::narrator::{Mind, Narrator};
use crate::rules::{Dangling, Game, Player, Records, World};
use crate::town::Release;

/// The version of every record, input and event that this program writes.
pub const STATE_VERSION: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordKind {
    Calendar,
    World,
    Player,
    Silo,
    Instance,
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
    pub const ALL: [Self; 5] =
        [Self::Calendar, Self::World, Self::Player, Self::Silo, Self::Instance];

    pub fn name(self) -> &'static str {
        match self {
            Self::Calendar => "calendar",
            Self::World => "world",
            Self::Player => "player",
            Self::Silo => "silo",
            Self::Instance => "instance",
        }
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
            ..STATE_VERSION => serde_json::from_str(body)
                .and_then(|old| serde_json::from_value(upgrades::from_version_1(self.kind, old))),
            newer => return Err(RestoreError::Newer(newer)),
        };
        read.map_err(|cause| RestoreError::Unreadable { kind: self.kind, id: self.id, cause })
    }
}

impl From<Dangling> for RestoreError {
    fn from(dangling: Dangling) -> Self {
        let (kind, id) = match dangling {
            Dangling::Player(id) => (RecordKind::Player, id.0.into()),
            Dangling::Silo(id) => (RecordKind::Silo, id.0),
            Dangling::Instance(id) => (RecordKind::Instance, id.0.into()),
        };
        Self::Inconsistent { kind, id }
    }
}

impl Run {
    /// The records that have changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Record> {
        let Self { game, narrator, is_new } = self;
        let world = WorldRecord { world: &game.world, last_text: narrator.last_text };
        let mut records = vec![RecordKind::World.record(0_u64, Some(&world))];
        if std::mem::take(is_new) {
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
        for record in records {
            match record.kind {
                RecordKind::Calendar => calendar = Some(record.read()?),
                RecordKind::World => world = Some(record.read::<WorldRecord<World>>()?),
                RecordKind::Player => {
                    let PlayerRecord::<Player, Mind> { player, mind } = record.read()?;
                    players.restore(PlayerId(record.id as u32), player);
                    minds.restore(PlayerId(record.id as u32), mind);
                }
                RecordKind::Silo => silos.restore(SiloId(record.id), record.read()?),
                RecordKind::Instance => {
                    instances.restore(InstanceId(record.id as u32), record.read()?);
                }
            }
        }
        let calendar = calendar.ok_or(RestoreError::Missing(RecordKind::Calendar))?;
        let WorldRecord { world, last_text } =
            world.ok_or(RestoreError::Missing(RecordKind::World))?;
        let game = Game::restore(release, calendar, world, players, silos, instances)?;
        Ok(Self { game, narrator: Narrator::restore(minds, last_text), is_new: false })
    }
}
