//! What goes into the room that the news leaves. It never adds a segment.

use std::collections::BTreeSet;

use super::mind::{Draft, Known, Mind, Topic};
use super::page::Page;
use super::refusals::keyword_in_capitals;
use super::{Prose, Reader, story};
use crate::ids::{PlayerId, TextId};
use crate::rules::{Game, Health, Place};
use crate::sms;
use crate::town::{Keyword, Manner, Wording};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Filler {
    Where,
    Characters,
    Scenery,
    Ways,
    Health,
    HealthChange,
    Dilemma,
    Vote,
    Mission,
    InNeed,
    Held,
    Players,
    Things,
    OwnDescription,
}

impl Topic {
    pub fn changes_scene(self) -> bool {
        matches!(self, Self::Arrival | Self::Find | Self::Go)
    }

    fn brisk_fillers(self) -> &'static [Filler] {
        use Filler::*;
        match self {
            Self::Update => &[Dilemma, Mission, Held, Characters, Things, Ways, Scenery],
            Self::Arrival | Self::EarlierArrival => &[Characters, Things, Ways, Scenery],
            _ => &[],
        }
    }

    fn fillers(self) -> &'static [Filler] {
        use Filler::*;
        match self {
            Self::Update => &[
                Health,
                Dilemma,
                Vote,
                Mission,
                InNeed,
                Characters,
                Held,
                Players,
                Things,
                OwnDescription,
                Ways,
                Scenery,
            ],
            Self::Arrival => &[Characters, Ways, Scenery, Players, Things, Mission, HealthChange],
            Self::EarlierArrival => &[Characters, Scenery, Players, Things],
            Self::Speech => {
                &[Characters, Players, Things, HealthChange, Mission, Held, Health, Where]
            }
            Self::Things => &[HealthChange, Players, Things, Health, Where],
            Self::Find => &[Players, Health, Things, HealthChange, Where, Held],
            Self::Go => &[HealthChange, Health, Held],
            Self::Collapse => &[Players],
            Self::Opening => &[Vote, HealthChange],
            Self::Mission
            | Self::Question
            | Self::Recap
            | Self::Conversation
            | Self::Guidance
            | Self::Other => &[HealthChange],
            Self::Earlier | Self::Bare => &[],
        }
    }
}

/// Adds to `news` as much as fits of the filler for `topics`, that of the latest news first. Then
/// comes `question`, for which room is left.
pub fn fill(
    game: &Game,
    reader: PlayerId,
    mind: &mut Mind,
    id: TextId,
    news: Draft,
    question: &Draft,
    topics: &[Topic],
) -> Draft {
    // What was asked for at the last place is no longer wanted.
    let topics = &topics[topics.iter().rposition(|topic| topic.changes_scene()).unwrap_or(0)..];
    let grammar = &game.edition_for(reader).grammar;
    let whole = news.clone().followed_by(&grammar.space, question);
    if !game.players[reader].is_active() || topics.iter().all(|&topic| topic == Topic::Bare) {
        return whole;
    }
    let mut text = Filling {
        limit: whole.prose.segments().max(grammar.segments),
        space: &grammar.space,
        draft: news,
        question,
        place: game.place(reader),
        repeats: topics.contains(&Topic::Update),
        game,
        reader,
        mind,
        id,
    };
    let manner = game.release().town.about.manner;
    if topics != [Topic::Earlier] && manner != Manner::Brisk {
        text.notices(topics.contains(&Topic::Arrival) || topics.contains(&Topic::EarlierArrival));
    }
    // Health is left until after a question, whose own effect may be what changed it.
    let left_out = [
        (Topic::Mission, Filler::Mission),
        (Topic::Question, Filler::Dilemma),
        (Topic::Question, Filler::Vote),
        (Topic::Conversation, Filler::Characters),
        (Topic::Question, Filler::Health),
        (Topic::Question, Filler::HealthChange),
    ];
    let mut done: Vec<Filler> =
        left_out.iter().filter(|(topic, _)| topics.contains(topic)).map(|it| it.1).collect();
    for &filler in topics
        .iter()
        .rev()
        .flat_map(|it| if manner == Manner::Brisk { it.brisk_fillers() } else { it.fillers() })
    {
        if !done.contains(&filler) {
            done.push(filler);
            text.add(filler);
        }
    }
    if manner == Manner::Full {
        text.top_up(topics);
    }
    text.draft.followed_by(text.space, question)
}

pub(super) struct Filling<'a> {
    pub game: &'a Game,
    pub reader: PlayerId,
    pub mind: &'a mut Mind,
    id: TextId,
    pub place: Place,
    pub draft: Draft,
    pub question: &'a Draft,
    /// In segments.
    limit: u32,
    /// What stands between sentences.
    space: &'a str,
    /// Whether to say even what has not changed.
    repeats: bool,
}

