//! A template may use only the elements that have a value where it is used.

use crate::ids::SnippetId;
use crate::suggest;
use crate::town::{Edition, Element, Facet, Part, Problems, Slot, Template, Wording};

pub fn check(edition: &Edition, problems: &mut Problems) {
    let has_in_need = |id: &str| edition.mission(&id.into()).is_some_and(|it| it.in_need);
    for (path, wording, template) in edition.templates() {
        let slots = wording.map_or_else(|| slots_at(&path, has_in_need), Wording::slots);
        let is_of_looks = path.contains(".description_add")
            || path
                .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
                .ends_with(".description");
        let mut reading =
            Reading { edition, slots, is_of_looks, within: Vec::new(), cleared: Vec::new() };
        if let Err(message) = reading.examine(&template) {
            problems.error(path, message);
        }
    }
}

/// The elements that a piece of content may use, beyond those that all may.
pub fn slots_at(path: &str, has_in_need: impl Fn(&str) -> bool) -> &'static [Slot] {
    let field = path.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('.');
    match field.split('.').collect::<Vec<_>>()[..] {
        // Others read a player's description long after the effect that changed it.
        [.., "description" | "description_add"] => &[],
        ["character", _, "gift", ..] | ["character", _, "declines"] => {
            &[Slot::Character, Slot::Thing]
        }
        ["character", ..] => &[Slot::Character],
        ["thing", _, "on_self" | "look" | "use" | "drop", ..] => &[Slot::Thing, Slot::Player],
        ["thing", ..] => &[Slot::Thing, Slot::Player, Slot::Subject],
        ["mission", id, ..] if has_in_need(id) => &[Slot::Player, Slot::InNeed],
        ["mission", ..] => &[Slot::Player],
        _ => &[],
    }
}

struct Reading<'a> {
    edition: &'a Edition,
    slots: &'a [Slot],
    /// Whether it is a part of a player's description, which others read.
    is_of_looks: bool,
    /// The includes that lead to the template in hand.
    within: Vec<SnippetId>,
    cleared: Vec<SnippetId>,
}

impl Reading<'_> {
    fn examine(&mut self, template: &Template) -> Result<(), String> {
        template.all_parts().into_iter().try_for_each(|part| match part {
            Part::Literal(_) | Part::If(..) => Ok(()),
            Part::Element(element) | Part::Choice(element, _) => self.element(element),
            Part::Include(id) => self.include(id),
        })
    }

    fn element(&self, element: &Element) -> Result<(), String> {
        if let Facet::Quality(id) = &element.facet {
            let remedy = || suggest::remedy(id.as_str(), self.edition.town.qualities.keys());
            return self
                .edition
                .quality(id)
                .map(drop)
                .ok_or_else(|| format!("there is no quality `{id}`; {}", remedy()));
        }
        let is_private =
            |slot: &&Slot| self.is_of_looks && matches!(slot, Slot::Players | Slot::Things);
        let allowed = || self.slots.iter().chain(&Slot::EVERYWHERE).filter(|it| !is_private(it));
        if !allowed().any(|&slot| slot == element.slot) {
            let names: Vec<String> = allowed().map(|slot| format!("{{{}}}", slot.name())).collect();
            let via = self.within.last().map_or(String::new(), |id| format!(" (in `{id}`)"));
            let name = element.slot.name();
            let names = names.join(", ");
            return Err(format!("`{{{name}}}`{via} has no value here; use one of {names}"));
        }
        let questions = self.edition.town.questions.iter().map(|question| &question.id);
        match &element.facet {
            Facet::Answer(id) if !questions.clone().any(|known| known == id) => {
                let remedy = suggest::remedy(id.as_str(), questions);
                Err(format!("there is no question `{id}`; {remedy}"))
            }
            _ => Ok(()),
        }
    }

    fn include(&mut self, id: &SnippetId) -> Result<(), String> {
        if self.cleared.contains(id) {
            return Ok(());
        }
        if self.within.contains(id) {
            let ids = self.within.iter().chain([id]).map(|id| format!("`{id}`"));
            let circle = Vec::from_iter(ids).join(", ");
            return Err(format!("these include each other: {circle}; break the circle"));
        }
        if self.within.len() == Template::MAX_INCLUDES_DEEP {
            return Err(format!("includes go over {} deep; write some out", self.within.len()));
        }
        let Some(templates) = self.edition.included(id) else {
            let snippets = self.edition.voice.snippets.keys().map(ToString::to_string);
            let known = snippets.chain(Wording::ALL.iter().map(|wording| wording.key()));
            let remedy = suggest::remedy(id.as_str(), known);
            return Err(format!("there is no snippet `{id}`; {remedy}"));
        };
        self.within.push(id.clone());
        templates.iter().try_for_each(|template| self.examine(template))?;
        self.cleared.extend(self.within.pop());
        Ok(())
    }
}
