//! A form for any shape. A new field in the town format needs no code here.

use std::collections::BTreeSet;

use figurines_core::studio::timeline::{each, one_or_many};
use figurines_core::studio::{Draft, Field, Key, Shape, Variant};
use figurines_core::town::HUB;
use figurines_web::browser::effect;
use figurines_web::forms::{Bound, Pick, Tick, unique_id};
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;

use crate::state::Studio;
use crate::text;
use crate::words::{label, sentence};

/// Optional fields that are shown even when they are empty.
const USUAL: [&str; 11] =
    ["text", "scopes", "from", "to", "arc", "aliases", "criterion", "a", "b", "if", "ends"];

/// One value within an item.
#[derive(Clone, Copy)]
pub struct Place {
    pub studio: Studio,
    pub key: StoredValue<Key>,
    pub pointer: StoredValue<String>,
    pub value: Memo<Value>,
    /// With none, the value is removed.
    pub set: Callback<Option<Value>>,
}

impl Place {
    pub fn of(studio: Studio, key: Key) -> Self {
        let key = StoredValue::new(key);
        Self {
            studio,
            key,
            pointer: StoredValue::default(),
            value: Memo::new(move |_| studio.draft.read().value(&key.read_value()).clone()),
            set: Callback::new(move |value| studio.set(key.get_value(), value, &focused())),
        }
    }

    fn inner(
        self,
        step: impl std::fmt::Display,
        get: impl Fn(&Value) -> Value + Send + Sync + 'static,
        put: impl Fn(Value, Option<Value>) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        Self {
            pointer: StoredValue::new(format!("{}/{step}", &*self.pointer.read_value())),
            value: Memo::new(move |_| get(&self.value.read())),
            set: Callback::new(move |value| self.set.run(put(self.value.get_untracked(), value))),
            ..self
        }
    }

    fn field(self, key: String) -> Self {
        let (step, read) = (key.clone(), key.clone());
        self.inner(
            step,
            move |table| table[&read].clone(),
            move |table, value| {
                let mut table =
                    if let Value::Object(table) = table { table } else { Default::default() };
                match value {
                    Some(value) => table.insert(key.clone(), value),
                    None => table.shift_remove(&key),
                };
                Some(table.into())
            },
        )
    }

    fn member(self, at: usize, has_brackets: bool) -> Self {
        self.inner(
            at,
            move |list| each(list).get(at).cloned().unwrap_or_default(),
            move |list, value| {
                let mut members = each(&list).to_vec();
                members.splice(at.min(members.len())..(at + 1).min(members.len()), value);
                if has_brackets {
                    Some(members.into())
                } else {
                    (!members.is_empty()).then(|| one_or_many(members))
                }
            },
        )
    }

    /// Its text. An empty one removes it, unless it `is_kept`.
    pub fn text(self, is_kept: bool) -> Bound<String> {
        let shown = move || {
            self.value.with(|it| {
                it.as_str().map_or_else(
                    || if it.is_null() { String::new() } else { it.to_string() },
                    str::to_owned,
                )
            })
        };
        Bound::new(shown, move |text: String| {
            self.set.run((is_kept || !text.is_empty()).then(|| text.into()));
        })
    }

    pub fn path(self) -> String {
        self.studio
            .draft
            .read_untracked()
            .path_of(&self.key.read_value(), &self.pointer.read_value())
    }
}

fn focused() -> String {
    document()
        .active_element()
        .map(|it| it.id())
        .filter(|id| !id.is_empty())
        .unwrap_or_else(unique_id)
}

/// What a field is called, and what is known of it.
#[derive(Clone)]
pub struct Caption {
    pub label: String,
    pub about: String,
    /// Whether an empty value stays, as in a list.
    pub is_kept: bool,
    pub default: Option<Value>,
}

impl Caption {
    pub fn new(label: String) -> Self {
        Self { label, about: String::new(), is_kept: true, default: None }
    }
}

