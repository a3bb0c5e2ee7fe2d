//! A code word, texted alone.

use crate::ids::{CodeWordId, PlayerId};
use crate::rules::{Game, Happening, Refusal, reactions};
use crate::town::{Owner, Source};

impl Game {
    /// Whether it would work. If not, and it has not been used, nothing shows that it is one.
    pub(crate) fn is_code_word_live(&self, player: PlayerId, id: &CodeWordId) -> bool {
        self.release.code_word(id).is_some_and(|it| {
            self.release.day().is_within(it.from, it.to, self.game_time())
                && self.can_react(player, &it.reaction)
                && ensure_unused(self, player, id).is_ok()
        })
    }
}

pub(super) fn ensure_unused(game: &Game, player: PlayerId, id: &CodeWordId) -> Result<(), Refusal> {
    if game.players[player].past.code_words.contains(id) {
        Err(Refusal::CodeWordUsed)
    } else if game.world.story.code_words.contains(id) {
        Err(Refusal::CodeWordTaken)
    } else {
        Ok(())
    }
}

pub(super) fn send(game: &mut Game, player: PlayerId, id: CodeWordId) -> Result<(), Refusal> {
    ensure_unused(game, player, &id)?;
    if game.release.code_word(&id).is_some_and(|it| it.once_for == Owner::Town) {
        game.world.story.code_words.insert(id.clone());
    }
    game.players.edit(player).past.code_words.insert(id.clone());
    game.emit(player, Happening::FoundCodeWord { code_word: id.clone() });
    reactions::react(game, player, &Source::CodeWord(id), None);
    Ok(())
}
