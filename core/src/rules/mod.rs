//! The rules: what players, staff and time do to a game. They record events, and write no text.

pub(crate) mod acquaintance;
mod arrival;
mod beats;
mod channel;
mod characters;
mod collecting;
pub(crate) mod commands;
mod contact_details;
mod criteria;
pub(crate) mod days;
mod dilemmas;
pub(crate) mod dormancy;
mod effects;
mod erasure;
mod event;
mod exploring;
mod groups;
mod head_counts;
mod health;
mod hosting;
mod hub;
mod local_events;
mod missions;
pub(crate) mod players;
pub(crate) mod publishing;
mod qualities;
mod questions;
mod reactions;
mod refusal;
mod registration;
mod rejection;
mod rescheduling;
pub(crate) mod resting;
mod rudeness;
mod safety;
mod silos;
pub(crate) mod staff;
mod standpoint;
mod state;
mod step;
pub(crate) mod tallies;
mod teaching;
mod things;
mod thrift;
pub(crate) mod trials;
mod turning_points;
mod turnout;
mod votes;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use channel::Channel;
pub use commands::LATE;
pub use contact_details::has_contact_details;
use criteria::Occurrence;
pub use erasure::{BLANK, Erasure};
pub use event::{Alert, Arrival, Cast, Cause, Culprit, GameEvent, Happening};
pub use groups::Party;
pub use players::CastList;
pub use publishing::InUse;
pub use refusal::{Ignored, Refusal, Standstill};
pub use registration::{
    AgeBand, Consent, MOST_PERIODS, PlayTimes, Profile, Registration, RegistrationError,
};
pub use rejection::Rejection;
pub(crate) use rudeness::is_rude;
pub use staff::{StaffAction, staff_text};
pub use standpoint::Standpoint;
pub use state::{
    Assignment, Ground, Health, Instance, Journey, Location, Place, Player, Poll, Silo, Spot,
    Stage, Status, TimerKind,
};
pub(crate) use state::{Caption, Index, Records, TownQuality, World, is_default};
pub(crate) use step::{RuleDue, Turn};
pub use tallies::{Attendance, DayTally};
pub use thrift::Thrift;

use crate::ids::{InstanceId, PlayerId, ReleaseId, SiloId, SlotId, ThingId};
use crate::time::{Calendar, GameTime, OpenTime, Phase, TimeOfDay, WallTime};
use crate::town::parser::Lexicon;
use crate::town::{Release, Tuning};

const MOST_COUNTED: usize = 10;

/// What a run is made of, beyond its town.
#[derive(Debug, Clone)]
pub struct Setup {
    pub calendar: Calendar,
    pub tuning: Tuning,
    pub seed: u64,
    pub now: WallTime,
}

#[derive(Debug, Clone)]
pub struct Game {
    release: Arc<Release>,
    /// The release's, with what staff have taught.
    lexicon: Arc<Lexicon>,
    calendar: Calendar,
    pub(crate) is_calendar_unstored: bool,
    pub(crate) world: World,
    pub(crate) players: Records<PlayerId, Player>,
    pub(crate) silos: Records<SiloId, Silo>,
    pub(crate) instances: Records<InstanceId, Instance>,
    pub(crate) qualities: Records<SlotId, TownQuality>,
    /// Derived from the records, and never stored.
    index: Index,
    /// The turn in hand.
    turn: Turn,
}

impl Game {
    pub(crate) fn new(release: Arc<Release>, setup: Setup) -> Self {
        let release = release.dealt(setup.seed);
        let mut game = Self {
            world: World::new(&setup, release.day().ends()),
            lexicon: release.lexicon_with(&[]),
            release,
            calendar: setup.calendar,
            is_calendar_unstored: true,
            players: Records::default(),
            silos: Records::default(),
            instances: Records::default(),
            qualities: Records::default(),
            index: Index::default(),
            turn: Turn::default(),
        };
        publishing::spawn_missing_instances(&mut game);
        game
    }

    /// A game put together from its records. No rule is played again.
    pub(crate) fn restore(
        release: Arc<Release>,
        calendar: Calendar,
        world: World,
        players: Records<PlayerId, Player>,
        silos: Records<SiloId, Silo>,
        instances: Records<InstanceId, Instance>,
        qualities: Records<SlotId, TownQuality>,
    ) -> Self {
        let release = release.dealt(world.seed);
        let index = Index::default();
        let turn = Turn::default();
        let lexicon = release.lexicon_with(&world.taught);
        let mut game = Self {
            release,
            lexicon,
            calendar,
            is_calendar_unstored: false,
            world,
            players,
            silos,
            instances,
            qualities,
            index,
            turn,
        };
        game.index = game.derive_index();
        game
    }

