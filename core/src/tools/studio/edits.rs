//! One author's side of the shared draft: what the server has yet to take, and what can be undone.
//!
//! A page saves, and hears of others' edits, strictly in turn. Each method gives the changes that the
//! page's own draft must then take.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::merge::merge;
use crate::protocol::Token;
use crate::protocol::studio::{Edit, Revised, Save};
use crate::town::draft::{Change, Conflict, Draft, Item, Key, Patch};

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct Edits {
    /// The server's version of each item that differs here.
    saved: BTreeMap<Key, Option<Item>>,
    /// The last revision that has been heard of.
    pub seen: u64,
    /// The last that this page has made.
    written: u64,
    /// Each with who or what it is with.
    pub conflicts: Vec<(String, Conflict)>,
    done: Vec<Patch>,
    undone: Vec<Patch>,
    /// Typing in one field is one step.
    typing: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UndoOrRedo {
    Undo,
    Redo,
}

/// What a browser keeps, in case the page is closed.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Unsaved {
    edits: Patch,
    conflicts: Vec<(String, Conflict)>,
}

impl Edits {
    /// One step of the author's. `field` is what is being typed in.
    pub fn act(
        &mut self,
        draft: &Draft,
        changes: Vec<Change>,
        field: Option<String>,
    ) -> Vec<Change> {
        let patch = Patch::of(draft, changes);
        let changes = patch.changes();
        if !changes.is_empty() {
            match self.done.last_mut().filter(|_| field.is_some() && self.typing == field) {
                Some(step) => step.extend(&patch),
                None => self.done.push(patch),
            }
            self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
            self.undone.clear();
            self.typing = field;
        }
        self.note(draft, changes)
    }

    /// One step that was worked out from another draft, such as an import.
    pub fn bring(&mut self, draft: &Draft, patch: &Patch, with: &str) -> Vec<Change> {
        let merged = patch.onto(draft);
        self.raise(with, merged.conflicts);
        self.act(draft, draft.changes_to(&merged.draft), None)
    }

    pub fn raise(&mut self, with: &str, conflicts: Vec<Conflict>) {
        for conflict in conflicts {
            self.conflicts.retain(|it| it.1 != conflict);
            self.conflicts.push((with.to_owned(), conflict));
        }
    }

    /// Gives up our version, or with `is_kept` puts it in the place of theirs.
    pub fn resolve(&mut self, draft: &Draft, conflict: &Conflict, is_kept: bool) -> Vec<Change> {
        self.conflicts.retain(|it| it.1 != *conflict);
        let changes = is_kept.then(|| draft.changes_to(&conflict.ours.over(draft)));
        self.act(draft, changes.unwrap_or_default(), None)
    }

    pub fn can_go(&self, way: UndoOrRedo) -> bool {
        !if way == UndoOrRedo::Undo { &self.done } else { &self.undone }.is_empty()
    }

    /// It also gives the items in which something stays, as others have changed it since.
    pub fn go(&mut self, draft: &Draft, way: UndoOrRedo) -> (Vec<Change>, Vec<Key>) {
        let (from, to) = match way {
            UndoOrRedo::Undo => (&mut self.done, &mut self.undone),
            UndoOrRedo::Redo => (&mut self.undone, &mut self.done),
        };
        let Some(step) = from.pop() else { return Default::default() };
        let merged = step.reversed().onto(draft);
        let changes = draft.changes_to(&merged.draft);
        to.push(Patch::of(draft, changes.clone()));
        self.typing = None;
        (self.note(draft, changes), merged.conflicts.into_iter().map(|it| it.key).collect())
    }

    fn note(&mut self, draft: &Draft, changes: Vec<Change>) -> Vec<Change> {
        for (key, _) in &changes {
            self.saved.entry(key.clone()).or_insert_with(|| draft.get(key).cloned());
        }
        changes
    }

    pub fn count_unsaved(&self) -> usize {
        self.saved.len()
    }

    /// The last revision that is known of, whoever made it.
    pub fn latest(&self) -> u64 {
        self.seen.max(self.written)
    }

