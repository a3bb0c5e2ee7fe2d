//! How a bot deals with characters, gifts, votes and code words.

use super::brain::Brain;

use crate::ids::DestinationId;
use crate::town::parser::QuestionId;
use crate::town::{Character, Fact, Keyword, Letter, Thing};

/// Where a thing is wanted, and what to text there.
struct Errand<'a> {
    at: DestinationId,
    verb: Keyword,
    to: Option<&'a Character>,
}

impl<'a> Brain<'a> {
    pub(super) fn choose(&mut self, question: &str, letters: &[Letter]) -> Option<Letter> {
        if self.edition.town.is_classic() {
            return self.dice.pick(letters).copied();
        }
        let leanings = letters.iter().map(|&it| (it, self.mood.leaning(question, it)));
        self.dice.weighted(&Vec::from_iter(leanings))
    }

    /// Casts a vote that it has been asked for. Now and then it changes its mind.
    pub(super) fn vote(&mut self) -> Option<String> {
        let vote = self.game.votes_for(self.me).next()?;
        let is_uncast = self.player.past.votes.get(&vote.id)?.is_none();
        self.dice.chance(if is_uncast { 80 } else { 2 }).then_some(())?;
        let letter = self.choose(vote.id.as_str(), &vote.letters())?;
        let letter = self.answer(QuestionId::Vote(vote.id.clone()), letter);
        let is_asked = is_uncast && self.game.ballot(self.me).is_some();
        Some(if is_asked { letter } else { self.command(Keyword::Vote, &letter) })
    }

    /// Greets a character, or asks one whom it has greeted about something.
    pub(super) fn converse(&mut self) -> Option<String> {
        let here = self.game.characters_by(self.me);
        let who = self.edition.character(&self.dice.pick(&here)?.id)?;
        let name = who.name.to_lowercase();
        if self.player.texting.spoke_to.as_ref() != Some(&who.id) {
            return Some(self.command(Keyword::Talk, &name));
        }
        let named = self.game.topics_for(self.me, who);
        let topic =
            if self.dice.chance(60) { named.first().copied() } else { self.dice.pick(&who.topics) };
        let about = self.edition.keyword(Keyword::About)?;
        let whom = if self.dice.chance(50) { &name } else { "" };
        let question = [whom, about, &topic?.name].join(&self.edition.grammar.space);
        Some(self.command(Keyword::Ask, question.trim()))
    }

    pub(super) fn look(&mut self) -> Option<String> {
        let things = self.held().into_iter().chain(self.things_here()).map(|it| it.name.as_str());
        let sight = *self.dice.pick(&Vec::from_iter(things.chain(self.names_here())))?;
        Some(self.command(Keyword::LookAt, sight))
    }

    /// Offers what it holds to anyone who is here.
    pub(super) fn offer(&mut self) -> Option<String> {
        let name = *self.dice.pick(&self.names_here())?;
        self.give_to(name)
    }

    fn names_here(&self) -> Vec<&'a str> {
        let game = self.game;
        let characters = game.characters_by(self.me).into_iter().map(|it| it.name.as_str());
        let players =
            game.company(self.me).into_iter().map(|it| &*game.players[it].profile.nickname);
        characters.chain(players).collect()
    }

    /// It has read a poster.
    pub(super) fn send_a_code_word(&mut self) -> Option<String> {
        let code_word = self.dice.pick(&self.edition.town.code_words)?;
        self.game.is_code_word_live(self.me, &code_word.id()).then(|| code_word.word.clone())
    }

    /// Takes a thing to where the town wants it. It reads the reactions, as a person reads the hints.
    pub(super) fn run_an_errand(&mut self) -> Option<String> {
        let here = &self.game.spot(self.me).filter(|_| self.player.mission.is_none())?.destination;
        let mut things = self.held().into_iter().chain(self.things_here());
        let (thing, errands) =
            things.find_map(|it| Some((it, self.errands(it))).filter(|it| !it.1.is_empty()))?;
        let is_held = self.game.held(self.me) == Some(&thing.id);
        let nearest = errands.iter().find(|it| it.at == *here);
        self.dice
            .chance(if is_held && nearest.is_some() { 80 } else { self.mood.zeal() / 2 })
            .then_some(())?;
        match nearest {
            _ if !is_held => Some(self.command(Keyword::PickUp, &thing.name)),
            Some(Errand { to: Some(character), .. }) => self.give_to(&character.name),
            Some(errand) => Some(self.command(errand.verb, "")),
            None => {
                let errand = self.dice.pick(&errands)?;
                self.go(&errand.at)
            }
        }
    }

    fn errands(&self, thing: &'a Thing) -> Vec<Errand<'a>> {
        let game = self.game;
        let mut errands = Vec::new();
        for drop in thing.drops.iter().filter(|it| game.can_react(self.me, &it.reaction)) {
            errands.extend(drop.at.iter().map(|at| Errand {
                at: at.clone(),
                verb: Keyword::Drop,
                to: None,
            }));
        }
        for special in thing.uses.iter().map(|it| &it.reaction) {
            let at = special
                .condition
                .as_ref()
                .and_then(|it| it.demand_of(&Fact::Place))
                .map(DestinationId::from);
            // A use that is tied to a place is most often the way into it.
            let barred = at.filter(|at| {
                game.release().destination(at).is_some() && game.is_barred(self.me, at)
            });
            errands.extend(barred.map(|at| Errand { at, verb: Keyword::Use, to: None }));
        }
        for character in game.characters_by(self.me) {
            let mut gifts = character.gifts.iter().filter(|it| it.taken && it.thing.is_some());
            if gifts.any(|it| it.is_of(&thing.id) && game.can_react(self.me, &it.reaction)) {
                let here = game.spot(self.me).map(|it| it.destination.clone());
                let to = self.edition.character(&character.id);
                errands.extend(here.map(|at| Errand { at, verb: Keyword::Give, to }));
            }
        }
        errands
    }

    fn give_to(&mut self, name: &str) -> Option<String> {
        let words = [&self.held()?.name, self.edition.keyword(Keyword::Recipient)?, name];
        Some(self.command(Keyword::Give, &words.join(&self.edition.grammar.space)))
    }
}