pub fn view(place: Place, shape: &'static Shape, caption: Caption) -> AnyView {
    let (studio, holder, about) = (place.studio, NodeRef::<Div>::new(), caption.about.clone());
    let is_here = move |pointer: &str| pointer == *place.pointer.read_value();
    effect(move || {
        studio.wanted.get().filter(|it| {
            is_here(it)
                && place.studio.opened.read_untracked().as_ref() == Some(&*place.key.read_value())
        })?;
        let holder = holder.get()?;
        let mut around = holder.closest("details").ok()?;
        while let Some(details) = around {
            _ = details.set_attribute("open", "");
            around = details.parent_element()?.closest("details").ok()?;
        }
        studio.wanted.set(None);
        holder
            .query_selector("textarea, input, select, summary")
            .ok()??
            .dyn_into::<web_sys::HtmlElement>()
            .ok()?
            .focus()
            .ok()
    });
    let faults = Memo::new(move |_| {
        let faults = studio.faults.read();
        let here = faults.iter().flatten().filter(|it| {
            it.at
                .as_ref()
                .is_some_and(|(key, pointer)| *key == *place.key.read_value() && is_here(pointer))
        });
        Vec::from_iter(here.map(|it| it.message.clone())).join("\n")
    });
    let control = match shape {
        Shape::Text { kind } => scalar(place, kind, caption),
        Shape::Number(range) => {
            let (id, text) = (unique_id(), place.text(false));
            let typed = move |event| {
                let typed = event_target_value(&event);
                place.set.run(
                    (!typed.is_empty())
                        .then(|| typed.parse::<i64>().map_or(json!(typed), Value::from)),
                );
            };
            view! {
                <label for=id.clone()>{caption.label}</label>
                <input id=id type="number" min=*range.start() max=*range.end() placeholder=caption.default.map(|it| it.to_string()) prop:value=move || text.get.get() on:input=typed />
            }
            .into_any()
        }
        Shape::Flag => {
            let usual = caption.default == Some(json!(true));
            view! { <Tick label=caption.label value=Bound::new(move || place.value.read().as_bool().unwrap_or(usual), move |it: bool| place.set.run(Some(it.into()))) /> }.into_any()
        }
        Shape::List(member, _) if member.kind().is_some_and(|kind| matches!(kind, "Name" | "")) => {
            text::lines(place, caption)
        }
        Shape::List(member, length) => list(place, member, caption, true, length.is_some()),
        Shape::OneOrMany(member) => list(place, member, caption, false, false),
        Shape::Table(fields) => group(caption.label, table(place, fields)),
        Shape::Map(member) => group(caption.label, map(place, member)),
        Shape::Variants(variants) => choice(place, variants, caption),
    };
    view! {
        <div class="field" class:is-wrong=move || !faults.read().is_empty() node_ref=holder>
            {control}
            <p class="hint">{about}</p>
            <p class="mistake">{faults}</p>
        </div>
    }
    .into_any()
}

fn group(label: String, inside: AnyView) -> AnyView {
    if label.is_empty() {
        inside
    } else {
        view! { <fieldset class="group"><legend>{label}</legend>{inside}</fieldset> }.into_any()
    }
}

fn scalar(place: Place, kind: &'static str, caption: Caption) -> AnyView {
    let (text, id) = (place.text(caption.is_kept), unique_id());
    let is_own_id = place.pointer.read_value().ends_with("/id");
    match kind.strip_suffix("Id").filter(|&it| it != "Language" && !is_own_id) {
        Some(kind) => {
            let (kind, in_scope) =
                (kind.to_lowercase(), place.pointer.read_value().contains("/scopes/"));
            let known = Memo::new(move |_| {
                let draft = place.studio.draft.read();
                let mut known = Vec::from_iter(
                    draft
                        .members(&kind)
                        .into_iter()
                        .map(|(key, _)| (key.id().to_owned(), draft.title(key))),
                );
                known.sort_by_key(|(_, title)| title.to_lowercase());
                let specials = [(String::new(), "None".to_owned())]
                    .into_iter()
                    .chain(in_scope.then(|| (HUB.to_owned(), label(HUB))));
                Vec::from_iter(specials.chain(known))
            });
            (move || view! { <Pick label=caption.label.clone() options=known.get() value=text /> })
                .into_any()
        }
        None if matches!(kind, "Template" | "Name") => {
            text::words(place, caption, kind == "Template")
        }
        None => {
            let input = if kind == "TimeOfDay" {
                "time"
            } else if kind == "date" {
                "date"
            } else {
                "text"
            };
            let usual = caption.default.as_ref().and_then(Value::as_str).map(str::to_owned);
            view! {
                <label for=id.clone()>{caption.label}</label>
                <input id=id type=input placeholder=usual prop:value=move || text.get.get() on:input=move |it| text.set.run(event_target_value(&it)) />
            }
            .into_any()
        }
    }
}

