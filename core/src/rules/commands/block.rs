//! BLOCK.

use crate::ids::PlayerId;
use crate::rules::{Game, Happening, Refusal, Status, safety};
use crate::town::parser::Verb;

/// Blocks are never forgotten, so their number has a limit instead.
const MOST_BLOCKS: u32 = 200;

pub(super) fn block(game: &mut Game, player: PlayerId, other: PlayerId) -> Result<(), Refusal> {
    if other == player {
        return Err(Refusal::NoTarget(Verb::Block));
    } else if matches!(game.players[other].status, Status::Registered | Status::Approved) {
        return Err(Refusal::NobodyToBlock);
    }
    if !game.players[player].apart_from.contains(&other) {
        if game.players[player].past.blocks >= MOST_BLOCKS {
            return Err(Refusal::BlockedTooMany);
        }
        game.players.edit(other).apart_from.insert(player);
        let record = game.players.edit(player);
        record.apart_from.insert(other);
        record.past.blocks += 1;
    }
    game.emit(player, Happening::Blocked { other });
    safety::separate(game, player, other);
    Ok(())
}
