//! A table of records that knows which of them have changed.

use std::hash::Hash;
use std::ops::Index;

use rustc_hash::FxHashMap;

/// [`edit`](Self::edit) is the only way to a mutable record, so no change can go unstored. Records
/// come out only in the order of their ids, so the order of the hashes never shows.
///
/// Ids from outside are checked on the way in, and stored ones when they are restored. So a missing
/// record is a defect, and indexing panics on it.
#[derive(Debug, Clone)]
pub struct Records<Id, T> {
    /// Each with whether it is among `changed`.
    records: FxHashMap<Id, (Box<T>, bool)>,
    changed: Vec<Id>,
}

impl<Id, T> Default for Records<Id, T> {
    fn default() -> Self {
        Self { records: FxHashMap::default(), changed: Vec::new() }
    }
}

impl<Id: Ord + Hash + Copy, T> Records<Id, T> {
    pub fn get(&self, id: Id) -> Option<&T> {
        self.records.get(&id).map(|(record, _)| record.as_ref())
    }

    pub fn edit(&mut self, id: Id) -> &mut T {
        let (record, is_changed) =
            self.records.get_mut(&id).expect("the id is of a record that exists");
        if !std::mem::replace(is_changed, true) {
            self.changed.push(id);
        }
        record
    }

    pub fn insert(&mut self, id: Id, record: T) {
        self.restore(id, record);
        self.edit(id);
    }

    pub fn remove(&mut self, id: Id) {
        self.edit(id);
        self.records.remove(&id);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        let mut all: Vec<_> =
            self.records.iter().map(|(id, (record, _))| (*id, record.as_ref())).collect();
        all.sort_unstable_by_key(|(id, _)| *id);
        all.into_iter()
    }

    pub fn edit_all(&mut self, mut change: impl FnMut(&mut T)) {
        for id in Vec::from_iter(self.records.keys().copied()) {
            change(self.edit(id));
        }
    }

    pub fn restore(&mut self, id: Id, record: T) {
        self.records.insert(id, (Box::new(record), false));
    }

    /// The records that have changed or been removed since the last call.
    pub fn take_changed(&mut self) -> Vec<Id> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.sort_unstable();
        for &id in &changed {
            self.records.entry(id).and_modify(|(_, is_changed)| *is_changed = false);
        }
        changed
    }
}

impl<Id: Ord + Hash + Copy, T: PartialEq> PartialEq for Records<Id, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<Id: Ord + Hash + Copy, T> Index<Id> for Records<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.records[&id].0
    }
}
