//! REST.

use crate::ids::PlayerId;
use crate::rules::{Game, resting};
use crate::time::{Span, WallTime};

pub(super) fn rest(game: &mut Game, player: PlayerId, length: Option<Span>) {
    let delays = &game.tuning().delays;
    let until = game.now() + length.unwrap_or(delays.rest).min(delays.longest_rest);
    let hours = &mut game.players.edit(player).hours;
    hours.rest_until = until;
    hours.extra_until = WallTime::default();
    resting::begin_rest(game, player);
    resting::await_change_of_rest(game, player);
}
