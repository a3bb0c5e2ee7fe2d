//! The words that a game knows: its town's, and those that staff have taught it.

use std::sync::Arc;

use super::{Game, Happening, Rejection};
use crate::ids::PlayerId;
use crate::sms;
use crate::town::parser::{Alias, Lexicon, Noun, Unteachable, name_key};

impl Game {
    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    /// The latest last.
    pub fn taught(&self) -> &[Alias] {
        &self.world.taught
    }

    /// Where players can see the map, if the host has said.
    pub fn map_link(&self) -> Option<&str> {
        self.world.map_link.as_deref()
    }

    pub(super) fn relearn(&mut self) {
        self.lexicon = self.release.lexicon_with(&self.world.taught);
    }

    /// `It` and `there` mean what a player last read, so the parser is told what texts have named.
    pub(crate) fn note_named(&mut self, player: PlayerId, named: Vec<Noun>, is_reply: bool) {
        self.players.edit(player).texting.recall.note_text(named, is_reply);
    }
}

pub(super) fn teach(game: &mut Game, alias: &Alias) -> Result<(), Rejection> {
    let alias = Alias { words: sms::tidy(&alias.words), means: alias.means.clone() };
    let objection = match () {
        () if game.world.taught.len() >= Alias::MOST => Some(Unteachable::TooMany),
        () if game.player_named(&alias.words).is_some() => Some(Unteachable::Nickname),
        () => game.release.objection_to_alias(&game.lexicon, &alias),
    };
    if let Some(objection) = objection {
        return Err(objection.into());
    }
    game.world.taught.push(alias);
    game.relearn();
    game.announce(Happening::Taught);
    Ok(())
}

pub(super) fn unteach(game: &mut Game, words: &str) {
    game.world.taught.retain(|it| name_key(&it.words) != name_key(words));
    game.relearn();
    game.announce(Happening::Taught);
}
