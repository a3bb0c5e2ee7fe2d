//! Commands that make sense for a player just now, as they would type them.

use crate::ids::{DestinationId, PlayerId};
use crate::narrator::Reader;
use crate::rules::{Game, Stage};
use crate::run::Run;
use crate::town::{
    Character, Destination, Edition, Element, Keyword, Part, Slot, Template, Thing, Town, Vote,
    Wording,
};

/// How many things, and how many destinations, are suggested.
const OF_EACH: usize = 2;
const MOST_ROOMS: usize = 20;

impl Edition {
    /// About how a character's words will arrive, for whoever is typing them.
    pub fn as_said_by(&self, character: &Character, words: &str) -> String {
        let template = self.wording(Wording::CharacterSays).and_then(|it| it.first());
        let pieces = template.into_iter().flat_map(Template::parts).map(|part| match part {
            Part::Literal(text) => text,
            Part::Element(Element { slot: Slot::Character, .. }) => character.name.as_str(),
            Part::Element(Element { slot: Slot::Words, .. }) => words,
            _ => "",
        });
        pieces.collect()
    }
}

impl Run {
    /// A hint that ends in a space is for the player to finish.
    pub fn hints(&self, id: PlayerId) -> Vec<String> {
        let Some(player) = self.player(id).filter(|it| it.is_playing() && self.is_open()) else {
            return Vec::new();
        };
        let edition = self.edition_for(id);
        let plain = |keyword| edition.command(keyword, "");
        if player.dilemma.is_some() {
            return self
                .letters_for(id)
                .into_iter()
                .map(|letter| plain(letter.keyword()))
                .collect();
        }
        let options = self.uncast_vote(id).into_iter().flat_map(Vote::options);
        let mut hints = Vec::from_iter(
            options.map(|(letter, _)| edition.command(Keyword::Vote, &plain(letter.keyword()))),
        );
        for character in
            self.characters_by(id).iter().filter_map(|it| edition.character(&it.id)).take(OF_EACH)
        {
            if player.texting.spoke_to.as_ref() != Some(&character.id) {
                hints.push(edition.command(Keyword::Talk, &character.name));
                continue;
            }
            let topics = self.topics_for(id, character).into_iter().take(OF_EACH);
            hints.extend(topics.map(|it| {
                edition.command(Keyword::Ask, &edition.command(Keyword::About, &it.name))
            }));
        }
        hints.extend(self.buttons(id).map(|it| it.0));
        if edition.town.map.dark {
            hints.extend(in_the_dark(self, id).into_iter().flatten());
            hints.push(plain(Keyword::Update));
            return hints;
        }
        if !self.company(id).is_empty() && edition.keyword(Keyword::Say).is_some() {
            hints.push(plain(Keyword::Say) + " ");
        }
        if !player.is_incapacitated()
            && !matches!(player.stage(), Some(Stage::Waiting | Stage::Meeting { .. }))
        {
            let things = self.things_by(id).filter(|(thing, _)| Some(*thing) != self.held(id));
            let things = things.filter_map(|(thing, _)| edition.thing(thing)).take(OF_EACH);
            hints.extend(things.map(|thing| edition.command(Keyword::PickUp, &thing.name)));
            hints.extend(player.held.map(|_| plain(Keyword::Use)));
        }
        if let Some((here, reader)) = self.spot(id).zip(self.reader(id))
            && !player.is_incapacitated()
        {
            let onward = onward(reader, &edition.town, &here.destination);
            hints.extend(onward.map(|it| edition.command(Keyword::Go, it.label())));
        }
        hints.push(plain(Keyword::Update));
        hints
    }
}

/// What can be done with the thing in hand, or else what there is to take and where to look.
fn in_the_dark(game: &Game, id: PlayerId) -> Option<Vec<String>> {
    let edition = game.edition_for(id);
    let here = &game.spot(id)?.destination;
    let mut ways = Vec::from_iter(
        game.ways_from(here).into_iter().filter(|it| it.1 > 0 && !game.is_barred(id, &it.0)),
    );
    ways.sort_by_key(|it| it.1);
    let go = |wanted: &dyn Fn(&DestinationId) -> bool, most: usize| {
        let rooms =
            ways.iter().filter(|it| wanted(&it.0)).filter_map(|it| edition.destination(&it.0));
        Vec::from_iter(rooms.take(most).map(|it| edition.command(Keyword::Go, it.label())))
    };
    let errands =
        game.held(id).and_then(|it| edition.thing(it)).map(Thing::errands).unwrap_or_default();
    let due = Vec::from_iter(
        errands.iter().filter(|it| it.at == *here).map(|it| edition.command(it.verb, "")),
    );
    let onward = [due, go(&|room| errands.iter().any(|it| it.at == *room), OF_EACH)].concat();
    if !onward.is_empty() {
        return Some(onward);
    }
    let things = game
        .things_by(id)
        .filter(|it| Some(it.0) != game.held(id))
        .filter_map(|it| edition.thing(it.0));
    let things = things.map(|it| edition.command(Keyword::PickUp, &it.name)).collect();
    let has_things =
        |room: &DestinationId| game.is_lit(room) && game.lying_in(room).next().is_some();
    Some([things, go(&|room| !game.is_lit(room), 3), go(&has_things, MOST_ROOMS)].concat())
}

/// The nearest destinations, and first those that are new, so that hints alone lead all over town.
fn onward<'a>(
    reader: Reader<'_>,
    town: &'a Town,
    here: &DestinationId,
) -> impl Iterator<Item = &'a Destination> {
    let at = |id| town.map.footprint(id).map(|it| it.at.map(u64::from));
    let distance = |to| {
        let [x, y] = at(here)?;
        let [to_x, to_y] = at(to)?;
        Some(x.abs_diff(to_x).pow(2) + y.abs_diff(to_y).pow(2))
    };
    let mut others = Vec::from_iter(town.destinations.iter().filter(|it| it.id != *here));
    others.sort_by_cached_key(|it| (reader.knows_of(&it.id), distance(&it.id).unwrap_or(u64::MAX)));
    others.into_iter().take(OF_EACH)
}
