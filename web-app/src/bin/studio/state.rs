//! All that the studio's parts share, and the one way in which they change the draft.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use figurines_core::api::studio::{DraftNews, Edit, Revised};
use figurines_core::studio::timeline::{BarId, Minute};
use figurines_core::studio::trial::{Played, Trial};
use figurines_core::studio::{Change, Draft, Item, Key};
use figurines_core::town::{Bases, SourceFile, Voice};
use leptos::prelude::*;
use serde_json::Value;

use crate::worker::Rehearsed;

const MOST_UNDONE: usize = 200;
const NOTICE_MILLIS: u32 = 6_000;

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Timeline,
    Content,
    Map,
    Files,
    Publish,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Edit,
    Moment,
    Phone,
    Problems,
}

/// A problem, traced to its item and the pointer to its field.
#[derive(Clone, PartialEq)]
pub struct Fault {
    pub at: Option<(Key, String)>,
    pub is_error: bool,
    pub message: String,
}

/// One step that can be undone: each item as it was before and after.
struct Step {
    /// Typing in one field is one step.
    field: Option<String>,
    items: Vec<(Key, [Option<Item>; 2])>,
}

#[derive(Clone, Copy)]
pub struct Studio {
    pub draft: RwSignal<Draft>,
    /// Each item's revision on the server, as far as this page knows.
    pub revisions: RwSignal<HashMap<Key, u64>>,
    pub unsaved: RwSignal<BTreeMap<Key, Edit>>,
    /// Others' versions of unsaved items.
    pub conflicts: RwSignal<Vec<Revised>>,
    pub is_offline: RwSignal<bool>,
    pub live: RwSignal<Option<DraftNews>>,
    /// What the worker has yet to hear of.
    pub unchecked: RwSignal<BTreeSet<Key>>,
    pub faults: RwSignal<Option<Vec<Fault>>>,
    pub base_files: StoredValue<BTreeMap<String, String>>,
    pub base: Memo<Voice>,
    pub view: RwSignal<View>,
    pub panel: RwSignal<Panel>,
    pub opened: RwSignal<Option<Key>>,
    /// The field of the opened item that is to be given the focus.
    pub wanted: RwSignal<Option<String>>,
    pub bars: RwSignal<BTreeSet<BarId>>,
    pub cursor: RwSignal<Minute>,
    pub trial: RwSignal<Option<Trial>>,
    pub played: RwSignal<Option<Played>>,
    pub rehearsed: RwSignal<Option<Rehearsed>>,
    pub notice: RwSignal<String>,
    /// What can be undone, and what redone.
    history: RwSignal<[Vec<Step>; 2]>,
}

impl Studio {
    pub fn new(base_files: BTreeMap<String, String>) -> Self {
        let draft = RwSignal::new(Draft::default());
        let bases = Bases::read(&Vec::from_iter(
            base_files.iter().map(|(name, text)| SourceFile::new(name, text.as_str())),
        ))
        .unwrap_or_default();
        let language = Memo::new(move |_| {
            draft.read().value(&"town".into())["language"].as_str().unwrap_or_default().to_owned()
        });
        Self {
            draft,
            revisions: RwSignal::default(),
            unsaved: RwSignal::default(),
            conflicts: RwSignal::default(),
            is_offline: RwSignal::default(),
            live: RwSignal::default(),
            unchecked: RwSignal::default(),
            faults: RwSignal::default(),
            base_files: StoredValue::new(base_files),
            base: Memo::new(move |_| {
                bases.get(&language.read().as_str().into()).cloned().unwrap_or_default()
            }),
            view: RwSignal::new(View::Timeline),
            panel: RwSignal::new(Panel::Moment),
            opened: RwSignal::default(),
            wanted: RwSignal::default(),
            bars: RwSignal::default(),
            cursor: RwSignal::new(0),
            trial: RwSignal::default(),
            played: RwSignal::default(),
            rehearsed: RwSignal::default(),
            notice: RwSignal::default(),
            history: RwSignal::default(),
        }
    }

    pub fn open(self, key: Key, field: Option<String>) {
        self.opened.set(Some(key));
        self.wanted.set(field);
        self.panel.set(Panel::Edit);
    }

    pub fn say(self, notice: impl Into<String>) {
        let notice = notice.into();
        self.notice.set(notice.clone());
        gloo_timers::callback::Timeout::new(NOTICE_MILLIS, move || {
            self.notice.update(|shown| {
                shown.replace_range(..if *shown == notice { shown.len() } else { 0 }, "");
            });
        })
        .forget();
    }

    /// One step of an author's.
    pub fn change(self, changes: Vec<Change>) {
        self.step(None, changes);
    }

    /// Gives an item a value, or with none removes it. `field` is what is being typed in.
    pub fn set(self, key: Key, value: Option<Value>, field: &str) {
        let field = format!("{key}{field}");
        let change = value
            .map_or((key.clone(), None), |value| self.draft.read_untracked().setting(key, value));
        self.step(Some(field), vec![change]);
    }

    fn step(self, field: Option<String>, changes: Vec<Change>) {
        let items = Vec::from_iter(
            changes
                .into_iter()
                .map(|(key, after)| (key.clone(), [self.edit((key, after.clone())), after])),
        );
        let [done, undone] = &mut *self.history.write();
        match done
            .last_mut()
            .filter(|last| field.is_some() && last.field == field)
            .and_then(|last| last.items.first_mut())
            .zip(items.first())
        {
            Some((typed, new)) => typed.1[1].clone_from(&new.1[1]),
            None if items.is_empty() => return,
            None => done.push(Step { field, items }),
        }
        done.drain(..done.len().saturating_sub(MOST_UNDONE));
        undone.clear();
    }

    pub fn can_retrace(self, forwards: bool) -> bool {
        !self.history.read()[usize::from(forwards)].is_empty()
    }

    /// Undoes a step, or redoes one. What another author has changed since is left to them.
    pub fn retrace(self, forwards: bool) {
        let (side, other) = (usize::from(forwards), usize::from(!forwards));
        let Some(step) = self.history.write()[side].pop() else { return };
        for (key, versions) in &step.items {
            if self.draft.read_untracked().get(key) == versions[other].as_ref() {
                self.edit((key.clone(), versions[side].clone()));
            } else {
                self.say(format!("Someone has changed {key} since, so it stays as it is."));
            }
        }
        self.history.write()[other].push(Step { field: None, ..step });
    }

    /// Changes the draft, and has that saved. Gives what was there before.
    fn edit(self, (key, item): Change) -> Option<Item> {
        let base = self.revisions.read_untracked().get(&key).copied().unwrap_or(0);
        self.unsaved
            .write()
            .entry(key.clone())
            .or_insert(Edit { key: key.clone(), item: None, base })
            .item
            .clone_from(&item);
        self.show((key, item))
    }

    /// Changes only what this page shows and checks.
    pub fn show(self, change: Change) -> Option<Item> {
        self.unchecked.write().insert(change.0.clone());
        self.draft.write().apply(change)
    }
}
