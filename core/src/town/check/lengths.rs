//! Texts that would cost more than they seem to, or would make a player opt out.

use crate::sms;
use crate::town::{
    Edition, Element, Facet, Level, MAX_ANSWER_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_NICKNAME_LENGTH,
    Name, Part, Problems, Quality, QualityKind, Slot, Template, TextType, Thing,
};

const MOST_INCLUDES: usize = 4 * Template::MAX_INCLUDES_DEEP;

/// About what "and 4 others" takes.
const REST_OF_A_LIST: usize = 14;
/// At least one follows a greeting.
const ROOM_FOR_A_TOPIC: u32 = 30;

pub fn check(edition: &Edition, problems: &mut Problems) {
    let longest = Longest::of(edition);
    let allowed = edition.grammar.segments;
    for (path, _, template) in edition.templates().filter(|it| !it.0.ends_with(".caption")) {
        let own_thing =
            path.strip_prefix("thing.").and_then(|it| edition.thing(&it.split('.').next()?.into()));
        let mut includes = MOST_INCLUDES;
        let text = longest.text(template.parts(), own_thing, &mut includes);
        let size = sms::measure(&text);
        let is_greeting =
            path.starts_with("character.") && path.split('.').nth(2) == Some("greeting");
        let units = size.units + if is_greeting { ROOM_FOR_A_TOPIC } else { 0 };
        if let Some(message) = foreign_character(edition, &text) {
            problems.warning(&path, message);
        } else if size.segments > allowed || units > size.encoding.room(allowed) {
            let room = size.encoding.room(allowed);
            let over = units.saturating_sub(room).max(1);
            let message = format!(
                "with the longest names filled in, this has {units} characters of {room}; cut {over}"
            );
            problems.warning(&path, message);
        } else if includes == 0 {
            let message = "this includes too many other texts to be measured; use fewer";
            problems.warning(&path, message);
        }
        if let Some(word) = opt_out_prompt(template.source()) {
            let message = format!(
                "a player who texts {word} is cut off by their carrier; ask for another word"
            );
            problems.warning(&path, message);
        }
    }
    // These stand in many texts, so each is reported where it is written.
    let is_sent = |path: &str| {
        let labels_a_quality = path.starts_with("qualities.") && path.ends_with(".label");
        let is_for_a_page = path.ends_with(".ask")
            || ["town.invitation", "town.hints", "card.", "joining.", "stage."]
                .iter()
                .any(|it| path.starts_with(it));
        !(path.contains(".aliases") || labels_a_quality || is_for_a_page)
    };
    let names = edition.leaves.iter().filter(|it| it.text_type == TextType::Name);
    let names = names.map(|it| (it.path.as_str(), &it.text)).filter(|(path, _)| is_sent(path));
    let phrases = edition.voice.health.iter().map(|band| ("health", &band.phrase));
    for (path, text) in names.chain(phrases) {
        if let Some(message) = foreign_character(edition, text) {
            problems.warning(path, message);
        }
    }
}

fn foreign_character(edition: &Edition, text: &str) -> Option<String> {
    if edition.grammar.unicode || sms::is_gsm(text) {
        return None;
    }
    let character = text.chars().find(|&it| sms::septets(it).is_none())?;
    let remedy = match sms::gsm_spelling(&character.to_string()) {
        spelling if spelling.is_empty() => "leave it out".to_owned(),
        spelling => format!("write `{spelling}`"),
    };
    Some(format!(
        "`{character}` is not in the GSM alphabet, and forces UCS-2: 70 characters a segment, not 160; {remedy}"
    ))
}

/// The game writes what is to be texted in capitals, but an author may not.
fn opt_out_prompt(text: &str) -> Option<String> {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let asks = |word: &str| {
        ["text", "txt", "reply", "send", "type"].contains(&word.to_lowercase().as_str())
    };
    let mut prompted = words.iter().enumerate().filter(|&(at, word)| {
        sms::is_carriers_stop(word)
            && (*word == word.to_uppercase() || (at > 0 && asks(words[at - 1])))
    });
    prompted.next().map(|(_, word)| word.to_uppercase())
}

/// The widths of the longest values that elements can take.
struct Longest<'a> {
    edition: &'a Edition,
    place: usize,
    long_place: usize,
    health: usize,
}

