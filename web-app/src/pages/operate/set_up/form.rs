//! The settings of one step: as they are stored, as they are being typed, and saving the difference.

use std::collections::BTreeMap;

use figurines_core::protocol::settings::{Change, ChangeSettings, GetSettings, Key, Kind, Setting};
use leptos::prelude::*;

use super::Way;
use crate::pages::operate::layout::lockable;
use crate::pages::operate::venue::console;
use crate::ui::{Bound, Button, Checked, Field, Form, Outcome, Pick, Task, Tick, kept, watch};

#[derive(Clone, Copy)]
pub struct Settings {
    task: Task,
    pub stored: Memo<BTreeMap<Key, Setting>>,
    typed: RwSignal<BTreeMap<Key, Change>>,
    /// Unlike the rest, these are never kept in the browser.
    secrets: RwSignal<BTreeMap<Key, Change>>,
    way: Way,
    changed: Trigger,
}

/// A step whose `view` shows some of the settings.
pub fn with_settings(
    way: Way,
    view: impl Fn(Settings) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let changed = console().changed;
    watch(|| GetSettings {}).show(move |stored| {
        let typed = kept(format!("set-up.{}", way.at));
        view(Settings {
            task: Task::default(),
            stored,
            typed,
            secrets: RwSignal::default(),
            way,
            changed,
        })
    })
}

impl Settings {
    pub fn saved(self, key: Key) -> String {
        self.stored.read().get(&key).map(|it| it.value.clone()).unwrap_or_default()
    }

    fn lock(self, key: Key) -> Option<&'static str> {
        Some(self.stored.read_untracked().get(&key)?.lock?.reason())
    }

    pub fn value(self, key: Key) -> Bound<String> {
        let is_secret = key.kind() == Kind::Secret;
        let typed = if is_secret { self.secrets } else { self.typed };
        let shown = move || if is_secret { String::new() } else { self.saved(key) };
        let set = move |to: String| {
            let from = typed.write().remove(&key).map_or_else(|| self.saved(key), |it| it.from);
            if to != shown() {
                typed.write().insert(key, Change { from, to });
            }
        };
        Bound::new(move || typed.read().get(&key).map_or_else(shown, |it| it.to.clone()), set)
    }

    /// Fills in a setting that has no value yet.
    pub fn suggest(self, key: Key, value: Option<String>) {
        if let Some(value) =
            value.filter(|_| self.value(key).get().is_empty() && self.lock(key).is_none())
        {
            self.value(key).set(value);
        }
    }

    pub fn field(self, key: Key, label: &'static str, hint: &'static str) -> AnyView {
        let is_secret = key.kind() == Kind::Secret;
        let is_saved = move || is_secret && !self.saved(key).is_empty();
        let advice = move || match [Key::Gateway, Key::BaseUrl]
            .iter()
            .any(|it| self.typed.read().contains_key(it))
        {
            true => {
                "Type it again. The one that is saved is forgotten when the gateway or its address changes."
            }
            false => "One is saved, and is never shown. Type here only to replace it.",
        };
        let (kind, autocomplete) =
            if is_secret { ("password", "new-password") } else { ("text", "off") };
        lockable(
            self.lock(key),
            view! {
                <Field
                    task=self.task
                    name=key.to_string()
                    label
                    hint
                    kind
                    autocomplete
                    value=self.value(key)
                />
                <p class="hint" hidden=move || !is_saved()>
                    {advice}
                </p>
            },
        )
    }

    pub fn tick(self, key: Key, label: &'static str) -> AnyView {
        let text = self.value(key);
        let value =
            Bound::new(move || text.get() == "true", move |it: bool| text.set(it.to_string()));
        self.checked(key, view! { <Tick label value /> }.into_any())
    }

    pub fn pick(
        self,
        key: Key,
        label: &'static str,
        mut options: Vec<(String, String)>,
    ) -> AnyView {
        let value = self.value(key);
        let own = untrack(|| value.get());
        if options.iter().all(|it| it.0 != own) {
            options.insert(0, (own.clone(), own));
        }
        self.checked(key, view! { <Pick label options value /> }.into_any())
    }

    fn checked(self, key: Key, control: AnyView) -> AnyView {
        lockable(
            self.lock(key),
            view! {
                <Checked task=self.task name=key.to_string()>
                    {control}
                </Checked>
            },
        )
    }

    pub fn is_edited(self) -> bool {
        !self.typed.read().is_empty() || !self.secrets.read().is_empty()
    }

    fn save(self, then: impl FnOnce() + 'static) {
        let changes = BTreeMap::from_iter(self.typed.get().into_iter().chain(self.secrets.get()));
        if changes.is_empty() {
            return then();
        }
        // If someone else has changed one, this is told so once, and a second try overrules them.
        for typed in [self.typed, self.secrets] {
            typed.write().iter_mut().for_each(|(&key, it)| it.from = self.saved(key));
        }
        self.task.run(
            |_| ChangeSettings { changes: changes.clone() },
            move |()| {
                self.typed.write().clear();
                self.secrets.write().clear();
                self.changed.notify();
                self.task.done.set("Saved.".into());
                then();
            },
        );
    }

    /// A form that saves, and goes on to the next step.
    pub fn form(self, fields: impl IntoView + 'static) -> AnyView {
        let fields = fields.into_any();
        let go_on = move || self.save(move || self.way.next.run(()));
        view! {
            <Form task=self.task on_submit=go_on>
                {fields}
                <Outcome task=self.task />
                {self.buttons(None)}
            </Form>
        }
        .into_any()
    }

    /// A form that saves and stays, for a step with more to do `below`.
    pub fn form_above(
        self,
        fields: impl IntoView + 'static,
        below: impl IntoView + 'static,
    ) -> AnyView {
        let fields = fields.into_any();
        let go_on = Callback::new(move |()| self.save(move || self.way.next.run(())));
        view! {
            <Form task=self.task on_submit=move || self.save(|| {})>
                {fields}
                <div class="buttons start">
                    <button class:primary=move || self.is_edited()>"Save"</button>
                    <Outcome task=self.task />
                </div>
            </Form>
            {below}
            {self.buttons(Some(go_on))}
        }
        .into_any()
    }

    fn buttons(self, go_on: Option<Callback<()>>) -> impl IntoView {
        let label = move || if self.is_edited() { "Save and go on" } else { "Next" };
        let button = match go_on {
            Some(on_click) => view! { <Button label class="primary" on_click /> }.into_any(),
            None => view! { <button class="primary">{label}</button> }.into_any(),
        };
        view! { <div class="buttons">{self.way.back()}{button}</div> }
    }
}

/// Values as the settings spell them, each with its words.
pub fn spelt<const N: usize>(pairs: [(&str, &str); N]) -> Vec<(String, String)> {
    pairs.into_iter().map(|(value, words)| (value.to_owned(), words.to_owned())).collect()
}
