//! Dilemmas: one at a time, and each only once.

use super::{Game, Happening, Stage, TimerKind};
use crate::ids::{DestinationId, DilemmaId, PlayerId};
use crate::town::{Response, Source};

impl Game {
    /// Those in scope at a destination, or with none in the hub, that the player has not had.
    pub(super) fn dilemmas_for(
        &self,
        player: PlayerId,
        place: Option<&DestinationId>,
    ) -> Vec<DilemmaId> {
        let had = &self.players[player].past.dilemmas;
        let current = self.release.dilemma_scopes.current(place, self.game_time());
        current.into_iter().filter(|dilemma| !had.contains(dilemma)).cloned().collect()
    }

    pub(super) fn give_dilemma(&mut self, player: PlayerId, dilemma: &DilemmaId) {
        if self.players[player].past.dilemmas.contains(dilemma) {
            return;
        }
        self.default_dilemma(player);
        if !self.players[player].is_active() {
            return;
        }
        let record = self.players.edit(player);
        record.past.dilemmas.insert(dilemma.clone());
        record.dilemma = Some(dilemma.clone());
        self.emit(player, Happening::DilemmaGiven { dilemma: dilemma.clone() });
        await_answer(self, player, dilemma);
        self.affect_alone(player, &Source::Dilemma(dilemma.clone()));
    }

    pub(crate) fn ask_dilemma_again(&mut self, player: PlayerId) {
        if let Some(dilemma) = self.players[player].dilemma.clone() {
            await_answer(self, player, &dilemma);
            self.emit(player, Happening::DilemmaAskedAgain { dilemma });
        }
    }

    pub(crate) fn start_dilemma_timer(&mut self, player: PlayerId, dilemma: &DilemmaId) {
        let record = &self.players[player];
        let is_waiting = record.is_active() && record.dilemma.as_ref() == Some(dilemma);
        if is_waiting && self.time_left(player, TimerKind::Dilemma).is_none() {
            self.start_timer(player, TimerKind::Dilemma, self.tuning().delays.dilemma);
        }
    }

    /// Applies the default response, if a dilemma is open.
    pub(super) fn default_dilemma(&mut self, player: PlayerId) {
        respond(self, player, Response::Default);
    }
}

/// The time runs from when the question leaves. A dormant player is sent none, so theirs
/// runs from now.
fn await_answer(game: &mut Game, player: PlayerId, dilemma: &DilemmaId) {
    game.stop_timer(player, TimerKind::Dilemma);
    if game.is_dormant(player) {
        game.start_dilemma_timer(player, dilemma);
    }
}

/// A question that was put on the road does not follow someone who is carried off it.
pub(super) fn leave_hub_dilemma(game: &mut Game, player: PlayerId) {
    if game.players[player].stage() == Some(Stage::Dilemma) {
        game.default_dilemma(player);
    }
}

pub(super) fn respond(game: &mut Game, player: PlayerId, response: Response) {
    let Some(dilemma) = game.players.edit(player).dilemma.take() else { return };
    game.stop_timer(player, TimerKind::Dilemma);
    if game.players[player].stage() == Some(Stage::Dilemma) {
        game.set_stage(player, Stage::Quiet, Some(game.tuning().delays.after_dilemma));
    }
    game.emit(player, Happening::DilemmaAnswered { dilemma: dilemma.clone(), response });
    game.affect_alone(player, &Source::Response(dilemma, response));
}
