//! All that the studio's parts share, and the one way in which they change the draft.

use figurines_core::ids::QualityId;
use std::collections::{BTreeMap, BTreeSet};

use figurines_core::protocol::studio::DraftNews;
use figurines_core::tools::studio::timeline::{BarId, Minute};
use figurines_core::tools::studio::trial::{Played, Survey, Trial};
use figurines_core::town::draft::{Change, Draft, Item, Key};
use figurines_core::town::{Bases, Level, SourceFile, Voice};
use leptos::prelude::*;
use serde_json::Value;

use crate::client::Rehearsed;
use crate::client::drafts::{Edits, History, Replacement, UndoOrRedo};

const NOTICE_MILLIS: u32 = 6_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    Timeline,
    Content,
    Map,
    Files,
    Publish,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Panel {
    Edit,
    #[default]
    Moment,
    Phone,
    Problems,
}

/// A problem, traced to its item and the pointer to its field.
#[derive(Clone)]
pub struct Fault {
    pub at: Option<(Key, String)>,
    pub is_error: bool,
    pub message: String,
}

#[derive(Clone, Copy, Default)]
pub struct Studio {
    pub draft: RwSignal<Draft>,
    pub edits: RwSignal<Edits>,
    pub is_offline: RwSignal<bool>,
    pub live: RwSignal<Option<DraftNews>>,
    /// What the worker has yet to hear of.
    pub unchecked: RwSignal<BTreeSet<Key>>,
    pub faults: RwSignal<Option<Vec<Fault>>>,
    pub base_files: StoredValue<BTreeMap<String, String>>,
    pub base: Signal<Voice>,
    pub view: RwSignal<View>,
    pub panel: RwSignal<Panel>,
    pub opened: RwSignal<Option<Key>>,
    /// The field of the opened item that is to be given the focus.
    pub wanted: RwSignal<Option<String>>,
    pub bars: RwSignal<BTreeSet<BarId>>,
    pub cursor: RwSignal<Minute>,
    /// The values of qualities under which the town is surveyed, and the test phone starts.
    pub supposed: RwSignal<BTreeMap<QualityId, Level>>,
    /// The town at the cursor. A draft with errors has none.
    pub survey: RwSignal<Option<Survey>>,
    pub trial: RwSignal<Option<Trial>>,
    pub played: RwSignal<Option<Played>>,
    pub rehearsed: RwSignal<Option<Rehearsed>>,
    pub notice: RwSignal<String>,
    pub history: RwSignal<History>,
}

impl Studio {
    pub fn new(base_files: BTreeMap<String, String>) -> Self {
        let draft = RwSignal::new(Draft::default());
        let files = base_files.iter().map(|(name, text)| SourceFile::new(name, text.as_str()));
        let bases = Bases::read(&Vec::from_iter(files)).unwrap_or_default();
        let language = Memo::new(move |_| {
            draft.read().value(&"town".into())["language"].as_str().unwrap_or_default().to_owned()
        });
        let base = Memo::new(move |_| {
            bases.get(&language.read().as_str().into()).cloned().unwrap_or_default()
        });
        Self {
            draft,
            base: base.into(),
            base_files: StoredValue::new(base_files),
            ..Self::default()
        }
    }

    pub fn has_errors(self) -> bool {
        self.faults.read().iter().flatten().any(|it| it.is_error)
    }

    pub fn open(self, key: Key, field: Option<String>) {
        self.opened.set(Some(key));
        self.wanted.set(field);
        self.panel.set(Panel::Edit);
    }

    pub fn say(self, notice: impl Into<String>) {
        let notice = notice.into();
        self.notice.set(notice.clone());
        let clear = move || {
            if *self.notice.read_untracked() == notice {
                self.notice.set(String::new());
            }
        };
        gloo_timers::callback::Timeout::new(NOTICE_MILLIS, clear).forget();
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
        let items = changes.into_iter().map(|change| {
            let before = self.edit(change.clone());
            Replacement { key: change.0, before, after: change.1 }
        });
        let items = items.collect();
        self.history.write().record(field, items);
    }

    /// What another author has changed since is left to them.
    pub fn retrace(self, way: UndoOrRedo) {
        let items = self.history.write().go(way);
        for Replacement { key, before, after } in items {
            if self.draft.read_untracked().get(&key) == before.as_ref() {
                self.edit((key, after));
            } else {
                self.say(format!("Someone has changed {key} since, so it stays as it is."));
            }
        }
    }

    /// Changes the draft, and has that saved. Gives what was there before.
    fn edit(self, change: Change) -> Option<Item> {
        self.edits.write().record(change.clone());
        self.show(change)
    }

    /// Has the edits take in what the server says, and shows what comes of it.
    pub fn reconcile(self, take_in: impl FnOnce(&mut Edits) -> Option<Change>) {
        let change = take_in(&mut self.edits.write());
        change.and_then(|change| self.show(change));
    }

    /// Changes only what this page shows and checks.
    pub fn show(self, change: Change) -> Option<Item> {
        self.unchecked.write().insert(change.0.clone());
        self.draft.write().apply(change)
    }
}
