//! Dilemmas: one at a time, and each only once.

use crate::game::{Cast, Game, Happening, Refusal, Stage, TimerKind};
use crate::ids::{DestinationId, DilemmaId, PlayerId};
use crate::town::{Audience, Letter, Response, Source};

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
        self.await_answer(player, dilemma);
        self.affect(
            player,
            Source::Dilemma(dilemma.clone()).on(Audience::Player),
            &Cast::alone(player),
        );
    }

    pub(in crate::game) fn ask_dilemma_again(&mut self, player: PlayerId) {
        if let Some(dilemma) = self.players[player].dilemma.clone() {
            self.await_answer(player, &dilemma);
            self.emit(player, Happening::DilemmaAskedAgain { dilemma });
        }
    }

    /// The time runs from when the question leaves. A dormant player is sent none, so theirs
    /// runs from now.
    fn await_answer(&mut self, player: PlayerId, dilemma: &DilemmaId) {
        self.stop_timer(player, TimerKind::Dilemma);
        if self.is_dormant(player) {
            self.start_dilemma_timer(player, dilemma);
        }
    }

    pub(in crate::game) fn start_dilemma_timer(&mut self, player: PlayerId, dilemma: &DilemmaId) {
        let record = &self.players[player];
        let is_waiting = record.is_active() && record.dilemma.as_ref() == Some(dilemma);
        if is_waiting && self.time_left(player, TimerKind::Dilemma).is_none() {
            self.start_timer(player, TimerKind::Dilemma, self.tuning().delays.dilemma);
        }
    }

    pub(super) fn answer(
        &mut self,
        player: PlayerId,
        letter: Option<Letter>,
    ) -> Result<(), Refusal> {
        let id = self.players[player].dilemma.as_ref().ok_or(Refusal::NoDilemma)?;
        let is_offered = |&chosen: &Response| {
            self.release.dilemma(id).is_some_and(|it| it.response(chosen).is_some())
        };
        self.respond(
            player,
            letter.map(Response::Chosen).filter(is_offered).unwrap_or(Response::Default),
        );
        Ok(())
    }

    /// Applies the default response, if a dilemma is open.
    pub(in crate::game) fn default_dilemma(&mut self, player: PlayerId) {
        self.respond(player, Response::Default);
    }

    /// A question that was put on the road does not follow someone who is carried off it.
    pub(super) fn leave_hub_dilemma(&mut self, player: PlayerId) {
        if self.players[player].stage() == Some(Stage::Dilemma) {
            self.default_dilemma(player);
        }
    }

    fn respond(&mut self, player: PlayerId, response: Response) {
        let Some(dilemma) = self.players.edit(player).dilemma.take() else { return };
        self.stop_timer(player, TimerKind::Dilemma);
        if self.players[player].stage() == Some(Stage::Dilemma) {
            self.set_stage(player, Stage::Quiet, Some(self.tuning().delays.after_dilemma));
        }
        self.emit(player, Happening::DilemmaAnswered { dilemma: dilemma.clone(), response });
        self.affect(
            player,
            Source::Response(dilemma, response).on(Audience::Player),
            &Cast::alone(player),
        );
    }
}
