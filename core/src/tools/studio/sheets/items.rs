//! The rows of one event, dilemma or description.

use serde_json::{Value, json};

use super::layout::{Entry, Read};
use super::{Column, cells};
use crate::suggest;
use crate::town::draft::{Draft, Shape};
use crate::town::{each, one_or_many};

struct Reader<'a> {
    entry: &'a Entry<'a>,
    draft: &'a Draft,
    faults: &'a mut Vec<(usize, String)>,
}

/// Only the cells that have changed since the export count, or with no sign of one all that are there.
pub fn read(
    entry: &Entry<'_>,
    columns: &[Column],
    draft: &Draft,
    faults: &mut Vec<(usize, String)>,
) -> Read {
    let key = &entry.key;
    let mut reader = Reader { entry, draft, faults };
    let given = Vec::from_iter(columns.iter().filter(|it| entry.cells(&it.name).is_some()));
    let mut changed = given.clone();
    changed.retain(|it| reader.has_changed(it));
    let known = draft.value(key);
    if known.is_object() {
        let is_overtaken = |it: &Column| entry.is_overtaken(&it.name, &it.cells(known));
        // A scope's cells are known by their rows, so they are taken or left together.
        let is_scope_overtaken = changed.iter().any(|it| it.is_of_scope && is_overtaken(it));
        let mut free = changed.clone();
        free.retain(|it| !if it.is_of_scope { is_scope_overtaken } else { is_overtaken(it) });
        let mut change = |columns: &[&Column]| {
            vec![draft.setting(key.clone(), reader.filled(known.clone(), columns))]
        };
        let contested = if free.len() < changed.len() { change(&changed) } else { Vec::new() };
        let changes = change(&free);
        reader.faults.dedup();
        return Read { changes, contested };
    } else if changed.is_empty() {
        return Read::default();
    }

    let mut value = key.shape().map(Shape::blank).unwrap_or_default();
    value["id"] = json!(key.id());
    let value = reader.filled(value, &given);
    let row = entry.rows[0].0;
    if let Some(owner) = key.owners().into_iter().find(|it| draft.get(it).is_none()) {
        let remedy = suggest::remedy(
            owner.id(),
            draft.members("destination").into_iter().map(|it| it.0.id()),
        );
        faults.push((row, format!("there is no destination `{}`; {remedy}", owner.id())));
    } else if entry.rows.iter().all(|it| it.1.iter().filter(|it| !it.trim().is_empty()).count() < 2)
        || (key.kind() != "description"
            && each(&value["scopes"]).is_empty()
            && cells::write(&value["text"]).concat().is_empty())
    {
        // A spreadsheet's row of totals would be such an item.
        faults.push((
            row,
            format!("`{}` is new, but has no text and no place; fill it in or remove it", key.id()),
        ));
    }
    let changes = vec![draft.setting(key.clone(), value)];
    // With a stamp, it has been removed since the export.
    if entry.stamp.is_some() {
        Read { contested: changes, ..Read::default() }
    } else {
        Read { changes, ..Read::default() }
    }
}

