//! All that the studio's parts share, and the one way in which they change the draft.

use figurines_core::ids::QualityId;
use figurines_core::tools::studio::{Edits, UndoOrRedo};
use std::collections::{BTreeMap, BTreeSet};

use figurines_core::protocol::studio::DraftNews;
use figurines_core::tools::studio::timeline::{BarId, Minute};
use figurines_core::tools::studio::trial::{Played, Survey, Trial};
use figurines_core::town::draft::{Change, Draft, Key, Patch, Shape};
use figurines_core::town::{Bases, Level, SourceFile, Voice};
use leptos::prelude::*;
use serde_json::{Value, json};

use crate::client::Rehearsed;

const NOTICE_MILLIS: u32 = 6_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    Timeline,
    Story,
    Content,
    Map,
    Look,
    Files,
    History,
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
    pub is_guided: RwSignal<bool>,
    /// The item whose history is wanted. With none, it is everything's.
    pub traced: RwSignal<Option<Key>>,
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

    /// An item's value. For one that the town leaves unsaid, it is what an author would start from.
    pub fn value(self, key: &Key) -> Value {
        let draft = self.draft.read();
        let own = draft.value(key);
        if !own.is_null() && *own != json!([]) {
            return own.clone();
        }
        let usual = match key.parts()[..] {
            ["map", "footprint", id] => json!(draft.map().footprint(&id.into())),
            // These are added to the base's, or have none.
            ["keywords" | "translation" | "pictures", ..] => return own.clone(),
            _ => self.in_base(key),
        };
        Some(usual).filter(|it| !it.is_null()).or(key.shape().map(Shape::blank)).unwrap_or_default()
    }

    pub fn in_base(self, key: &Key) -> Value {
        let base = json!(*self.base.read());
        key.parts().into_iter().fold(&base, |value, step| &value[step]).clone()
    }

    /// One step of an author's.
    pub fn change(self, changes: Vec<Change>) {
        self.edit(|edits, draft| edits.act(draft, draft.with_consequences(changes), None));
    }

    /// Gives an item a value, or with none removes it. `field` is what is being typed in.
    pub fn set(self, key: Key, value: Option<Value>, field: &str) {
        let field = Some(format!("{key}{field}"));
        self.edit(|edits, draft| {
            let change = value.map_or((key.clone(), None), |value| draft.setting(key, value));
            edits.act(draft, draft.with_consequences(vec![change]), field)
        });
    }

    pub fn rename(self, path: &str, id: &str) -> Result<(), String> {
        let changes = self.draft.read_untracked().rename(path, id)?;
        self.edit(|edits, draft| edits.act(draft, changes, None));
        Ok(())
    }

    /// Merges in what was worked out from another draft. `source` names that in any conflict.
    pub fn bring(self, patch: &Patch, source: &str) {
        self.edit(|edits, draft| edits.bring(draft, patch, source));
    }

    pub fn retrace(self, way: UndoOrRedo) {
        let mut stayed = Vec::new();
        self.edit(|edits, draft| {
            let changes;
            (changes, stayed) = edits.go(draft, way);
            changes
        });
        if let Some(key) = stayed.first() {
            self.say(format!(
                "Someone has changed the same part of {key} since, so that stays as they have it."
            ));
        }
    }

    /// The one way in which this page's draft changes.
    pub fn edit(self, work: impl FnOnce(&mut Edits, &Draft) -> Vec<Change>) {
        let changes = work(&mut self.edits.write(), &self.draft.read_untracked());
        if changes.is_empty() {
            return;
        }
        self.unchecked.write().extend(changes.iter().map(|it| it.0.clone()));
        self.draft.update(|draft| *draft = std::mem::take(draft).with(changes));
        // What is open stays so under its new id, whoever has renamed it.
        let draft = self.draft.read_untracked();
        let lost = self.opened.get_untracked().filter(|key| draft.get(key).is_none());
        let found = lost
            .map(|key| Key(draft.renames().path(&key.0)))
            .filter(|key| draft.get(key).is_some());
        found.into_iter().for_each(|key| self.opened.set(Some(key)));
    }
}
