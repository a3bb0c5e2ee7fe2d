//! What each element of a template stands for.

use super::Prose;
use super::mind::{Draft, Known};
use super::page::{Page, Pen};
use crate::dice::Fingerprint;
use crate::ids::{PlayerId, QualityId};
use crate::rules::Place;
use crate::sms;
use crate::town::{
    Cardinality, Effect, EffectRef, Element, Facet, Level, Side, Slot, Thing, Wording, Wordings,
    plural_form,
};

impl<'a> Page<'a> {
    fn person(self, slot: Slot) -> Option<PlayerId> {
        match slot {
            Slot::You => Some(self.reader),
            Slot::Player => self.player,
            Slot::Subject | Slot::InNeed => self.subject,
            _ => None,
        }
    }

    /// Which option a choice on this element takes.
    pub(super) fn form(self, element: &Element, options: usize) -> usize {
        if let Some(person) = self.person(element.slot) {
            return self.game.players[person].profile.pronouns as usize;
        }
        match (element.slot, self.place) {
            (Slot::Place, Place::At(spot)) if self.edition.has_inside(&spot.destination) => {
                usize::from(spot.side == Side::Outside)
            }
            (Slot::Place, _) => 2,
            (Slot::Thing | Slot::Held, _) => usize::from(
                self.thing_in(element.slot).is_some_and(|it| it.cardinality == Cardinality::Many),
            ),
            (Slot::Character, _) => self
                .character
                .and_then(|it| self.edition.character(it))
                .map_or(2, |it| it.pronouns as usize),
            (Slot::Players, _) => usize::from(self.game.witnesses(self.reader).len() > 1),
            (Slot::Things, _) => usize::from(self.are_plural(&self.things_here())),
            (Slot::Quality, _) if let Facet::Quality(id) = &element.facet => {
                self.form_of_quality(id, options).unwrap_or(0)
            }
            (Slot::Count, _) => plural_form(&self.edition.language, self.count, options),
            // A list names its members, so it is plural even where their number would not be.
            _ => usize::from(self.count != 1),
        }
    }

    fn form_of_quality(self, id: &QualityId, options: usize) -> Option<usize> {
        match self.game.quality(Some(self.reader), id)? {
            Level::Flag(is_set) => Some(usize::from(!is_set)),
            Level::Number(number) => {
                Some(plural_form(&self.edition.language, number.unsigned_abs() as u32, options))
            }
            word => self.edition.quality(id)?.position_of(&word),
        }
    }

    fn thing_in(self, slot: Slot) -> Option<&'a Thing> {
        self.edition.thing(if slot == Slot::Held {
            self.game.held(self.reader)
        } else {
            self.thing
        }?)
    }

    pub(super) fn fill(self, element: &Element, draft: &mut Draft, pen: &mut Pen) {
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
            Slot::Thing | Slot::Held => match self.thing_in(element.slot) {
                Some(thing) => self.fill_thing(thing, &element.facet, draft),
                None if element.slot == Slot::Held => {
                    self.include(self.edition.wording(Wording::Nothing), draft, pen);
                }
                None => {}
            },
            Slot::Players | Slot::Things => {
                // The words within a list may hold one too, and that is left out.
                let within = Page { most_listed: 0, ..self };
                pen.has_listed = true;
                match element.slot {
                    _ if self.most_listed == 0 => {}
                    Slot::Players => draft.append(&within.names_here(self.most_listed)),
                    _ => draft.append(&within.nouns_here(self.most_listed)),
                }
            }
            Slot::Character => {
                draft.prose.push(
                    self.character
                        .and_then(|it| self.edition.character(it))
                        .map_or("", |it| &it.name),
                );
            }
            Slot::Quality => {
                if let Facet::Quality(id) = &element.facet
                    && let Some((quality, level)) =
                        self.edition.quality(id).zip(self.game.quality(Some(self.reader), id))
                {
                    draft.prose.push(&quality.show(&level));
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