impl Reader<'_> {
    /// A spreadsheet may have spelt a cell otherwise, as it does times, and that is no change.
    fn has_changed(&mut self, column: &Column) -> bool {
        if self.entry.stamp.is_none() {
            return true;
        } else if self.entry.had(&column.name, &self.entry.cells(&column.name).unwrap_or_default())
        {
            return false;
        }
        let mut unheard = Vec::new();
        let mut quiet = Reader { entry: self.entry, draft: self.draft, faults: &mut unheard };
        let respelt = match column.is_of_scope {
            true => quiet.values(column).iter().map(|it| cells::write(it).join(", ")).collect(),
            false => cells::write(&quiet.members(column).into()),
        };
        !unheard.is_empty() || !self.entry.had(&column.name, &respelt)
    }

    fn filled(&mut self, mut item: Value, columns: &[&Column]) -> Value {
        let (of_scope, others): (Vec<&Column>, Vec<_>) =
            columns.iter().partition(|it| it.is_of_scope);
        for column in others {
            let members = self.members(column);
            let is_list = matches!(column.shape, Shape::List(..));
            let value = (!members.is_empty())
                .then(|| if is_list { members.into() } else { one_or_many(members) });
            set(&mut item, &column.name, value);
        }
        if !of_scope.is_empty() {
            item["scopes"] = self.scopes(each(&item["scopes"]), &of_scope).into();
        }
        item
    }

    /// Each row is a scope, which keeps the fields that these columns are not for.
    fn scopes(&mut self, known: &[Value], columns: &[&Column]) -> Vec<Value> {
        let values = Vec::from_iter(columns.iter().map(|it| self.values(it)));
        let places = columns.iter().position(|it| it.name == "at").map(|at| &values[at]);
        let rows = 0..self.entry.rows.len();
        // A row that still has a scope's places is that scope, even if one above it has gone.
        let mut unclaimed = Vec::from_iter(known.iter().map(Some));
        let mut claim = |is_it: &dyn Fn(&Value) -> bool| {
            unclaimed.iter_mut().find_map(|it| it.take_if(|it| is_it(it)))
        };
        let claimed =
            Vec::from_iter(rows.map(|row| {
                claim(&|it| places.is_some_and(|all| each(&all[row]) == each(&it["at"])))
            }));
        let mut scopes = Vec::new();
        for (row, claimed) in claimed
            .into_iter()
            .enumerate()
            .filter(|it| places.is_none_or(|all| !all[it.0].is_null()))
        {
            let mut scope = claimed.or_else(|| claim(&|_| true)).cloned().unwrap_or(json!({}));
            for (column, values) in columns.iter().zip(&values) {
                set(&mut scope, &column.name, Some(values[row].clone()).filter(|it| !it.is_null()));
            }
            scopes.extend((scope != json!({})).then_some(scope));
        }
        for (row, (number, _)) in self.entry.rows.iter().enumerate() {
            if places.is_some_and(|all| all[row].is_null())
                && values.iter().any(|it| !it[row].is_null())
            {
                self.faults.push((
                    *number,
                    "it has a time and no place; fill in `at`, or empty the time".into(),
                ));
            }
        }
        if places.is_none() && unclaimed.iter().any(Option::is_some) {
            let why = format!(
                "it happens in {} scopes, so give a row for each, or add the column `at`",
                known.len()
            );
            self.faults.push((self.entry.rows[0].0, why));
        }
        scopes
    }

    /// What each row has in a column. An empty cell is null, and one of a scope may be a list.
    fn values(&mut self, column: &Column) -> Vec<Value> {
        let is_list = column.is_of_scope && matches!(column.shape, Shape::OneOrMany(_));
        let cells = self.entry.cells(&column.name).unwrap_or_default();
        let values = self.entry.rows.iter().zip(cells).map(|(&(number, _), cell)| {
            let parts = cell
                .split(|it| is_list && matches!(it, ',' | ';' | '\n'))
                .filter(|it| !it.trim().is_empty());
            let members = Vec::from_iter(parts.filter_map(|part| {
                let read = cells::read(part, column.shape, self.draft);
                read.map_err(|why| {
                    self.faults.push((number, format!("in `{}`, {why}", column.name)));
                })
                .ok()
            }));
            if members.is_empty() { Value::Null } else { one_or_many(members) }
        });
        values.collect()
    }

    /// What the rows have in a column between them.
    fn members(&mut self, column: &Column) -> Vec<Value> {
        let mut members = Vec::new();
        for (value, (number, _)) in self.values(column).into_iter().zip(&self.entry.rows) {
            // Filling a column down repeats its value.
            if value.is_null() || members.contains(&value) {
                continue;
            } else if !members.is_empty()
                && !matches!(column.shape, Shape::OneOrMany(_) | Shape::List(..))
            {
                self.faults.push((
                    *number,
                    format!("`{}` differs from an earlier row with the same id", column.name),
                ));
            }
            members.push(value);
        }
        members
    }
}

/// A table that this empties is removed, unless it is the fallback that every dilemma needs.
pub fn set(owner: &mut Value, path: &str, value: Option<Value>) -> Option<()> {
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
