//! A form for any shape. A new field in the town format needs no code here.

pub mod place;
mod story;
mod text;
mod values;

use std::collections::BTreeSet;

use figurines_core::tools::studio::timeline::each;
use figurines_core::town::draft::{Draft, Field, Key, Shape, Variant};
use figurines_core::town::{HUB, TextType};
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use self::place::{Caption, Place};
pub use self::values::lengthened;
use self::values::{Brackets, Part, is_prominent, number, raised, variant_of};
use super::items;
use super::state::{Fault, Studio};
use super::words::{label, label_of, summary};
use crate::ui::{Bound, Pick, Tick, effect, unique_id};

pub fn view(place: Place, shape: &'static Shape, caption: Caption) -> AnyView {
    let about = caption.about.clone();
    let control = match shape {
        Shape::Text(text_type) => scalar(place, text_type, caption),
        Shape::Number(range) => {
            let id = unique_id();
            let text = place.text(false);
            let typed = move |event| place.set(number(&event_target_value(&event)));
            view! {
                <label for=id.clone()>{caption.label}</label>
                <input
                    id=id
                    type="number"
                    min=*range.start()
                    max=*range.end()
                    placeholder=caption.default.map(|it| it.to_string())
                    prop:value=move || text.get()
                    on:input=typed
                />
            }
            .into_any()
        }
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
        Shape::List(member, _) | Shape::OneOrMany(member) => list(place, shape, member, caption),
        Shape::Table(fields) => group(caption.label, table(place, fields)),
        Shape::Map(member) => group(caption.label, map(place, member)),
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
    let input = match text_type {
        TextType::Id(kind) if !is_own_id => return reference(place, kind, caption),
        TextType::Template => return text::template(place, caption),
        TextType::Condition => return story::condition(place, caption),
        TextType::Word => return story::word(place, caption),
        TextType::TimeOfDay => "time",
        TextType::Date => "date",
        _ => "text",
    };
    let id = unique_id();
    let text = place.text(caption.is_kept);
    let is_name = *text_type == TextType::Name;
    let usual = caption.usual_word().filter(|_| !is_name);
    view! {
        <label for=id.clone()>{caption.label.clone()}</label>
        <input
            id=id
            type=input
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
        is_whole_item && [key.id_field(), Draft::inner(&key)].contains(&Some(&field.key))
    };
    let fields = StoredValue::new(Vec::from_iter(fields.iter().filter(|it| !is_elsewhere(it))));
    let added = RwSignal::new(BTreeSet::<&str>::new());
    // What has been shown stays, so that a field does not vanish as it is emptied.
    let shown = Memo::new(move |before: Option<&Vec<&'static Field>>| {
        let was_shown = |it: &Field| before.into_iter().flatten().any(|old| old.key == it.key);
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
            || it.shape.text_type() == Some(&TextType::TimeOfDay);
        view! {
            <div class:narrow=is_narrow>
                {view(place.within(Part::Field(it.key.clone())), &it.shape, caption)}
            </div>
        }
    };
    let more = move || {
        let mut rest = fields.get_value();
        rest.retain(|it| shown.read().iter().all(|shown| shown.key != it.key));
        let named = rest.iter().map(|it| (&*it.key, label_of(it)));
        let options = [("", "Add…".to_owned())].into_iter().chain(named).collect();
        let value = Bound::new(|| "", move |key| _ = added.write().insert(key));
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

fn list(place: Place, list: &Shape, shape: &'static Shape, caption: Caption) -> AnyView {
    let is_fixed = matches!(list, Shape::List(_, Some(_)));
    let (brackets, least) = match list {
        Shape::OneOrMany(_) => (Brackets::ForSeveral, 1),
        _ => (Brackets::Always, 0),
    };
    let count = Memo::new(move |_| each(&place.value.read()).len().max(least));
    let name = caption.label.clone();
    let one = move |at: usize| {
        let inner = place.within(Part::Member(at, brackets));
        let nth = if at > 0 { format!("{name} {}", at + 1) } else { name.clone() };
        let label = if matches!(shape, Shape::Table(_)) { String::new() } else { nth.clone() };
        let is_kept = least == 0 || at > 0 || caption.is_kept || count.get_untracked() > 1;
        let is_needed = move || is_fixed || count.get() <= least;
        let body = move || {
            let field = view(inner, shape, Caption { is_kept, ..Caption::new(label.clone()) });
            let raise =
                (at > 0 && shape.field("if").is_some()).then(|| raise_button(place, at, &nth));
            (field, raise, remove_button(inner, &nth, Signal::derive(is_needed))).into_any()
        };
        match shape.field("id") {
            Some(_) => folded(inner, body),
            None => view! { <div class="member">{body()}</div> }.into_any(),
        }
    };
    let add_label = format!("Add: {}", caption.label);
    let add = move |_| {
        let pointer = place.pointer.get_value();
        let stem = pointer.rsplit('/').next().unwrap_or_default().replace("criterion", "step");
        place.set(Some(lengthened(&place.value.get(), count.get() + 1, &stem, shape.blank())));
    };
    let is_wording = shape.text_type() == Some(&TextType::Template);
    let is_long = brackets == Brackets::ForSeveral && count.get_untracked() > 6;
    let body = view! {
        <For each=move || 0..count.get() key=|at| *at children=one />
        <button type="button" class="quiet add" hidden=is_fixed aria-label=add_label on:click=add>
            {if is_wording { "+ Another wording" } else { "+ Add" }}
        </button>
    }
    .into_any();
    match shape {
        _ if is_long && shape.text_type().is_some_and(|it| it.is_id_of("destination")) => {
            let summary = move || format!("{} places", count.get());
            view! {
                <details>
                    <summary>{summary}</summary>
                    {body}
                </details>
            }
            .into_any()
        }
        _ if is_wording => (body, text::translations(place, caption.label)).into_any(),
        Shape::Table(_) => group(caption.label, body),
        _ => body,
    }
}

/// A member that is known by a line until it is opened. A character has dozens, so its fields are
/// made only then.
fn folded(place: Place, body: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let studio = place.studio;
    let said = ["text", "name", "outlines"];
    let is_new =
        said.iter().all(|key| each(&place.value.read_untracked()[key]).iter().all(|it| it == ""));
    let was_opened = RwSignal::new(is_new);
    let is_made = Memo::new(move |before| {
        let is_wanted = studio.wanted.read().as_ref().is_some_and(|it| place.holds(it));
        before == Some(&true) || was_opened.get() || is_wanted
    });
    let is_wrong = move || {
        let is_within =
            |(key, at): &(Key, String)| *key == *place.key.read_value() && place.holds(at);
        studio.faults.read().iter().flatten().filter_map(|it| it.at.as_ref()).any(is_within)
    };
    view! {
        <details class="member step" open=is_new on:toggle=move |_| was_opened.set(true)>
            <summary class:failed=is_wrong>
                {move || summary(&place.value.read(), &studio.draft.read_untracked())}
            </summary>
            {move || is_made.get().then(|| untrack(&body))}
        </details>
    }
    .into_any()
}

/// Of members with conditions, the first that holds is the one that counts.
fn raise_button(list: Place, at: usize, name: &str) -> impl IntoView + use<> {
    let label = format!("Move up: {name}");
    let raise = move |_| list.set(Some(raised(&list.value.get(), at)));
    view! {
        <button type="button" class="quiet add" aria-label=label on:click=raise>
            "↑ Move up"
        </button>
    }
}

fn remove_button(place: Place, name: &str, hidden: Signal<bool>) -> impl IntoView + use<> {
    let label = format!("Remove: {name}");
    let remove = move |_| place.set(None);
    view! {
        <button type="button" class="quiet remove" hidden=hidden aria-label=label on:click=remove>
            "×"
        </button>
    }
}

fn map(place: Place, shape: &'static Shape) -> AnyView {
    let keys = Memo::new(move |_| {
        Vec::from_iter(place.value.read().as_object().into_iter().flat_map(|it| it.keys().cloned()))
    });
    let entry = move |key: String| {
        let inner = place.within(Part::Field(key.clone()));
        let field = view(inner, shape, Caption::new(format!("“{key}”")));
        view! { <div class="member">{field}{remove_button(inner, &key, false.into())}</div> }
    };
    let add = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let mut table = place.value.get_untracked().as_object().cloned().unwrap_or_default();
        table.entry(input.value()).or_insert(shape.blank());
        place.set(Some(table.into()));
        input.set_value("");
    };
    view! {
        <For each=move || keys.get() key=String::clone children=entry />
        <input
            type="text"
            aria-label="The name of a new entry"
            placeholder="New entry"
            on:change=add
        />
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
    let none = (!caption.is_kept && caption.default.is_none()).then(|| (None, "None".to_owned()));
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
