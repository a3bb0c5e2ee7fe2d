//! A text costs the same however short it is, so one that the filler has left thin is given more.

use super::filler::Filling;
use super::mind::{Draft, Topic};
use super::page::Page;
use crate::rules::Place;
use crate::town::{Aside, Fact, Facts, Keyword, Wording};

/// In characters.
const THIN: usize = 60;

impl Filling<'_> {
    pub fn top_up(&mut self, topics: &[Topic]) {
        // A lesson or a reminder of the present would be out of place before later news.
        let is_last = !topics.contains(&Topic::Earlier) && !topics.contains(&Topic::EarlierArrival);
        let reader = &self.game.players[self.reader];
        let is_asked = reader.dilemma.is_some()
            || !reader.texting.recall.choices.is_empty()
            || !self.question.prose.is_empty()
            || topics.contains(&Topic::Guidance);
        if self.is_thin()
            && is_last
            && !is_asked
            && let Some((verb, lesson)) = lesson(self.page())
            && let Some(mind) = self.offer(lesson)
        {
            mind.told.lessons.insert(verb);
        }
        if self.is_thin() {
            self.aside();
        }
        if self.is_thin()
            && is_last
            && !topics.iter().any(|it| it.changes_scene() || *it == Topic::Update)
        {
            self.offer(self.page().whereabouts());
            if self.is_thin() {
                self.offer(surroundings(self.page()));
            }
        }
    }

    fn is_thin(&self) -> bool {
        self.draft.length() + self.question.length() < THIN
    }

    fn aside(&mut self) {
        let edition = self.game.edition_for(self.reader);
        let facts = self.game.for_player(self.reader);
        let read = self.mind.asides.clone();
        let fits = |it: &&Aside| {
            facts.day().is_within(it.from, it.to, self.game.game_time())
                && !read.contains(&it.id)
                && facts.allow(&it.condition)
        };
        let mut asides = Vec::from_iter(edition.town.asides.iter().filter(fits));
        // So that two who are together do not read the same one.
        let first = (self.reader.0 as usize).checked_rem(asides.len()).unwrap_or(0);
        asides.rotate_left(first);
        for aside in asides {
            let mut draft = self.page().tell(&aside.text);
            draft.is_secret |= aside.condition.as_ref().is_some_and(|it| it.reads(Fact::is_secret));
            if let Some(mind) = self.offer(draft) {
                return mind.note_aside(aside.id.clone());
            }
        }
    }
}

/// A command that the reader has never used, and could use now. Each is named once in a place.
fn lesson(page: Page<'_>) -> Option<(Keyword, Draft)> {
    let game = page.game;
    let company = game.company(page.reader);
    let is_able = !game.players[page.reader].is_incapacitated();
    let held = game.held(page.reader).filter(|_| is_able);
    let lying =
        game.things_by(page.reader).next().map(|it| it.0).filter(|_| is_able && held.is_none());
    let taker =
        company.iter().find(|&&it| game.held(it).is_none() && !game.players[it].is_incapacitated());
    let character = game
        .characters_by(page.reader)
        .first()
        .map(|it| &it.id)
        .filter(|_| !page.has_used(Keyword::Ask));
    let lessons = [
        (Keyword::Talk, Wording::TeachTalk, character.map(|it| page.character(it))),
        (
            Keyword::Say,
            Wording::TeachSay,
            company.first().and(page.edition.keyword(Keyword::Say)).map(|_| page),
        ),
        (Keyword::PickUp, Wording::TeachPickUp, lying.map(|it| page.thing(it))),
        (Keyword::Use, Wording::TeachUse, held.map(|it| page.thing(it))),
        (Keyword::LookAt, Wording::TeachLookAt, held.map(|it| page.thing(it))),
        (
            Keyword::Give,
            Wording::TeachGive,
            held.zip(taker).map(|(it, &to)| page.thing(it).player(to)),
        ),
    ];
    let mut open = lessons
        .into_iter()
        .filter(|(verb, ..)| !page.has_used(*verb) && !page.mind.told.lessons.contains(verb));
    open.find_map(|(verb, wording, page)| Some((verb, page?.brief(true).say(wording))))
}

/// The place in brief, or on the road how the reader is.
fn surroundings(page: Page<'_>) -> Draft {
    let short = || {
        let Place::At(spot) = page.place else { return None };
        let destination = page.edition.destination(&spot.destination)?;
        destination.description_at(page.game.game_time(), &page.facts())?.short(spot.side)
    };
    short().map_or_else(|| page.say(Wording::Health), |it| page.tell(it))
}
