//! A whole language as rows: the town's texts, and the game's own words, keywords and grammar.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::layout::{Entry, Read};
use super::{Row, cells, items};
use crate::tools::studio::translations::{is_of_voice, stale, translation_of};
use crate::town::draft::{Change, Draft, Key, Shape};
use crate::town::{Bases, Grammar, TextType, each, one_or_many, step_to};

const ORIGINAL: &str = "original";
const TRANSLATION: &str = "translation";
/// It has the original as it was, if it has changed since it was translated.
const STALE: &str = "stale";
pub const COLUMNS: [&str; 3] = [ORIGINAL, TRANSLATION, STALE];

pub struct Sources<'a> {
    draft: &'a Draft,
    bases: &'a Bases,
    /// Each base that has been asked for, as JSON.
    voices: RefCell<BTreeMap<String, Value>>,
}

impl<'a> Sources<'a> {
    pub fn new(draft: &'a Draft, bases: &'a Bases) -> Self {
        Self { draft, bases, voices: Default::default() }
    }

    fn base(&self, language: &str, path: &str) -> Value {
        let mut voices = self.voices.borrow_mut();
        let voice = voices
            .entry(language.to_owned())
            .or_insert_with(|| json!(self.bases.get(&language.into())));
        voice.pointer(&format!("/{}", path.replace('.', "/"))).cloned().unwrap_or_default()
    }

    fn own_base(&self, path: &str) -> Value {
        let own = self.base(self.draft.at("town.language").as_str().unwrap_or_default(), path);
        // The pages are in English wherever nothing else words them.
        if own.is_null() && path.starts_with("pages") { self.base("en", path) } else { own }
    }

    fn original(&self, path: &str) -> Value {
        layered(path, self.draft.at(path), self.own_base(path))
    }

    /// As that language's readers have it, if it has it at all.
    fn translated(&self, draft: &Draft, language: &str, path: &str) -> Value {
        let own = draft.at(&translation_of(&Key::new("translation", language), path));
        layered(path, own, self.base(language, path))
    }

    /// The game's own words come first, as the town's texts build on them.
    pub fn paths(&self, language: &str) -> Vec<String> {
        let grammar = Shape::town().within("grammar").map_or(&[][..], Shape::fields);
        let mut paths = Vec::from_iter(grammar.iter().map(|it| format!("grammar.{}", it.key)));
        paths.extend(
            (0..each(&self.original("health")).len()).map(|nth| format!("health.{nth}.phrase")),
        );
        for part in ["keywords", "wording", "snippets", "pages"] {
            let base = self.own_base(part);
            let keys = base
                .as_object()
                .into_iter()
                .flat_map(|it| it.keys())
                .map(|key| format!("{part}.{key}"));
            paths.extend(
                keys.chain(self.draft.members(part).into_iter().map(|it| it.0.to_string())),
            );
        }
        for (key, item) in
            self.draft.iter().filter(|it| it.0.parts()[0] != "translation" && !is_of_voice(&it.0.0))
        {
            key.shape()
                .inspect(|shape| translatable(shape, &item.value, key.to_string(), &mut paths));
        }
        // A language may word what the town leaves to a default, such as an article.
        paths.extend(
            self.draft
                .under(&format!("translation.{language}.text"))
                .map(|it| it.0.id().to_owned()),
        );
        let mut seen = BTreeSet::new();
        paths.retain(|it| seen.insert(it.clone()));
        paths
    }

    /// For each of the columns.
    pub fn cells(&self, language: &str, path: &str) -> [Row; 3] {
        let mark = self.draft.value(&stale(&Key::new("translation", language), path));
        [&self.original(path), &self.translated(self.draft, language, path), mark]
            .map(|it| written(path, it))
    }

    /// `draft` has the rows so far.
    pub fn read(
        &self,
        entry: &Entry<'_>,
        draft: &Draft,
        faults: &mut Vec<(usize, String)>,
    ) -> Read {
        let (language, path) = (entry.key.parts()[1], entry.key.id());
        let [original, now, _] = self.cells(language, path);
        let mark = stale(&entry.key, path);
        let filled = |column| {
            let mut cells = entry.cells(column)?;
            cells.retain(|it| !it.is_empty());
            cells.dedup();
            Some(cells)
        };
        let is_up_to_date = !entry.is_overtaken(ORIGINAL, &original);
        let is_new = |cells: &Row| *cells != now && !entry.had(TRANSLATION, cells);
        let Some(cells) = filled(TRANSLATION).filter(is_new) else {
            let is_confirmed = is_up_to_date
                && filled(STALE).is_some_and(|it| it.is_empty() && !entry.had(STALE, &it));
            return Read {
                changes: Vec::from_iter(is_confirmed.then_some((mark, None))),
                ..Read::default()
            };
        };
        // What it is of has been removed since the export.
        if entry.stamp.is_some()
            && entry.key.owners()[1..].iter().any(|it| draft.get(it).is_none())
            && !is_of_voice(path)
        {
            return Read::default();
        }
        let value =
            self.value(language, path, &cells).map_err(|why| faults.push((entry.rows[0].0, why)));
        let Ok(value) = value else { return Read::default() };
        let from = filled(ORIGINAL).filter(|it| !it.is_empty()).unwrap_or(vec!["…".into()]);
        let is_stale = !is_up_to_date && value.is_some();
        let marking = is_stale.then(|| {
            draft.setting(mark.clone(), one_or_many(from.into_iter().map(Value::from).collect()))
        });
        let changes =
            [vec![marking.unwrap_or((mark, None))], self.setting(draft, language, path, value)]
                .concat();
        match entry.is_overtaken(TRANSLATION, &now) {
            true => Read { contested: changes, ..Read::default() },
            false => Read { changes, ..Read::default() },
        }
    }