fn table(place: Place, fields: &'static [Field]) -> AnyView {
    let (is_whole_item, key) = (place.pointer.read_value().is_empty(), place.key.get_value());
    let is_elsewhere = |field: &&Field| {
        is_whole_item && [key.id_field(), Draft::inner(&key)].contains(&Some(&field.key))
    };
    let fields = StoredValue::new(Vec::from_iter(fields.iter().filter(|it| !is_elsewhere(it))));
    let added = RwSignal::new(BTreeSet::<&str>::new());
    // What has been shown stays, so that a field does not vanish as it is emptied.
    let shown = Memo::new(move |before: Option<&Vec<&'static Field>>| {
        let (value, added) = (place.value.read(), added.read());
        let is_set =
            |it: &Field| !value[&it.key].is_null() && Some(&value[&it.key]) != it.default.as_ref();
        let is_shown = |it: &&'static Field| {
            it.is_required
                || USUAL.contains(&&*it.key)
                || is_set(it)
                || added.contains(&*it.key)
                || before.is_some_and(|before| before.iter().any(|old| old.key == it.key))
        };
        Vec::from_iter(fields.get_value().into_iter().filter(is_shown))
    });
    let field = move |it: &'static Field| {
        let caption = Caption {
            label: label(&it.key),
            about: it.about.clone(),
            is_kept: it.is_required,
            default: it.default.clone(),
        };
        let is_narrow =
            matches!(&it.shape, Shape::Number(_)) || it.shape.kind() == Some("TimeOfDay");
        view! { <div class:narrow=is_narrow>{view(place.field(it.key.clone()), &it.shape, caption)}</div> }
    };
    let more = move || {
        let rest = Vec::from_iter(
            fields
                .get_value()
                .into_iter()
                .filter(|it| shown.read().iter().all(|shown| shown.key != it.key)),
        );
        let choices = [("", "Add…".to_owned())]
            .into_iter()
            .chain(rest.iter().map(|it| (&*it.key, label(&it.key))));
        let value = Bound::new(|| "", move |key| _ = added.write().insert(key));
        (!rest.is_empty()).then(|| view! { <div class="more"><Pick label="More fields" options=choices.collect() value /></div> })
    };
    view! { <div class="fields"><For each=move || shown.get() key=|it| &*it.key children=field />{more}</div> }.into_any()
}

