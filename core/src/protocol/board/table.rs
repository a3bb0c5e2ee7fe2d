//! Where each figurine stands, and bringing that up to date.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Batch, Edge, Grid, Point, Segment, StandingSpot, batches};
use crate::ids::{DestinationId, PlayerId, UpdateId};
use crate::rules::{Game, Place, Status};
use crate::time::{Span, WallTime};
use crate::town::{Map, Millimetres};

/// What it takes to find a figurine, carry it and mark the move as done. It is an estimate.
pub const TIME_A_MOVE: Span = Span::seconds(15);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub standing: BTreeMap<PlayerId, Stand>,
    pub update: Option<TableUpdate>,
    /// Since when each figurine that an update has left out has been in the wrong place.
    behind: BTreeMap<PlayerId, WallTime>,
    last_update: UpdateId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stand {
    pub destination: DestinationId,
    /// Where that destination then was, as a new release may move it.
    near: Millimetres,
    pub spot: StandingSpot,
}

/// It is frozen when it starts. No move ends where another begins, so they can be done, undone and
/// left out in any order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableUpdate {
    pub id: UpdateId,
    pub moves: Vec<Move>,
    pub batches: Vec<Batch>,
    /// The batch that is being projected.
    pub shown: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub player: PlayerId,
    /// None is off the table.
    pub from: Option<Stand>,
    pub to: Option<Stand>,
    pub path: Segment,
    pub is_done: bool,
}

/// Where the game has everyone, at one moment.
#[derive(Debug, Clone)]
pub struct Census {
    pub map: Map,
    /// In the order of joining, each with the time at which they came there.
    pub players: Vec<(PlayerId, Whereabouts, WallTime)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Whereabouts {
    At(DestinationId),
    /// They stay put until they arrive. If they are not yet on the table, they come on here.
    OnTheWayFrom(DestinationId),
    Off,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum TableError {
    #[error("that update has been finished")]
    Finished,
    #[error("the table is up to date")]
    UpToDate,
    #[error("that figurine has no place on the table")]
    NoPlace,
}

impl Census {
    pub fn of(game: &Game) -> Self {
        let players = game.players().map(|(id, player)| {
            let whereabouts = match (game.place(id), &player.journey, &player.entry) {
                (Place::At(spot), ..) => Whereabouts::At(spot.destination),
                (_, Some(journey), _) => Whereabouts::OnTheWayFrom(journey.from.clone()),
                (_, _, Some(entry)) if player.status == Status::Approved => {
                    Whereabouts::At(entry.clone())
                }
                _ => Whereabouts::Off,
            };
            (id, whereabouts, player.attendance.last_move)
        });
        Self { map: game.release().town.laid_out_map(), players: players.collect() }
    }
}

/// A destination, and where it lies.
type Goal<'a> = Option<(&'a DestinationId, Millimetres)>;

impl Table {
    /// How many moves a whole update would have.
    pub fn count_moves(&self, census: &Census) -> usize {
        self.differences(census).count()
    }

    /// Starts an update of at most `most` moves, unless one is under way. Newcomers come first,
    /// and then those who have waited longest.
    pub fn start(
        &mut self,
        census: &Census,
        most: usize,
        batch_size: usize,
    ) -> Result<(), TableError> {
        if self.update.is_some() {
            return Ok(());
        }
        let mut wanted = Vec::from_iter(self.differences(census));
        self.behind = wanted
            .iter()
            .map(|&(player, _, since)| (player, self.behind.get(&player).copied().unwrap_or(since)))
            .collect();
        wanted
            .sort_by_key(|(player, ..)| (self.standing.contains_key(player), self.behind[player]));
        let grid = Grid::of(&census.map);
        let mut taken = self.taken();
        let mut searches = BTreeMap::new();
        let moves = wanted.into_iter().filter_map(|(player, goal, _)| {
            let to = match goal {
                // On a full table, the move waits for room.
                Some((destination, near)) => {
                    let search = searches.entry(near).or_insert_with(|| grid.around(near));
                    let spot = search.find(|&it| taken.insert(it))?;
                    Some(Stand { destination: destination.clone(), near, spot })
                }
                None => None,
            };
            Move::new(player, self.standing.get(&player).cloned(), to, census.map.size)
        });
        let mut moves = Vec::from_iter(moves.take(most));
        if moves.is_empty() {
            return Err(TableError::UpToDate);
        }
        moves.sort_by_key(|it| it.player);
        let paths = Vec::from_iter(moves.iter().map(|it| it.path));
        let batches = batches::plan(&paths, batch_size, census.map.size);
        self.update =
            Some(TableUpdate { id: self.last_update.advance(), moves, batches, shown: 0 });
        Ok(())
    }

    pub fn show(&mut self, id: UpdateId, batch: usize) -> Result<(), TableError> {
        let update = self.under_way(id)?;
        update.shown = batch.min(update.batches.len() - 1);
        Ok(())
    }

