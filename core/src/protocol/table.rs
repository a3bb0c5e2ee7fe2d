//! The projector, and its controls.

use std::collections::BTreeMap;

use super::TownClock;
use super::board::{Calibration, Edge, Look, Point, Segment, Table};
use super::story::Shown;
use crate::ids::{DestinationId, FigurineId, PlayerId, UpdateId};
use crate::rules::{Game, Spot};
use crate::time::{Span, WallTime};

/// More would be a tangle.
const MOST_TRAVELLERS: usize = 40;

calls! {
    /// What the projectors show.
    Onlookers may Get "/board" GetBoard {} -> BoardView;
    /// Save how this projector lies over the table. `screen` tells apart those that share a link.
    Projectors may Post "/board/calibration" Calibrate { screen: String, calibration: Option<Calibration> } -> ();
    /// Work on an update of the table. Repeating a command has no further effect.
    Projectors may Post "/board/commands" Direct { command: Command } -> ();
    /// The update in hand, or what one would take.
    Operators may Get "/board/control" GetControl {} -> Control;
    /// Change how the projection looks.
    Operators may Post "/board/look" SetLook { look: Look } -> ();
    /// Light up figurines for a while, or with none stop.
    Operators may Post "/board/spotlight" Light { on: Option<Subject> } -> ();
}

data! {
    pub struct BoardView {
        pub clock: TownClock,
        /// The public qualities of a town that has a stage.
        pub standing: Vec<Shown>,
        pub look: Look,
        pub crowds: Vec<Crowd>,
        pub on_the_way: u32,
        /// Some of them.
        pub travellers: Vec<Traveller>,
        /// Where the player whom this page follows is standing.
        pub followed: Option<DestinationId>,
        pub batch: Option<BatchView>,
        pub lit: Vec<Lit>,
        pub calibration: Option<Calibration>,
    }

    pub struct Crowd {
        pub at: DestinationId,
        pub players: u32,
        pub incapacitated: u32,
    }

    pub struct Traveller {
        pub player: PlayerId,
        pub name: String,
        pub from: DestinationId,
        pub to: DestinationId,
    }

    pub struct BatchView {
        pub update: UpdateId,
        /// From 0.
        pub batch: u32,
        pub batches: u32,
        pub edge: Edge,
        pub moves: Vec<MoveView>,
        /// Of the whole update.
        pub done: u32,
        pub total: u32,
    }

    pub struct MoveView {
        pub figurine: Named,
        /// None is off the table.
        pub from: Option<DestinationId>,
        pub to: Option<DestinationId>,
        pub path: Segment,
        pub is_done: bool,
    }

    pub struct Named {
        pub player: PlayerId,
        pub name: String,
        pub description: String,
        pub model: Option<FigurineId>,
    }

    pub struct Lit {
        pub figurine: Named,
        pub destination: DestinationId,
        pub at: Point,
    }

    pub enum Command {
        /// Without `minutes`, a whole update.
        Start { minutes: Option<u16> },
        Show { update: UpdateId, batch: u32 },
        Mark { update: UpdateId, player: PlayerId, done: bool },
        MarkBatch { update: UpdateId, batch: u32, done: bool },
        Finish { update: UpdateId },
        Project { on: bool },
    }

    pub enum Subject {
        Figurine(PlayerId),
        /// A figurine that the operator has in hand. It is given its spot.
        Newcomer(PlayerId),
        /// All who should be standing there.
        Destination(DestinationId),
    }

    pub struct Control {
        pub look: Look,
        pub standing: u32,
        /// The moves of a whole update, if it started now.
        pub waiting: u32,
        pub batch: Option<BatchView>,
        pub spotlight: Option<Subject>,
        pub lit: Vec<Lit>,
    }
}

impl BoardView {
    /// The game's part of it. The host adds what it keeps of the table.
    pub fn of(game: &Game, now: WallTime, follow: Option<PlayerId>) -> Self {
        let mut crowds = BTreeMap::new();
        let mut travellers = Vec::new();
        let mut on_the_way = 0;
        for (player, record) in game.players() {
            if let Some(Spot { destination: at, .. }) = game.spot(player) {
                let empty = || Crowd { at: at.clone(), players: 0, incapacitated: 0 };
                let crowd = crowds.entry(at).or_insert_with(empty);
                crowd.players += 1;
                crowd.incapacitated += u32::from(record.is_incapacitated());
            }
            let Some(journey) = record.journey.as_ref().filter(|_| !game.has_ended()) else {
                continue;
            };
            on_the_way += 1;
            let traveller = || Traveller {
                player,
                name: record.profile.nickname.clone(),
                from: journey.from.clone(),
                to: journey.to.clone(),
            };
            if Some(player) == follow {
                travellers.insert(0, traveller());
                travellers.truncate(MOST_TRAVELLERS);
            } else if record.is_active() && travellers.len() < MOST_TRAVELLERS {
                travellers.push(traveller());
            }
        }
        Self {
            clock: TownClock::of(game, now),
            standing: game
                .release()
                .town
                .stage
                .iter()
                .flat_map(|_| Shown::all(game, game.release(), None))
                .collect(),
            look: Look::default(),
            crowds: crowds.into_values().collect(),
            on_the_way,
            travellers,
            followed: follow.and_then(|player| Some(game.spot(player)?.destination.clone())),
            batch: None,
            lit: Vec::new(),
            calibration: None,
        }
    }
}

impl BatchView {
    pub fn of(table: &Table, game: &Game) -> Option<Self> {
        let update = table.update.as_ref()?;
        let moves = update.moves_of(update.shown).filter_map(|it| {
            let [from, to] =
                [&it.from, &it.to].map(|stand| stand.as_ref().map(|it| it.destination.clone()));
            let figurine = Named::of(game, it.player)?;
            Some(MoveView { figurine, from, to, path: it.path, is_done: it.is_done })
        });
        Some(Self {
            update: update.id,
            batch: update.shown as u32,
            batches: update.batches.len() as u32,
            edge: update.batches.get(update.shown)?.edge,
            moves: moves.collect(),
            done: update.moves.iter().filter(|it| it.is_done).count() as u32,
            total: update.moves.len() as u32,
        })
    }
}

impl Named {
    fn of(game: &Game, player: PlayerId) -> Option<Self> {
        let profile = &game.player(player)?.profile;
        Some(Self {
            player,
            name: profile.nickname.clone(),
            description: profile.description.clone(),
            model: profile.figurine.clone(),
        })
    }
}

impl Subject {
    /// How long the light stays on it.
    pub fn lasts(&self) -> Span {
        Span::minutes(if matches!(self, Self::Destination(_)) { 10 } else { 1 })
    }

    pub fn lit(&self, table: &Table, game: &Game) -> Vec<Lit> {
        let stands = table.standing.iter().filter(|(player, stand)| match self {
            Self::Figurine(it) | Self::Newcomer(it) => it == *player,
            Self::Destination(it) => *it == stand.destination,
        });
        let lit = stands.filter_map(|(&player, stand)| {
            let figurine = Named::of(game, player)?;
            Some(Lit { figurine, destination: stand.destination.clone(), at: stand.spot.at() })
        });
        lit.collect()
    }
}
