//! Lists of players and things, which shrink to fit.

use std::borrow::Borrow;
use std::cmp::Reverse;

use super::Prose;
use super::mind::{Draft, Known};
use super::page::Page;
use crate::ids::{PlayerId, ThingId};
use crate::rules::acquaintance;
use crate::town::{Cardinality, Character, Facet, Slot, Thing, Wording};

/// No text has room for more.
const LONGEST_LIST: usize = 12;

impl<'a> Page<'a> {
    /// "a, b and c", with `last` before the last.
    pub fn join(self, members: impl IntoIterator<Item = impl Borrow<Draft>>, last: &str) -> Draft {
        let mut list = Draft::default();
        let mut members = members.into_iter().peekable();
        while let Some(member) = members.next() {
            let before = if members.peek().is_some() { &self.edition.grammar.comma } else { last };
            list.continue_with(before, member.borrow());
        }
        list
    }

    /// The player in need, incapacitated friends, other incapacitated players, best friends.
    pub fn by_importance(self, mut players: Vec<PlayerId>) -> Vec<PlayerId> {
        let in_need = self.game.players[self.reader].in_need();
        players.sort_by_cached_key(|&other| {
            let is_incapacitated = self.game.players[other].is_incapacitated();
            let familiarity = acquaintance::familiarity(self.game, self.reader, other);
            Reverse((in_need == Some(other), is_incapacitated, familiarity))
        });
        players
    }

    /// A sentence about `players`, from the fullest to the shortest. It first loses any
    /// descriptions and what people hold, from the end of the list, and then its members. Those that
    /// are plainly over `room` characters are not even written.
    pub fn player_lists(
        self,
        wording: Wording,
        players: &[PlayerId],
        room: usize,
    ) -> impl Iterator<Item = Draft> {
        let named = within(room, players.iter().map(|&player| self.listed_player(player, false)));
        let spare = room.saturating_sub(named.iter().map(Draft::length).sum());
        let mut described = Vec::new();
        let describes = matches!(wording, Wording::SawArrive | Wording::PlayersHere);
        if describes && named.len() == players.len() {
            let mut growth = 0;
            let full =
                players.iter().zip(&named).map(|(&it, name)| (self.listed_player(it, true), name));
            described.extend(full.map_while(|(full, name)| {
                growth += full.length().saturating_sub(name.length());
                (growth <= spare).then_some(full)
            }));
        }
        let shapes = (1..=described.len()).rev().map(|full| (players.len(), full));
        shapes.chain((1..=named.len()).rev().map(|kept| (kept, 0))).map(move |(kept, full)| {
            let unnamed = players.len() - kept;
            let others = (unnamed > 0).then(|| self.count(unnamed).phrase(Wording::OtherPlayers));
            let members = described[..full].iter().chain(&named[full..kept]).chain(&others);
            let list = self.join(members, &self.edition.grammar.and);
            self.count(players.len()).piece(&list).say(wording)
        })
    }

    /// The sentence that names them, if there are any.
    pub fn characters_here(self, here: &[&Character]) -> Option<Draft> {
        let names = here.iter().filter_map(|it| self.edition.character(&it.id));
        let names = self
            .join(names.map(|it| Draft::from(Prose::plain(&*it.name))), &self.edition.grammar.and);
        (!here.is_empty())
            .then(|| self.count(here.len()).piece(&names).say(Wording::CharactersHere))
    }

    /// A name, with health for an incapacitated player, and in full also their looks and thing.
    fn listed_player(self, id: PlayerId, in_full: bool) -> Draft {
        let page = self.player(id);
        let player = &self.game.players[id];

        let details = [
            (in_full && self.is_stranger(id))
                .then(|| page.element(Slot::Player, Facet::Description)),
            player.is_incapacitated().then(|| page.element(Slot::Player, Facet::Health)),
            self.game.held(id).filter(|_| in_full).map(|thing| {
                let wording =
                    self.if_clothing(thing, Wording::ListedWearing, Wording::ListedHolding);
                page.thing(thing).brief(true).phrase(wording)
            }),
        ];
        let details = self.join(details.into_iter().flatten(), &self.edition.grammar.comma);
        match details.prose.is_empty() {
            true => page.element(Slot::Player, Facet::Plain),
            false => page.piece(&details).phrase(Wording::ListedPlayer),
        }
    }