    /// Marks these players' moves as done, or undoes that.
    pub fn mark(
        &mut self,
        id: UpdateId,
        players: &[PlayerId],
        is_done: bool,
    ) -> Result<(), TableError> {
        self.under_way(id)?;
        let moves = self.update.iter_mut().flat_map(|it| &mut it.moves);
        for it in moves.filter(|it| players.contains(&it.player)) {
            it.is_done = is_done;
            match if is_done { &it.to } else { &it.from } {
                Some(stand) => self.standing.insert(it.player, stand.clone()),
                None => self.standing.remove(&it.player),
            };
        }
        Ok(())
    }

    /// Marks a whole batch. Once it is done, the next that is not is shown; undone, it is shown itself.
    pub fn mark_batch(
        &mut self,
        id: UpdateId,
        batch: usize,
        is_done: bool,
    ) -> Result<(), TableError> {
        let players = Vec::from_iter(self.under_way(id)?.moves_of(batch).map(|it| it.player));
        self.mark(id, &players, is_done)?;
        let update = self.under_way(id)?;
        let count = update.batches.len();
        let mut onward = (0..count).map(|step| (batch % count + step) % count);
        // If two tablets finish the same batch, the second moves nothing on.
        if update.shown == batch || !is_done {
            let next = onward.find(|&it| update.moves_of(it).any(|it| !it.is_done));
            update.shown = next.unwrap_or(update.shown);
        }
        Ok(())
    }

    /// Whatever was not done carries over.
    pub fn finish(&mut self, id: UpdateId) {
        let Some(update) = self.update.take_if(|it| it.id == id) else { return };
        for done in update.moves.iter().filter(|it| it.is_done) {
            self.behind.remove(&done.player);
        }
    }

    /// Gives a newcomer their spot at once, for an operator who has the figurine in hand.
    pub fn place(&mut self, player: PlayerId, census: &Census) -> Result<(), TableError> {
        if self.standing.contains_key(&player) {
            return Ok(());
        } else if let Some(update) =
            self.update.as_ref().filter(|it| it.moves.iter().any(|it| it.player == player))
        {
            return self.mark(update.id, &[player], true);
        }
        let goal = self.differences(census).find(|it| it.0 == player).and_then(|it| it.1);
        let (destination, near) = goal.ok_or(TableError::NoPlace)?;
        let taken = self.taken();
        let grid = Grid::of(&census.map);
        let spot = grid.around(near).find(|it| !taken.contains(it)).ok_or(TableError::NoPlace)?;
        self.standing.insert(player, Stand { destination: destination.clone(), near, spot });
        Ok(())
    }

    fn differences<'a>(
        &self,
        census: &'a Census,
    ) -> impl Iterator<Item = (PlayerId, Goal<'a>, WallTime)> {
        let places =
            BTreeMap::from_iter(census.map.footprints.iter().map(|it| (&it.destination, it.at)));
        census.players.iter().filter_map(move |(player, whereabouts, since)| {
            let stand = self.standing.get(player);
            let goal = match whereabouts {
                Whereabouts::OnTheWayFrom(_) if stand.is_some() => return None,
                Whereabouts::At(at) | Whereabouts::OnTheWayFrom(at) => Some((at, *places.get(at)?)),
                Whereabouts::Off => None,
            };
            // By where it stands, which is the same after a destination has been renamed.
            (stand.map(|it| it.near) != goal.map(|it| it.1)).then_some((*player, goal, *since))
        })
    }

    fn taken(&self) -> BTreeSet<StandingSpot> {
        let reserved =
            self.update.iter().flat_map(|it| &it.moves).flat_map(|it| it.from.iter().chain(&it.to));
        self.standing.values().chain(reserved).map(|it| it.spot).collect()
    }

    fn under_way(&mut self, id: UpdateId) -> Result<&mut TableUpdate, TableError> {
        self.update.as_mut().filter(|it| it.id == id).ok_or(TableError::Finished)
    }
}

impl TableUpdate {
    pub fn moves_of(&self, batch: usize) -> impl Iterator<Item = &Move> {
        let positions = self.batches.get(batch).into_iter().flat_map(|it| &it.moves);
        positions.filter_map(|&at| self.moves.get(at))
    }
}

impl Move {
    /// Figurines come on and go off by the nearest edge.
    fn new(
        player: PlayerId,
        from: Option<Stand>,
        to: Option<Stand>,
        table: Millimetres,
    ) -> Option<Self> {
        let [start, end] = [&from, &to].map(|stand| stand.as_ref().map(|it| it.spot.at()));
        let edge = |at: Point| Edge::nearest(at, table).foot(at, table);
        let path = Segment { from: start.or(end.map(edge))?, to: end.or(start.map(edge))? };
        Some(Self { player, from, to, path, is_done: false })
    }
}
