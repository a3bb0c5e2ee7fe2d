//! Where characters are, and what they have to say to whom.

use super::{Game, Place, Refusal};
use crate::ids::{CharacterId, DestinationId, PlayerId};
use crate::time::GameTime;
use crate::town::parser::{Noun, Target, Verb};
use crate::town::{Character, Facts, Reaction, Topic};

impl Game {
    /// Those who are with a player.
    pub fn characters_by(&self, player: PlayerId) -> Vec<&Character> {
        if self.release.town.characters.is_empty() || self.place(player) == Place::Offboard {
            return Vec::new();
        }
        let here = self.spot(player);
        let in_scope =
            self.release.character_scopes.current(here.map(|it| &it.destination), self.game_time());
        let mut found =
            Vec::from_iter(in_scope.into_iter().filter_map(|it| self.release.character(it)));
        found.retain(|it| {
            it.side.zip(here).is_none_or(|(side, here)| side == here.side)
                && self.for_player(player).allow(&it.condition)
                && self.has_roamed_to(it, here.map(|it| &it.destination))
        });
        found
    }

    /// The destinations at which a character is just now, from one standpoint.
    pub(crate) fn haunts<'a>(
        &self,
        character: &'a Character,
        facts: &impl Facts,
        time: GameTime,
    ) -> Vec<&'a DestinationId> {
        let scopes =
            character.scopes.iter().filter(|it| facts.day().is_within(it.from, it.to, time));
        let places = scopes.flat_map(|scope| scope.at.iter());
        places
            .filter(|at| {
                facts.allow(&character.condition)
                    && self.release.destination(at).is_some()
                    && self.has_roamed_to(character, Some(at))
            })
            .collect()
    }

    /// One who does not roam is in all of their places at once.
    fn has_roamed_to(&self, character: &Character, at: Option<&DestinationId>) -> bool {
        character.roams.is_none()
            || (at.is_some() && self.world.story.roamers.get(&character.id) == at)
    }

    /// The first reply that holds and is new to the player, or else the one heard longest ago.
    pub(crate) fn reply_to<'a>(
        &self,
        player: PlayerId,
        who: &CharacterId,
        topic: &'a Topic,
    ) -> Option<&'a Reaction> {
        let talk = self.players[player].past.talks.get(who);
        let is_open = self.for_player(player).allow(&topic.condition);
        let holding = topic.replies.iter().filter(|it| is_open && self.can_react(player, it));
        holding.min_by_key(|reply| talk.and_then(|it| it.position(&topic.id, &reply.id)))
    }

    /// What a character offers to talk about: first, those on which they have something new to say.
    pub(crate) fn topics_for<'a>(&self, player: PlayerId, who: &'a Character) -> Vec<&'a Topic> {
        let talk = self.players[player].past.talks.get(&who.id);
        let open = who.topics.iter().filter(|it| !it.secret).filter_map(|topic| {
            let reply = self.reply_to(player, &who.id, topic)?;
            let is_asked =
                talk.is_some_and(|it| it.replies.iter().any(|heard| heard.0 == topic.id));
            Some(((talk.and_then(|it| it.position(&topic.id, &reply.id)), is_asked), topic))
        });
        let mut open = Vec::from_iter(open);
        open.sort_by_key(|(staleness, _)| *staleness);
        open.into_iter().map(|(_, topic)| topic).collect()
    }
}

/// The characters here whom the player may be speaking to. There is at least one.
pub(super) fn addressed(
    game: &Game,
    player: PlayerId,
    target: Target<CharacterId>,
) -> Result<Vec<CharacterId>, Refusal> {
    let here = Vec::from_iter(game.characters_by(player).iter().map(|it| it.id.clone()));
    let named = match target {
        Target::One(one) => vec![one],
        Target::Several(all) => all,
        Target::Missing => here.clone(),
        Target::Unknown => return Err(Refusal::NoSuchPlayer),
    };
    let present = Vec::from_iter(named.iter().filter(|it| here.contains(it)).cloned());
    match named.into_iter().next() {
        _ if !present.is_empty() => Ok(present),
        Some(absent) => Err(Refusal::CharacterElsewhere(absent)),
        None => Err(Refusal::NoTarget(Verb::Talk)),
    }
}

pub(super) fn only(mut characters: Vec<CharacterId>) -> Result<CharacterId, Refusal> {
    match characters.len() {
        1 => Ok(characters.remove(0)),
        _ => Err(Refusal::Ambiguous(
            Verb::Talk,
            characters.into_iter().map(Noun::Character).collect(),
        )),
    }
}
