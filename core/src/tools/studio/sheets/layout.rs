//! Finding a sheet's headings, and the rows of each item under them.

use std::collections::BTreeMap;

use super::stamp::{self, Stamp};
use super::{Row, Sheet, cells};
use crate::ids::is_valid_id;
use crate::suggest;
use crate::town::draft::{Change, Draft, Key};

/// Authors' own columns, which are passed over.
const IGNORED: [&str; 5] = ["note", "notes", "comment", "comments", "remarks"];

/// `A Text` is `a.text`.
fn plain(heading: &str) -> String {
    heading.trim().trim_start_matches('\u{feff}').to_lowercase().replace([' ', '-', '.'], "_")
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

/// The sheets that have most of this row's cells as their columns.
fn fitting(row: &Row) -> Vec<Sheet> {
    let names = Vec::from_iter(row.iter().map(|it| plain(it)));
    let has = |name: &str| names.contains(&plain(name));
    let named = Sheet::ALL.into_iter().filter(|it| it.naming().iter().all(|it| has(it)));
    let known =
        Vec::from_iter(named.map(|it| (it, it.headings().iter().filter(|it| has(it)).count())));
    let most = known.iter().map(|it| it.1).max();
    known
        .into_iter()
        .filter(|it| Some(it.1) == most && it.1 > it.0.naming().len())
        .map(|it| it.0)
        .collect()
}

pub fn is_heading(row: &Row) -> bool {
    !fitting(row).is_empty()
}

pub struct Layout<'a> {
    pub sheet: Sheet,
    /// In the order of their first rows.
    pub entries: Vec<Entry<'a>>,
}

/// The rows of one item.
pub struct Entry<'a> {
    /// In today's ids.
    pub key: Key,
    pub stamp: Option<Stamp>,
    /// Each with its number, from 1.
    pub rows: Vec<(usize, &'a Row)>,
    names: std::rc::Rc<[String]>,
}

/// What one item's rows come to.
#[derive(Default)]
pub struct Read {
    pub changes: Vec<Change>,
    /// The same with the cells whose fields have changed in the draft too, if there are any.
    pub contested: Vec<Change>,
}

impl Entry<'_> {
    /// None if the sheet lacks the column.
    pub fn cells(&self, column: &str) -> Option<Row> {
        let at = self.names.iter().position(|it| *it == plain(column))?;
        Some(
            self.rows
                .iter()
                .map(|(_, row)| row.get(at).map_or("", |it| it.trim()).to_owned())
                .collect(),
        )
    }

    /// Whether a column held this at the export.
    pub fn had(&self, column: &str, cells: &[String]) -> bool {
        self.stamp.as_ref().is_some_and(|it| it.had(column, cells))
    }

    /// Whether the draft, which has `cells` for a column, has changed there since the export.
    pub fn is_overtaken(&self, column: &str, cells: &[String]) -> bool {
        self.stamp.is_some() && !self.had(column, cells)
    }
}

impl<'a> Layout<'a> {
    /// `name` is that of its file. Each fault is added with its row's number.
    pub fn of(
        rows: &'a [Row],
        name: &str,
        draft: &Draft,
        faults: &mut Vec<(usize, String)>,
    ) -> Result<Self, String> {
        let missing =
            "No row names the columns, such as `id` and `text`. Export a sheet to see them.";
        let top = rows.iter().position(is_heading).ok_or(missing)?;
        let names = std::rc::Rc::from_iter(rows[top].iter().map(|it| plain(it)));
        let is_heading_again = |row: &Row| {
            let words = |row: &Row| {
                Vec::from_iter(row.iter().map(|it| plain(it))).join(" ").trim_end().to_owned()
            };
            row.first().is_some_and(|it| plain(it) == names[0]) && words(row) == words(&rows[top])
        };
        let filled = (1..).zip(rows).skip(top + 1).filter(|it| it.1.iter().any(|it| is_filled(it)));
        let filled = Vec::from_iter(filled.filter(|it| !is_heading_again(it.1)));
        let cell = |row: &'a Row, name: &str| {
            names
                .iter()
                .position(|it| it == name)
                .and_then(|at| row.get(at))
                .map_or("", |it| it.trim())
        };
        let sheet = choose(
            &fitting(&rows[top]),
            name,
            draft,
            &Vec::from_iter(filled.iter().map(|it| cell(it.1, "id"))),
        )?;
        let known = sheet.headings();
        for (at, name) in
            names.iter().enumerate().filter(|it| is_filled(it.1) && !IGNORED.contains(&&**it.1))
        {
            if !known.iter().any(|it| plain(it) == *name) {
                faults.push((
                    top + 1,
                    format!("there is no column `{name}`; {}", suggest::remedy(name, &known)),
                ));
            } else if names[..at].contains(name) {
                faults.push((top + 1, format!("the column `{name}` is there twice")));
            }
        }