    /// Whether the draft here is the server's at the revision last seen.
    pub fn is_settled(&self) -> bool {
        self.saved.is_empty() && self.written <= self.seen
    }

    /// What to send. Until it has been answered, it must be sent again, and no news be heard.
    pub fn due(&mut self, draft: &Draft, writer: &Token) -> Option<Save> {
        self.saved.retain(|key, item| draft.get(key) != item.as_ref());
        let edit =
            |key: &Key| Edit { key: key.clone(), item: draft.get(key).cloned(), base: self.seen };
        let edits = Vec::from_iter(self.saved.keys().map(edit));
        (!edits.is_empty()).then(|| Save { writer: writer.clone(), edits, together: true })
    }

    /// Takes the server's answer, and says whether it has saved them. If not, there is news.
    pub fn settle(&mut self, draft: &Draft, sent: Save, answer: &[Revised]) -> bool {
        let is_saved = sent.edits.iter().map(|it| &it.item).eq(answer.iter().map(|it| &it.item));
        if is_saved {
            self.written = answer.iter().map(|it| it.revision).fold(self.written, u64::max);
            self.saved.extend(sent.edits.into_iter().map(|it| (it.key, it.item)));
            self.saved.retain(|key, item| draft.get(key) != item.as_ref());
        }
        is_saved
    }

    /// Takes the items that have changed since the revision last `seen`.
    pub fn hear(&mut self, draft: &Draft, news: Vec<Revised>) -> Vec<Change> {
        self.seen = news.iter().map(|it| it.revision).fold(self.seen, u64::max);
        let known = |key: &Key| self.saved.get(key).map_or(draft.get(key), Option::as_ref);
        let news = Vec::from_iter(news.into_iter().filter(|it| known(&it.key) != it.item.as_ref()));
        let changes = Vec::from_iter(news.iter().map(|it| (it.key.clone(), it.item.clone())));
        // A step must hold nothing of another's.
        self.typing.take_if(|_| !news.is_empty());
        if self.saved.is_empty() || news.is_empty() {
            return changes;
        }
        let base = draft.clone().with(std::mem::take(&mut self.saved));
        let theirs = base.clone().with(changes);
        let merged = merge(&base, draft, &theirs);
        for conflict in merged.conflicts {
            let by = news.iter().find(|it| it.key == conflict.key).unwrap_or(&news[0]);
            self.raise(&by.by, vec![conflict]);
        }
        self.note(&theirs, theirs.changes_to(&merged.draft));
        draft.changes_to(&merged.draft)
    }

    pub fn unsaved(&self, draft: &Draft) -> Unsaved {
        let back = Patch::of(draft, Vec::from_iter(self.saved.clone()));
        Unsaved { edits: back.reversed(), conflicts: self.conflicts.clone() }
    }

