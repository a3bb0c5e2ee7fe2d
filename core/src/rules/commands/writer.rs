//! A player's situation, as the parser asks about it.

use super::code_word;
use crate::ids::{CharacterId, CodeWordId, DestinationId, PlayerId, ThingId};
use crate::rules::Game;
use crate::town::parser::{Noun, Question, QuestionId, Recall, Situation, Verb};
use crate::town::{Pronouns, Side};

/// A typo in a name is matched against this many of the players at a destination.
const PLAYERS_ABOUT: usize = 200;

pub(super) struct Writer<'a> {
    pub game: &'a Game,
    pub player: PlayerId,
}

impl Situation for Writer<'_> {
    fn in_reach(&self, thing: &ThingId) -> bool {
        self.held() == Some(thing) || self.game.lying_by(self.player, thing).is_some()
    }

    fn held(&self) -> Option<&ThingId> {
        self.game.held(self.player)
    }

    fn lying(&self) -> Vec<ThingId> {
        self.game.things_by(self.player).map(|(thing, _)| thing.clone()).collect()
    }

    fn writer(&self) -> Option<PlayerId> {
        Some(self.player)
    }

    fn player_named(&self, key: &str) -> Option<PlayerId> {
        self.game.player_keyed(key)
    }

    fn players_about(&self) -> Vec<(PlayerId, &str)> {
        let game = self.game;
        let writer = &self.game.players[self.player];
        let here = self.here().into_iter().flat_map(|it| game.active_at(it, &Side::BOTH));
        let known = writer.acquaintances.iter().map(|it| it.player).chain(writer.in_need());
        let about = known
            .chain(here.take(PLAYERS_ABOUT))
            .filter(|&id| id != self.player && game.may_mix(self.player, id));
        let profiles = about.map(|id| (id, &game.players[id].profile));
        profiles.flat_map(|(id, it)| [(id, &*it.nickname), (id, &*it.spelling)]).collect()
    }

    fn company(&self) -> Vec<PlayerId> {
        self.game.company(self.player)
    }

    fn characters_here(&self) -> Vec<CharacterId> {
        self.game.characters_by(self.player).iter().map(|it| it.id.clone()).collect()
    }

    fn pronouns_of(&self, person: &Noun) -> Pronouns {
        match person {
            Noun::Player(id) => self.game.player(*id).map(|it| it.profile.pronouns),
            Noun::Character(id) => self.game.release.character(id).map(|it| it.pronouns),
            Noun::Destination(_) | Noun::Thing(_) => None,
        }
        .unwrap_or_default()
    }

    fn here(&self) -> Option<&DestinationId> {
        self.game.spot(self.player).map(|spot| &spot.destination)
    }

    fn asked(&self) -> Option<Verb> {
        self.game.players[self.player].texting.asked
    }

    fn recall(&self) -> &Recall {
        &self.game.players[self.player].texting.recall
    }

    fn question(&self) -> Option<Question> {
        let Self { game, player } = *self;
        match &game.players[player].dilemma {
            Some(id) => {
                Some(Question::new(QuestionId::Dilemma(id.clone()), game.letters_for(player)))
            }
            None => game.ballot(player).map(Question::of_vote),
        }
    }

    fn vote(&self) -> Option<Question> {
        let Self { game, player } = *self;
        game.ballot(player).or_else(|| game.votes_for(player).next()).map(Question::of_vote)
    }

    fn may_send(&self, id: &CodeWordId) -> bool {
        self.game.is_code_word_live(self.player, id)
            || code_word::ensure_unused(self.game, self.player, id).is_err()
    }
}
