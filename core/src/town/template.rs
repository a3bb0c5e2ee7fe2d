//! Authored wording with holes in it.
//!
//! `{player}` and `{player.health}` are elements. `{player: he|she|they}` chooses by the
//! grammatical form of an element. `{>id}` includes a snippet or another wording. `{{` and `}}`
//! are plain braces. `{if tide = out: one|other}` chooses by a condition.

use super::condition::ConditionError;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Condition, OneOrMany};
use crate::ids::{QualityId, QuestionId, SnippetId};
use crate::schema::written_as_string;
use crate::{sms, suggest};

/// One wording, or several for the game to choose from.
pub type Wordings = OneOrMany<Template>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Template {
    source: String,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Literal(String),
    Element(Element),
    /// An element with more forms than there are options takes the last option.
    Choice(Element, Vec<Vec<Part>>),
    /// The first option if it holds, and otherwise the second or nothing.
    If(Condition, Vec<Vec<Part>>),
    Include(SnippetId),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Element {
    pub slot: Slot,
    pub facet: Facet,
}

/// What a template can refer to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// The reader.
    You,
    /// The player who acted, or who is being described.
    Player,
    /// The player whom a thing was used on.
    Subject,
    /// A mission's player in need.
    InNeed,
    Place,
    Thing,
    /// The town's name.
    Town,
    /// What the town's clocks show.
    Time,
    /// What someone said.
    Words,
    /// A list.
    List,
    /// A piece of text that another template made.
    Text,
    Count,
    /// A moment in real time.
    When,
    Weekday,
    Month,
    /// The character who speaks, or who is spoken of.
    Character,
    /// The others who are with the reader.
    Players,
    /// What lies by the reader.
    Things,
    /// What the reader carries.
    Held,
    Quality,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Facet {
    /// A name; for a thing, with its definite article.
    Plain,
    Description,
    Health,
    /// Where a player is, or is going.
    Place,
    Answer(QuestionId),
    Long,
    /// A place's long name if the reader has not been told it, else the short one.
    Introduced,
    /// Chooses between inside, outside, and a place that has no inside.
    Side,
    /// A thing with its indefinite article, and its long name if that is new to the reader.
    A,
    /// A thing without an article.
    Name,
    Plural,
    Quality(QualityId),
}

const SLOTS: [(&str, Slot); 20] = [
    ("you", Slot::You),
    ("player", Slot::Player),
    ("subject", Slot::Subject),
    ("in_need", Slot::InNeed),
    ("place", Slot::Place),
    ("thing", Slot::Thing),
    ("town", Slot::Town),
    ("time", Slot::Time),
    ("words", Slot::Words),
    ("list", Slot::List),
    ("text", Slot::Text),
    ("count", Slot::Count),
    ("when", Slot::When),
    ("weekday", Slot::Weekday),
    ("month", Slot::Month),
    ("character", Slot::Character),
    ("players", Slot::Players),
    ("things", Slot::Things),
    ("held", Slot::Held),
    ("quality", Slot::Quality),
];

impl Slot {
    /// What every template may use.
    pub const EVERYWHERE: [Self; 7] =
        [Self::You, Self::Place, Self::Town, Self::Time, Self::Players, Self::Things, Self::Held];

    pub fn name(self) -> &'static str {
        SLOTS.iter().find(|(_, slot)| *slot == self).map_or("", |(name, _)| name)
    }

    /// How it and each of its facets are written, without the braces.
    pub fn elements(self) -> Vec<String> {
        let facets = self.facets().iter().filter(|(_, facet)| *facet != Facet::Side);
        let facets = facets.map(|(facet, _)| format!("{}.{facet}", self.name()));
        [self.name().to_owned()].into_iter().chain(facets).collect()
    }

    fn facets(self) -> &'static [(&'static str, Facet)] {
        use Facet::{A, Description, Health, Introduced, Long, Name, Place, Plural, Side};
        match self {
            _ if self.is_person() => {
                &[("description", Description), ("health", Health), ("place", Place)]
            }
            Self::Place => &[("long", Long), ("introduced", Introduced), ("side", Side)],
            Self::Thing | Self::Held => {
                &[("a", A), ("name", Name), ("long", Long), ("plural", Plural)]
            }
            _ => &[],
        }
    }

    fn is_person(self) -> bool {
        matches!(self, Self::You | Self::Player | Self::Subject | Self::InNeed)
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TemplateError {
    #[error("a `{{` is never closed; add the `}}`, or write `{{{{` for a plain brace")]
    Unclosed,
    #[error("a `}}` closes nothing; remove it, or write `}}}}` for a plain brace")]
    Unopened,
    #[error("there is no element `{{{name}}}`; {remedy}")]
    UnknownElement { name: String, remedy: String },
    #[error("choices stand more than {MAX_NESTING} deep; move some into a snippet")]
    TooDeep,
    #[error("this text is over {MAX_LENGTH} characters; shorten it")]
    TooLong,
    #[error(transparent)]
    Condition(#[from] ConditionError),
    #[error("an `{{if` needs a `:` and then its words, as in `{{if tide = out: Dry.|Wet.}}`")]
    BareIf,
    #[error("an `{{if` has one option or two; put another `{{if` in the second")]
    TooManyOptions,
}

const MAX_NESTING: u8 = 4;
const MAX_LENGTH: usize = 2_000;

impl Template {
    pub const MAX_INCLUDES_DEEP: usize = 8;

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Every part, those within choices included.
    pub fn all_parts(&self) -> Vec<&Part> {
        let mut all = self.parts.iter().collect::<Vec<_>>();
        let mut next = 0;
        while let Some(&part) = all.get(next) {
            if let Part::Choice(_, options) | Part::If(_, options) = part {
                all.extend(options.iter().flatten());
            }
            next += 1;
        }
        all
    }
}

impl TryFrom<String> for Template {
    type Error = TemplateError;

    fn try_from(source: String) -> Result<Self, TemplateError> {
        let source = sms::tidy(&source);
        if source.chars().count() > MAX_LENGTH {
            return Err(TemplateError::TooLong);
        }
        let mut rest = source.as_str();
        let parts = read_parts(&mut rest, 0)?;
        Ok(Self { source, parts })
    }
}

/// Reads to the end of the text or, within a choice, to the end of the option.
fn read_parts(rest: &mut &str, depth: u8) -> Result<Vec<Part>, TemplateError> {
    let mut parts = Vec::new();
    loop {
        let stops: &[char] = if depth == 0 { &['{', '}'] } else { &['{', '}', '|'] };
        let (literal, tail) = rest.split_at(rest.find(stops).unwrap_or(rest.len()));
        parts.extend((!literal.is_empty()).then(|| Part::Literal(literal.to_owned())));
        *rest = tail;
        if depth == 0 && (tail.starts_with("{{") || tail.starts_with("}}")) {
            parts.push(Part::Literal(tail[..1].to_owned()));
            *rest = &tail[2..];
        } else if let Some(inside) = tail.strip_prefix('{') {
            *rest = inside;
            parts.push(read_braces(rest, depth)?);
        } else if depth == 0 && !tail.is_empty() {
            return Err(TemplateError::Unopened);
        } else {
            return Ok(parts);
        }
    }
}

fn read_braces(rest: &mut &str, depth: u8) -> Result<Part, TemplateError> {
    let (name, tail) = rest.split_at(end_of_name(rest).ok_or(TemplateError::Unclosed)?);
    let name = name.trim();
    let is_choice = tail.starts_with(':');
    *rest = &tail[1..];
    let condition = name.strip_prefix("if ");
    if condition.is_some() && !is_choice {
        return Err(TemplateError::BareIf);
    } else if !is_choice {
        return Ok(match name.strip_prefix('>') {
            Some(id) => Part::Include(id.trim().into()),
            None => Part::Element(read_element(name)?),
        });
    }
    if depth == MAX_NESTING {
        return Err(TemplateError::TooDeep);
    }
    let Some(condition) = condition else {
        return Ok(Part::Choice(read_element(name)?, read_options(rest, depth)?));
    };
    let condition = condition.to_owned().try_into()?;
    match read_options(rest, depth)? {
        options if options.len() > 2 => Err(TemplateError::TooManyOptions),
        options => Ok(Part::If(condition, options)),
    }
}

/// The `:` or the `}` after the name of an element, or after a condition. That of `12:30` is neither.
pub(crate) fn end_of_name(inside: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_in_a_time = |at: usize| {
        let hour = inside[..at].rsplit([' ', '=', '<', '>']).next().unwrap_or_default();
        let minutes = inside.get(at + 1..at + 3).unwrap_or("-");
        inside.starts_with("if ")
            && !hour.is_empty()
            && hour.chars().chain(minutes.chars()).all(is_digit)
    };
    let mut ends = inside.match_indices([':', '}']);
    ends.find(|&(at, mark)| mark == "}" || !is_in_a_time(at)).map(|(at, _)| at)
}

fn read_options(rest: &mut &str, depth: u8) -> Result<Vec<Vec<Part>>, TemplateError> {
    let mut options = Vec::new();
    *rest = rest.strip_prefix(' ').unwrap_or(rest);
    loop {
        options.push(read_parts(rest, depth + 1)?);
        let (end, tail) = rest.split_at_checked(1).ok_or(TemplateError::Unclosed)?;
        *rest = tail;
        if end == "}" {
            return Ok(options);
        }
    }
}

fn read_element(name: &str) -> Result<Element, TemplateError> {
    let unknown = |remedy| TemplateError::UnknownElement { name: name.to_owned(), remedy };
    let (slot_name, facet_name) = name.split_once('.').unwrap_or((name, ""));
    let Some(&(_, slot)) = SLOTS.iter().find(|(known, _)| *known == slot_name) else {
        return Err(unknown(suggest::remedy(slot_name, SLOTS.map(|(name, _)| name))));
    };
    let facets = slot.facets();
    let facet = match facet_name.strip_prefix("answer.") {
        Some(question) if slot.is_person() => Facet::Answer(question.into()),
        _ if slot == Slot::Quality && facet_name.is_empty() => {
            return Err(unknown("name one, as in `{quality.tide}`".into()));
        }
        _ if slot == Slot::Quality => Facet::Quality(facet_name.into()),
        _ if facet_name.is_empty() => Facet::Plain,
        _ if let Some((_, facet)) = facets.iter().find(|it| it.0 == facet_name) => facet.clone(),
        _ => {
            let known = facets.iter().map(|(facet, _)| format!("{slot_name}.{facet}"));
            return Err(unknown(suggest::remedy(name, known.chain([slot_name.to_owned()]))));
        }
    };
    Ok(Element { slot, facet })
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.source
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

written_as_string!(Template, "template");

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Result<Vec<Part>, String> {
        Template::try_from(source.to_owned()).map(|t| t.parts).map_err(|error| error.to_string())
    }

    #[test]
    fn a_choice_may_hold_elements() {
        let element = |slot| Element { slot, facet: Facet::Plain };
        let options =
            vec![vec![Part::Literal("is".into())], vec![Part::Element(element(Slot::You))]];
        assert_eq!(read("{list: is|{you}}"), Ok(vec![Part::Choice(element(Slot::List), options)]));
    }

    #[test]
    fn doubled_braces_are_plain() {
        assert_eq!(read("{{}}"), Ok(vec![Part::Literal("{".into()), Part::Literal("}".into())]));
    }

    #[test]
    fn each_mistake_names_its_remedy() {
        assert!(read("{plyer}").unwrap_err().contains("did you mean `player`?"));
        assert!(read("{you.helth}").unwrap_err().contains("did you mean `you.health`?"));
        assert!(read("{if tide = out}").unwrap_err().contains("needs a `:`"));
        assert!(read("{if tide out: a}").unwrap_err().contains("`out` where"));
        assert!(read("{if time > 9:30: a|b|c}").unwrap_err().contains("one option or two"));
        assert!(read("{you").unwrap_err().contains("never closed"));
        assert!(read("{you: a|b").unwrap_err().contains("never closed"));
        assert!(read("you}").unwrap_err().contains("closes nothing"));
        assert!(read(&"{you:".repeat(9)).unwrap_err().contains("deep"));
    }
}
