//! Applying an effect.

use crate::game::{Arrival, Cast, Game, Happening, Spot};
use crate::ids::PlayerId;
use crate::town::{Effect, EffectRef, Side};

/// A description keeps this many additions, so that it stays short enough for a text.
const MOST_ADDITIONS: usize = 2;

impl Game {
    pub(super) fn affect_all(&mut self, players: &[PlayerId], effect: &EffectRef, cast: &Cast) {
        for &player in players {
            self.affect(player, effect.clone(), cast);
        }
    }

    /// Whether the effect reached the player.
    pub(super) fn affect(&mut self, player: PlayerId, reference: EffectRef, cast: &Cast) -> bool {
        let release = self.release.clone();
        let Some(effect) = release.effect(&reference).filter(|_| self.players[player].is_active())
        else {
            return false;
        };
        if effect.is_harmful() && self.is_dormant(player) {
            self.emit(player, Happening::Spared { effect: reference });
            return false;
        }
        self.change_looks(player, effect, &reference);
        self.emit(player, Happening::Affected { effect: reference, cast: cast.clone() });
        if let Some(side) = effect.moves {
            self.move_to_side(player, side);
        }
        if let Some(change) = effect.health {
            let health =
                self.players[player].health.after(change.into(), effect.floor, effect.ceiling);
            self.set_health(player, health, Some(cast.player).filter(|&by| by != player));
        }
        true
    }

    fn change_looks(&mut self, player: PlayerId, effect: &Effect, reference: &EffectRef) {
        let is_added_anew = effect.description_add.is_some()
            && !self.players[player].looks.added.contains(reference);
        if effect.description.is_none() && !is_added_anew {
            return;
        }
        let looks = &mut self.players.edit(player).looks;
        looks.version = looks.version.wrapping_add(1);
        if effect.description.is_some() {
            (looks.replaced, looks.added) = (Some(reference.clone()), Vec::new());
        }
        if effect.description_add.is_some() {
            looks.added.push(reference.clone());
            looks.added.drain(..looks.added.len().saturating_sub(MOST_ADDITIONS));
        }
    }

    fn move_to_side(&mut self, player: PlayerId, side: Side) {
        let Some(here) = self.spot(player).filter(|here| here.side != side) else { return };
        if self.release.destination(&here.destination).is_some_and(|it| it.has_inside()) {
            self.shift(player, &Spot::new(&here.destination, side), Arrival::Moved);
        }
    }
}
