//! Walks a document along its JSON Schema. Unlike `serde`, it goes on after a mistake, so an author
//! hears of them all at once. What is wrong is left out, and the rest is read.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::document::{Content, Location, Node};
use super::expected::{Expected, Form, Type, scalar};
use super::paths::{key_of, step_to};
use crate::suggest;
use crate::town::{Problem, TextType};

/// Past this many, a file is not a town with mistakes in it, and the rest are not looked for.
const MOST_PROBLEMS: usize = 5_000;
/// Each field keeps a copy of its path. A translation's has a few ids in it.
const LONGEST_PATH: usize = 500;

/// A string in a town whose type has a name: an id, a reference, a name or a template.
#[derive(Debug, Clone)]
pub struct Leaf {
    pub path: String,
    pub text_type: TextType,
    pub text: String,
}

impl Leaf {
    fn of(value: &Value, form: &Form, path: &str) -> Option<Self> {
        let text = value.as_str().filter(|_| form.text_type != TextType::Plain)?.to_owned();
        Some(Self { path: path.to_owned(), text_type: form.text_type.clone(), text })
    }

    /// The leaves of a value that is known to be sound, as it was written from its Rust type.
    pub(super) fn gather(value: &Value, expected: &Expected, path: &str, leaves: &mut Vec<Self>) {
        let forms = expected.fitting(Type::of(value));
        let Some(form) = forms.first() else { return };
        match (value, &form.members) {
            (Value::Object(entries), _) => {
                for (key, value) in entries {
                    Form::field(&forms, key)
                        .inspect(|it| Self::gather(value, it, &join(path, key), leaves));
                }
            }
            (Value::Array(items), Some(members)) => {
                for (index, item) in items.iter().enumerate() {
                    Self::gather(item, members, &join(path, &step_to(item, index)), leaves);
                }
            }
            _ => leaves.extend(Self::of(value, form, path)),
        }
    }

    pub fn is_translatable(&self) -> bool {
        self.text_type.is_translatable()
    }

    pub fn is_of_voice(&self) -> bool {
        self.path.starts_with("wording.") || self.path.starts_with("snippets.")
    }

    /// Its path, without its place in a list of wordings or aliases.
    pub fn field(&self) -> &str {
        match self.path.rsplit_once('.') {
            Some((field, index)) if index.parse::<u32>().is_ok() => field,
            _ => &self.path,
        }
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    pub problems: Vec<Problem>,
    pub leaves: Vec<Leaf>,
    /// The ids of items that had to be left out. References to them are not at fault.
    pub unreadable: BTreeSet<String>,
    places: BTreeMap<String, Location>,
}

impl Survey {
    pub(super) fn read<T: DeserializeOwned>(root: &Node, expected: &Expected) -> (Option<T>, Self) {
        let mut survey = Self::default();
        let read = survey.visit(root, expected, "").and_then(|value| {
            serde_json::from_value(value).map_err(|error| survey.refuse(root, "", error)).ok()
        });
        (read, survey)
    }

    /// Gives a problem the file and line of its field, or of the nearest thing around that.
    pub(super) fn trace(&self, problem: Problem) -> Problem {
        let mut around = std::iter::successors(Some(problem.path.as_str()), |path| {
            (!path.is_empty()).then(|| path.rsplit_once('.').map_or("", |(outer, _)| outer))
        });
        around.find_map(|path| self.places.get(path)).cloned().unwrap_or_default().of(problem)
    }

    fn visit(&mut self, node: &Node, expected: &Expected, path: &str) -> Option<Value> {
        if self.problems.len() >= MOST_PROBLEMS {
            return None;
        } else if path.len() > LONGEST_PATH {
            let start: String = path.chars().take(40).collect();
            self.refuse(node, &start, format!("`{start}…` is too long for an id or a key"));
            return None;
        } else if !node.at.file.is_empty() {
            self.places.entry(path.to_owned()).or_insert_with(|| node.at.clone());
        }
        let forms = expected.fitting(match &node.content {
            Content::Table(_) => Type::Object,
            Content::List(_) => Type::Array,
            Content::Scalar(value) => Type::of(value),
        });
        let Some(form) = forms.first() else {
            self.refuse(node, path, format!("`{}` should be {}", last(path), expected.in_words()));
            return None;
        };
        match &node.content {
            Content::Table(entries) => self.table(node, entries, &forms, path),
            Content::List(items) => self.list(node, items, form, path),
            Content::Scalar(value) => {
                let value = scalar(value, &forms, last(path));
                let value = value.map_err(|message| self.refuse(node, path, message)).ok()?;
                self.leaves.extend(Leaf::of(&value, form, path));
                Some(value)
            }
        }
    }

