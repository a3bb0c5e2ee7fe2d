//! Records on their way to storage, and back. Recovery reads them, and replays no rule.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Ground, Index, Location, Records, Stage};
use crate::game::Game;
use crate::ids::{InstanceId, PlayerId, SiloId};
use crate::town::Release;

/// The version of every record, input and event that this program writes.
pub const STATE_VERSION: u32 = 1;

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

/// A player's record leaves out such fields, so that two records fit one page of the database.
pub fn is_default<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}

impl Record {
    fn read<T: DeserializeOwned>(&self) -> Result<T, RestoreError> {
        if self.version > STATE_VERSION {
            return Err(RestoreError::Newer(self.version));
        }
        serde_json::from_str(self.body.as_deref().unwrap_or_default())
            .map_err(|cause| RestoreError::Unreadable { kind: self.kind, id: self.id, cause })
    }
}

impl Game {
    /// The records that have changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Record> {
        use RecordKind::{Calendar, Instance, Player, Silo, World};
        let mut records = vec![World.record(0_u64, Some(&self.world))];
        if std::mem::take(&mut self.is_new) {
            records.push(Calendar.record(0_u64, Some(&self.calendar)));
        }
        records.extend(self.players.take_changed().map(|(id, it)| Player.record(id.0, it)));
        records.extend(self.silos.take_changed().map(|(id, it)| Silo.record(id.0, it)));
        records.extend(self.instances.take_changed().map(|(id, it)| Instance.record(id.0, it)));
        records
    }

    /// The game as it was stored, on the release that it was then running.
    pub fn restore(
        release: Arc<Release>,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<Self, RestoreError> {
        let (mut calendar, mut world) = (None, None);
        let (mut players, mut silos, mut instances) =
            (Records::default(), Records::default(), Records::default());
        for record in records {
            match record.kind {
                RecordKind::Calendar => calendar = Some(record.read()?),
                RecordKind::World => world = Some(record.read()?),
                RecordKind::Player => players.restore(PlayerId(record.id as u32), record.read()?),
                RecordKind::Silo => silos.restore(SiloId(record.id), record.read()?),
                RecordKind::Instance => {
                    instances.restore(InstanceId(record.id as u32), record.read()?);
                }
            }
        }
        let mut game = Self {
            release,
            calendar: calendar.ok_or(RestoreError::Missing(RecordKind::Calendar))?,
            world: world.ok_or(RestoreError::Missing(RecordKind::World))?,
            players,
            silos,
            instances,
            index: Index::default(),
            turn: Default::default(),
            is_new: false,
        };
        game.check_references()?;
        game.index = game.derive_index();
        Ok(game)
    }

    /// The rules index records by id, so every stored id must lead somewhere.
    fn check_references(&self) -> Result<(), RestoreError> {
        let ensure = |holds: bool, kind, id| {
            holds.then_some(()).ok_or(RestoreError::Inconsistent { kind, id })
        };
        let exists = |id: &PlayerId| self.players.get(*id).is_some();
        for id in (1..=self.world.last.player.0).map(PlayerId) {
            let holds = self.players.get(id).is_some_and(|player| {
                let in_silo =
                    |silo| self.silos.get(silo).is_some_and(|it| it.members.contains(&id));
                let carried = |it| {
                    self.instances.get(it).is_some_and(|it| it.location == Location::Carried(id))
                };
                let partner = match player.stage() {
                    Some(Stage::Meeting { with, .. }) => Some(with),
                    _ => None,
                };
                player.silo.map_or(!player.is_playing(), in_silo)
                    && player.held.is_none_or(carried)
                    && player.helpers.iter().chain(&player.in_need()).chain(&partner).all(exists)
            });
            ensure(holds, RecordKind::Player, id.0.into())?;
        }
        for (id, silo) in self.silos.iter() {
            let is_member =
                |&it: &PlayerId| self.players.get(it).is_some_and(|it| it.silo == Some(id));
            ensure(silo.members.iter().all(is_member), RecordKind::Silo, id.0)?;
        }
        for (id, instance) in self.instances.iter() {
            let holds = match instance.location {
                Location::Carried(by) => self.players.get(by).is_some_and(|it| it.held == Some(id)),
                Location::Lying(Ground::Hub(silo)) => self.silos.get(silo).is_some(),
                Location::Lying(Ground::At(_)) | Location::Vanished => true,
            };
            ensure(holds, RecordKind::Instance, id.0.into())?;
        }
        Ok(())
    }
}

/// Two games are equal if they hold the same, and so would play on alike.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        (&self.world, &self.calendar, &self.index) == (&other.world, &other.calendar, &other.index)
            && self.players.iter().eq(other.players.iter())
            && self.silos.iter().eq(other.silos.iter())
            && self.instances.iter().eq(other.instances.iter())
    }
}
