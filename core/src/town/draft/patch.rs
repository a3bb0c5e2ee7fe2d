//! One change to a draft, in a form that can be merged into a later one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Draft, Key};

/// Some items, as they were and as they are to be. What owns them is in both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Patch {
    pub before: Draft,
    pub after: Draft,
}

/// Two people have changed the same field of an item, or one has removed what the other has changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conflict {
    pub key: Key,
    /// From their version, which the draft has, to ours.
    pub ours: Patch,
}

impl Patch {
    pub fn of(draft: &Draft, changes: Vec<Change>) -> Self {
        let changes = Vec::from_iter(
            changes.into_iter().filter(|(key, item)| draft.get(key) != item.as_ref()),
        );
        let keys =
            changes.iter().flat_map(|(key, _)| key.owners().into_iter().chain([key.clone()]));
        let before =
            Draft::from_iter(keys.filter_map(|key| draft.get(&key).cloned().map(|it| (key, it))));
        Self { after: before.clone().with(changes), before }
    }

    pub fn changes(&self) -> Vec<Change> {
        self.before.changes_to(&self.after)
    }

    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    /// Takes in the patch that came straight after it.
    pub fn extend(&mut self, next: &Self) {
        for (key, item) in next.before.iter() {
            if self.before.get(key).or(self.after.get(key)).is_none() {
                self.before.0.insert(key.clone(), item.clone());
                self.after.0.insert(key.clone(), item.clone());
            }
        }
        next.changes().into_iter().for_each(|change| drop(self.after.apply(change)));
    }
}
