//! A template may use only the elements that have a value where it is used.

use crate::ids::SnippetId;
use crate::suggest;
use crate::town::{Edition, Element, Facet, Part, Problem, Release, Slot, Template, Wording};

pub fn check(release: &Release, problems: &mut Vec<Problem>) {
    let original = in_edition(release);
    for (language, translation) in &release.authored().translations {
        let found = in_edition(release.edition(language));
        for problem in found.into_iter().filter(|problem| !original.contains(problem)) {
            let is_text = translation.text.keys().any(|path| problem.path.starts_with(path));
            let part = if is_text { "text." } else { "" };
            let path = format!("translation.{language}.{part}{}", problem.path);
            problems.push(Problem { path, ..problem });
        }
    }
    problems.extend(original);
}

fn in_edition(edition: &Edition) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut examine = |path: &str, template: &Template, slots: &[Slot]| {
        let mut reading = Reading { edition, slots, within: Vec::new(), cleared: Vec::new() };
        problems.extend(reading.examine(template).err().map(|it| Problem::error(path, it)));
    };
    for (wording, templates) in &edition.voice.wording {
        let path = format!("wording.{}", wording.key());
        templates.iter().for_each(|template| examine(&path, template, wording.slots()));
    }
    let is_voice = |path: &str| path.starts_with("wording.") || path.starts_with("snippets.");
    for leaf in edition.leaves.iter().filter(|it| it.kind == "Template" && !is_voice(&it.path)) {
        if let Ok(template) = Template::try_from(leaf.text.clone()) {
            examine(&leaf.path, &template, slots_at(edition, leaf.field()));
        }
    }
    problems
}

/// The elements that a piece of content may use, beyond those that all may.
fn slots_at(edition: &Edition, field: &str) -> &'static [Slot] {
    match field.split('.').collect::<Vec<_>>()[..] {
        // Others read a player's description long after the effect that changed it.
        [.., "description" | "description_add"] => &[],
        ["thing", _, "on_self", ..] => &[Slot::Thing, Slot::Player],
        ["thing", ..] => &[Slot::Thing, Slot::Player, Slot::Subject],
        ["mission", id, ..] if edition.mission(&id.into()).is_some_and(|it| it.in_need) => {
            &[Slot::Player, Slot::InNeed]
        }
        ["mission", ..] => &[Slot::Player],
        _ => &[],
    }
}

struct Reading<'a> {
    edition: &'a Edition,
    slots: &'a [Slot],
    /// The includes that lead to the template in hand.
    within: Vec<SnippetId>,
    cleared: Vec<SnippetId>,
}

impl Reading<'_> {
    fn examine(&mut self, template: &Template) -> Result<(), String> {
        template.all_parts().into_iter().try_for_each(|part| match part {
            Part::Literal(_) => Ok(()),
            Part::Element(element) | Part::Choice(element, _) => self.element(element),
            Part::Include(id) => self.include(id),
        })
    }

    fn element(&self, element: &Element) -> Result<(), String> {
        let allowed = || self.slots.iter().chain(&Slot::EVERYWHERE);
        if !allowed().any(|&slot| slot == element.slot) {
            let names: Vec<String> = allowed().map(|slot| format!("{{{}}}", slot.name())).collect();
            let via = self.within.last().map_or(String::new(), |id| format!(" (in `{id}`)"));
            let (name, names) = (element.slot.name(), names.join(", "));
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
            let circle: Vec<String> =
                self.within.iter().chain([id]).map(|id| format!("`{id}`")).collect();
            return Err(format!(
                "these include each other: {}; break the circle",
                circle.join(", ")
            ));
        }
        if self.within.len() == Template::MAX_INCLUDES_DEEP {
            return Err(format!("includes go over {} deep; write some out", self.within.len()));
        }
        let Some(templates) = self.edition.included(id) else {
            let snippets = self.edition.voice.snippets.keys().map(ToString::to_string);
            let known = snippets.chain(Wording::ALL.iter().map(|wording| wording.key()));
            return Err(format!(
                "there is no snippet `{id}`; {}",
                suggest::remedy(id.as_str(), known)
            ));
        };
        self.within.push(id.clone());
        templates.iter().try_for_each(|template| self.examine(template))?;
        self.cleared.extend(self.within.pop());
        Ok(())
    }
}
