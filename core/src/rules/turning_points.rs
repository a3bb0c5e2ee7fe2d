//! Turning points, each of which fires once, and the ending that they lead to.

use super::state::{Announcement, Door};
use super::{Caption, Game, Happening, qualities, votes};
use crate::ids::{PlayerId, TurningPointId};
use crate::town::{Branch, Ending, Epilogue, Fact, Facts, TurningPoint};

impl Game {
    /// The town's, once the story is over.
    pub fn ending(&self) -> Option<&Ending> {
        let reached = self.world.story.ending.as_ref()?;
        self.release.town.endings.iter().find(|ending| ending.id == *reached)
    }

    /// The place, among the town's, of the first epilogue that holds for a player.
    pub(crate) fn epilogue_for(&self, player: PlayerId) -> Option<usize> {
        let holds = |it: &Epilogue| self.for_player(player).allow(&it.condition);
        self.release.town.epilogues.iter().position(holds)
    }

    /// Which way a turning point went, if it has fired.
    pub fn turn_taken(&self, point: &TurningPointId) -> Option<Branch> {
        self.world.story.fired.get(point).copied()
    }
}

/// Does whatever the time has come for. Doing so twice does no harm.
pub(super) fn keep_time(game: &mut Game) {
    votes::keep_time(game);
    let release = game.release.clone();
    release.town.turning_points.iter().for_each(|point| test(game, point));
}

/// Tests those that read a fact which has changed.
pub(super) fn follow(game: &mut Game, changed: &Fact) {
    let release = game.release.clone();
    for point in release.triggers.reading(changed).iter().filter_map(|it| release.turning_point(it))
    {
        test(game, point);
    }
}

/// For what must wait until the story has turned as far as it will.
pub(super) fn follow_changes(game: &mut Game) {
    while let Some(changed) = game.turn.changed.pop_first() {
        follow(game, &changed);
    }
}

fn test(game: &mut Game, point: &TurningPoint) {
    if game.world.story.fired.contains_key(&point.id) {
        return;
    }
    let branch = match point.at.map(|at| game.release.day().time(at) <= game.game_time()) {
        Some(false) => return,
        _ if game.for_town().allow(&point.condition) => Branch::Held,
        Some(true) => Branch::Otherwise,
        None => return,
    };
    game.world.story.fired.insert(point.id.clone(), branch);
    game.turn.changed.insert(Fact::Happened(point.id.clone()));
    game.announce(Happening::Turned { point: point.id.clone(), branch });
    if let Some(consequence) = point.consequence(branch) {
        let story = &mut game.world.story;
        story.doors.extend(consequence.open.iter().map(|it| (it.clone(), Door::Open)));
        story.doors.extend(consequence.close.iter().map(|it| (it.clone(), Door::Shut)));
        story.announcements.push_back(Announcement::Turn(point.id.clone(), branch));
        if consequence.caption.is_some() {
            story.caption = Some(Caption::Turn(point.id.clone(), branch));
        }
        game.turn.is_the_end |= consequence.ends;
        qualities::change(game, None, &consequence.changes);
    }
}

/// Even a silent one may have brought something into reach.
pub(super) fn announce_to(game: &mut Game, player: PlayerId, announcement: Announcement) {
    if let Announcement::Turn(point, branch) = announcement
        && game.players[player].is_playing()
        && let Some(consequence) =
            game.release.turning_point(&point).and_then(|it| it.consequence(branch))
        && consequence.text.is_some()
    {
        game.emit(player, Happening::HeardOfTurn { point, branch });
    }
    game.review_later(player);
}

/// Counts the votes that are still open, and settles the ending.
pub(super) fn conclude(game: &mut Game) {
    keep_time(game);
    follow_changes(game);
    let mut endings = game.release.town.endings.iter();
    if let Some(ending) = endings.find(|it| game.for_town().allow(&it.condition)) {
        let ending = ending.id.clone();
        game.world.story.ending = Some(ending.clone());
        game.announce(Happening::EndingReached { ending });
    }
}
