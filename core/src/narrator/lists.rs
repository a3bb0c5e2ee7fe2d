//! Lists of players and things, which shrink to fit.

use std::cmp::Reverse;

use super::mind::{Draft, Known};
use super::page::Page;
use crate::ids::{PlayerId, ThingId};
use crate::town::{Cardinality, Facet, Slot, Wording};

/// No text has room for more.
const LONGEST_LIST: usize = 12;

impl<'a> Page<'a> {
    /// "a, b and c", with `last` before the last.
    pub fn join(self, members: impl IntoIterator<Item = Draft>, last: &str) -> Draft {
        let (mut list, mut members) = (Draft::default(), members.into_iter().peekable());
        while let Some(member) = members.next() {
            list.continue_with(
                if members.peek().is_some() { &self.edition.grammar.comma } else { last },
                &member,
            );
        }
        list
    }

    /// The player in need, incapacitated friends, other incapacitated players, best friends.
    pub fn by_importance(self, mut players: Vec<PlayerId>) -> Vec<PlayerId> {
        let in_need = self.game.players[self.reader].in_need();
        players.sort_by_cached_key(|&other| {
            let is_incapacitated = self.game.players[other].is_incapacitated();
            Reverse((
                in_need == Some(other),
                is_incapacitated,
                self.game.familiarity(self.reader, other),
            ))
        });
        players
    }

    /// A sentence about `players`, from the fullest to the shortest. It first loses descriptions
    /// and what people hold, from the end of the list, and then its members.
    pub fn player_lists(
        self,
        wording: Wording,
        players: &[PlayerId],
    ) -> impl Iterator<Item = Draft> {
        let most = players.len().min(LONGEST_LIST);
        let described =
            (1..=most).rev().map(move |full| self.player_list(wording, players, most, full));
        described.chain(self.name_lists(wording, players))
    }

    /// The same, without descriptions.
    pub fn name_lists(self, wording: Wording, players: &[PlayerId]) -> impl Iterator<Item = Draft> {
        let most = players.len().min(LONGEST_LIST);
        (1..=most).rev().map(move |kept| self.player_list(wording, players, kept, 0))
    }

    fn player_list(
        self,
        wording: Wording,
        players: &[PlayerId],
        kept: usize,
        full: usize,
    ) -> Draft {
        let listed =
            players[..kept].iter().enumerate().map(|(i, &it)| self.listed_player(it, i < full));
        let others = (kept < players.len())
            .then(|| self.count(players.len() - kept).phrase(Wording::OtherPlayers));
        let list = self.join(listed.chain(others), &self.edition.grammar.and);
        self.count(players.len()).piece(&list).say(wording)
    }

    /// A name, with health for an incapacitated player, and in full also their looks and thing.
    pub fn listed_player(self, id: PlayerId, in_full: bool) -> Draft {
        let (page, player) = (self.player(id), &self.game.players[id]);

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
        !self.mind().knows(&Known::Face(id, self.game.players[id].looks.version))
    }

    /// What lies by the reader, with what they have not been told of first.
    pub fn things_here(self) -> Vec<(&'a ThingId, usize)> {
        let mut things: Vec<_> = self.game.things_by(self.reader).collect();
        things.sort_by_key(|(thing, _)| self.mind().told.things.contains(thing));
        things
    }

    /// A sentence about `things`, from the fullest to the shortest, each with how many it names.
    pub fn thing_lists(
        self,
        things: &[(&'a ThingId, usize)],
    ) -> impl Iterator<Item = (Draft, usize)> {
        let most = things.len().min(LONGEST_LIST);
        let shapes = [(most, false)].into_iter().chain((1..=most).rev().map(|kept| (kept, true)));
        shapes.filter(|&(kept, _)| kept > 0).map(move |(kept, is_brief)| {
            let page = self.brief(is_brief);
            let listed = things[..kept].iter().map(|&(thing, count)| match count {
                1 => page.thing(thing).element(Slot::Thing, Facet::A),
                2 => page.thing(thing).phrase(Wording::TwoThings),
                3..=5 => page.thing(thing).phrase(Wording::FewThings),
                _ => page.thing(thing).phrase(Wording::ManyThings),
            });
            let more = (kept < things.len()).then(|| page.phrase(Wording::OtherThings));
            let list = page.join(listed.chain(more), &self.edition.grammar.and);
            let is_plural =
                |id| self.edition.thing(id).is_some_and(|it| it.cardinality == Cardinality::Many);
            let is_singular = matches!(things, [(only, 1)] if !is_plural(only));
            (
                page.count(if is_singular { 1 } else { 2 }).piece(&list).say(Wording::ThingsHere),
                kept,
            )
        })
    }

    pub fn if_clothing(self, thing: &ThingId, clothing: Wording, other: Wording) -> Wording {
        if self.edition.thing(thing).is_some_and(|thing| thing.is_clothing()) {
            clothing
        } else {
            other
        }
    }
}