fn list(
    place: Place,
    shape: &'static Shape,
    caption: Caption,
    has_brackets: bool,
    is_fixed: bool,
) -> AnyView {
    let least = usize::from(!has_brackets);
    let count = Memo::new(move |_| each(&place.value.read()).len().max(least));
    let (name, is_step) = (StoredValue::new(caption.label.clone()), shape.field("when").is_some());
    let one = move |at: usize| {
        let (inner, nth) = (
            place.member(at, has_brackets),
            if at > 0 { format!("{} {}", name.get_value(), at + 1) } else { name.get_value() },
        );
        let label = if matches!(shape, Shape::Table(_)) { String::new() } else { nth.clone() };
        let is_kept = has_brackets || at > 0 || caption.is_kept || count.get_untracked() > 1;
        let body = view! {
            {view(inner, shape, Caption { is_kept, ..Caption::new(label) })}
            <button type="button" class="quiet remove" hidden=move || is_fixed || count.get() <= least aria-label=format!("Remove: {nth}") on:click=move |_| inner.set.run(None)>"×"</button>
        };
        match is_step {
            true => {
                let is_new = inner.value.read_untracked()["text"].is_null();
                view! { <details class="member step" open=is_new><summary>{move || sentence(&inner.value.read(), &place.studio.draft.read_untracked())}</summary>{body}</details> }.into_any()
            }
            false => view! { <div class="member">{body}</div> }.into_any(),
        }
    };
    let add = move |_| {
        let (mut members, mut blank) = (each(&place.value.read()).to_vec(), shape.blank());
        let free = (members.len() + 1..)
            .map(|nth| json!(format!("step-{nth}")))
            .find(|id| members.iter().all(|it| it["id"] != *id));
        blank.get_mut("id").into_iter().zip(free).for_each(|(id, free)| *id = free);
        members.resize(count.get() + 1, blank);
        place.set.run(Some(members.into()));
    };
    let is_many =
        !has_brackets && count.get_untracked() > 6 && shape.kind() == Some("DestinationId");
    let body = view! {
        <For each=move || 0..count.get() key=|at| *at children=one />
        <button type="button" class="quiet add" hidden=is_fixed aria-label=format!("Add: {}", caption.label) on:click=add>
            {if shape.kind() == Some("Template") { "+ Another wording" } else { "+ Add" }}
        </button>
    };
    match shape {
        _ if is_many => view! { <details><summary>{move || format!("{} places", count.get())}</summary>{body}</details> }.into_any(),
        Shape::Table(_) => group(caption.label, body.into_any()),
        Shape::Text { kind } if kind == "Template" => view! { {body} {text::translations(place, caption.label)} }.into_any(),
        _ => body.into_any(),
    }
}

fn map(place: Place, shape: &'static Shape) -> AnyView {
    let keys = Memo::new(move |_| {
        Vec::from_iter(place.value.read().as_object().into_iter().flat_map(|it| it.keys().cloned()))
    });
    let entry = move |key: String| {
        let inner = place.field(key.clone());
        view! {
            <div class="member">
                {view(inner, shape, Caption::new(format!("“{key}”")))}
                <button type="button" class="quiet remove" aria-label=format!("Remove: {key}") on:click=move |_| inner.set.run(None)>"×"</button>
            </div>
        }
    };
    let add = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let mut table = place.value.get_untracked().as_object().cloned().unwrap_or_default();
        table.entry(input.value()).or_insert(shape.blank());
        place.set.run(Some(table.into()));
        input.set_value("");
    };
    view! { <For each=move || keys.get() key=String::clone children=entry /><input type="text" aria-label="The name of a new entry" placeholder="New entry" on:change=add /> }.into_any()
}

fn choice(place: Place, variants: &'static [Variant], caption: Caption) -> AnyView {
    let usual = caption.default.as_ref().and_then(Value::as_str).map(str::to_owned);
    let chosen = Memo::new(move |_| {
        let value = place.value.read();
        let key = value
            .as_str()
            .or(value.as_object().and_then(|it| it.keys().next()).map(String::as_str))
            .or(usual.as_deref());
        variants.iter().position(|it| Some(&*it.key) == key)
    });
    let none = (!caption.is_kept && caption.default.is_none()).then(|| (None, "None".to_owned()));
    let options = none
        .into_iter()
        .chain(variants.iter().enumerate().map(|(at, it)| (Some(at), label(&it.key))))
        .collect();
    let value = Bound::new(
        move || chosen.get(),
        move |at: Option<usize>| place.set.run(at.map(|at| variants[at].blank())),
    );
    let detail = move || {
        let Variant { key, shape } = &variants[chosen.get()?];
        shape.as_ref().map(|shape| {
            untrack(|| view(place.field(key.clone()), shape, Caption::new("Which".into())))
        })
    };
    view! { <Pick label=caption.label options value /> {detail} }.into_any()
}
