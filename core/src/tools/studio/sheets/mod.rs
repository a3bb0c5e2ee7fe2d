//! Events, descriptions, dilemmas and translations as rows of cells. An item with several scopes or
//! wordings has a row for each, under the same id.

mod cells;
mod items;
mod layout;
mod reading;
mod stamp;
mod translating;

pub use cells::{DATE, NUMBER};
pub use layout::is_heading;
pub use reading::read;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stamp::Stamp;

use crate::town::draft::{Draft, Key, Shape};
use crate::town::{Bases, each};

/// An import names no more than this many.
pub const MOST_FAULTS: usize = 50;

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
        let example = self.key(&vec!["x".to_owned(); self.naming().len()]);
        if let Some(shape) = example.shape() {
            add(&mut columns, "", shape, false);
        }
        columns
    }

    fn headings(self) -> Row {
        let own = match self {
            Self::Translations => Vec::from_iter(translating::COLUMNS.map(str::to_owned)),
            _ => self.columns().into_iter().map(|it| it.name).collect(),
        };
        let naming = self.naming().iter().map(|&it| it.to_owned());
        naming.chain(own).chain([stamp::COLUMN.to_owned()]).collect()
    }

    /// With its heading. Translations are of all the town's languages.
    pub fn write(self, draft: &Draft, bases: &Bases) -> Vec<Row> {
        let members =
            |holder: &str| Vec::from_iter(draft.members(holder).into_iter().map(|it| it.0));
        let keys = match self {
            Self::Events => members("event"),
            Self::Dilemmas => members("dilemma"),
            Self::Descriptions => members("destination")
                .iter()
                .flat_map(|key| members(&format!("{key}.description")))
                .collect(),
            Self::Translations => {
                return translation(
                    draft,
                    bases,
                    &Vec::from_iter(members("translation").iter().map(|it| it.id())),
                );
            }
        };
        let columns = self.columns();
        let rows = keys.into_iter().flat_map(|key| {
            let lists = columns.iter().map(|it| (&*it.name, it.cells(draft.value(key))));
            rows_of(key, lists.collect())
        });
        [self.headings()].into_iter().chain(rows).collect()
    }
}

/// All that there is to translate, into languages that the town may not have yet.
pub fn translation(draft: &Draft, bases: &Bases, languages: &[&str]) -> Vec<Row> {
    let sources = translating::Sources::new(draft, bases);
    let rows = languages.iter().flat_map(|language| {
        let rows = |path: String| {
            let key = Sheet::Translations.key(&[(*language).to_owned(), path.clone()]);
            rows_of(
                &key,
                translating::COLUMNS.into_iter().zip(sources.cells(language, &path)).collect(),
            )
        };
        Vec::from_iter(sources.paths(language).into_iter().flat_map(rows))
    });
    [Sheet::Translations.headings()].into_iter().chain(rows).collect()
}

/// `lists` has the item's cells in each column.
fn rows_of(key: &Key, lists: Vec<(&str, Row)>) -> Vec<Row> {
    let parts = key.parts();
    let names = if parts.len() == 4 { vec![parts[1], parts[3]] } else { vec![key.id()] };
    let stamp =
        Stamp::of(&key.0, lists.iter().map(|(name, cells)| (*name, &cells[..]))).into_cell();
    let row = |nth: usize| {
        let cells = lists.iter().map(|it| it.1.get(nth).map_or("", String::as_str));
        names.iter().copied().chain(cells).chain([&*stamp]).map(str::to_owned).collect()
    };
    (0..lists.iter().map(|it| it.1.len()).max().unwrap_or(0).max(1)).map(row).collect()
}

impl Column {
    /// What an item has in it, down its rows.
    fn cells(&self, item: &Value) -> Row {
        match self.is_of_scope {
            true => each(&item["scopes"])
                .iter()
                .map(|it| cells::write(&it[&self.name]).join(", "))
                .collect(),
            false => cells::write(self.name.split('.').fold(item, |value, step| &value[step])),
        }
    }
}
