//! Bringing two people's changes together, field by field. Saving, undoing, importing and restoring
//! are all this one merge.

mod fields;
mod ids;

use std::collections::BTreeSet;

use fields::Side;
pub use fields::meaning;
use serde_json::{Value, json};

use crate::town::draft::{Conflict, Draft, Item, Key, Patch};

#[derive(Debug, PartialEq)]
pub struct Merged {
    /// Where the two conflict, it has their version.
    pub draft: Draft,
    pub conflicts: Vec<Conflict>,
}

/// What `ours` and `theirs` have each made of `base`, together.
pub fn merge(base: &Draft, ours: &Draft, theirs: &Draft) -> Merged {
    let mut sides = [base, ours, theirs].map(Draft::clone);
    let lineages = ids::agree(&mut sides);
    let [base, ours, theirs] = &sides;
    let mut draft = theirs.clone();
    let mut wanted = Vec::new();
    let mut spared = BTreeSet::new();
    for (key, item) in base.changes_to(ours).into_iter().filter(|it| it.0.kind() != "renamed") {
        let mut owners = key.owners().into_iter().chain([key.clone()]);
        let torn =
            owners.find(|it| is_torn(it, base, ours, theirs) || is_torn(it, base, theirs, ours));
        match (torn, item, theirs.get(&key)) {
            (Some(owner), ..) => drop(spared.insert(owner)),
            (None, Some(own), Some(other)) => {
                let is_moved = base.get(&key).is_some_and(|it| it.position != own.position);
                let position = if is_moved { own.position } else { other.position };
                let [with_ours, with_theirs] = [Side::Ours, Side::Theirs].map(|winner| {
                    let value = fields::merged(
                        key.shape(),
                        base.value(&key),
                        &own.value,
                        &other.value,
                        winner,
                    );
                    (key.clone(), Some(Item { position, value }))
                });
                if with_ours != with_theirs && key.kind() != "stale" {
                    wanted.push((key, vec![with_ours]));
                }
                draft.apply(with_theirs);
            }
            // We have only moved what they have removed.
            (None, Some(_), None) if base.get(&key).is_some() => {}
            (None, item, _) => drop(draft.apply((key, item))),
        }
    }
    for owner in spared {
        let changes = match ours.get(&owner) {
            Some(_) => ours
                .belonging_to(&owner)
                .into_iter()
                .map(|it| (it.clone(), ours.get(&it).cloned()))
                .collect(),
            None => draft.delete(&owner),
        };
        wanted.push((owner, changes));
    }
    for lineage in lineages {
        let key = Key::new("renamed", &lineage.path);
        let is_there = !draft.at(&lineage.path).is_null();
        let change = is_there.then(|| draft.setting(key.clone(), json!(lineage.formers)));
        draft.apply(change.unwrap_or((key, None)));
        let renaming =
            lineage.ours.filter(|_| is_there).and_then(|id| draft.rename(&lineage.path, &id).ok());
        wanted.extend(draft.locate(&lineage.path).map(|it| it.0).zip(renaming));
    }
    let conflicts =
        wanted.into_iter().map(|(key, changes)| Conflict { key, ours: Patch::of(&draft, changes) });
    Merged { conflicts: conflicts.collect(), draft }
}

/// Whether one side has removed an item, and the other has worked on it or on a part of it.
fn is_torn(key: &Key, base: &Draft, remover: &Draft, keeper: &Draft) -> bool {
    let is_worked_on =
        |it: &Key| !matches!(it.kind(), "renamed" | "stale") && !keeper.means_the_same(base, it);
    key.kind() != "stale"
        && base.get(key).is_some()
        && remover.get(key).is_none()
        && keeper.get(key).is_some()
        && keeper.belonging_to(key).iter().any(is_worked_on)
}

impl Patch {
    /// Where others have changed the same, theirs stays.
    pub fn onto(&self, draft: &Draft) -> Merged {
        merge(&self.before, &self.after, draft)
    }

    /// Where others have changed the same, theirs goes.
    pub fn over(&self, draft: &Draft) -> Draft {
        merge(&self.before, draft, &self.after).draft
    }
}

impl Draft {
    /// A release spells out the defaults that an author left unsaid, which is no change.
    pub fn means_the_same(&self, other: &Self, key: &Key) -> bool {
        self.value(key) == other.value(key) || self.meaning(key) == other.meaning(key)
    }

    /// An item's value, without what goes without saying.
    pub fn meaning(&self, key: &Key) -> Value {
        let value = meaning(key.shape(), self.value(key));
        if value == json!({}) && key.parts().len() == 1 { Value::Null } else { value }
    }

    /// The items that an author would say differ. One that has only moved is among them if its rank counts.
    pub fn differences(&self, other: &Self) -> Vec<Key> {
        let keys = self.changes_to(other).into_iter().map(|(key, _)| key);
        let differs =
            |key: &Key| !self.means_the_same(other, key) || self.ranks_otherwise(other, key);
        keys.filter(|it| !matches!(it.kind(), "renamed" | "stale")).filter(differs).collect()
    }

    /// The same items, by the ids that `later` knows them by.
    pub fn in_the_ids_of(&self, later: &Self) -> Self {
        let mut sides = [self, self, later].map(Self::clone);
        ids::agree(&mut sides);
        let [_, own, _] = sides;
        own
    }
}
