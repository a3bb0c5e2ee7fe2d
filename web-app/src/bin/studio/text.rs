//! Fields for words that players will read, and for their translations.

use figurines_core::figures::counted;
use figurines_core::sms::{self, Encoding};
use figurines_core::studio::timeline::{each, one_or_many};
use figurines_core::studio::{Key, Sampler};
use figurines_web::forms::unique_id;
use leptos::html::Textarea;
use leptos::prelude::*;
use serde_json::Value;

use crate::form::{Caption, Place};

pub fn words(place: Place, caption: Caption, is_template: bool) -> AnyView {
    let (id, text) = (unique_id(), place.text(caption.is_kept));
    let typed = move |event| text.set.run(event_target_value(&event));
    if !is_template {
        return view! {
            <label for=id.clone()>{caption.label.clone()}</label>
            <input id=id type="text" dir="auto" prop:value=move || text.get.get() on:input=typed />
            {translations(place, caption.label)}
        }
        .into_any();
    }
    let area = NodeRef::<Textarea>::new();
    let elements = StoredValue::new(sampling(place, |sampler| sampler.elements()));
    let insert = move |event| {
        let (menu, area) =
            (event_target::<web_sys::HtmlSelectElement>(&event), area.get_untracked()?);
        let (start, end) = (area.selection_start().ok()??, area.selection_end().ok()??);
        area.set_range_text_with_start_and_end_and_mode(&menu.value(), start, end, "end").ok()?;
        menu.set_selected_index(0);
        text.set.run(area.value());
        area.focus().ok()
    };
    let menu = view! {
        <select aria-label=format!("Insert an element: {}", caption.label) on:change=move |event| _ = insert(event)>
            <option>"{…}"</option>
            {elements.get_value().into_iter().map(|it| view! { <option>{it}</option> }).collect_view()}
        </select>
    };
    view! {
        <label for=id.clone()>{caption.label}</label>
        <textarea id=id rows="2" dir="auto" node_ref=area prop:value=move || text.get.get() on:input=typed />
        <div class="as-sent">{preview(place, text.get)}{menu}</div>
    }
    .into_any()
}

fn sampling<T>(place: Place, sample: impl FnOnce(Sampler<'_>) -> T) -> T {
    let path = place.path();
    sample(Sampler {
        draft: &place.studio.draft.read_untracked(),
        base: &place.studio.base.read_untracked(),
        path: &path,
    })
}

/// The text as a phone would show it, and what it costs.
fn preview(place: Place, source: Signal<String>) -> AnyView {
    let shown = move || match sampling(place, |it| it.text(&source.get())) {
        Ok(text) if text.is_empty() => ().into_any(),
        Ok(text) => {
            let size = sms::measure(&text);
            let alphabet = if size.encoding == Encoding::Ucs2 { ", in UCS-2" } else { "" };
            let cost = format!(
                "{} of {}, {}{alphabet}",
                size.units,
                size.encoding.single(),
                counted(size.segments, "segment")
            );
            view! { <p class="bubble" dir="auto">{text}</p><p class="hint" class:failed={size.segments > 1}>{cost}</p> }.into_any()
        }
        Err(why) => view! { <p class="hint failed">{why}</p> }.into_any(),
    };
    shown.into_any()
}

/// A list of short texts, one to a line.
pub fn lines(place: Place, caption: Caption) -> AnyView {
    let set = move |lines: Vec<Value>| place.set.run(Some(lines.into()));
    view! { {area(format!("{}, one to a line", caption.label), place.value, Callback::new(set))} {translations(place, caption.label)} }.into_any()
}

fn area(label: String, value: Memo<Value>, set: Callback<Vec<Value>>) -> AnyView {
    let (id, area) = (unique_id(), NodeRef::<Textarea>::new());
    let read = |text: String| {
        Vec::from_iter(text.lines().map(str::trim).filter(|it| !it.is_empty()).map(Value::from))
    };
    // A line that has just been begun is not yet in the value, and must not be typed over.
    Effect::new(move || {
        let value = value.read();
        if let Some(area) = area.get().filter(|area| read(area.value()) != each(&value)) {
            area.set_value(
                &Vec::from_iter(each(&value).iter().filter_map(Value::as_str)).join("\n"),
            );
        }
    });
    view! { <label for=id.clone()>{label}</label><textarea id=id rows="1" dir="auto" node_ref=area on:input=move |it| set.run(read(event_target_value(&it))) /> }.into_any()
}

/// The same field in each of the town's other languages. Several wordings go on several lines.
pub fn translations(place: Place, label: String) -> AnyView {
    let studio = place.studio;
    if ["translation", "wording", "snippets", "keywords", "grammar", "bots", "health"]
        .contains(&place.key.read_value().parts()[0])
    {
        return ().into_any();
    }
    let languages = Memo::new(move |_| {
        Vec::from_iter(
            studio.draft.read().members("translation").into_iter().map(|(key, _)| key.clone()),
        )
    });
    let one = move |language: Key| {
        let own = Place::of(studio, Key(format!("{language}.text.{}", place.path())));
        let set = Callback::new(move |lines: Vec<Value>| {
            own.set.run((!lines.is_empty()).then(|| one_or_many(lines)));
        });
        let first = Signal::derive(move || {
            each(&own.value.read()).first().and_then(Value::as_str).unwrap_or_default().to_owned()
        });
        let is_sent = move || first.read().contains(' ');
        view! { <div class="field translated">{area(format!("{label} ({})", language.id()), own.value, set)}<Show when=is_sent>{preview(place, first)}</Show></div> }
    };
    view! { <For each=move || languages.get() key=Key::clone children=one /> }.into_any()
}
