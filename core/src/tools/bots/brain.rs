//! What a bot texts next.

use super::habits::Temperament;
use super::mood::Mood;
use super::typing::Thumbs;
use crate::dice::Dice;
use crate::ids::{DestinationId, PlayerId};
use crate::rules::{Game, Player, Stage};
use crate::town::parser::QuestionId;
use crate::town::{Edition, Keyword, Letter, Thing, ThingKind};

/// Below this a bot looks after itself.
const UNWELL: u8 = 45;

/// A bot, at the moment when it picks up its phone.
pub struct Brain<'a> {
    pub game: &'a Game,
    pub edition: &'a Edition,
    pub me: PlayerId,
    pub player: &'a Player,
    pub temperament: Temperament,
    pub mood: Mood,
    pub dice: &'a mut Dice,
}

impl<'a> Brain<'a> {
    /// `is_spoken_to` is whether someone has just met or addressed it.
    pub fn text(&mut self, is_spoken_to: bool) -> Option<String> {
        let text = self.decide(is_spoken_to)?;
        let is_exact =
            self.edition.town.code_words.iter().any(|it| it.word == text) || text.ends_with('”');
        Some(if is_exact { text } else { self.thumbs().wrap(&text) })
    }

    fn decide(&mut self, is_spoken_to: bool) -> Option<String> {
        let leanings = self.temperament.leanings();
        if let Some(dilemma) = &self.player.dilemma {
            // Some would rather not choose.
            let letter = self.choose(dilemma.as_str(), &self.game.letters_for(self.me))?;
            return self
                .dice
                .chance(85)
                .then(|| self.answer(QuestionId::Dilemma(dilemma.clone()), letter));
        }
        if let Some(vote) = self.vote() {
            return Some(vote);
        } else if is_spoken_to || self.player.is_incapacitated() {
            return self.say().or_else(|| Some(self.command(Keyword::Update, "")));
        }
        let duty = self.dice.chance(leanings.dutiful).then(|| self.tend()).flatten();
        duty.or_else(|| self.look_after_itself())
            .or_else(|| self.pursue_mission())
            .or_else(|| self.run_an_errand())
            .or_else(|| self.whim())
    }

    fn whim(&mut self) -> Option<String> {
        if !self.edition.town.code_words.is_empty() && self.dice.chance(2) {
            return self.send_a_code_word();
        }
        let leanings = self.temperament.leanings();
        let here = self.things_here();
        let only_if = |holds: bool, weight: u32| if holds { 10 * weight } else { 0 };
        let is_there = self.player.journey.is_none();
        let is_holding = self.player.held.is_some();
        let is_waiting = self.is_waiting_on_a_mission();
        let take = only_if(!here.is_empty() && !is_waiting, leanings.take);
        let has = |keyword| self.edition.keyword(keyword).is_some();
        let has_company = !self.game.company(self.me).is_empty();
        let is_with_a_character = !self.game.characters_by(self.me).is_empty();
        let whims = [
            (Some(Keyword::Go), only_if(is_there && !is_waiting, leanings.travel)),
            (Some(Keyword::Say), only_if(has_company, leanings.talk)),
            (Some(Keyword::PickUp), if is_holding { take / 3 } else { take }),
            (Some(Keyword::Use), only_if(is_holding && !is_waiting, leanings.use_it)),
            (Some(Keyword::Update), 10 * leanings.look),
            (Some(Keyword::Drop), only_if(is_holding && !is_waiting, 1) / 2),
            (Some(Keyword::Find), only_if(is_there, 1) / 5),
            (Some(Keyword::Rest), 2),
            (None, 4),
            (Some(Keyword::Help), 1),
            (Some(Keyword::HowToPlay), 8),
            (Some(Keyword::Talk), only_if(is_with_a_character, 12 + leanings.talk)),
            (Some(Keyword::LookAt), only_if(has(Keyword::LookAt), leanings.look) / 2),
            (
                Some(Keyword::Give),
                only_if(
                    has(Keyword::Give)
                        && is_holding
                        && !is_waiting
                        && (has_company || is_with_a_character),
                    2,
                ),
            ),
        ];
        let Some(keyword) = self.dice.weighted(&whims)? else {
            // It forgets the SAY.
            return self.dice.pick(&self.edition.town.bots.sayings).cloned();
        };
        let target: &str = match keyword {
            Keyword::Go => return self.set_off(),
            Keyword::Say => return self.say(),
            Keyword::Talk => return self.converse(),
            Keyword::LookAt => return self.look(),
            Keyword::Give => return self.offer(),
            Keyword::HowToPlay => return self.wonder(),
            Keyword::PickUp => return self.dice.pick(&here).map(|thing| self.take(thing)),
            Keyword::Drop if self.dice.chance(50) => {
                self.edition.keyword(Keyword::It).unwrap_or_default()
            }
            Keyword::Find => {
                let friend = self.dice.pick(&self.player.acquaintances)?.player;
                &self.game.player(friend)?.profile.nickname
            }
            _ => "",
        };
        Some(self.command(keyword, target))
    }

