//! From rows back to a draft. Every fault is named with its row, and then nothing is changed.

use super::layout::{Layout, Read};
use super::{Row, Sheet, items, translating};
use crate::tools::studio::Merged;
use crate::tools::studio::translations::translation_of;
use crate::town::draft::{Conflict, Draft, Patch};
use crate::town::{Bases, Problem};

/// The draft with what the rows have changed. `name` is that of their file.
pub fn read(rows: &[Row], name: &str, draft: &Draft, bases: &Bases) -> Result<Merged, Vec<String>> {
    let mut faults = Vec::new();
    let Layout { sheet, entries } =
        Layout::of(rows, name, draft, &mut faults).map_err(|why| vec![why])?;
    let columns = sheet.columns();
    let sources = translating::Sources::new(draft, bases);
    let mut changed = draft.clone();
    let mut conflicts = Vec::new();
    for entry in &entries {
        let Read { changes, contested } = match sheet {
            Sheet::Translations => sources.read(entry, &changed, &mut faults),
            _ => items::read(entry, &columns, &changed, &mut faults),
        };
        changed = changed.with(changes);
        let ours = Patch::of(&changed, contested);
        conflicts.extend(ours.changes().pop().map(|(key, _)| Conflict { key, ours }));
    }
    if !faults.is_empty() {
        faults.sort_by_key(|it| it.0);
        return Err(faults.into_iter().map(|(row, why)| format!("Row {row}: {why}")).collect());
    }

    let before = std::collections::BTreeSet::from_iter(draft.load(bases).problems);
    let after = changed.load(bases);
    let errors = after.problems.iter().filter(|it| it.is_error() && !before.contains(it));
    let errors =
        Vec::from_iter(errors.take(super::MOST_FAULTS).map(|Problem { path, message, .. }| {
            let entry = entries.iter().find(|it| {
                let own = it
                    .key
                    .subject()
                    .map_or(it.key.0.clone(), |subject| translation_of(&it.key, subject));
                format!("{path}.").starts_with(&format!("{own}."))
            });
            format!(
                "{}: {message}",
                entry.map_or(path.clone(), |it| format!("Row {}", it.rows[0].0))
            )
        }));
    if !errors.is_empty() {
        return Err(errors);
    }
    // The game's own way of writing each item, so that an unchanged row is no change.
    let tidy = after.town.as_ref().map(Draft::of).unwrap_or_default();
    let changes = draft.changes_to(&changed).into_iter().filter_map(|(key, mut item)| {
        if let Some((item, tidy)) = item.as_mut().zip(tidy.get(&key)) {
            item.value.clone_from(&tidy.value);
        }
        let is_same = draft.means_the_same(&changed, &key)
            || (item.is_some() && draft.means_the_same(&tidy, &key) && tidy.get(&key).is_some());
        (!is_same).then_some((key, item))
    });
    Ok(Merged { draft: draft.clone().with(draft.with_consequences(changes.collect())), conflicts })
}
