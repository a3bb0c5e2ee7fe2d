//! A table of records that knows which of them have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

/// [`edit`](Self::edit) is the only way to a mutable record, so no change can go unstored.
///
/// Ids from outside are checked on the way in, and stored ones when they are restored. So a missing
/// record is a defect, and indexing panics on it.
#[derive(Debug)]
pub struct Records<Id, T> {
    records: BTreeMap<Id, Box<T>>,
    changed: BTreeSet<Id>,
}

impl<Id, T> Default for Records<Id, T> {
    fn default() -> Self {
        Self { records: BTreeMap::new(), changed: BTreeSet::new() }
    }
}

impl<Id: Ord + Copy, T> Records<Id, T> {
    pub fn get(&self, id: Id) -> Option<&T> {
        self.records.get(&id).map(Box::as_ref)
    }

    pub fn edit(&mut self, id: Id) -> &mut T {
        self.changed.insert(id);
        self.records.get_mut(&id).expect("the id is of a record that exists")
    }

    pub fn insert(&mut self, id: Id, record: T) {
        self.changed.insert(id);
        self.restore(id, record);
    }

    pub fn remove(&mut self, id: Id) {
        self.changed.insert(id);
        self.records.remove(&id);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.records.iter().map(|(id, record)| (*id, record.as_ref()))
    }

    pub(super) fn restore(&mut self, id: Id, record: T) {
        self.records.insert(id, Box::new(record));
    }

    /// Each record that has changed since the last call, or none for one that was removed.
    pub(super) fn take_changed(&mut self) -> impl Iterator<Item = (Id, Option<&T>)> {
        std::mem::take(&mut self.changed).into_iter().map(|id| (id, self.get(id)))
    }
}

impl<Id: Ord + Copy, T> Index<Id> for Records<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.records[&id]
    }
}
