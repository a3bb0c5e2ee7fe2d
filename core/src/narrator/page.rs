//! Filling in templates for one reader. What goes into an element is never read as a template.

use super::mind::{Draft, Known, Mind};
use super::{Prose, Reader};
use crate::dice::Fingerprint;
use crate::ids::{PlayerId, ThingId};
use crate::rules::{Cast, Game, Health, Place};
use crate::sms;
use crate::time::WallTime;
use crate::town::{
    Cardinality, Edition, Effect, EffectRef, Element, Facet, Part, Side, Slot, Template, Thing,
    Wording, Wordings, plural_form,
};

/// Templates include others, and descriptions are templates too. This many in one sentence is a
/// circle or a bomb.
const MOST_TEMPLATES: u32 = 200;
const DEEPEST: usize = 2 * Template::MAX_INCLUDES_DEEP;

/// The reader, and the values of the elements.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub game: &'a Game,
    pub edition: &'a Edition,
    pub reader: PlayerId,
    pub mind: &'a Mind,
    pub place: &'a Place,
    /// Decides between several wordings.
    salt: Fingerprint,
    player: Option<PlayerId>,
    subject: Option<PlayerId>,
    thing: Option<&'a ThingId>,
    /// Whether to keep to short names, even for what is new to the reader.
    is_brief: bool,
    count: u32,
    /// The value of `{words}`, `{list}`, `{text}` or `{when}`. No wording has more than one.
    piece: Option<&'a Draft>,
    date: Option<jiff::civil::Date>,
}

impl<'a> Page<'a> {
    /// `occasion` is any number that differs from one text to the next.
    pub fn new(reader: Reader<'a>, place: &'a Place, occasion: u64) -> Self {
        let Reader { game, id: reader, mind } = reader;
        Self {
            game,
            edition: game.edition_for(reader),
            reader,
            mind,
            place,
            salt: Fingerprint::default().number(game.world.seed).number(reader.0).number(occasion),
            player: None,
            subject: None,
            thing: None,
            is_brief: false,
            count: 0,
            piece: None,
            date: None,
        }
    }

