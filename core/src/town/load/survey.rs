//! Walks a document along its JSON Schema. Unlike `serde`, it goes on after a mistake, so an author
//! hears of them all at once. What is wrong is left out, and the rest is read.

use std::collections::{BTreeMap, BTreeSet};

use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::document::{Content, Location, Node};
use super::paths::key_of;
use crate::ids::{MAX_ID_LENGTH, is_valid_id};
use crate::suggest;
use crate::time::{Span, TimeOfDay};
use crate::town::{Outline, Problem, Template};

const MAX_NAME_LENGTH: usize = 300;

/// A string in a town whose type has a name: an id, a reference, a name or a template.
#[derive(Debug, Clone)]
pub struct Leaf {
    pub path: String,
    /// The name of its Rust type.
    pub kind: String,
    pub text: String,
}

impl Leaf {
    pub fn is_translatable(&self) -> bool {
        matches!(self.kind.as_str(), "Template" | "Name")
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
    pub(super) fn read<T: DeserializeOwned>(root: &Node, schema: &Schema) -> (Option<T>, Self) {
        let mut walk = Walk { survey: Self::default(), root: schema.as_value() };
        let value = walk.visit(root, schema.as_value(), "");
        let read = value.and_then(|value| {
            serde_json::from_value(value).map_err(|error| walk.refuse(root, "", error)).ok()
        });
        (read, walk.survey)
    }

    /// Gives a problem the file and line of its field, or of the nearest thing around that.
    pub(super) fn trace(&self, problem: Problem) -> Problem {
        let mut around = std::iter::successors(Some(problem.path.as_str()), |path| {
            (!path.is_empty()).then(|| path.rsplit_once('.').map_or("", |(outer, _)| outer))
        });
        around.find_map(|path| self.places.get(path)).cloned().unwrap_or_default().of(problem)
    }
}

struct Walk<'a> {
    survey: Survey,
    root: &'a Value,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &Node, schema: &'a Value, path: &str) -> Option<Value> {
        self.survey.places.entry(path.to_owned()).or_insert_with(|| node.at.clone());
        let mut shapes = Vec::new();
        self.alternatives(schema, "", &mut shapes);
        let fitting: Vec<_> = shapes.iter().filter(|(_, shape)| has_type(shape, node)).collect();
        let Some(&&(kind, shape)) = fitting.first() else {
            let mut wanted: Vec<&str> = shapes.iter().map(|(_, shape)| describe(shape)).collect();
            wanted.retain(|description| !description.is_empty());
            wanted.dedup();
            self.refuse(node, path, format!("`{}` should be {}", last(path), wanted.join(", or ")));
            return None;
        };
        let fitting: Vec<&Value> = fitting.iter().map(|(_, shape)| *shape).collect();
        match &node.content {
            Content::Table(entries) => self.table(node, entries, &fitting, path),
            Content::List(items) => self.list(node, items, shape, path),
            Content::Scalar(value) => {
                let value = scalar(value, &fitting, last(path));
                let value = value.map_err(|message| self.refuse(node, path, message)).ok()?;
                if let Some(text) = value.as_str().filter(|_| !kind.is_empty()) {
                    let (path, kind, text) = (path.to_owned(), kind.to_owned(), text.to_owned());
                    self.survey.leaves.push(Leaf { path, kind, text });
                }
                Some(value)
            }
        }
    }

    /// The plain shapes that `schema` allows, each with the name of its type.
    fn alternatives(&self, schema: &'a Value, kind: &'a str, all: &mut Vec<(&'a str, &'a Value)>) {
        if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/$defs/")) {
            self.alternatives(&self.root["$defs"][name], name, all);
        } else if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            options.iter().for_each(|option| self.alternatives(option, kind, all));
        } else {
            all.push((kind, schema));
        }
    }

    fn table(
        &mut self,
        node: &Node,
        entries: &[(String, Node)],
        shapes: &[&'a Value],
        path: &str,
    ) -> Option<Value> {
        // Several shapes are the variants of an enum, each of which has one key.
        if shapes.len() > 1 && entries.len() != 1 {
            self.refuse(node, path, format!("`{}` should hold exactly one key", last(path)));
            return None;
        }
        let known = || shapes.iter().filter_map(|shape| shape["properties"].as_object()).flatten();
        let (mut table, mut misspelt) = (Map::new(), Vec::new());
        for (key, child) in entries {
            let named = known().find(|(name, _)| *name == key).map(|(_, schema)| schema);
            let any = Some(&shapes[0]["additionalProperties"]).filter(|any| any.is_object());
            let path = join(path, key);
            if let Some(schema) = named.or(any) {
                table.extend(self.visit(child, schema, &path).map(|value| (key.clone(), value)));
            } else {
                let remedy = suggest::remedy(key, known().map(|(name, _)| name));
                misspelt.extend(suggest::nearest(key, known().map(|(name, _)| name.as_str())));
                self.refuse(child, &path, format!("`{key}` means nothing here; {remedy}"));
            }
        }
        if shapes.len() > 1 {
            return (!table.is_empty()).then_some(Value::Object(table));
        }
        let required = shapes[0]["required"].as_array().into_iter().flatten();
        let missing: Vec<&str> =
            required.filter_map(Value::as_str).filter(|key| !table.contains_key(*key)).collect();
        for key in missing.iter().filter(|key| node.get(key).is_none() && !misspelt.contains(key)) {
            let owner = if path.is_empty() { "this".to_owned() } else { format!("`{path}`") };
            self.refuse(node, path, format!("{owner} has no `{key}`; add one"));
        }
        missing.is_empty().then_some(Value::Object(table))
    }

    fn list(&mut self, node: &Node, items: &[Node], shape: &'a Value, path: &str) -> Option<Value> {
        let least = shape["minItems"].as_u64().unwrap_or(0) as usize;
        let most = shape["maxItems"].as_u64().map_or(usize::MAX, |most| most as usize);
        if !(least..=most).contains(&items.len()) {
            let wanted = if least == most { "exactly" } else { "at least" };
            self.refuse(node, path, format!("`{}` should list {wanted} {least}", last(path)));
            return None;
        }
        let (mut list, mut firsts) = (Vec::new(), BTreeMap::<String, &Location>::new());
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
            match self.visit(item, &shape["items"], &path) {
                Some(value) => list.push(value),
                None => drop(self.survey.unreadable.insert(key)),
            }
        }
        (list.len() >= least).then_some(Value::Array(list))
    }

    fn refuse(&mut self, node: &Node, path: &str, message: impl ToString) {
        self.survey.problems.push(node.at.error(path, message.to_string()));
    }
}