    fn value(&self, language: &str, path: &str, cells: &[String]) -> Result<Option<Value>, String> {
        let shape =
            path.split('.').try_fold(Shape::town(), Shape::within).filter(|_| is_of_voice(path));
        if is_of_voice(path) && shape.is_none() {
            return Err(format!(
                "there is no `{path}` to translate; export the sheet again to see what there is"
            ));
        }
        let shape = shape.unwrap_or(&Shape::Text(TextType::Template));
        let read = |cell: &str| cells::read(cell, shape, self.draft);
        let listed = || {
            let words = cells
                .iter()
                .flat_map(|cell| cell.split(if cell.contains('\n') { '\n' } else { ',' }));
            words.map(str::trim).filter(|it| !it.is_empty())
        };
        Ok(Some(match (shape, cells) {
            (_, []) => return Ok(None),
            (Shape::List(..), _) => {
                let mut words = listed().map(read).collect::<Result<Vec<_>, _>>()?;
                let base = self.base(language, path);
                words.retain(|it| !path.starts_with("keywords.") || !each(&base).contains(it));
                words.into()
            }
            (Shape::Map(_), _) => {
                let entries = listed().map(|it| it.split_once('=').unwrap_or(("", it)));
                entries.map(|(beginning, article)| (beginning.trim(), article.trim())).collect()
            }
            (Shape::Text(_), [cell]) if path.starts_with("grammar.") => json!(spaced(path, cell)),
            (Shape::OneOrMany(_) | Shape::Text(TextType::Template), _) | (_, [_]) => {
                one_or_many(cells.iter().map(|it| read(it)).collect::<Result<_, _>>()?)
            }
            _ => return Err(format!("`{path}` has one row, and another differs from it")),
        }))
    }

    fn setting(
        &self,
        draft: &Draft,
        language: &str,
        path: &str,
        value: Option<Value>,
    ) -> Vec<Change> {
        let key = Key::new("translation", language);
        let mut voice =
            Some(draft.value(&key).clone()).filter(Value::is_object).unwrap_or(json!({}));
        if !is_of_voice(path) {
            let text = Key(translation_of(&key, path));
            return vec![
                draft.setting(key, voice),
                value.map_or((text.clone(), None), |it| draft.setting(text, it)),
            ];
        }
        // Each of these two replaces the base's as a whole, so it starts as that.
        let part = path.split('.').next().unwrap_or_default();
        if matches!(part, "grammar" | "health") && each(&voice[part]).is_empty() {
            let calendar = json!({
                "weekdays": self.original("grammar.weekdays"),
                "months": self.original("grammar.months"),
            });
            let otherwise = if part == "health" { self.original(part) } else { calendar };
            voice[part] =
                Some(self.base(language, part)).filter(|it| !it.is_null()).unwrap_or(otherwise);
        }
        match voice
            .pointer_mut(&format!("/{}", path.replace('.', "/")))
            .filter(|_| part == "health")
        {
            Some(phrase) => *phrase = value.unwrap_or_else(|| self.original(path)),
            None => drop(items::set(&mut voice, path, value)),
        }
        vec![draft.setting(key, voice)]
    }
}

/// Keywords are added to the base's, and all else takes its place.
fn layered(path: &str, own: &Value, base: Value) -> Value {
    match each(own) {
        [] => base,
        more if path.starts_with("keywords.") => [each(&base), more].concat().into(),
        _ => own.clone(),
    }
}

/// A list of words has one cell. Spaces that count are shown by quotes.
fn written(path: &str, value: &Value) -> Row {
    let is_of_grammar = path.starts_with("grammar.");
    let listed = |words: Row| {
        let separator = if words.iter().any(|it| it.contains(',')) { "\n" } else { ", " };
        Vec::from_iter((!words.is_empty()).then(|| words.join(separator)))
    };
    match value {
        Value::Array(_) if is_of_grammar || path.starts_with("keywords.") => {
            listed(cells::write(value))
        }
        Value::Object(articles) => {
            let entries = articles
                .iter()
                .map(|(beginning, it)| format!("{beginning} = {}", cells::write(it).concat()));
            listed(entries.map(|it| it.trim_start_matches(" = ").to_owned()).collect())
        }
        Value::String(text) if is_of_grammar && (text.trim() != text || text.is_empty()) => {
            vec![format!("\"{text}\"")]
        }
        _ => cells::write(value),
    }
}

/// Without quotes, a word has the usual spaces around it.
fn spaced(path: &str, cell: &str) -> String {
    let usual = json!({ "grammar": Grammar::default() });
    let usual =
        path.split('.').fold(&usual, |value, step| &value[step]).as_str().unwrap_or_default();
    let quoted = cell.strip_prefix(['"', '“', '„']).and_then(|it| it.strip_suffix(['"', '”', '“']));
    let [before, after] =
        [usual.starts_with(' '), usual.ends_with(' ')].map(|has| if has { " " } else { "" });
    quoted.map_or_else(|| format!("{before}{cell}{after}"), str::to_owned)
}

/// Adds the path of each text in `value` that can be translated.
fn translatable(shape: &Shape, value: &Value, path: String, paths: &mut Vec<String>) {
    if shape.text_type().is_some_and(TextType::is_translatable) {
        paths.extend((!each(value).is_empty()).then_some(path));
    } else if let Some((list, shape)) = value.as_array().zip(shape.within("")) {
        for (at, member) in list.iter().enumerate() {
            translatable(shape, member, format!("{path}.{}", step_to(member, at)), paths);
        }
    } else if let Some(table) = value.as_object() {
        for (key, member) in table {
            shape
                .within(key)
                .inspect(|it| translatable(it, member, format!("{path}.{key}"), paths));
        }
    }
}