    pub fn player(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    pub fn subject(self, subject: Option<PlayerId>) -> Self {
        Self { subject, ..self }
    }

    pub fn thing(self, thing: &'a ThingId) -> Self {
        Self { thing: Some(thing), ..self }
    }

    pub fn cast(self, cast: &'a Cast) -> Self {
        Self {
            player: Some(cast.player),
            subject: cast.subject,
            thing: cast.thing.as_ref(),
            ..self
        }
    }

    pub fn brief(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    pub fn count(self, count: usize) -> Self {
        Self { count: count as u32, ..self }
    }

    pub fn piece(self, piece: &'a Draft) -> Self {
        Self { piece: Some(piece), ..self }
    }

    /// One of the game's own sentences.
    pub fn say(self, wording: Wording) -> Draft {
        self.edition.wording(wording).map_or_else(Draft::default, |it| self.tell(it))
    }

    /// A piece of content, with its capitals and its stop.
    pub fn tell(self, wordings: &Wordings) -> Draft {
        self.choose(wordings).map_or_else(Draft::default, |template| self.sentence(template))
    }

    pub fn sentence(self, template: &Template) -> Draft {
        let mut draft = Draft::default();
        self.write(template.parts(), &mut draft, &mut Pen::new(true));
        if draft.prose.is_unfinished() {
            draft.prose.push(&self.edition.grammar.stop);
        }
        draft
    }

    /// A piece of a sentence.
    pub fn phrase(self, wording: Wording) -> Draft {
        let mut draft = Draft::default();
        self.include(self.edition.wording(wording), &mut draft, &mut Pen::new(false));
        draft
    }

    /// What an element stands for.
    pub fn element(self, slot: Slot, facet: Facet) -> Draft {
        let mut draft = Draft::default();
        self.fill(&Element { slot, facet }, &mut draft, &mut Pen::new(false));
        draft
    }

    /// One sentence after another.
    pub fn then(self, first: Draft, second: Draft) -> Draft {
        first.followed_by(&self.edition.grammar.space, &second)
    }

    /// Whether it goes into one text.
    pub fn fits(self, draft: &Draft) -> bool {
        draft.prose.segments() <= self.edition.grammar.segments
    }

    /// "tomorrow at 10:00".
    pub fn moment(self, at: WallTime) -> Draft {
        let zone = self.game.calendar().zone();
        let day = zone.day(at);
        let time = Draft::from(Prose::plain(zone.time(at).to_string()));
        let page =
            Page { date: Some(day.date()), count: day.date().day() as u32, ..self.piece(&time) };
        page.phrase(match day.days_since(zone.day(self.game.now())) {
            ..=0 => Wording::Today,
            1 => Wording::Tomorrow,
            _ => Wording::OnDate,
        })
    }

    pub fn closed_until(self, reopens: Option<WallTime>) -> Draft {
        match reopens {
            Some(at) => self.piece(&self.moment(at)).say(Wording::Closed),
            None => self.say(Wording::Paused),
        }
    }

    pub fn whereabouts(self) -> Draft {
        let is_on_the_way = matches!(self.place, Place::OnTheWay(_));
        self.say(if is_on_the_way { Wording::OnTheWay } else { Wording::Whereabouts })
    }

    /// None for a change that is too small to alter the phrase.
    pub fn health_change(self, from: Health, to: Health) -> Option<Wording> {
        (self.edition.health_phrase(from.value()) != self.edition.health_phrase(to.value()))
            .then_some(if to > from { Wording::HealthRose } else { Wording::HealthFell })
    }

    fn choose(self, wordings: &Wordings) -> Option<&Template> {
        if let [only] = &wordings[..] {
            return Some(only);
        }
        let roll = self.salt.text(wordings.first()?.source()).value() >> 16;
        wordings.get((roll % wordings.len() as u64) as usize)
    }

    fn include(self, wordings: Option<&Wordings>, draft: &mut Draft, pen: &mut Pen) {
        let template = wordings.and_then(|wordings| self.choose(wordings));
        if let Some(template) = template.filter(|_| pen.includes_left > 0 && pen.depth < DEEPEST) {
            pen.includes_left -= 1;
            pen.depth += 1;
            self.write(template.parts(), draft, pen);
            pen.depth -= 1;
        }
    }

    fn write(self, parts: &[Part], draft: &mut Draft, pen: &mut Pen) {
        for part in parts {
            let start = draft.prose.as_str().len();
            let mut begins_sentence = pen.capitalises && draft.prose.is_between_sentences();
            match part {
                Part::Literal(text) => {
                    begins_sentence = false;
                    draft.prose.push(text);
                }
                Part::Element(element) => {
                    begins_sentence &= element.slot != Slot::Words;
                    self.fill(element, draft, pen);
                }
                Part::Choice(element, options) => {
                    let option = options.get(self.form(element, options.len())).or(options.last());
                    self.write(option.map_or(&[], Vec::as_slice), draft, pen);
                }
                Part::Include(id) => self.include(self.edition.included(id), draft, pen),
            }
            if begins_sentence {
                draft.prose.capitalise(start);
            }
        }
    }

    fn person(self, slot: Slot) -> Option<PlayerId> {
        match slot {
            Slot::You => Some(self.reader),
            Slot::Player => self.player,
            Slot::Subject | Slot::InNeed => self.subject,
            _ => None,
        }
    }

    /// Which option a choice on this element takes.
    fn form(self, element: &Element, options: usize) -> usize {
        if let Some(person) = self.person(element.slot) {
            return self.game.players[person].profile.pronouns as usize;
        }
        match (element.slot, self.place) {
            (Slot::Place, Place::At(spot)) if self.edition.has_inside(&spot.destination) => {
                usize::from(spot.side == Side::Outside)
            }
            (Slot::Place, _) => 2,
            (Slot::Thing, _) => {
                let thing = self.thing.and_then(|id| self.edition.thing(id));
                usize::from(thing.is_some_and(|thing| thing.cardinality == Cardinality::Many))
            }
            (Slot::Count, _) => plural_form(&self.edition.language, self.count, options),
            // A list names its members, so it is plural even where their number would not be.
            _ => usize::from(self.count != 1),
        }
    }

    fn fill(self, element: &Element, draft: &mut Draft, pen: &mut Pen) {
        let grammar = &self.edition.grammar;
        let named =
            |names: &'a [String], number: i8| names.get(number as usize).map_or("", String::as_str);
        match element.slot {
            Slot::You | Slot::Player | Slot::Subject | Slot::InNeed => {
                if let Some(person) = self.person(element.slot) {
                    self.fill_person(person, &element.facet, draft, pen);
                }
            }
            Slot::Place => self.fill_place(&element.facet, draft),
            Slot::Thing => {
                if let Some(thing) = self.thing.and_then(|id| self.edition.thing(id)) {
                    self.fill_thing(thing, &element.facet, draft);
                }
            }
            Slot::Town => draft.prose.push(&self.edition.town.about.name),
            Slot::Time => draft.prose.push(&self.game.town_time().to_string()),
            Slot::Count => draft.prose.push(&self.count.to_string()),
            Slot::Words | Slot::List | Slot::Text | Slot::When => {
                self.piece.into_iter().for_each(|it| draft.append(it));
            }
            Slot::Weekday | Slot::Month => draft.prose.push(match self.date {
                Some(date) if element.slot == Slot::Month => {
                    named(&grammar.months, date.month() - 1)
                }
                Some(date) => named(&grammar.weekdays, date.weekday().to_monday_zero_offset()),
                None => "",
            }),
        }
    }

    fn fill_person(self, id: PlayerId, facet: &Facet, draft: &mut Draft, pen: &mut Pen) {
        let player = &self.game.players[id];
        let grammar = &self.edition.grammar;
        let own_words = |words: &str| {
            Prose::by(id, if grammar.unicode { words.to_owned() } else { sms::gsm_spelling(words) })
        };
        match facet {
            Facet::Description => {
                // In a description, `{you}` is the player described.
                let theirs = Page { reader: id, salt: Fingerprint::default().number(id.0), ..self };
                let text = |effect: &EffectRef, part: fn(&Effect) -> &Option<Wordings>| {
                    self.edition.effect(effect).and_then(|effect| part(effect).as_ref())
                };
                match player.looks.replaced.as_ref().and_then(|it| text(it, |it| &it.description)) {
                    Some(replacement) => theirs.include(Some(replacement), draft, pen),
                    None => draft.prose.append(&own_words(&player.profile.description)),
                }
                for addition in
                    player.looks.added.iter().filter_map(|it| text(it, |it| &it.description_add))
                {
                    draft.prose.push(&grammar.comma);
                    theirs.include(Some(addition), draft, pen);
                }
                draft.teaches.push(Known::Face(id, player.looks.version));
            }
            Facet::Health => draft.prose.push(self.edition.health_phrase(player.health.value())),
            Facet::Place => {
                let place = self.game.place(id);
                let there = Page { place: &place, ..self };
                let wording = match place {
                    Place::At(_) => return there.fill_place(&Facet::Plain, draft),
                    Place::OnTheWay(_) => Wording::OnTheRoad,
                    Place::Offboard => Wording::Offboard,
                };
                there.include(self.edition.wording(wording), draft, pen);
            }
            Facet::Answer(question) => match player.profile.answers.get(question) {
                Some(answer) => draft.prose.append(&own_words(answer)),
                None => {
                    let asked = self.edition.town.questions.iter().find(|it| it.id == *question);
                    draft.prose.push(asked.map_or("", |question| &question.fallback));
                }
            },
            _ if grammar.unicode => draft.prose.append(&Prose::by(id, &player.profile.nickname)),
            _ => draft.prose.append(&Prose::by(id, &player.profile.spelling)),
        }
    }

    fn fill_place(self, facet: &Facet, draft: &mut Draft) {
        let Some(place) = self.place.destination().and_then(|id| self.edition.destination(id))
        else {
            return draft.prose.push(&self.edition.town.about.name);
        };
        let known = Known::Place(place.id.clone());
        let is_long = *facet == Facet::Long || (*facet == Facet::Introduced && self.is_new(&known));
        draft.prose.push(place.long_name.as_ref().filter(|_| is_long).unwrap_or(&place.name));
        draft.teaches.extend(is_long.then_some(known));
    }

    fn fill_thing(self, thing: &Thing, facet: &Facet, draft: &mut Draft) {
        let grammar = &self.edition.grammar;
        let known = Known::Thing(thing.id.clone());
        let is_plural = *facet == Facet::Plural;
        let is_long = *facet == Facet::Long || (*facet != Facet::Name && self.is_new(&known));
        let long = if is_plural { &thing.long_plural } else { &thing.long_name };
        let long = long.as_ref().filter(|_| is_long);
        let noun = long.unwrap_or(if is_plural { &thing.plural } else { &thing.name });
        let article = match facet {
            Facet::Plain => thing.definite_article.as_deref().unwrap_or(&grammar.the),
            Facet::A => thing.article.as_deref().unwrap_or_else(|| match thing.cardinality {
                Cardinality::One => grammar.indefinite_article(noun),
                Cardinality::Some | Cardinality::Many => &grammar.some,
            }),
            _ => "",
        };
        draft.prose.push(article);
        // An elided article joins its noun: "l'échelle".
        if !article.is_empty() && !article.ends_with('\'') {
            draft.prose.push(&grammar.space);
        }
        draft.prose.push(noun);
        draft.teaches.extend(long.map(|_| known));
    }

    fn is_new(self, known: &Known) -> bool {
        !self.is_brief && !self.mind.knows(known)
    }
}

/// The writing of one sentence or phrase.
struct Pen {
    capitalises: bool,
    includes_left: u32,
    depth: usize,
}

impl Pen {
    fn new(capitalises: bool) -> Self {
        Self { capitalises, includes_left: MOST_TEMPLATES, depth: 0 }
    }
}