        let renames = draft.renames();
        let mut entries = Vec::<Entry<'_>>::new();
        let mut places = BTreeMap::new();
        for (number, row) in filled {
            let naming =
                Vec::from_iter(sheet.naming().iter().map(|it| cells::id(it, cell(row, it), draft)));
            let written =
                Vec::from_iter(sheet.naming().iter().map(|it| cell(row, it).to_lowercase()));
            let given = sheet.key(&naming);
            let key = match given.subject() {
                Some(path) => given.with_id(&renames.path(path)),
                None => Key(renames.path(&given.0)),
            };
            let is_astray = |(at, cell): (usize, &String)| {
                is_filled(cell) && !names.get(at).is_some_and(|it| is_filled(it))
            };
            let last = &naming[naming.len() - 1];
            let fault = if cell(row, sheet.naming()[0]).eq_ignore_ascii_case(sheet.naming()[0])
                && is_heading(row)
            {
                "it names other columns than the first heading; give each sheet a file of its own"
                    .to_owned()
            } else if row.iter().enumerate().any(is_astray) {
                "it has words under no heading; put a text with a comma in \"quotes\", or head the column `notes`"
                    .to_owned()
            } else if let Some(meant) =
                draft.get(&key).is_none().then(|| cells::mangled(last, &key, draft)).flatten()
            {
                let last = last.trim_start_matches(&cells::DATE.to_lowercase());
                format!(
                    "the spreadsheet seems to have made `{last}` of the id `{meant}`; \
                     make that column text, and type it again"
                )
            } else if given.shape().is_none()
                || given.id() != last
                || (sheet == Sheet::Translations && !is_valid_id(&naming[0]))
            {
                format!(
                    "give its `{}`, in letters, digits and dashes",
                    sheet.naming().join("` and `")
                )
            } else {
                let place = *places.entry(key.clone()).or_insert(entries.len());
                if place == entries.len() {
                    entries.push(Entry {
                        key,
                        stamp: None,
                        rows: Vec::new(),
                        names: names.clone(),
                    });
                }
                let entry = &mut entries[place];
                entry.rows.push((number, row));
                entry.stamp = entry
                    .stamp
                    .take()
                    .or_else(|| Stamp::read(cell(row, stamp::COLUMN), &sheet.key(&written).0));
                continue;
            };
            faults.push((number, fault));
        }
        Ok(Self { sheet, entries })
    }
}

/// Events and dilemmas have columns in common, so the ids may have to tell which a sheet is of.
fn choose(sheets: &[Sheet], file: &str, draft: &Draft, ids: &[&str]) -> Result<Sheet, String> {
    let [Sheet::Events, Sheet::Dilemmas] = sheets else { return Ok(sheets[0]) };
    let renames = draft.renames();
    let has = |kind: &str, id: &str| {
        draft.get(&Key(renames.path(&format!("{kind}.{}", id.to_lowercase())))).is_some()
    };
    let only = |kind, other| ids.iter().find(|id| has(kind, id) && !has(other, id));
    let file = file.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    match (only("event", "dilemma"), only("dilemma", "event")) {
        (Some(event), Some(dilemma)) => Err(format!(
            "`{event}` is an event, and `{dilemma}` a dilemma; give each kind a sheet of its own."
        )),
        (Some(_), None) => Ok(Sheet::Events),
        (None, Some(_)) => Ok(Sheet::Dilemmas),
        _ if file.contains("dilemma") => Ok(Sheet::Dilemmas),
        _ => match ids.iter().find(|id| has("dilemma", id) && !file.contains("event")) {
            Some(id) => Err(format!(
                "`{id}` is both an event and a dilemma; put one of those words in the file's name."
            )),
            None => Ok(Sheet::Events),
        },
    }
}
