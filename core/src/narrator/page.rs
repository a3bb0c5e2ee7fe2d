//! Filling in templates for one reader. What goes into an element is never read as a template.

use super::mind::{Draft, Mind};
use super::{Prose, Reader};
use crate::dice::Fingerprint;
use crate::ids::{CharacterId, PlayerId, ThingId};
use crate::rules::{Cast, Game, Health, Place, Standpoint};

use crate::time::WallTime;
use crate::town::{
    Edition, Element, Facet, Fact, Keyword, Part, Slot, Template, Wording, Wordings,
};

/// Templates include others, and descriptions are templates too. This many in one sentence is a
/// circle or a bomb.
const MOST_TEMPLATES: u32 = 200;
const MOST_LISTED: usize = 4;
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
    pub(super) salt: Fingerprint,
    pub(super) player: Option<PlayerId>,
    pub(super) subject: Option<PlayerId>,
    pub(super) thing: Option<&'a ThingId>,
    /// Whether to keep to short names, even for what is new to the reader.
    pub(super) is_brief: bool,
    pub(super) count: u32,
    /// The value of `{words}`, `{list}`, `{text}` or `{when}`. No wording has more than one.
    pub(super) piece: Option<&'a Draft>,
    pub(super) date: Option<jiff::civil::Date>,
    pub(super) character: Option<&'a CharacterId>,
    /// How many members `{players}` and `{things}` name.
    pub(super) most_listed: usize,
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
            character: None,
            most_listed: MOST_LISTED,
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

    pub fn character(self, character: &'a CharacterId) -> Self {
        Self { character: Some(character), ..self }
    }

    pub fn facts(self) -> Standpoint<'a> {
        self.game.for_player(self.reader)
    }

    pub fn has_used(self, verb: Keyword) -> bool {
        self.game.players[self.reader].past.verbs.contains(&verb)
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

    /// For a sentence that a language with no base may lack.
    pub fn say_or(self, wording: Wording, otherwise: Wording) -> Draft {
        self.say(if self.edition.wording(wording).is_some() { wording } else { otherwise })
    }

    /// A piece of content, with its capitals and its stop.
    pub fn tell(self, wordings: &Wordings) -> Draft {
        self.choose(wordings).map_or_else(Draft::default, |template| self.sentence(template))
    }

    /// The same, going through its wordings in order. `times` counts this one.
    pub fn tell_in_turn(self, wordings: &Wordings, times: u32) -> Draft {
        let nth = (times.saturating_sub(1) as usize).checked_rem(wordings.len());
        nth.map_or_else(Draft::default, |nth| self.sentence(&wordings[nth]))
    }

    pub fn sentence(self, template: &Template) -> Draft {
        let mut draft = Draft::default();
        let mut pen = Pen::new(true);
        self.write(template.parts(), &mut draft, &mut pen);
        if pen.has_listed && self.most_listed > 1 && !self.fits(&draft) {
            return Self { most_listed: self.most_listed - 1, ..self }.sentence(template);
        } else if pen.has_gap {
            draft.prose.trim_end();
        }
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
            None if self.game.awaits_host() => self.say(Wording::NotStarted),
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

    pub(super) fn include(self, wordings: Option<&Wordings>, draft: &mut Draft, pen: &mut Pen) {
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
                    // What an `if` left out takes its space with it.
                    let closes_up = std::mem::take(&mut pen.has_gap)
                        && text.starts_with([' ', '.', ',', ';', ':', '!', '?']);
                    if closes_up {
                        draft.prose.trim_end();
                    }
                    draft.prose.push(if closes_up && draft.prose.is_empty() {
                        text.trim_start()
                    } else {
                        text
                    });
                    continue;
                }
                Part::Element(element) => {
                    begins_sentence &= element.slot != Slot::Words;
                    self.fill(element, draft, pen);
                }
                Part::Choice(element, options) => {
                    let option = options.get(self.form(element, options.len())).or(options.last());
                    self.write(option.map_or(&[], Vec::as_slice), draft, pen);
                }
                Part::If(condition, options) => {
                    draft.is_secret |= condition.reads(Fact::is_secret);
                    let option = options.get(usize::from(!condition.holds(&self.facts())));
                    self.write(option.map_or(&[], Vec::as_slice), draft, pen);
                    pen.has_gap |= draft.prose.as_str().len() <= start;
                    continue;
                }
                Part::Include(id) => self.include(self.edition.included(id), draft, pen),
            }
            if begins_sentence && draft.prose.as_str().is_char_boundary(start) {
                draft.prose.capitalise(start);
            }
        }
    }
}

/// The writing of one sentence or phrase.
pub(super) struct Pen {
    /// Whether it has written a list that could be shorter.
    pub has_listed: bool,
    /// Whether an `if` has come to nothing since the last of the author's own words.
    has_gap: bool,
    capitalises: bool,
    includes_left: u32,
    depth: usize,
}

impl Pen {
    fn new(capitalises: bool) -> Self {
        Self {
            has_listed: false,
            has_gap: false,
            capitalises,
            includes_left: MOST_TEMPLATES,
            depth: 0,
        }
    }
}