    pub fn release(&self) -> &Arc<Release> {
        &self.release
    }

    pub fn release_id(&self) -> ReleaseId {
        self.world.release
    }

    pub fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    pub fn tuning(&self) -> &Tuning {
        &self.world.tuning
    }

    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    pub fn has_players(&self) -> bool {
        self.world.last.player.0 > 0
    }

    pub fn thrift(&self) -> Thrift {
        self.world.thrift
    }

    pub fn phase(&self) -> Phase {
        self.world.clock.phase()
    }

    pub fn is_open(&self) -> bool {
        self.world.clock.is_open()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase(), Phase::Ended { .. })
    }

    /// The wall time of the last step.
    pub fn now(&self) -> WallTime {
        self.world.now
    }

    pub fn game_time(&self) -> GameTime {
        self.game_time_at(self.world.now)
    }

    /// What the game clock shows at `wall`, if the game neither opens nor closes before then.
    pub fn game_time_at(&self, wall: WallTime) -> GameTime {
        self.world.clock.game_time(wall)
    }

    /// What the town's clocks show.
    pub(crate) fn town_time(&self) -> TimeOfDay {
        self.release.day().face(self.game_time())
    }

    fn open_time(&self) -> OpenTime {
        self.world.clock.open_time(self.world.now)
    }

    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(id)
    }

    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter()
    }

    pub fn silos(&self) -> impl Iterator<Item = (SiloId, &Silo)> {
        self.silos.iter()
    }

    pub fn instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.instances.iter()
    }

    /// Whoever has this name, or its GSM spelling, however it is typed.
    pub fn player_named(&self, name: &str) -> Option<PlayerId> {
        self.player_keyed(&crate::town::parser::name_key(name))
    }

    /// The same, by a [`name_key`](crate::town::parser::name_key).
    pub(crate) fn player_keyed(&self, key: &str) -> Option<PlayerId> {
        self.index.names.get(key).copied()
    }

    pub fn place(&self, player: PlayerId) -> Place {
        match (self.spot(player), self.player(player).and_then(|it| it.journey.as_ref())) {
            (Some(spot), _) => Place::At(spot.clone()),
            (None, Some(journey)) => Place::OnTheWay(journey.to.clone()),
            (None, None) => Place::Offboard,
        }
    }

    /// Where a player is, if that is at a destination.
    pub fn spot(&self, player: PlayerId) -> Option<&Spot> {
        self.silos[self.player(player)?.silo?].spot.as_ref()
    }

    /// The other active players in a player's silo.
    pub fn company(&self, player: PlayerId) -> Vec<PlayerId> {
        let silo = self.player(player).and_then(|it| it.silo);
        let members = silo.into_iter().flat_map(|silo| &self.silos[silo].members).copied();
        let is_company = |&other: &PlayerId| {
            other != player && self.players[other].is_active() && !self.are_apart(player, other)
        };
        members.filter(is_company).collect()
    }

    /// Who sees what a player does. Nobody sees one who is resting.
    pub(crate) fn witnesses(&self, player: PlayerId) -> Vec<PlayerId> {
        if self.players[player].is_active() { self.company(player) } else { Vec::new() }
    }

    pub fn held(&self, player: PlayerId) -> Option<&ThingId> {
        Some(&self.instances[self.player(player)?.held?].thing)
    }

    /// What lies where a player is, and how many of each, up to a number that reads as "many".
    pub fn things_by(&self, player: PlayerId) -> impl Iterator<Item = (&ThingId, usize)> {
        let piles = self.ground(player).and_then(|ground| self.index.lying.get(&ground));
        let seen =
            piles.into_iter().flatten().filter(move |(thing, _)| self.is_seen(player, thing));
        let counted = seen.map(move |(thing, pile)| {
            (thing, self.within_reach(player, pile).take(MOST_COUNTED).count())
        });
        counted.filter(|(_, count)| *count > 0)
    }

    fn within_reach<'a>(
        &'a self,
        player: PlayerId,
        pile: &'a BTreeSet<InstanceId>,
    ) -> impl Iterator<Item = InstanceId> + 'a {
        let circle = self.players[player].circle();
        let is_theirs = move |id: &InstanceId| {
            self.instances[*id].left_by.as_ref().is_none_or(|it| it.mixes_with(&circle))
        };
        pile.iter().copied().filter(is_theirs)
    }

    fn ground(&self, player: PlayerId) -> Option<Ground> {
        let silo = self.player(player)?.silo?;
        Some(self.silos[silo].spot.clone().map_or(Ground::Hub(silo), Ground::At))
    }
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
            && self.qualities == other.qualities
    }
}