fn scalar(value: &Value, shapes: &[&Value], key: &str) -> Result<Value, String> {
    let shape = shapes[0];
    if let Some(number) = value.as_i64() {
        let widest = if shape["format"] == "uint32" { u32::MAX.into() } else { i64::MAX };
        let least = shape["minimum"].as_i64().unwrap_or(i64::MIN);
        let most = shape["maximum"].as_i64().unwrap_or(widest);
        if !(least..=most).contains(&number) {
            return Err(format!("`{key}` is {number}; make it from {least} to {most}"));
        }
    }
    let Some(text) = value.as_str() else { return Ok(value.clone()) };
    let listed = shapes.iter().flat_map(|shape| match shape["enum"].as_array() {
        Some(words) => words.as_slice(),
        None => std::slice::from_ref(&shape["const"]),
    });
    let words: Vec<&str> = listed.filter_map(Value::as_str).collect();
    if !words.is_empty() {
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim()));
        let refusal = || format!("`{key}` cannot be `{text}`; {}", suggest::remedy(text, &words));
        return word.map(|&word| word.into()).ok_or_else(refusal);
    }
    let fault = match shape["format"].as_str().unwrap_or_default() {
        "name" | "template"
            if text.trim().is_empty() && key != "article" && key != "definite_article" =>
        {
            Some(format!("`{key}` is empty; write something, or leave the key out"))
        }
        "time-of-day" => text.parse::<TimeOfDay>().err().map(|error| error.to_string()),
        "span" => text.parse::<Span>().err().map(|error| error.to_string()),
        "template" => Template::try_from(text.to_owned()).err().map(|error| error.to_string()),
        "date" => (text.parse::<jiff::civil::Date>().is_err())
            .then(|| format!("`{text}` is not a date; write it like 2027-03-31")),
        "id" => (!is_valid_id(text)).then(|| {
            format!("`{text}` is not an id; use up to {MAX_ID_LENGTH} of a-z, 0-9, `-` and `_`")
        }),
        "name" => (text.chars().count() > MAX_NAME_LENGTH)
            .then(|| format!("`{key}` is over {MAX_NAME_LENGTH} characters; shorten it")),
        "outline" => (!Outline::is_valid(text)).then(|| {
            let most = Outline::MAX_LENGTH;
            format!(
                "`{key}` should be SVG path data like \"M0 0 L10 10\", in up to {most} characters"
            )
        }),
        _ => None,
    };
    match fault {
        Some(fault) => Err(fault),
        None if shape["format"] == "name" => Ok(crate::sms::tidy(text).into()),
        None => Ok(value.clone()),
    }
}

fn types(shape: &Value) -> impl Iterator<Item = &str> {
    let several = shape["type"].as_array().into_iter().flatten();
    several.chain([&shape["type"]]).filter_map(Value::as_str)
}

fn has_type(shape: &Value, node: &Node) -> bool {
    let found = match &node.content {
        Content::Table(_) => "object",
        Content::List(_) => "array",
        Content::Scalar(Value::String(_)) => "string",
        Content::Scalar(Value::Bool(_)) => "boolean",
        Content::Scalar(number) if number.is_i64() => "integer",
        Content::Scalar(_) => "number",
    };
    types(shape).any(|wanted| wanted == found || (wanted, found) == ("number", "integer"))
}

fn describe(shape: &Value) -> &'static str {
    match (types(shape).next(), shape["format"].as_str()) {
        (Some("string"), Some("span")) => "a length of time in quotes, like \"5m\"",
        (Some("string"), Some("time-of-day")) => "a time in quotes, like \"06:10\"",
        (Some("string"), _) => "text in \"quotes\"",
        (Some("integer"), _) => "a whole number, without quotes",
        (Some("number"), _) => "a number like 2 or 0.5, without quotes or a unit",
        (Some("boolean"), _) => "true or false, without quotes",
        (Some("array"), _) => "a list in [brackets] or under [[double brackets]]",
        (Some("object"), _) => "a table of keys in {braces} or under [single brackets]",
        _ => "",
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// The key at the end of a path, passing over positions in lists.
fn last(path: &str) -> &str {
    path.rsplit('.').find(|key| key.parse::<u32>().is_err()).unwrap_or(path)
}
