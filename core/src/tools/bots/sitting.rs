//! How a bot plays a hosted run, at which everyone is in one room and attends throughout.

use serde::Deserialize;

use super::brain::Brain;
use super::habits::Temperament;
use crate::dice::Fingerprint;
use crate::ids::{DestinationId, QualityId};
use crate::town::{Changes, Errand, Keyword, Level, Thing, Vote};

/// Whether bots play for the whole room or for their own score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conduct {
    #[default]
    Mixed,
    Cooperative,
    Selfish,
}

impl Conduct {
    fn is_selfish(self, temperament: Temperament) -> bool {
        let is_so_inclined = matches!(temperament, Temperament::Troublemaker | Temperament::Lurker);
        self == Self::Selfish || (self == Self::Mixed && is_so_inclined)
    }
}

impl<'a> Brain<'a> {
    pub(super) fn play_along(&mut self, conduct: Conduct) -> Option<String> {
        if self.player.dilemma.is_some() {
            return self.text(false);
        } else if let Some(vote) = self.game.uncast_vote(self.me) {
            return self.take_sides(vote, conduct);
        } else if let Some((word, _)) = self.game.buttons(self.me).next() {
            return self.dice.chance(20).then_some(word);
        }
        self.fetch_and_carry(conduct.is_selfish(self.temperament))
    }

    /// A few sit each question out, and some have worked out how to be with the most.
    fn take_sides(&mut self, vote: &Vote, conduct: Conduct) -> Option<String> {
        let is_absent = Fingerprint::default().text(&vote.id).number(self.me.0).value() % 13 == 0;
        (!is_absent && self.dice.chance(70)).then_some(())?;
        let is_herding = conduct == Conduct::Cooperative || self.dice.chance(15);
        let safest = vote.options().max_by_key(|(_, it)| self.company_after(&it.changes));
        let letter = match safest.filter(|_| is_herding) {
            Some((letter, _)) => letter,
            None => self.choose(vote.id.as_str(), &vote.letters())?,
        };
        Some(self.edition.command(letter.keyword(), ""))
    }

    /// The size of the team that it would be in.
    fn company_after(&self, changes: &Changes) -> Option<u32> {
        let id = self.edition.town.stage.as_ref()?.teams.as_ref()?;
        let copied = || self.game.quality(Some(self.me), changes.copy.get(id).unwrap_or(id));
        let Level::Word(word) = changes.set.get(id).cloned().or_else(copied)? else { return None };
        Some(self.game.heads(id, &word.as_str().into()))
    }

    fn fetch_and_carry(&mut self, is_selfish: bool) -> Option<String> {
        let game = self.game;
        let here = &game.spot(self.me)?.destination;
        let mut ways = game.ways_from(here);
        if !self.edition.town.map.dark {
            ways.extend(
                self.edition
                    .town
                    .destinations
                    .iter()
                    .map(|it| (it.id.clone(), u32::from(it.id != *here))),
            );
        }
        ways.retain(|room, _| room == here || !game.is_barred(self.me, room));
        let stage = self.edition.town.stage.as_ref();
        let score = stage.and_then(|it| it.score.as_ref());
        let scores = |errand: &Errand<'_>| errand.changes.targets().any(|it| Some(it) == score);
        let errand = |thing: &'a Thing| {
            let open = thing
                .errands()
                .into_iter()
                .filter(|it| ways.contains_key(&it.at) && game.is_lit(&it.at));
            open.filter(|it| scores(it) || !is_selfish).min_by_key(scores)
        };
        if let Some(Errand { at, verb, .. }) = self.held().and_then(errand) {
            return if at == *here { Some(self.command(verb, "")) } else { self.go(&at) };
        }
        let sought = if is_selfish { score } else { stage.and_then(|it| it.collection.as_ref()) };
        let worth = |room: &DestinationId, thing: &'a Thing| {
            errand(thing).map(|_| {
                if sought.is_some_and(|it| self.may_add_to(it, thing, room)) { 60 } else { 4 }
            })
        };
        let is_guarded = game.characters_by(self.me).iter().any(|it| it.guards);
        let choices =
            ways.iter().filter(|it| it.0 != here || !is_guarded).filter_map(|(room, &steps)| {
                let best = game
                    .lying_in(room)
                    .filter_map(|it| Some((worth(room, it)?, Some(it))))
                    .max_by_key(|it| it.0);
                let (worth, thing) = if game.is_lit(room) { best? } else { (30, None) };
                // What is at hand is worth more than the same a walk away.
                Some(((room, thing), u32::checked_div(worth * 100, steps).unwrap_or(worth * 2_000)))
            });
        match self.dice.weighted(&Vec::from_iter(choices))? {
            (room, Some(thing)) if room == here => Some(self.command(Keyword::PickUp, &thing.name)),
            (room, _) => self.go(room),
        }
    }

    /// As a person would know from the room's description, and from what the screen lacks.
    fn may_add_to(&self, collection: &QualityId, thing: &Thing, room: &DestinationId) -> bool {
        let collected = self.game.collected(Some(self.me), collection);
        thing.spawns.iter().filter(|it| it.at == *room).any(|spawn| {
            let is_new = |id: &QualityId| {
                self.game
                    .dealt_at(Some(spawn), id)
                    .into_iter()
                    .any(|it| !collected.contains(&(id.clone(), it.clone())))
            };
            thing.carries.iter().any(is_new)
        })
    }
}
