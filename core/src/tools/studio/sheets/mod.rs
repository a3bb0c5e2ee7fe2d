//! Events, descriptions, dilemmas and translations as rows of cells. An item with several scopes or
//! wordings has a row for each, under the same id.

mod cells;
mod reading;
pub use reading::{is_heading, read};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::town::draft::{Draft, Key, Shape};
use crate::town::{TextType, each, step_to};

pub type Row = Vec<String>;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sheet {
    Events,
    Descriptions,
    Dilemmas,
    Translations,
}

struct Column {
    /// The path of a field in its item. A scope's fields go by their own keys.
    name: String,
    shape: &'static Shape,
    is_of_scope: bool,
}

impl Sheet {
    pub const ALL: [Self; 4] =
        [Self::Events, Self::Descriptions, Self::Dilemmas, Self::Translations];

    /// The columns that say which item a row is of.
    fn naming(self) -> &'static [&'static str] {
        match self {
            Self::Events | Self::Dilemmas => &["id"],
            Self::Descriptions => &["destination", "id"],
            Self::Translations => &["language", "path"],
        }
    }

    fn key(self, names: &[String]) -> Key {
        Key(match (self, names) {
            (Self::Descriptions, [at, id]) => format!("destination.{at}.description.{id}"),
            (Self::Translations, [language, path]) => format!("translation.{language}.text.{path}"),
            (Self::Dilemmas, _) => format!("dilemma.{}", names.concat()),
            _ => format!("event.{}", names.concat()),
        })
    }

    fn columns(self) -> Vec<Column> {
        fn add(columns: &mut Vec<Column>, name: &str, shape: &'static Shape, is_of_scope: bool) {
            match shape {
                Shape::List(scope, _) if name == "scopes" => add(columns, "", scope, true),
                Shape::Table(fields) => {
                    for field in fields.iter().filter(|it| it.key != "id") {
                        let path = format!("{name}.{}", field.key);
                        add(columns, path.trim_start_matches('.'), &field.shape, is_of_scope);
                    }
                }
                _ => columns.push(Column { name: name.to_owned(), shape, is_of_scope }),
            }
        }
        let mut columns = Vec::new();
        let name = if self == Self::Translations { "translation" } else { "" };
        let example = self.key(&vec!["x".to_owned(); self.naming().len()]);
        if let Some(shape) = example.shape() {
            add(&mut columns, name, shape, false);
        }
        columns
    }

    /// With its heading.
    pub fn write(self, draft: &Draft) -> Vec<Row> {
        let columns = self.columns();
        let is_translations = self == Self::Translations;
        let leading = self.naming().iter().copied().chain(is_translations.then_some("original"));
        let heading = leading.chain(columns.iter().map(|it| &*it.name));
        let mut rows = vec![heading.map(str::to_owned).collect()];
        for (key, original) in self.items(draft) {
            let value = draft.value(&key);
            let parts = key.parts();
            let names = if parts.len() == 4 { vec![parts[1], parts[3]] } else { vec![key.id()] };
            let scopes = each(&value["scopes"]).iter();
            let lists = columns.iter().map(|Column { name, is_of_scope, .. }| match is_of_scope {
                true => scopes.clone().map(|it| cells::write(&it[name]).join(", ")).collect(),
                false if is_translations => cells::write(value),
                false => cells::write(name.split('.').fold(value, |value, step| &value[step])),
            });
            let lists: Vec<Row> =
                is_translations.then_some(original).into_iter().chain(lists).collect();
            for nth in 0..lists.iter().map(Vec::len).max().unwrap_or(0).max(1) {
                let cells = lists.iter().map(|it| it.get(nth).map_or("", String::as_str));
                rows.push(names.iter().copied().chain(cells).map(str::to_owned).collect());
            }
        }
        rows
    }

    /// For translations, every text in every language, with the town's own words for it.
    fn items(self, draft: &Draft) -> Vec<(Key, Row)> {
        let members = |holder: &str| -> Vec<_> {
            draft.members(holder).into_iter().map(|(key, _)| (key.clone(), Row::new())).collect()
        };
        match self {
            Self::Events => members("event"),
            Self::Dilemmas => members("dilemma"),
            Self::Descriptions => members("destination")
                .iter()
                .flat_map(|(key, _)| members(&format!("{key}.description")))
                .collect(),
            Self::Translations => {
                let mut texts = Vec::new();
                for (key, item) in draft.iter() {
                    if !["translation", "wording", "snippets"].contains(&key.parts()[0])
                        && let Some(shape) = key.shape()
                    {
                        translatable(shape, &item.value, key.to_string(), &mut texts);
                    }
                }
                let mut items = Vec::new();
                for (language, _) in members("translation") {
                    let key = |path| Key(format!("{language}.text.{path}"));
                    let rows = texts.iter().map(|(path, words)| (key(path), words.clone()));
                    let rows = Vec::from_iter(rows);
                    // A language may word what the town leaves to a default, such as an article.
                    let mut others = members(&format!("{language}.text"));
                    others.retain(|(other, _)| rows.iter().all(|(key, _)| key != other));
                    items.extend(rows.into_iter().chain(others));
                }
                items
            }
        }
    }
}

/// Adds the words of each text in `value` that can be translated, with its path.
fn translatable(shape: &Shape, value: &Value, path: String, texts: &mut Vec<(String, Row)>) {
    if shape.text_type().is_some_and(TextType::is_translatable) {
        texts.extend((!each(value).is_empty()).then(|| (path, cells::write(value))));
    } else if let Some((list, shape)) = value.as_array().zip(shape.within("")) {
        for (at, member) in list.iter().enumerate() {
            translatable(shape, member, format!("{path}.{}", step_to(member, at)), texts);
        }
    } else if let Some(table) = value.as_object() {
        for (key, member) in table {
            shape
                .within(key)
                .inspect(|it| translatable(it, member, format!("{path}.{key}"), texts));
        }
    }
}
