//! How many have played lately, counted by the game hour of their last text.

use super::Game;
use crate::ids::PlayerId;
use crate::time::Span;
use crate::town::Fact;

impl Game {
    /// What `players` stands for in a condition.
    pub fn turnout(&self) -> u32 {
        let rule = self.release.town.turnout;
        let lately = self.index.turnout.range(hour(self).saturating_sub(rule.lately)..);
        lately.map(|(_, players)| players).sum::<u32>().max(rule.at_least)
    }
}

pub(super) fn count(game: &mut Game, player: PlayerId) {
    let now = hour(game);
    let before = game.players.edit(player).texting.last_hour.replace(now);
    if before != Some(now) {
        let turnout = &mut game.index.turnout;
        *turnout.entry(now).or_default() += 1;
        if let Some(before) = before {
            turnout.entry(before).and_modify(|players| *players -= 1);
            turnout.retain(|_, players| *players > 0);
        }
        game.turn.changed.insert(Fact::Players);
    }
}

fn hour(game: &Game) -> u8 {
    (game.game_time().0 / Span::hours(1).millis()) as u8
}
