//! Events, descriptions, dilemmas and translations as rows of cells. An item with several scopes or
//! wordings has a row for each, under the same id.

mod cells;
mod reading;

pub use reading::{is_heading, read};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::timeline::each;
use super::{Draft, Key, Shape};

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
        fn add(columns: &mut Vec<Column>, name: String, shape: &'static Shape, is_of_scope: bool) {
            match shape {
                Shape::List(scope, _) if name == "scopes" => {
                    add(columns, String::new(), scope, true);
                }
                Shape::Table(fields) => {
                    for field in fields.iter().filter(|it| it.key != "id") {
                        add(
                            columns,
                            format!("{name}.{}", field.key).trim_start_matches('.').to_owned(),
                            &field.shape,
                            is_of_scope,
                        );
                    }
                }
                _ => columns.push(Column { name, shape, is_of_scope }),
            }
        }
        let (mut columns, name) =
            (Vec::new(), if self == Self::Translations { "translation" } else { "" });
        let example = self.key(&vec!["x".to_owned(); self.naming().len()]);
        example
            .shape()
            .into_iter()
            .for_each(|shape| add(&mut columns, name.to_owned(), shape, false));
        columns
    }

    /// With its heading.
    pub fn write(self, draft: &Draft) -> Vec<Row> {
        let (columns, is_translations) = (self.columns(), self == Self::Translations);
        let heading = self
            .naming()
            .iter()
            .copied()
            .chain(is_translations.then_some("original"))
            .chain(columns.iter().map(|it| &*it.name));
        let mut rows = vec![heading.map(str::to_owned).collect()];
        for (key, original) in self.items(draft) {
            let (value, parts) = (draft.value(&key), key.parts());
            let names = if parts.len() == 4 { vec![parts[1], parts[3]] } else { vec![key.id()] };
            let lists = columns.iter().map(|column| match column.is_of_scope {
                true => each(&value["scopes"])
                    .iter()
                    .map(|it| {
                        Vec::from_iter(each(&it[&column.name]).iter().map(cells::write)).join(", ")
                    })
                    .collect(),
                false if is_translations => each(value).iter().map(cells::write).collect(),
                false => each(column.name.split('.').fold(value, |value, step| &value[step]))
                    .iter()
                    .map(cells::write)
                    .collect(),
            });
            let lists: Vec<Row> =
                is_translations.then_some(original).into_iter().chain(lists).collect();
            rows.extend((0..lists.iter().map(Vec::len).max().unwrap_or(0).max(1)).map(|nth| {
                names
                    .iter()
                    .map(|&it| it.to_owned())
                    .chain(lists.iter().map(|it| it.get(nth).cloned().unwrap_or_default()))
                    .collect()
            }));
        }
        rows
    }

    /// For translations, every text in every language, with the town's own words for it.
    fn items(self, draft: &Draft) -> Vec<(Key, Row)> {
        let members = |holder: &str| {
            Vec::from_iter(
                draft.members(holder).into_iter().map(|(key, _)| (key.clone(), Row::new())),
            )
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
                for (key, item) in draft.iter().filter(|(key, _)| {
                    !["translation", "wording", "snippets"].contains(&key.parts()[0])
                }) {
                    key.shape().inspect(|shape| {
                        translatable(shape, &item.value, String::new(), &mut |pointer, words| {
                            texts.push((draft.path_of(key, &pointer), words));
                        });
                    });
                }
                let mut items = Vec::new();
                for (language, _) in members("translation") {
                    let key = |path| Key(format!("{language}.text.{path}"));
                    let mut rows = Vec::from_iter(
                        texts.iter().map(|(path, words)| (key(path), words.clone())),
                    );
                    // A language may word what the town leaves to a default, such as an article.
                    let mut others = members(&format!("{language}.text"));
                    others.retain(|(other, _)| rows.iter().all(|(key, _)| key != other));
                    items.append(&mut rows);
                    items.append(&mut others);
                }
                items
            }
        }
    }
}

fn translatable(
    shape: &Shape,
    value: &Value,
    pointer: String,
    found: &mut impl FnMut(String, Row),
) {
    let members: Vec<(String, &Value)> = match value {
        _ if matches!(shape.kind(), Some("Template" | "Name")) => {
            return if !each(value).is_empty() {
                found(pointer, each(value).iter().map(cells::write).collect());
            };
        }
        Value::Array(list) => {
            list.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(table) => table.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => return,
    };
    for (step, member) in members {
        shape
            .within(&step)
            .inspect(|shape| translatable(shape, member, format!("{pointer}/{step}"), found));
    }
}
