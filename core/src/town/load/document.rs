//! TOML and JSON as one tree whose every node knows its file and line.

use serde_json::Value;
use smol_str::SmolStr;
use toml::de::{DeTable, DeValue};

use super::{Allowance, SourceFile, decode};
use crate::town::Problem;

#[derive(Debug, Clone, Default)]
pub struct Location {
    pub file: SmolStr,
    pub line: u32,
}

impl Location {
    pub fn error(&self, path: &str, message: String) -> Problem {
        self.of(Problem::error(path, message))
    }

    pub fn of(&self, problem: Problem) -> Problem {
        Problem { file: self.file.to_string(), line: self.line, ..problem }
    }
}

#[derive(Debug)]
pub struct Node {
    pub at: Location,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

/// Merges the files into one tree. It fails if any of them cannot be read at all.
pub fn read_all(files: &[SourceFile]) -> Result<(Node, Vec<Problem>), Vec<Problem>> {
    let first = files.first().map_or("", |file| &file.name);
    let at = Location { file: first.into(), line: 1 };
    let mut root = Node { at, content: Content::Table(Vec::new()) };
    let mut unreadable = Vec::new();
    let mut conflicts = Vec::new();
    let mut allowance = Allowance::default();
    for file in files {
        let start = Location { file: file.name.as_str().into(), line: 1 };
        let text = decode(file);
        if let Ok(text) = &text {
            allowance.spend_on(text).map_err(|error| vec![start.error("", error.to_string())])?;
        }
        match text.and_then(|text| read(&start.file, &text)) {
            Ok(node) => root.merge(node, "", &mut conflicts),
            Err(problem) => unreadable.push(problem),
        }
    }
    if unreadable.is_empty() { Ok((root, conflicts)) } else { Err(unreadable) }
}

fn read(file: &SmolStr, text: &str) -> Result<Node, Problem> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let on_line = |line: usize| Location { file: file.clone(), line: line as u32 };
    let locate = |offset: usize| on_line(breaks.partition_point(|&end| end < offset) + 1);
    if file.to_lowercase().ends_with(".json") {
        let value: Value = serde_json::from_str(text).map_err(|error| {
            on_line(error.line().max(1)).error("", format!("this is not JSON: {error}"))
        })?;
        // The parser keeps no positions, but it keeps the keys in order.
        let mut cursor = 0;
        return Ok(Node::from_json(&value, &mut |key| {
            cursor += key.and_then(|key| text[cursor..].find(&format!("\"{key}\""))).unwrap_or(0);
            locate(cursor)
        }));
    }
    let table = DeTable::parse(text).map_err(|error| {
        let at = locate(error.span().map_or(0, |span| span.start));
        let line = text.lines().nth(at.line as usize - 1).unwrap_or_default();
        at.error("", format!("{}; {}", error.message().replace('\n', ", "), syntax_remedy(line)))
    })?;
    Ok(Node::from_toml(DeValue::Table(table.into_inner()), 0, &locate))
}

fn syntax_remedy(line: &str) -> &'static str {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    if line.trim_start().starts_with("```") {
        "this line belongs to the page that the text was copied from, so remove it"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{3000}']) {
        "this line has a non-breaking or invisible space in it, so type its spaces again"
    } else if value.trim_start_matches(['[', ' ']).starts_with(['“', '”', '„', '‘', '’'])
        || value.ends_with('”')
    {
        "an editor has curled the quotes around this value, so type them again as plain \""
    } else if value.starts_with('"') && value.matches('"').count() > 2 {
        "write a quote within a text as \\\", or put the whole text in '''three single quotes'''"
    } else if value.starts_with(char::is_alphanumeric) {
        "put words, times and lengths of time in \"quotes\""
    } else {
        "a line is `key = \"value\"` or `[[heading]]`, each key comes once, and brackets come in pairs"
    }
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Content::Table(entries) = &self.content else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_scalar()?.as_str()
    }

    pub fn as_scalar(&self) -> Option<&Value> {
        if let Content::Scalar(value) = &self.content { Some(value) } else { None }
    }

    /// `locate` is told each key as it comes, or none for the member of a list.
    pub fn from_json(value: &Value, locate: &mut dyn FnMut(Option<&str>) -> Location) -> Self {
        let content = match value {
            Value::Array(items) => {
                Content::List(items.iter().map(|item| Self::from_json(item, locate)).collect())
            }
            Value::Object(entries) => {
                let given = entries.iter().filter(|(_, value)| !value.is_null());
                let entries = given.map(|(key, value)| {
                    let at = locate(Some(key));
                    (key.clone(), Self { at, ..Self::from_json(value, locate) })
                });
                Content::Table(entries.collect())
            }
            scalar => Content::Scalar(scalar.clone()),
        };
        let first_key = match &content {
            Content::Table(entries) => entries.first().map(|(_, node)| node.at.clone()),
            Content::Scalar(_) | Content::List(_) => None,
        };
        Self { at: first_key.unwrap_or_else(|| locate(None)), content }
    }

    fn from_toml(value: DeValue<'_>, offset: usize, locate: &dyn Fn(usize) -> Location) -> Self {
        let content = match value {
            DeValue::String(text) => Content::Scalar(text.into()),
            DeValue::Boolean(flag) => Content::Scalar(flag.into()),
            DeValue::Datetime(time) => Content::Scalar(time.to_string().into()),
            DeValue::Float(number) => Content::Scalar(number.as_str().parse::<f64>().ok().into()),
            DeValue::Integer(number) => {
                Content::Scalar(i64::from_str_radix(number.as_str(), number.radix()).ok().into())
            }
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| (item.span().start, item.into_inner()));
                Content::List(items.map(|(at, item)| Self::from_toml(item, at, locate)).collect())
            }
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let node = Self::from_toml(value.into_inner(), key.span().start, locate);
                    (key.into_inner().into_owned(), node)
                });
                Content::Table(entries.collect())
            }
        };
        Self { at: locate(offset), content }
    }

    /// Lists are joined and tables combined, so that any file may add to any part of a town.
    fn merge(&mut self, other: Self, path: &str, conflicts: &mut Vec<Problem>) {
        match (&mut self.content, other.content) {
            (Content::List(items), Content::List(more)) => items.extend(more),
            (Content::Table(entries), Content::Table(more)) => {
                let known = entries.len();
                for (key, node) in more {
                    match entries[..known].iter_mut().find(|(name, _)| *name == key) {
                        Some((_, known)) => known.merge(node, &key, conflicts),
                        None => entries.push((key, node)),
                    }
                }
            }
            (Content::Scalar(known), Content::Scalar(again)) if *known == again => {}
            _ if path.is_empty() => {
                let message = "this file should hold one table of keys, between { and }";
                conflicts.push(other.at.error(path, message.to_owned()));
            }
            _ => {
                let Location { file, line } = &self.at;
                let message = format!("`{path}` is already given at {file}:{line}; remove one");
                conflicts.push(other.at.error(path, message));
            }
        }
    }
}