    /// Gives medicine to someone who has collapsed here.
    fn tend(&mut self) -> Option<String> {
        let company = self.game.company(self.me);
        company.iter().find(|&&other| self.game.players[other].is_incapacitated())?;
        self.use_one(|thing| thing.kind == ThingKind::Medicine)
    }

    fn look_after_itself(&mut self) -> Option<String> {
        if self.player.health.value() >= UNWELL
            || self.player.stage() == Some(Stage::Dilemma)
            || self.dice.chance(50)
        {
            return None;
        }
        self.use_one(|thing| thing.kind == ThingKind::Food)
            .or_else(|| self.go(&self.game.release().hospital()?.id))
    }

    pub fn set_off(&mut self) -> Option<String> {
        let destination = self.dice.pick(&self.edition.town.destinations)?;
        self.go(&destination.id).or_else(|| Some(self.command(Keyword::Update, "")))
    }

    /// None if it is there already, or on its way anywhere.
    pub(super) fn go(&mut self, to: &DestinationId) -> Option<String> {
        self.game.spot(self.me).filter(|here| here.destination != *to)?;
        let destination = self.edition.destination(to)?;
        let alias = self.dice.pick(&destination.aliases).map(|alias| alias.as_str());
        let label = destination.label();
        let names = [label, label, &destination.name, alias.unwrap_or(&destination.name)];
        let name = self.dice.pick(&names)?.to_lowercase();
        Some(self.command(Keyword::Go, &name))
    }

    pub(super) fn say(&mut self) -> Option<String> {
        self.game.company(self.me).first()?;
        let saying = self.dice.pick(&self.edition.town.bots.sayings)?;
        Some(self.command(Keyword::Say, saying))
    }

    /// Uses a fitting thing that it holds or sees.
    pub(super) fn use_one(&mut self, fits: impl Fn(&Thing) -> bool) -> Option<String> {
        let thing = self.held().into_iter().chain(self.things_here()).find(|thing| fits(thing))?;
        Some(self.command(Keyword::Use, &thing.name))
    }

    pub(super) fn held(&self) -> Option<&'a Thing> {
        self.edition.thing(self.game.held(self.me)?)
    }

    pub(super) fn things_here(&self) -> Vec<&'a Thing> {
        self.game.things_by(self.me).filter_map(|(id, _)| self.edition.thing(id)).collect()
    }

    pub(super) fn command(&mut self, keyword: Keyword, target: &str) -> String {
        self.thumbs().command(keyword, target)
    }

    fn thumbs(&mut self) -> Thumbs<'_> {
        Thumbs { dice: self.dice, edition: self.edition }
    }

    /// Mostly by its letter, and sometimes by its number or its words.
    pub(super) fn answer(&mut self, question: QuestionId, letter: Letter) -> String {
        let words = match self.dice.below(10) {
            0 => self.game.lexicon().option_words(&question, letter),
            1 if letter == Letter::A => Some("1".to_owned()),
            _ => None,
        };
        words.unwrap_or_else(|| self.command(letter.keyword(), ""))
    }

    /// What a newcomer sends, or their phone.
    fn wonder(&mut self) -> Option<String> {
        use Keyword::{Back, Greeting, HowToPlay, WhatHeld, WhereTo, WhoIsHere};
        match self.dice.pick(&[
            Greeting,
            HowToPlay,
            WhereTo,
            WhatHeld,
            WhoIsHere,
            Back,
            Keyword::Reaction,
        ])? {
            Keyword::Reaction => {
                let text = self.dice.pick(&self.edition.town.bots.sayings)?;
                self.thumbs().reaction(text)
            }
            &keyword => self.thumbs().any(keyword).map(str::to_owned),
        }
    }

    /// Now and then it says in the same text what it will do next.
    fn take(&mut self, thing: &Thing) -> String {
        let take = self.command(Keyword::PickUp, &thing.name);
        let then = match self.dice.below(10) {
            0 => self.edition.keyword(Keyword::It).map(|it| self.command(Keyword::Use, it)),
            1 => self.set_off(),
            _ => None,
        };
        then.map_or(take.clone(), |then| self.thumbs().both(&take, &then))
    }
}