fn width(text: &str) -> usize {
    sms::measure(text).units as usize
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> usize {
    texts.into_iter().map(width).max().unwrap_or(0)
}

fn widest_level(quality: &Quality) -> usize {
    let levels = match quality.kind() {
        QualityKind::Flag => vec![Level::Flag(false)],
        QualityKind::Number(bounds) => {
            vec![Level::Number(*bounds.start()), Level::Number(*bounds.end())]
        }
        QualityKind::Words(words) => words.iter().map(Level::word).collect(),
    };
    levels.iter().map(|it| width(&quality.show(it))).max().unwrap_or(0)
}

impl<'a> Longest<'a> {
    fn of(edition: &'a Edition) -> Self {
        let places = || edition.town.destinations.iter();
        Self {
            edition,
            place: widest(places().map(|it| it.name.as_str())),
            long_place: widest(
                places().map(|it| it.long_name.as_ref().unwrap_or(&it.name).as_str()),
            ),
            health: widest(edition.voice.health.iter().map(|band| band.phrase.as_str())),
        }
    }

    /// The longest that `parts` can come out. `includes` counts down, in case they go in a circle.
    fn text(&self, parts: &[Part], thing: Option<&Thing>, includes: &mut usize) -> String {
        let pieces = parts.iter().map(|part| {
            let options: Vec<&[Part]> = match part {
                Part::Literal(literal) => return literal.clone(),
                Part::Element(element) => return "n".repeat(self.element(element, thing)),
                Part::Choice(_, options) | Part::If(_, options) => {
                    options.iter().map(Vec::as_slice).collect()
                }
                Part::Include(_) if *includes == 0 => return String::new(),
                Part::Include(id) => {
                    *includes -= 1;
                    let templates = self.edition.included(id).into_iter().flat_map(|it| it.iter());
                    templates.map(Template::parts).collect()
                }
            };
            let options = options.into_iter().map(|option| self.text(option, thing, includes));
            options.max_by_key(|option| (!sms::is_gsm(option), width(option))).unwrap_or_default()
        });
        pieces.collect()
    }

    fn element(&self, element: &Element, thing: Option<&Thing>) -> usize {
        let grammar = &self.edition.grammar;
        match (element.slot, &element.facet) {
            (_, Facet::Quality(id)) => self.edition.quality(id).map_or(0, widest_level),
            (_, Facet::Description) => MAX_DESCRIPTION_LENGTH,
            (_, Facet::Answer(_)) => MAX_ANSWER_LENGTH,
            (_, Facet::Health) => self.health,
            (Slot::Place, Facet::Long | Facet::Introduced) => self.long_place,
            (Slot::Place, _) | (_, Facet::Place) => self.place,
            // A list shrinks until it fits, so one name is what it needs.
            (Slot::You | Slot::Player | Slot::Subject | Slot::InNeed | Slot::List, _) => {
                MAX_NICKNAME_LENGTH
            }
            (Slot::Character, _) => {
                widest(self.edition.town.characters.iter().map(|it| it.name.as_str()))
            }
            (Slot::Players, _) => MAX_NICKNAME_LENGTH + REST_OF_A_LIST,
            (Slot::Things, _) => {
                REST_OF_A_LIST
                    + self.element(&Element { slot: Slot::Held, facet: Facet::Plural }, None)
            }
            (Slot::Thing | Slot::Held, facet) => {
                let things = thing
                    .filter(|_| element.slot == Slot::Thing)
                    .map_or(&self.edition.town.things[..], std::slice::from_ref)
                    .iter();
                let nouns = things.flat_map(|it| match facet {
                    Facet::Name => [Some(&it.name), None],
                    Facet::Plural => [Some(&it.plural), it.long_plural.as_ref()],
                    _ => [Some(&it.name), it.long_name.as_ref()],
                });
                let has_article = matches!(facet, Facet::Plain | Facet::A);
                let article =
                    if has_article { width(&grammar.the).max(width(&grammar.some)) + 1 } else { 0 };
                article + widest(nouns.flatten().map(Name::as_str))
            }
            (Slot::Town, _) => width(&self.edition.town.about.name),
            (Slot::Time, _) => "00:00".len(),
            (Slot::Count, _) => "999".len(),
            (Slot::Weekday, _) => widest(grammar.weekdays.iter().map(String::as_str)),
            (Slot::Month, _) => widest(grammar.months.iter().map(String::as_str)),
            (Slot::When, _) => "on Wednesday 30 September at 00:00".len(),
            // These have limits of their own.
            (Slot::Words | Slot::Text | Slot::Quality, _) => 0,
        }
    }
}
