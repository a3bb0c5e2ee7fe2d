//! The order of items, where the first whose condition holds is the one that counts.

use crate::town::draft::{Change, Draft, Item, Key};

impl Key {
    pub fn is_ranked(&self) -> bool {
        matches!(self.kind(), "ending" | "epilogue" | "turning_point" | "description")
    }
}

impl Draft {
    /// An item and the others of its list, in their order.
    pub fn ranking(&self, key: &Key) -> Vec<&Key> {
        self.members(key.holder()).into_iter().map(|(key, _)| key).collect()
    }

    /// The changes that put an item at `rank`, from 0.
    pub fn ranked(&self, key: &Key, rank: usize) -> Vec<Change> {
        let mut ranking = self.ranking(key);
        ranking.retain(|it| *it != key);
        ranking.insert(rank.min(ranking.len()), key);
        let moved = ranking.into_iter().zip(0..).filter_map(|(key, position)| {
            let item = self.get(key).filter(|it| it.position != position)?;
            Some((key.clone(), Some(Item { position, ..item.clone() })))
        });
        moved.collect()
    }

    /// Whether an item's rank differs in `other`, counting only the items that both have.
    pub fn ranks_otherwise(&self, other: &Self, key: &Key) -> bool {
        let rank = |own: &Self, other: &Self| {
            own.ranking(key)
                .into_iter()
                .filter(|it| other.get(it).is_some())
                .position(|it| it == key)
        };
        key.is_ranked() && rank(self, other) != rank(other, self)
    }
}