impl Filling<'_> {
    pub fn page(&self) -> Page<'_> {
        let reader = Reader { game: self.game, id: self.reader, mind: self.mind };
        Page::new(reader, &self.place, !self.id.0)
    }

    fn fits(&self, filler: &Draft) -> bool {
        let pieces = [&self.draft, filler, self.question].map(|piece| piece.prose.as_str());
        let whole =
            || Vec::from_iter(pieces.into_iter().filter(|it| !it.is_empty())).join(self.space);
        filler.length() <= self.room() && sms::segments(&whole()) <= self.limit
    }

    /// No filler of more characters than this can fit.
    fn room(&self) -> usize {
        let most = self.limit * sms::Encoding::Gsm7.single();
        (most as usize).saturating_sub(self.draft.length() + self.question.length())
    }

    fn first_that_fits(&self, drafts: impl IntoIterator<Item = Draft>) -> Option<Draft> {
        drafts.into_iter().find(|draft| self.fits(draft))
    }

    /// Adds a piece that is known to fit.
    fn write(&mut self, filler: Option<Draft>) -> Option<&mut Mind> {
        let filler = filler?;
        self.draft.continue_with(self.space, &filler);
        self.mind.learn(&filler.teaches);
        Some(self.mind)
    }

    /// Adds a piece if it fits.
    pub fn offer(&mut self, filler: Draft) -> Option<&mut Mind> {
        self.write(self.first_that_fits([filler]))
    }

    /// To someone who has just arrived themselves, other newcomers are simply there.
    fn notices(&mut self, has_just_arrived: bool) {
        let mut notices = std::mem::take(&mut self.mind.notices);
        notices.retain(|it| {
            it.is_still_true(self.game, self.reader)
                && !(has_just_arrived && it.in_group(Wording::SawArrive).is_some())
        });
        for wording in [Wording::SawLeave, Wording::SawArrive] {
            let group = notices.iter().filter_map(|notice| notice.in_group(wording)).collect();
            let group = self.page().by_importance(group);
            let sentence =
                self.first_that_fits(self.page().player_lists(wording, &group, self.room()));
            if let Some(mind) = self.write(sentence) {
                notices
                    .extract_if(.., |it| it.in_group(wording).is_some())
                    .for_each(|it| it.mark(&mut mind.told));
            }
        }
        for notice in notices {
            let drafts =
                [true, false].into_iter().filter_map(|in_full| notice.draft(self.page(), in_full));
            match self.write(self.first_that_fits(drafts)) {
                Some(mind) => notice.mark(&mut mind.told),
                None => self.mind.notices.push(notice),
            }
        }
    }

    /// Gives none if there was nothing to say, or no room to say it.
    fn add(&mut self, filler: Filler) -> Option<()> {
        match filler {
            Filler::Where if self.mind.told.place => {}
            Filler::Where => self.offer(self.page().whereabouts())?.told.place = true,
            Filler::Ways => self.ways()?,
            Filler::Scenery => self.scenery()?,
            Filler::Health | Filler::HealthChange => self.health(filler)?,
            Filler::Dilemma => self.dilemma()?,
            Filler::Vote => self.vote()?,
            Filler::Characters => self.characters()?,
            Filler::Mission => self.mission()?,
            Filler::InNeed => self.in_need()?,
            Filler::Held => self.held()?,
            Filler::Players => self.players()?,
            Filler::Things => self.things()?,
            Filler::OwnDescription => drop(self.offer(self.page().say(Wording::OwnDescription))?),
        }
        Some(())
    }

    fn ways(&mut self) -> Option<()> {
        let page = self.page();
        let rooms =
            self.game.release().corridors.from(&self.game.spot(self.reader)?.destination).iter();
        let dark =
            rooms.filter(|it| !self.game.is_lit(it)).filter_map(|it| page.edition.destination(it));
        let names = Vec::from_iter(dark.map(|it| Draft::from(Prose::plain(&*it.name))));
        let list = page.join(Some(&names).filter(|it| !it.is_empty())?, &page.edition.grammar.and);
        self.offer(
            page.count(names.len()).piece(&list).tell(page.edition.wording(Wording::WaysOn)?),
        )
        .map(drop)
    }

    fn scenery(&mut self) -> Option<()> {
        let Place::At(spot) = &self.place else { return None };
        let page = self.page();
        let destination = page.edition.destination(&spot.destination)?;
        let description = destination.description_at(self.game.game_time(), &page.facts())?;
        let known = |in_full| Known::Scenery {
            at: spot.destination.clone(),
            side: spot.side,
            description: description.id.clone(),
            in_full,
        };
        let forms = [(true, description.long(spot.side)), (false, description.short(spot.side))];
        let untold =
            forms.into_iter().take_while(|(in_full, _)| !page.mind.knows(&known(*in_full)));
        let drafts = untold.filter_map(|(in_full, text)| {
            let mut draft = page.tell(text?);
            draft.teaches.push(known(in_full));
            Some(draft)
        });
        // On a return, the short one is a reminder of where this is.
        let is_a_return = !page.edition.town.is_classic() && !page.mind.told.scenery;
        let reminder = description.short(spot.side).filter(|_| is_a_return).map(|it| page.tell(it));
        self.write(self.first_that_fits(drafts.chain(reminder)))?.told.scenery = true;
        Some(())
    }

    fn characters(&mut self) -> Option<()> {
        let page = self.page();
        let here = self.game.characters_by(self.reader);
        let ids = BTreeSet::from_iter(here.iter().map(|it| it.id.clone()));
        if here.is_empty() || (!self.repeats && ids.is_subset(&page.mind.told.characters)) {
            return None;
        }
        let listed = page.characters_here(&here)?;
        let has_talked = page.has_used(Keyword::Talk) || page.has_used(Keyword::Ask);
        let lesson = (!has_talked && page.edition.town.about.manner != Manner::Brisk).then(|| {
            page.then(listed.clone(), page.character(&here[0].id).say(Wording::TeachTalk))
        });
        let told = &mut self.write(self.first_that_fits(lesson.into_iter().chain([listed])))?.told;
        told.characters = ids;
        told.lessons.insert(Keyword::Talk);
        Some(())
    }

    fn vote(&mut self) -> Option<()> {
        let page = self.page();
        let vote = page.edition.vote(&self.game.uncast_vote(self.reader)?.id)?;
        let plain = story::how_to_vote(page, vote);
        let drafts = vote.reminder.iter().map(|reminder| page.tell(reminder)).chain([plain]);
        self.write(self.first_that_fits(drafts)).map(drop)
    }

    fn health(&mut self, filler: Filler) -> Option<()> {
        let page = self.page();
        let health = self.game.players[self.reader].health;
        let told = page.mind.told.health;
        let wording = match page.health_change(told.unwrap_or(Health::FULL), health) {
            Some(change) if !self.repeats => change,
            _ if filler == Filler::Health && (self.repeats || told.is_none()) => Wording::Health,
            _ => return None,
        };
        self.offer(page.say(wording))?.told.health = Some(health);
        Some(())
    }

    fn dilemma(&mut self) -> Option<()> {
        let page = self.page();
        let dilemma = page.edition.dilemma(self.game.players[self.reader].dilemma.as_ref()?)?;
        let letters = self.game.letters_for(self.reader).into_iter();
        let letters = letters.map(|letter| keyword_in_capitals(page, letter.keyword()));
        let plain =
            page.piece(&page.join(letters, &page.edition.grammar.or)).say(Wording::DilemmaOpen);
        let drafts = dilemma.reminder.iter().map(|reminder| page.tell(reminder)).chain([plain]);
        self.write(self.first_that_fits(drafts)).map(drop)
    }

    fn mission(&mut self) -> Option<()> {
        let page = self.page();
        let assignment = self.game.players[self.reader].mission.clone()?;
        if !self.repeats && page.mind.told.mission.as_ref() == Some(&assignment.mission) {
            return None;
        }
        let reminder = &page.edition.mission(&assignment.mission)?.reminder;
        let reminder = page.player(self.reader).subject(assignment.in_need).tell(reminder);
        self.offer(reminder)?.told.mission = Some(assignment.mission);
        Some(())
    }

    fn in_need(&mut self) -> Option<()> {
        let mut players = self.page().by_importance(self.game.company(self.reader));
        players.retain(|&other| self.game.players[other].is_incapacitated());
        let lists = self.page().player_lists(Wording::PlayersInNeed, &players, self.room());
        self.write(self.first_that_fits(lists)).map(drop)
    }

    fn held(&mut self) -> Option<()> {
        let page = self.page();
        let thing = self.game.held(self.reader)?.clone();
        if !self.repeats && page.mind.told.held.as_ref() == Some(&thing) {
            return None;
        }
        let holding = page.say_of(&thing, Wording::Wearing, Wording::Holding);
        self.offer(holding)?.told.held = Some(thing);
        Some(())
    }

    fn players(&mut self) -> Option<()> {
        let mut players = self.page().by_importance(self.game.company(self.reader));
        let company = Some(players.iter().copied().collect::<BTreeSet<_>>());
        if !self.repeats && self.mind.told.company == company {
            return None;
        }
        if players.is_empty() {
            if self.game.characters_by(self.reader).is_empty() {
                self.offer(self.page().say(Wording::Alone))?;
            }
        } else {
            // Someone whom this text has named needs naming again only to be described.
            let is_named = |id| self.draft.prose.quotes().iter().any(|quote| quote.author == id);
            players.retain(|&other| !is_named(other) || self.page().is_stranger(other));
            if !players.is_empty() {
                let lists = self.page().player_lists(Wording::PlayersHere, &players, self.room());
                self.write(self.first_that_fits(lists))?;
            }
        }
        self.mind.told.company = company;
        Some(())
    }

    fn things(&mut self) -> Option<()> {
        let page = self.page();
        let mut things = page.things_here();
        if !self.repeats && things.iter().all(|(thing, _)| page.mind.told.things.contains(thing)) {
            return None;
        }
        // If the first has too long a name, another may still fit.
        let (list, named) = (0..things.len()).find_map(|_| {
            let found = page.thing_lists(&things, self.room()).find(|(list, _)| self.fits(list));
            things.rotate_left(usize::from(found.is_none()));
            found
        })?;
        let named: Vec<_> = things[..named].iter().map(|&(thing, _)| thing.clone()).collect();
        self.write(Some(list))?.told.things.extend(named);
        Some(())
    }
}