    /// Whether the reader has yet to be told what this player looks like now.
    pub fn is_stranger(self, id: PlayerId) -> bool {
        !self.mind.knows(&Known::Face(id, self.game.players[id].looks.version))
    }

    /// What lies by the reader, with what they have not been told of first.
    pub fn things_here(self) -> Vec<(&'a ThingId, usize)> {
        let mut things: Vec<_> = self.game.things_by(self.reader).collect();
        things.sort_by_key(|(thing, _)| self.mind.told.things.contains(thing));
        things
    }

    /// A sentence about `things`, from the fullest to the shortest, each with how many it names.
    pub fn thing_lists(
        self,
        things: &[(&'a ThingId, usize)],
        room: usize,
    ) -> impl Iterator<Item = (Draft, usize)> {
        let listed = move |is_brief| {
            let page = self.brief(is_brief);
            within(room, things.iter().map(|&(thing, count)| page.thing(thing).pile(count)))
        };
        let number = 1 + usize::from(self.are_plural(things));
        let sentence = move |members: &[Draft]| {
            let more = (members.len() < things.len()).then(|| self.phrase(Wording::OtherThings));
            let list = self.join(members.iter().chain(&more), &self.edition.grammar.and);
            (self.count(number).piece(&list).say(Wording::ThingsHere), members.len())
        };
        let brief = listed(true);
        let in_full = (!things.is_empty() && brief.len() == things.len()).then(|| listed(false));
        let in_full = in_full.filter(|all| all.len() == things.len()).map(|all| sentence(&all));
        in_full.into_iter().chain((1..=brief.len()).rev().map(move |kept| sentence(&brief[..kept])))
    }

    /// "a ladder", or "a few ladders".
    fn pile(self, count: usize) -> Draft {
        match count {
            1 => self.element(Slot::Thing, Facet::A),
            2 => self.phrase(Wording::TwoThings),
            3..=5 => self.phrase(Wording::FewThings),
            _ => self.phrase(Wording::ManyThings),
        }
    }

    pub fn are_plural(self, things: &[(&ThingId, usize)]) -> bool {
        match things {
            [] => false,
            [(only, 1)] => {
                self.edition.thing(only).is_some_and(|it| it.cardinality == Cardinality::Many)
            }
            _ => true,
        }
    }

    /// The reader's company, for an author's own sentence.
    pub fn names_here(self, most: usize) -> Draft {
        let players = self.by_importance(self.game.witnesses(self.reader));
        let names = players
            .iter()
            .take(most)
            .map(|&it| self.player(it).element(Slot::Player, Facet::Plain));
        let rest = match players.len() {
            0 => Some(self.phrase(Wording::Nobody)),
            all => (all > most).then(|| self.count(all - most).phrase(Wording::OtherPlayers)),
        };
        self.join(names.chain(rest), &self.edition.grammar.and)
    }

    /// The same for what lies by them.
    pub fn nouns_here(self, most: usize) -> Draft {
        let things = self.things_here();
        let nouns = things
            .iter()
            .take(most)
            .map(|&(thing, count)| self.brief(true).thing(thing).pile(count));
        let rest = match things.len() {
            0 => Some(self.phrase(Wording::Nothing)),
            all => (all > most).then(|| self.phrase(Wording::OtherThings)),
        };
        self.join(nouns.chain(rest), &self.edition.grammar.and)
    }

    /// A sentence about a thing, which has another wording for clothing.
    pub fn say_of(self, thing: &'a ThingId, clothing: Wording, other: Wording) -> Draft {
        self.thing(thing).say(self.if_clothing(thing, clothing, other))
    }

    fn if_clothing(self, thing: &ThingId, clothing: Wording, other: Wording) -> Wording {
        if self.edition.thing(thing).is_some_and(Thing::is_clothing) { clothing } else { other }
    }
}

/// The first members of a list, as far as they could go into `room` characters.
fn within(room: usize, members: impl Iterator<Item = Draft>) -> Vec<Draft> {
    let mut length = 0;
    let fitting = members.take(LONGEST_LIST).take_while(|member| {
        length += member.length();
        length <= room
    });
    fitting.collect()
}
