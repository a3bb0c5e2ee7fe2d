//! Dilemmas: one at a time, and each only once.

use super::{Game, Happening, Stage, TimerKind};
use crate::ids::{DestinationId, DilemmaId, PlayerId};
use crate::town::{Chance, Dilemma, Facts, Letter, Response, Source};

impl Game {
    /// Those that the hub's draw could give: for a destination, or with none on the way.
    pub(super) fn dilemmas_for(
        &self,
        player: PlayerId,
        place: Option<&DestinationId>,
    ) -> Vec<DilemmaId> {
        self.dilemmas_in_scope(player, place, |chance| {
            place.is_none() || chance == Some(Chance::Draw)
        })
    }

    /// Those that hold for the player, and that they have not had.
    pub(super) fn dilemmas_in_scope(
        &self,
        player: PlayerId,
        place: Option<&DestinationId>,
        comes_so: impl Fn(Option<Chance>) -> bool,
    ) -> Vec<DilemmaId> {
        let had = &self.players[player].past.dilemmas;
        let current = self.release.dilemma_scopes.current(place, self.game_time()).into_iter();
        let new =
            current.filter(|id| !had.contains_key(id)).filter_map(|id| self.release.dilemma(id));
        let fitting = new.filter(|it| comes_so(it.chance) && self.can_be_asked(player, it));
        fitting.map(|it| it.id.clone()).collect()
    }

    /// Whether its `if` holds, and that of at least one option.
    pub(super) fn can_be_asked(&self, player: PlayerId, dilemma: &Dilemma) -> bool {
        let facts = self.for_player(player);
        let mut options = dilemma.letters().filter_map(|it| dilemma.option(it)).peekable();
        facts.allow(&dilemma.condition)
            && (options.peek().is_none() || options.any(|it| facts.allow(&it.condition)))
    }

    /// The letters that the player's open dilemma offers them.
    pub fn letters_for(&self, player: PlayerId) -> Vec<Letter> {
        let dilemma = self.players[player].dilemma.as_ref().and_then(|id| self.release.dilemma(id));
        let is_offered = |&letter: &Letter| {
            dilemma
                .and_then(|it| it.option(letter))
                .is_some_and(|it| self.for_player(player).allow(&it.condition))
        };
        Letter::ALL.into_iter().filter(is_offered).collect()
    }

    pub(super) fn give_dilemma(&mut self, player: PlayerId, dilemma: &DilemmaId) {
        if self.players[player].past.dilemmas.contains_key(dilemma) {
            return;
        }
        self.default_dilemma(player);
        if !self.players[player].is_active() {
            return;
        }
        let record = self.players.edit(player);
        record.past.dilemmas.insert(dilemma.clone(), None);
        record.ballot = None;
        record.texting.recall.choices.clear();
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
    game.players.edit(player).past.dilemmas.insert(dilemma.clone(), Some(response));
    game.review_later(player);
    game.stop_timer(player, TimerKind::Dilemma);
    if game.players[player].stage() == Some(Stage::Dilemma) {
        game.set_stage(player, Stage::Quiet, Some(game.tuning().delays.after_dilemma));
    }
    game.emit(player, Happening::DilemmaAnswered { dilemma: dilemma.clone(), response });
    game.affect_alone(player, &Source::Response(dilemma, response));
}
