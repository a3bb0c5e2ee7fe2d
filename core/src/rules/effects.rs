//! Applying an effect.

use super::{Arrival, Cast, Game, Happening, Spot, qualities};
use crate::ids::PlayerId;
use crate::town::{Audience, Effect, EffectRef, Side, Source};

/// A description keeps this many additions, so that it stays short enough for a text.
const MOST_ADDITIONS: usize = 2;

impl Game {
    /// The bystanders and then those nearby, bar `subjects`, each with their audience. Effects move
    /// people about, so these are settled before the first is applied.
    pub(super) fn onlookers(
        &self,
        player: PlayerId,
        subjects: &[PlayerId],
        source: &Source,
    ) -> Vec<(PlayerId, Audience)> {
        let reaches_nearby = self.release.effect(&source.on(Audience::Nearby)).is_some();
        let nearby = if reaches_nearby { self.nearby(player) } else { Vec::new() };
        let bystanders = self.company(player).into_iter().map(|it| (it, Audience::Bystanders));
        let all = bystanders.chain(nearby.into_iter().map(|it| (it, Audience::Nearby)));
        all.filter(|(it, _)| !subjects.contains(it)).collect()
    }

    /// For content that is about nobody else.
    pub(super) fn affect_alone(&mut self, player: PlayerId, source: &Source) -> bool {
        let cast = Cast { player, subject: None, thing: None };
        self.affect(player, source.on(Audience::Player), &cast)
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
        change_looks(self, player, effect, &reference);
        self.emit(player, Happening::Affected { effect: reference, cast: cast.clone() });
        qualities::change(self, Some(player), &effect.changes);
        if effect.lets_go {
            self.let_go(player);
        }
        if let Some(side) = effect.moves {
            move_to_side(self, player, side);
        }
        if let Some(change) = effect.health {
            let health =
                self.players[player].health.after(change.into(), effect.floor, effect.ceiling);
            self.set_health(player, health, Some(cast.player).filter(|&by| by != player));
        }
        true
    }
}

fn change_looks(game: &mut Game, player: PlayerId, effect: &Effect, reference: &EffectRef) {
    let is_added_anew =
        effect.description_add.is_some() && !game.players[player].looks.added.contains(reference);
    if effect.description.is_none() && !is_added_anew {
        return;
    }
    let looks = &mut game.players.edit(player).looks;
    looks.version = looks.version.wrapping_add(1);
    if effect.description.is_some() {
        looks.replaced = Some(reference.clone());
        looks.added = Vec::new();
    }
    if effect.description_add.is_some() {
        looks.added.push(reference.clone());
        looks.added.drain(..looks.added.len().saturating_sub(MOST_ADDITIONS));
    }
}

fn move_to_side(game: &mut Game, player: PlayerId, side: Side) {
    let Some(here) = game.spot(player).filter(|here| here.side != side) else { return };
    if game.release.has_inside(&here.destination) {
        game.shift(player, &Spot::new(&here.destination, side), Arrival::Moved);
    }
}
