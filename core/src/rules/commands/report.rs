//! REPORT.

use crate::ids::PlayerId;
use crate::rules::{Game, Happening};
use crate::sms;

pub(super) fn report(game: &mut Game, player: PlayerId, words: &str) {
    let heard = game.players[player].past.heard.iter().copied().collect();
    game.emit(player, Happening::Reported { words: sms::tidy(words), heard });
}
