//! A form for any shape. A new field in the town format needs no code here.

mod lists;
mod pictures;
pub mod place;
mod story;
mod text;
mod typed;
mod values;

use std::collections::BTreeSet;

use figurines_core::town::draft::{Draft, Field, Shape, Variant};
use figurines_core::town::{HUB, TextType};
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub use self::pictures::uploader;
use self::place::{Caption, Place};
pub use self::values::lengthened;
use self::values::{Part, date, is_prominent, number, time, variant_of};
use super::items;
use super::state::{Fault, Studio};
use super::words::{label, label_of};
use crate::ui::{Bound, Pick, Tick, effect, unique_id};

pub fn view(place: Place, shape: &'static Shape, caption: Caption) -> AnyView {
    let about = caption.about.clone();
    let control = match shape {
        Shape::Text(text_type) => scalar(place, text_type, caption),
        Shape::Number(_) => typed::input(
            place,
            caption.default.as_ref().map(ToString::to_string),
            caption.label,
            number,
        ),
        Shape::Flag => {
            let usual = caption.default == Some(json!(true));
            let value = Bound::new(
                move || place.value.read().as_bool().unwrap_or(usual),
                move |it: bool| place.set(Some(it.into())),
            );
            view! { <Tick label=caption.label value /> }.into_any()
        }
        Shape::List(member, _)
            if matches!(
                member.text_type(),
                Some(TextType::Name | TextType::Plain | TextType::Word)
            ) =>
        {
            text::lines(place, caption, member.text_type() != Some(&TextType::Word))
        }
        Shape::List(member, _) | Shape::OneOrMany(member) => {
            lists::list(place, shape, member, caption)
        }
        Shape::Table(fields) => group(caption.label, table(place, fields)),
        Shape::Map(member) => group(caption.label, lists::map(place, member)),
        Shape::Variants(variants) => choice(place, variants, caption),
        Shape::Level => story::start(place, caption),
        Shape::Changes(member) => {
            let inside = story::changes(place, member, &caption.label);
            group(caption.label, inside)
        }
    };
    holder(place, control, about)
}

/// Puts a field's hint and its faults below its control.
fn holder(place: Place, control: AnyView, about: String) -> AnyView {
    let holder = NodeRef::<Div>::new();
    effect(move || focus_if_wanted(place, holder));
    let faults = Memo::new(move |_| {
        let faults = place.studio.faults.read();
        let is_here = |it: &&Fault| it.at.as_ref().is_some_and(|(key, at)| place.is_at(key, at));
        Vec::from_iter(faults.iter().flatten().filter(is_here).map(|it| &*it.message)).join("\n")
    });
    view! {
        <div class="field" class:is-wrong=move || !faults.read().is_empty() node_ref=holder>
            {control}
            <p class="hint">{about}</p>
            <p class="mistake">{faults}</p>
        </div>
    }
    .into_any()
}

fn focus_if_wanted(place: Place, holder: NodeRef<Div>) -> Option<()> {
    let Studio { wanted, opened, .. } = place.studio;
    let pointer = wanted.get()?;
    place.is_at(&opened.get_untracked()?, &pointer).then_some(())?;
    let holder = holder.get()?;
    let mut around = holder.closest("details").ok()?;
    while let Some(details) = around {
        _ = details.set_attribute("open", "");
        around = details.parent_element()?.closest("details").ok()?;
    }
    wanted.set(None);
    let control = holder.query_selector("textarea, input, select, summary").ok()??;
    control.unchecked_into::<HtmlElement>().focus().ok()
}

fn group(label: String, inside: AnyView) -> AnyView {
    if label.is_empty() {
        return inside;
    }
    view! {
        <fieldset class="group">
            <legend>{label}</legend>
            {inside}
        </fieldset>
    }
    .into_any()
}

fn scalar(place: Place, text_type: &'static TextType, caption: Caption) -> AnyView {
    let is_own_id = place.pointer.read_value().ends_with("/id");
    match text_type {
        TextType::Id(kind) if !is_own_id => return reference(place, kind, caption),
        TextType::Template => return text::template(place, caption),
        TextType::Condition => return story::condition(place, caption),
        TextType::Word => return story::word(place, caption),
        TextType::Id(_) => return typed::own_id(place, caption.label),
        TextType::TimeOfDay => {
            return typed::input(place, caption.usual_word(), caption.label, time);
        }
        TextType::Date => {
            return typed::input(place, Some("2027-03-31".into()), caption.label, date);
        }
        TextType::Colour => return pictures::colour(place, caption),
        TextType::Picture => return pictures::picture(place, caption),
        TextType::Outline if place.pointer.read_value().ends_with("/silhouette") => {
            return pictures::silhouette(place, caption);
        }
        _ => {}
    }
    let id = unique_id();
    let text = place.text(caption.is_kept);
    let is_name = *text_type == TextType::Name;
    let usual = caption.usual_word().filter(|_| !is_name);
    view! {
        <label for=id.clone()>{caption.label.clone()}</label>
        <input
            id=id
            type="text"
            data-draft
            dir=is_name.then_some("auto")
            placeholder=usual
            prop:value=move || text.get()
            on:input=move |it| text.set(event_target_value(&it))
        />
        {is_name.then(|| text::translations(place, caption.label))}
    }
    .into_any()
}

