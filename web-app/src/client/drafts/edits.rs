//! Which edits the server has yet to take, and where they clash with other authors'.
//!
//! A method that returns changes wants them shown in the page's draft.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use figurines_core::protocol::studio::{Edit, Revised};
use figurines_core::town::draft::{Change, Key};

#[derive(Default)]
pub struct Edits {
    pub unsaved: BTreeMap<Key, Edit>,
    /// Others' versions of unsaved items.
    pub conflicts: Vec<Revised>,
    /// Each item's revision on the server, as far as this page knows.
    revisions: HashMap<Key, u64>,
    /// News that waits until its item is saved.
    held: BTreeMap<Key, Revised>,
}

/// How a conflict is resolved.
#[derive(Clone, Copy)]
pub enum Keep {
    Mine,
    Theirs,
}

impl Edits {
    pub fn revision(&self) -> u64 {
        self.revisions.values().copied().max().unwrap_or(0)
    }

    pub fn record(&mut self, (key, item): Change) {
        let base = self.revisions.get(&key).copied().unwrap_or(0);
        self.unsaved.entry(key.clone()).or_insert(Edit { key, item: None, base }).item = item;
    }

    /// Takes up the edits that the browser has kept.
    pub fn restore(&mut self, kept: BTreeMap<Key, Edit>) -> Vec<Change> {
        self.unsaved = kept;
        self.unsaved.values().map(|it| (it.key.clone(), it.item.clone())).collect()
    }

    /// Brings what the browser keeps up to date, and gives this tab's keys. Another tab may have
    /// unsaved work too, so only those, and those that this tab had `before`, are touched.
    pub fn store(&self, kept: &mut BTreeMap<Key, Edit>, before: &BTreeSet<Key>) -> BTreeSet<Key> {
        kept.retain(|key, _| !before.contains(key));
        kept.extend(self.unsaved.clone());
        self.unsaved.keys().cloned().collect()
    }

    /// What to send next.
    pub fn due(&self) -> Vec<Edit> {
        let is_free = |edit: &&Edit| self.conflicts.iter().all(|it| it.key != edit.key);
        self.unsaved.values().filter(is_free).cloned().collect()
    }

    pub fn hear(&mut self, news: Revised) -> Option<Change> {
        if self.unsaved.contains_key(&news.key) {
            self.held.insert(news.key.clone(), news);
            return None;
        }
        self.revisions.get(&news.key).is_none_or(|&known| known < news.revision).then(|| {
            self.revisions.insert(news.key.clone(), news.revision);
            (news.key, news.item)
        })
    }

    /// Takes the server's answer to an edit.
    pub fn settle(&mut self, sent: &Edit, saved: Revised) -> Option<Change> {
        if saved.item != sent.item {
            self.conflicts.push(saved);
            return None;
        }
        self.revisions.insert(saved.key.clone(), saved.revision);
        let latest = self.unsaved.get_mut(&saved.key)?;
        latest.base = saved.revision;
        if latest.item == sent.item { self.release(&saved.key) } else { None }
    }

    pub fn resolve(&mut self, theirs: Revised, keep: Keep) -> Option<Change> {
        self.conflicts.retain(|it| it.key != theirs.key);
        self.revisions.insert(theirs.key.clone(), theirs.revision);
        match keep {
            Keep::Theirs => self.release(&theirs.key).or(Some((theirs.key, theirs.item))),
            Keep::Mine => {
                self.unsaved.get_mut(&theirs.key)?.base = theirs.revision;
                None
            }
        }
    }

    fn release(&mut self, key: &Key) -> Option<Change> {
        self.unsaved.remove(key);
        self.held.remove(key).and_then(|news| self.hear(news))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::town::draft::Item;

    fn change(text: &str) -> Change {
        ("town".into(), Some(Item { position: 0, value: text.into() }))
    }

    fn revised(text: &str, revision: u64) -> Revised {
        let (key, item) = change(text);
        Revised { key, item, revision, by: "Bo".into() }
    }

    /// "mine" has been typed over revision 1, and sent.
    fn sending() -> (Edits, Edit) {
        let mut edits = Edits::default();
        edits.hear(revised("first", 1));
        edits.record(change("mine"));
        let sent = edits.due().remove(0);
        (edits, sent)
    }

    #[test]
    fn a_saved_edit_is_done_with_and_its_echo_is_ignored() {
        let (mut edits, sent) = sending();
        assert_eq!(sent.base, 1);
        edits.settle(&sent, revised("mine", 2));
        assert!(edits.unsaved.is_empty());
        assert_eq!(edits.hear(revised("mine", 2)), None);
        assert_eq!(edits.revision(), 2);
    }

    #[test]
    fn an_edit_that_the_browser_kept_is_shown_and_sent_on_its_old_revision() {
        let (edits, sent) = sending();
        let mut kept = BTreeMap::new();
        edits.store(&mut kept, &BTreeSet::new());
        let mut reloaded = Edits::default();
        assert_eq!(reloaded.restore(kept), [change("mine")]);
        assert_eq!(reloaded.due(), [sent]);
    }

    #[test]
    fn a_saved_edit_leaves_the_browser_and_another_tabs_stays() {
        let (mut edits, sent) = sending();
        let other = Edit { key: "event.rain".into(), item: None, base: 0 };
        let others = BTreeMap::from([(other.key.clone(), other)]);
        let mut kept = others.clone();
        let before = edits.store(&mut kept, &BTreeSet::new());
        assert_eq!(kept.len(), 2);
        edits.settle(&sent, revised("mine", 2));
        assert!(edits.store(&mut kept, &before).is_empty());
        assert_eq!(kept, others);
    }

    #[test]
    fn typing_during_a_save_goes_next_on_the_new_revision() {
        let (mut edits, sent) = sending();
        edits.record(change("mine, longer"));
        edits.settle(&sent, revised("mine", 2));
        let (key, item) = change("mine, longer");
        assert_eq!(edits.due(), [Edit { key, item, base: 2 }]);
    }

    #[test]
    fn news_of_an_unsaved_item_waits_until_it_is_saved() {
        let (mut edits, sent) = sending();
        assert_eq!(edits.hear(revised("later", 3)), None);
        assert_eq!(edits.settle(&sent, revised("mine", 2)), Some(change("later")));
    }

    #[test]
    fn a_conflict_holds_an_edit_back_until_it_is_kept() {
        let (mut edits, sent) = sending();
        edits.settle(&sent, revised("theirs", 2));
        assert_eq!(edits.due(), []);
        assert_eq!(edits.resolve(revised("theirs", 2), Keep::Mine), None);
        assert_eq!(edits.due(), [Edit { base: 2, ..sent }]);
    }

    #[test]
    fn taking_theirs_shows_their_newest_version() {
        for (heard, shown) in [(revised("theirs", 2), "theirs"), (revised("later", 3), "later")] {
            let (mut edits, sent) = sending();
            edits.settle(&sent, revised("theirs", 2));
            edits.hear(heard);
            assert_eq!(edits.resolve(revised("theirs", 2), Keep::Theirs), Some(change(shown)));
            assert!(edits.unsaved.is_empty() && edits.conflicts.is_empty());
        }
    }
}
