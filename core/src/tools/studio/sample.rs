//! A text as a phone would show it, with likely values for its elements.

use serde_json::Value;

use crate::tools::capitalised;
use crate::town::draft::{Draft, Key};
use crate::town::{Element, Facet, Part, Slot, Template, Voice, Wording, slots_at};

pub struct Sampler<'a> {
    pub draft: &'a Draft,
    /// Of the town's language.
    pub base: &'a Voice,
    /// The field's path in the town.
    pub path: &'a str,
}

impl Sampler<'_> {
    /// The elements that have a value in this field, as they are written.
    pub fn elements(&self) -> Vec<String> {
        let wording = self.path.split('.').skip_while(|it| *it != "wording").nth(1);
        let wording = Wording::ALL.iter().find(|it| Some(&*it.key()) == wording);
        let has_in_need = |id: &str| self.draft.value(&Key::new("mission", id))["in_need"] == true;
        let slots = wording.map_or_else(|| slots_at(self.path, has_in_need), |it| it.slots());
        let ids = |holder, lead: &'static str| {
            let members = self.draft.members(holder).into_iter();
            members.map(move |(key, _)| format!("{lead}{}", key.id()))
        };
        let names = slots.iter().chain(&Slot::EVERYWHERE).flat_map(|slot| slot.elements());
        let names = names
            .chain(ids("question", "you.answer."))
            .chain(ids("qualities", "quality."))
            .chain(ids("snippets", ">"));
        names.map(|name| format!("{{{name}}}")).collect()
    }

    pub fn text(&self, source: &str) -> Result<String, String> {
        let template = Template::try_from(source.to_owned()).map_err(|error| error.to_string())?;
        Ok(capitalised(&self.parts(template.parts(), &mut (4 * Template::MAX_INCLUDES_DEEP))))
    }

    /// `includes` counts down, in case they go in a circle.
    fn parts(&self, parts: &[Part], includes: &mut usize) -> String {
        let pieces = parts.iter().map(|part| match part {
            Part::Literal(text) => text.clone(),
            Part::Element(element) => self.element(element).unwrap_or_else(|| "...".into()),
            Part::Choice(_, options) | Part::If(_, options) => {
                options.first().map(|it| self.parts(it, includes)).unwrap_or_default()
            }
            Part::Include(_) if *includes == 0 => String::new(),
            Part::Include(id) => {
                *includes -= 1;
                let own = ["snippets", "wording"]
                    .into_iter()
                    .find_map(|kind| first(self.draft.value(&Key::new(kind, id.as_str()))));
                let base = self.base.snippets.get(id).or_else(|| {
                    self.base.wording.iter().find(|it| it.0.key() == id.as_str()).map(|it| it.1)
                });
                let template =
                    own.and_then(|it| it.try_into().ok()).or_else(|| base?.first().cloned());
                template.map(|it: Template| self.parts(it.parts(), includes)).unwrap_or_default()
            }
        });
        pieces.collect()
    }

    fn element(&self, Element { slot, facet }: &Element) -> Option<String> {
        let draft = self.draft;
        // The item that the field is in, if it is of that kind, or else the first that is.
        let item = |kind: &str| match self.path.split('.').collect::<Vec<_>>()[..] {
            [own, id, ..] if own == kind => Some(draft.value(&Key::new(kind, id))),
            _ => draft.members(kind).first().map(|(_, item)| &item.value),
        };
        let field = |kind: &str, key: &str| first(&item(kind)?[key]);
        let grammar = self.base.grammar.clone().unwrap_or_default();
        let name = |nth: usize| first(&draft.value(&"bots".into())["names"][nth]);
        match (slot, facet) {
            (_, Facet::Quality(id)) => {
                let quality = draft.value(&Key::new("qualities", id.as_str()));
                first(&quality["shown_as"])
                    .or_else(|| first(&quality["one_of"]))
                    .or(Some("3".into()))
            }
            (Slot::Character, _) => field("character", "name"),
            (_, Facet::Description) => field("figurine", "description"),
            (_, Facet::Answer(id)) => {
                first(&draft.value(&Key::new("question", id.as_str()))["fallback"])
            }
            (_, Facet::Health) => first(&draft.value(&"health".into())[8]["phrase"])
                .or_else(|| Some(self.base.health.get(8)?.phrase.clone())),
            (Slot::Place, Facet::Long | Facet::Introduced) => {
                field("destination", "long_name").or_else(|| field("destination", "name"))
            }
            (Slot::Place, _) | (_, Facet::Place) => field("destination", "name"),
            (Slot::Thing | Slot::Held, Facet::Plural) | (Slot::Things, _) => {
                field("thing", "plural")
            }
            (Slot::Thing | Slot::Held, _) => field("thing", "name").map(|noun| match facet {
                Facet::A => format!("{} {noun}", grammar.indefinite_article(&noun)),
                Facet::Plain => format!("{} {noun}", grammar.the),
                _ => noun,
            }),
            (Slot::You, _) => name(0),
            (Slot::Player | Slot::List | Slot::Players, _) => name(1),
            (Slot::Subject | Slot::InNeed, _) => name(2),
            (Slot::Town, _) => first(&draft.value(&"town".into())["name"]),
            (Slot::Time | Slot::When, _) => Some("12:00".into()),
            (Slot::Count, _) => Some("3".into()),
            (Slot::Weekday, _) => grammar.weekdays.first().cloned(),
            (Slot::Month, _) => grammar.months.first().cloned(),
            (Slot::Words | Slot::Text | Slot::Quality, _) => None,
        }
    }
}

fn first(texts: &Value) -> Option<String> {
    texts.as_str().or(texts[0].as_str()).map(str::to_owned)
}