/// One of the items of a kind.
fn reference(place: Place, kind: &'static str, caption: Caption) -> AnyView {
    let value = place.text(caption.is_kept);
    let in_scope = place.pointer.read_value().contains("/scopes/");
    let known = Memo::new(move |_| {
        let mut named = items::named(&place.studio.draft.read(), kind);
        named.sort_by_key(|(_, title)| title.to_lowercase());
        let none = [(String::new(), "None".to_owned())].into_iter();
        Vec::from_iter(none.chain(in_scope.then(|| (HUB.to_owned(), label(HUB)))).chain(named))
    });
    (move || view! { <Pick label=caption.label.clone() options=known.get() value /> }).into_any()
}

fn table(place: Place, fields: &'static [Field]) -> AnyView {
    let is_whole_item = place.pointer.read_value().is_empty();
    let key = place.key.get_value();
    let is_elsewhere = |field: &&Field| {
        is_whole_item
            && (key.id_field() == Some(&field.key) || Draft::inner(&key).contains(&&*field.key))
    };
    let fields = StoredValue::new(Vec::from_iter(fields.iter().filter(|it| !is_elsewhere(it))));
    let added = RwSignal::new(BTreeSet::<&str>::new());
    let removed = RwSignal::new("");
    // What has been shown stays, so that a field does not vanish as it is emptied.
    let shown = Memo::new(move |before: Option<&Vec<&'static Field>>| {
        let was_shown = |it: &Field| {
            before.into_iter().flatten().any(|old| old.key == it.key) && *removed.read() != it.key
        };
        let value = place.value.read();
        let added = added.read();
        let is_shown =
            |it: &&Field| is_prominent(it, &value) || added.contains(&*it.key) || was_shown(it);
        Vec::from_iter(fields.get_value().into_iter().filter(is_shown))
    });
    let field = move |it: &'static Field| {
        let caption = Caption {
            label: label_of(it),
            about: it.about.clone(),
            is_kept: it.is_required,
            default: it.default.clone(),
        };
        let is_narrow = matches!(&it.shape, Shape::Number(_))
            || matches!(it.shape.text_type(), Some(TextType::TimeOfDay | TextType::Colour));
        let inner = place.within(Part::Field(it.key.clone()));
        let remove = move |_| {
            inner.set(None);
            added.write().remove(&*it.key);
            removed.set(&it.key);
        };
        let removal = (!it.is_required && !it.shape.fields().is_empty()).then(|| {
            let label = format!("Remove: {}", caption.label);
            let hidden = move || inner.value.read().is_null() && is_prominent(it, &Value::Null);
            view! {
                <button
                    type="button"
                    class="quiet remove"
                    hidden=hidden
                    aria-label=label
                    on:click=remove
                >
                    "×"
                </button>
            }
        });
        view! { <div class:narrow=is_narrow>{view(inner, &it.shape, caption)}{removal}</div> }
    };
    let more = move || {
        let mut rest = fields.get_value();
        rest.retain(|it| shown.read().iter().all(|shown| shown.key != it.key));
        let named = rest.iter().map(|it| (&*it.key, label_of(it)));
        let options = [("", "Add…".to_owned())].into_iter().chain(named).collect();
        let value = Bound::new(
            || "",
            move |key| {
                added.write().insert(key);
                removed.set("");
            },
        );
        (!rest.is_empty()).then(|| {
            view! {
                <div class="more">
                    <Pick label="More fields" options value />
                </div>
            }
        })
    };
    view! {
        <div class="fields">
            <For each=move || shown.get() key=|it| &*it.key children=field />
            {more}
        </div>
    }
    .into_any()
}

fn choice(place: Place, variants: &'static [Variant], caption: Caption) -> AnyView {
    let usual = caption.usual_word();
    let chosen = Memo::new(move |_| {
        let value = place.value.read();
        let key = variant_of(&value).or(usual.as_deref());
        variants.iter().position(|it| Some(&*it.key) == key)
    });
    let unsaid = if place.key.read_value().0 == "theme" { "As usual" } else { "None" };
    let none = (!caption.is_kept && caption.default.is_none()).then(|| (None, unsaid.to_owned()));
    let named = variants.iter().enumerate().map(|(at, it)| (Some(at), label(&it.key)));
    let options = none.into_iter().chain(named).collect();
    let value = Bound::new(
        move || chosen.get(),
        move |at: Option<usize>| place.set(at.map(|at| variants[at].blank())),
    );
    let detail = move || {
        let Variant { key, shape } = &variants[chosen.get()?];
        let shape = shape.as_ref()?;
        let caption = Caption::new("Which".into());
        Some(untrack(|| view(place.within(Part::Field(key.clone())), shape, caption)))
    };
    view! {
        <Pick label=caption.label options value />
        {detail}
    }
    .into_any()
}