    fn table(
        &mut self,
        node: &Node,
        entries: &[(String, Node)],
        forms: &[&Form],
        path: &str,
    ) -> Option<Value> {
        // Several forms are the variants of an enum, each of which has one key.
        if forms.len() > 1 && entries.len() != 1 {
            self.refuse(node, path, format!("`{}` should hold exactly one key", last(path)));
            return None;
        }
        let known = || forms.iter().flat_map(|form| &form.fields);
        let mut table = Map::with_capacity(entries.len());
        let mut misspelt = Vec::new();
        for (key, child) in entries {
            let path = join(path, key);
            if let Some(expected) = Form::field(forms, key) {
                match self.visit(child, expected, &path) {
                    Some(value) => drop(table.insert(key.clone(), value)),
                    None if forms[0].members.is_some() => drop(self.unreadable.insert(key.clone())),
                    None => {}
                }
            } else if self.problems.len() < MOST_PROBLEMS {
                let remedy = match &**key {
                    "format" => "put it on the file's first line, above every [heading]".to_owned(),
                    _ => suggest::remedy(key, known().map(|(name, _)| name)),
                };
                misspelt.extend(suggest::nearest(key, known().map(|(name, _)| name.as_str())));
                self.refuse(child, &path, format!("`{key}` means nothing here; {remedy}"));
            }
        }
        if forms.len() > 1 {
            return (!table.is_empty()).then_some(Value::Object(table));
        }
        let required = forms[0].required.iter().map(String::as_str);
        let missing: Vec<&str> = required.filter(|key| !table.contains_key(*key)).collect();
        for key in missing.iter().filter(|key| node.get(key).is_none() && !misspelt.contains(key)) {
            let owner = if path.is_empty() { "this".to_owned() } else { format!("`{path}`") };
            self.refuse(node, path, format!("{owner} has no `{key}`; add one"));
        }
        missing.is_empty().then_some(Value::Object(table))
    }

    fn list(&mut self, node: &Node, items: &[Node], form: &Form, path: &str) -> Option<Value> {
        let least = form.least.map_or(0, |least| least as usize);
        let most = form.most.map_or(usize::MAX, |most| most as usize);
        if !(least..=most).contains(&items.len()) {
            let wanted = if least == most { "exactly" } else { "at least" };
            self.refuse(node, path, format!("`{}` should list {wanted} {least}", last(path)));
            return None;
        }
        let mut list = Vec::new();
        let mut firsts = BTreeMap::<String, &Location>::new();
        for (index, item) in items.iter().enumerate() {
            let text = |key| item.get(key).and_then(Node::as_str);
            let key = key_of(text("id"), text("at"), index);
            let path = join(path, &key);
            if let Some(Location { file, line }) = firsts.get(&key).copied() {
                let message = format!("`{path}` is already at {file}:{line}; give each its own id");
                self.refuse(item.get("id").unwrap_or(item), &path, message);
                continue;
            }
            firsts.insert(key.clone(), &item.at);
            match self.visit(item, form.members.as_ref()?, &path) {
                Some(value) => list.push(value),
                None => drop(self.unreadable.insert(key)),
            }
        }
        (list.len() >= least).then_some(Value::Array(list))
    }

    fn refuse(&mut self, node: &Node, path: &str, message: impl ToString) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(node.at.error(path, message.to_string()));
        }
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { [path, ".", key].concat() }
}

/// The key at the end of a path, passing over positions in lists.
fn last(path: &str) -> &str {
    path.rsplit('.').find(|key| key.parse::<u32>().is_err()).unwrap_or(path)
}