    /// Takes up what an earlier page left.
    pub fn restore(&mut self, draft: &Draft, left: Unsaved) -> Vec<Change> {
        left.conflicts.into_iter().for_each(|(with, it)| self.raise(&with, vec![it]));
        self.bring(draft, &left.edits, "Someone")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::UndoOrRedo::{Redo, Undo};
    use super::*;

    const RAIN: &str = "event.rain";

    fn rain(text: &str) -> Option<Item> {
        Some(Item { position: 0, value: json!({ "id": "rain", "text": text }) })
    }

    fn revised(text: &str, revision: u64) -> Vec<Revised> {
        vec![Revised { key: RAIN.into(), item: rain(text), revision, by: "Bo".into() }]
    }

    #[derive(Default)]
    struct Page {
        edits: Edits,
        draft: Draft,
    }

    impl Page {
        fn opened() -> Self {
            let mut page = Self::default();
            page.hear("first", 1);
            page
        }

        /// "mine" has been typed over revision 1, and sent.
        fn sending() -> (Self, Save) {
            let mut page = Self::opened();
            page.write(None, "mine");
            let sent = page.due().unwrap();
            (page, sent)
        }

        fn take(&mut self, step: impl FnOnce(&mut Edits, &Draft) -> Vec<Change>) -> &Value {
            self.draft = self.draft.clone().with(step(&mut self.edits, &self.draft));
            &self.draft.value(&RAIN.into())["text"]
        }

        fn write(&mut self, field: Option<&str>, text: &str) {
            let changes = vec![(RAIN.into(), rain(text))];
            self.take(|edits, draft| edits.act(draft, changes, field.map(str::to_owned)));
        }

        fn hear(&mut self, text: &str, revision: u64) -> &Value {
            self.take(|edits, draft| edits.hear(draft, revised(text, revision)))
        }

        fn go(&mut self, way: UndoOrRedo) -> Option<Value> {
            self.edits.can_go(way).then(|| self.take(|edits, draft| edits.go(draft, way).0).clone())
        }

        fn due(&mut self) -> Option<Save> {
            self.edits.due(&self.draft, &Token::from_bits(1))
        }

        fn assert_due(&mut self, text: &str, base: u64) {
            let edit = Edit { key: RAIN.into(), item: rain(text), base };
            assert_eq!(self.due().unwrap().edits, [edit]);
        }

        fn resolve(&mut self, is_kept: bool) -> &Value {
            let (_, conflict) = self.edits.conflicts[0].clone();
            self.take(|edits, draft| edits.resolve(draft, &conflict, is_kept))
        }
    }

    #[test]
    fn a_saved_edit_is_done_with_and_its_echo_is_ignored() {
        let (mut page, sent) = Page::sending();
        assert_eq!(sent.edits[0].base, 1);
        assert!(page.edits.settle(&page.draft, sent, &revised("mine", 2)));
        assert!(page.edits.unsaved(&page.draft) == Unsaved::default());
        assert_eq!(page.edits.hear(&page.draft, revised("mine", 2)), []);
        assert!(page.edits.is_settled() && page.edits.seen == 2);
    }

    #[test]
    fn an_edit_that_the_browser_kept_is_shown_and_sent() {
        let (page, _) = Page::sending();
        let (kept, mut reloaded) = (page.edits.unsaved(&page.draft), Page::opened());
        assert_eq!(reloaded.take(|edits, draft| edits.restore(draft, kept)), "mine");
        reloaded.assert_due("mine", 1);
    }

    #[test]
    fn typing_during_a_save_goes_next_on_the_new_revision() {
        let (mut page, sent) = Page::sending();
        page.write(None, "mine, longer");
        page.edits.settle(&page.draft, sent, &revised("mine", 2));
        assert_eq!(page.hear("mine", 2), "mine, longer");
        page.assert_due("mine, longer", 2);
    }

    #[test]
    fn a_conflict_holds_an_edit_back_until_it_is_kept() {
        let (mut page, sent) = Page::sending();
        assert!(!page.edits.settle(&page.draft, sent, &revised("theirs", 2)));
        page.hear("theirs", 2);
        assert!(page.due().is_none());
        assert_eq!(page.resolve(true), "mine");
        page.assert_due("mine", 2);
    }

    #[test]
    fn taking_theirs_shows_their_newest_version() {
        let (mut page, _) = Page::sending();
        page.hear("theirs", 2);
        page.hear("later", 3);
        assert_eq!(page.resolve(false), "later");
        assert!(page.due().is_none() && page.edits.conflicts.is_empty());
    }

    #[test]
    fn typing_in_one_field_is_one_step() {
        let mut page = Page::opened();
        for (field, text) in [("name", "a"), ("name", "ab"), ("label", "abc")] {
            page.write(Some(field), text);
        }
        let shown = [Undo, Undo, Undo, Redo].map(|way| page.go(way));
        assert_eq!(json!(shown), json!(["ab", "first", null, "ab"]));
    }

    #[test]
    fn a_new_step_ends_redo_but_an_empty_one_does_not() {
        let (mut page, _) = Page::sending();
        page.go(Undo);
        page.write(None, "first");
        assert!(page.edits.can_go(Redo) && !page.edits.can_go(Undo));
        page.write(None, "second");
        assert!(!page.edits.can_go(Redo));
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut page = Page::opened();
        (1..=250).for_each(|step| page.write(None, &step.to_string()));
        assert_eq!(std::iter::from_fn(|| page.go(Undo)).last(), Some(json!("50")));
    }
}
