//! From rows back to items. Every fault is named with its row, and then nothing is changed.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Column, Row, Sheet, cells};
use crate::suggest;
use crate::tools::studio::timeline::one_or_many;
use crate::town::draft::{Change, Draft, Key, Shape};
use crate::town::{Bases, Problem};

/// Authors' own columns, which are passed over.
const IGNORED: [&str; 7] = ["", "original", "note", "notes", "comment", "comments", "remarks"];

fn heading(cell: &str) -> String {
    cell.trim().trim_start_matches('\u{feff}').to_lowercase().replace([' ', '-'], "_")
}

/// The sheet that this row would be the heading of. It is the one that has most of its columns.
pub fn is_heading(row: &Row) -> Option<Sheet> {
    let names = Vec::from_iter(row.iter().map(|it| heading(it)));
    let has = |name: &str| names.iter().any(|it| it == name);
    let named = Sheet::ALL.into_iter().rev().filter(|it| it.naming().iter().all(|it| has(it)));
    let known = named.map(|it| (it, it.columns().iter().filter(|it| has(&it.name)).count()));
    let best =
        known.filter(|it| it.1 > 0).max_by_key(|(sheet, count)| count + sheet.naming().len());
    best.map(|(sheet, _)| sheet)
}

/// The changes that the rows make. Items and columns that they leave out stay as they are.
pub fn read(rows: &[Row], draft: &Draft, bases: &Bases) -> Result<Vec<Change>, Vec<String>> {
    let found = rows.iter().enumerate().find_map(|(at, row)| Some((at, is_heading(row)?)));
    let missing = "No row names the columns, such as `id` and `text`. Export a sheet to see them.";
    let (top, sheet) = found.ok_or_else(|| vec![missing.to_owned()])?;
    let names = Vec::from_iter(rows[top].iter().map(|it| heading(it)));
    let columns = sheet.columns();
    let mut faults = Vec::new();
    let mut fault = |row: usize, why: String| faults.push(format!("Row {}: {why}", row + 1));
    let known = || columns.iter().map(|it| &*it.name).chain(sheet.naming().iter().copied());
    for (at, name) in names.iter().enumerate().filter(|(_, name)| !IGNORED.contains(&name.as_str()))
    {
        if !known().any(|it| it == name) {
            fault(top, format!("there is no column `{name}`; {}", suggest::remedy(name, known())));
        } else if names[..at].contains(name) {
            fault(top, format!("the column `{name}` is there twice"));
        }
    }
    let cell = |row: &Row, name: &str| {
        let at = names.iter().position(|it| it == name)?;
        Some(row.get(at).map_or("", |it| it.trim()).to_owned())
    };
    let mut items = BTreeMap::<Key, Vec<usize>>::new();
    let mut order = Vec::new();
    let is_filled = |cell: &String| !cell.trim().is_empty();
    for (at, row) in rows.iter().enumerate().skip(top + 1).filter(|it| it.1.iter().any(is_filled)) {
        let id = |name: &&str| cells::id(name, &cell(row, name).unwrap_or_default(), draft);
        let naming = Vec::from_iter(sheet.naming().iter().map(id));
        let key = sheet.key(&naming);
        if row.iter().skip(names.len()).any(is_filled) {
            let why =
                "it has more cells than there are columns; put a text with a comma in \"quotes\"";
            fault(at, why.to_owned());
        } else if key.shape().is_none() || key.id() != naming[naming.len() - 1] {
            let wanted = sheet.naming().join("` and `");
            fault(at, format!("give its `{wanted}`, in letters, digits and dashes"));
        } else if sheet == Sheet::Descriptions
            && draft.get(&Key::new("destination", &naming[0])).is_none()
        {
            let known = draft.members("destination").into_iter().map(|(key, _)| key.id());
            let remedy = suggest::remedy(&naming[0], known);
            fault(at, format!("there is no destination `{}`; {remedy}", naming[0]));
        } else {
            order.extend((!items.contains_key(&key)).then(|| key.clone()));
            items.entry(key).or_default().push(at);
        }
    }
    let mut changed = draft.clone();
    for key in order {
        let rows = Vec::from_iter(items[&key].iter().map(|&at| (at + 1, &rows[at])));
        let mut reading = Reading { draft, rows, cell: &cell, faults: &mut faults };
        match sheet {
            Sheet::Translations => reading.translation(key, &columns, &mut changed),
            _ => drop(changed.apply(changed.setting(key.clone(), reading.item(&key, &columns)))),
        }
    }
    let before = draft.load(bases).problems;
    let after = changed.load(bases);
    if faults.is_empty() {
        for problem in after.problems.iter().filter(|it| it.is_error() && !before.contains(it)) {
            let Problem { path, message, .. } = problem;
            let row = changed.locate(path).and_then(|(key, _)| items.get(&key)?.first());
            let place = row.map_or(path.clone(), |at| format!("Row {}", at + 1));
            faults.push(format!("{place}: {message}"));
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    // The game's own way of writing each item, so that an unchanged row is no change.
    let tidy = after.town.as_ref().map(Draft::of).unwrap_or_default();
    let changes = draft.changes_to(&changed).into_iter().map(|(key, mut item)| {
        if let Some((item, tidy)) = item.as_mut().zip(tidy.get(&key)) {
            item.value.clone_from(&tidy.value);
        }
        (key, item)
    });
    Ok(changes.filter(|(key, item)| draft.get(key) != item.as_ref()).collect())
}

/// The rows of one item, each with its number.
struct Reading<'a> {
    draft: &'a Draft,
    rows: Vec<(usize, &'a Row)>,
    cell: &'a dyn Fn(&Row, &str) -> Option<String>,
    faults: &'a mut Vec<String>,
}

impl Reading<'_> {
    fn item(&mut self, key: &Key, columns: &[Column]) -> Value {
        let known = self.draft.get(key).map(|it| it.value.clone()).filter(Value::is_object);
        let mut value = known.unwrap_or_else(|| key.shape().map(Shape::blank).unwrap_or_default());
        value["id"] = json!(key.id());
        for column in columns.iter().filter(|it| !it.is_of_scope) {
            if let Some(members) = self.members(column) {
                set(&mut value, &column.name, (!members.is_empty()).then(|| one_or_many(members)));
            }
        }
        let is_given =
            |it: &&Column| it.is_of_scope && (self.cell)(&Row::new(), &it.name).is_some();
        let of_scope = Vec::from_iter(columns.iter().filter(is_given));
        if !of_scope.is_empty() {
            let mut scopes = Vec::new();
            for (number, row) in self.rows.clone() {
                let fields = of_scope.iter().filter_map(|column| {
                    let cell = (self.cell)(row, &column.name)?;
                    let is_list = matches!(column.shape, Shape::OneOrMany(_));
                    let parts = cell
                        .split(|it| is_list && matches!(it, ',' | ';' | '\n'))
                        .filter(|it| !it.trim().is_empty());
                    let members =
                        Vec::from_iter(parts.filter_map(|part| self.read(number, column, part)));
                    (!members.is_empty()).then(|| (column.name.clone(), one_or_many(members)))
                });
                scopes.extend(Some(Value::from_iter(fields)).filter(|it| *it != json!({})));
            }
            // A spreadsheet's row of totals would be such an item.
            let text = &value["text"];
            let has_text = text.is_array() || text.as_str().is_some_and(|it| !it.is_empty());
            if scopes.is_empty() && self.draft.get(key).is_none() && !has_text {
                let why = "is new, but has no text and no place; fill it in or remove it";
                self.faults.push(format!("Row {}: `{}` {why}", self.rows[0].0, key.id()));
            }
            value["scopes"] = scopes.into();
        }
        value
    }

    fn translation(&mut self, key: Key, columns: &[Column], draft: &mut Draft) {
        let members = columns.first().and_then(|column| self.members(column)).unwrap_or_default();
        let language = Key::new("translation", key.parts()[1]);
        if members.is_empty() {
            return drop(draft.apply((key, None)));
        } else if draft.get(&language).is_none() {
            draft.apply(draft.setting(language, json!({})));
        }
        draft.apply(draft.setting(key, one_or_many(members)));
    }

    /// What the rows have in a column, or none if the sheet lacks it.
    fn members(&mut self, column: &Column) -> Option<Vec<Value>> {
        let mut members = Vec::new();
        for (number, row) in self.rows.clone() {
            let cell = Some((self.cell)(row, &column.name)?).filter(|it| !it.is_empty());
            match cell.and_then(|cell| self.read(number, column, &cell)) {
                // Filling a column down repeats its value.
                Some(value) if members.contains(&value) => {}
                Some(_) if !members.is_empty() && !matches!(column.shape, Shape::OneOrMany(_)) => {
                    let why = "differs from an earlier row with the same id";
                    self.faults.push(format!("Row {number}: `{}` {why}", column.name));
                }
                value => members.extend(value),
            }
        }
        Some(members)
    }

    fn read(&mut self, number: usize, column: &Column, cell: &str) -> Option<Value> {
        cells::read(cell, column.shape, self.draft)
            .map_err(|why| self.faults.push(format!("Row {number}, `{}`: {why}", column.name)))
            .ok()
    }
}

/// A table that this empties is removed, unless it is the fallback that every dilemma needs.
fn set(owner: &mut Value, path: &str, value: Option<Value>) -> Option<()> {
    let table = owner.as_object_mut()?;
    match (path.split_once('.'), value) {
        (None, Some(value)) => drop(table.insert(path.to_owned(), value)),
        (None, None) => drop(table.shift_remove(path)?),
        (Some((outer, inner)), Some(value)) => {
            set(table.entry(outer).or_insert(json!({})), inner, Some(value))?;
        }
        (Some((outer, inner)), None) => {
            set(table.get_mut(outer)?, inner, None)?;
            (outer != "default" && table[outer] == json!({})).then(|| table.shift_remove(outer));
        }
    }
    Some(())
}
