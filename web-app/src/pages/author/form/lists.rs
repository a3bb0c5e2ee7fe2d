//! Fields with members, which are added, removed and put in order.

use figurines_core::town::draft::{Key, Shape};
use figurines_core::town::{TextType, each};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::place::{Caption, Place};
use super::values::{Brackets, Part, raised};
use super::{group, lengthened, text, view};
use crate::pages::author::words::summary;

pub fn list(
    place: Place,
    list: &'static Shape,
    shape: &'static Shape,
    caption: Caption,
) -> AnyView {
    let is_fixed = matches!(list, Shape::List(_, Some(_)));
    let (brackets, least) = match list {
        Shape::OneOrMany(_) => (Brackets::ForSeveral, 1),
        _ => (Brackets::Always, 0),
    };
    let count = Memo::new(move |_| each(&place.value.read()).len().max(least));
    let name = caption.label.clone();
    let one = move |at: usize| {
        let inner = place.within(Part::Member(at, brackets));
        let nth = match (list, at) {
            (Shape::List(_, Some(2)), _) if matches!(shape, Shape::Number(_)) => {
                format!("{name} {}, in mm", ["across", "down"][at % 2])
            }
            (_, 0) => name.clone(),
            _ => format!("{name} {}", at + 1),
        };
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

pub fn remove_button(place: Place, name: &str, hidden: Signal<bool>) -> impl IntoView + use<> {
    let label = format!("Remove: {name}");
    let remove = move |_| place.set(None);
    view! {
        <button type="button" class="quiet remove" hidden=hidden aria-label=label on:click=remove>
            "×"
        </button>
    }
}

pub fn map(place: Place, shape: &'static Shape) -> AnyView {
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
