//! Fields for words that players will read, and for their translations.

use figurines_core::protocol::figures::counted;
use figurines_core::sms::{self, Encoding};
use figurines_core::tools::studio::Sampler;
use figurines_core::tools::studio::translations::stale;
use figurines_core::town::draft::Key;
use figurines_core::town::{each, one_or_many};
use leptos::html::Textarea;
use leptos::prelude::*;
use serde_json::Value;

use super::place::{Caption, Place};
use super::values::lines_of;
use crate::pages::author::items;
use crate::pages::author::words::gist;
use crate::ui::{Bubble, Button, effect, unique_id};

pub fn template(place: Place, caption: Caption) -> AnyView {
    let id = unique_id();
    let text = place.text(caption.is_kept);
    let typed = move |event| text.set(event_target_value(&event));
    let area = NodeRef::<Textarea>::new();
    let elements = sampling(place, |sampler| sampler.elements());
    let insert = move |event| {
        let menu = event_target::<web_sys::HtmlSelectElement>(&event);
        let area = area.get_untracked()?;
        let start = area.selection_start().ok()??;
        let end = area.selection_end().ok()??;
        area.set_range_text_with_start_and_end_and_mode(&menu.value(), start, end, "end").ok()?;
        menu.set_selected_index(0);
        text.set(area.value());
        area.focus().ok()
    };
    let menu_label = format!("Insert an element: {}", caption.label);
    let menu = view! {
        <select aria-label=menu_label on:change=move |event| _ = insert(event)>
            <option>"{…}"</option>
            <option>"{if health < 50: this|that}"</option>
            {elements.into_iter().map(|it| view! { <option>{it}</option> }).collect_view()}
        </select>
    };
    view! {
        <label for=id.clone()>{caption.label}</label>
        <textarea
            id=id
            data-draft
            rows="2"
            dir="auto"
            node_ref=area
            prop:value=text.shown
            on:input=typed
        />
        <div class="as-sent">{preview(place, text.shown)}{menu}</div>
    }
    .into_any()
}

fn sampling<T>(place: Place, sample: impl FnOnce(Sampler<'_>) -> T) -> T {
    let path = untrack(|| place.path());
    sample(Sampler {
        draft: &place.studio.draft.read_untracked(),
        base: &place.studio.base.read_untracked(),
        path: &path,
    })
}

/// The text as a phone would show it, and what it costs.
fn preview(place: Place, source: Signal<String>) -> impl IntoView {
    move || match sampling(place, |it| it.text(&source.get())) {
        Ok(text) if text.is_empty() => ().into_any(),
        Ok(text) => {
            let size = sms::measure(&text);
            view! {
                <Bubble>{text}</Bubble>
                <p class="hint" class:failed={size.segments > 1}>
                    {cost(size)}
                </p>
            }
            .into_any()
        }
        Err(why) => view! { <p class="hint failed">{why}</p> }.into_any(),
    }
}

fn cost(size: sms::Size) -> String {
    let alphabet = if size.encoding == Encoding::Ucs2 { ", in UCS-2" } else { "" };
    let segments = counted(size.segments, "segment");
    format!("{} of {}, {segments}{alphabet}", size.units, size.encoding.single())
}

/// A list of short texts, one to a line.
pub fn lines(place: Place, caption: Caption, is_translated: bool) -> AnyView {
    let set = Callback::new(move |lines: Vec<Value>| place.set(Some(lines.into())));
    let own = area(format!("{}, one to a line", caption.label), place.value, set);
    (own, is_translated.then(|| translations(place, caption.label))).into_any()
}

fn area(label: String, value: Memo<Value>, set: Callback<Vec<Value>>) -> impl IntoView {
    let id = unique_id();
    let area = NodeRef::<Textarea>::new();
    let typed = move |event| set.run(lines_of(&event_target_value(&event)));
    // A line that has just been begun is not yet in the value, and must not be typed over.
    effect(move || {
        let value = value.read();
        let area = area.get().filter(|area| lines_of(&area.value()) != each(&value))?;
        let lines = Vec::from_iter(each(&value).iter().filter_map(Value::as_str));
        area.set_value(&lines.join("\n"));
        Some(())
    });
    view! {
        <label for=id.clone()>{label}</label>
        <textarea id=id data-draft rows="1" dir="auto" node_ref=area on:input=typed />
    }
}

/// The same field in each of the town's other languages. Several wordings go on several lines.
pub fn translations(place: Place, label: String) -> AnyView {
    let studio = place.studio;
    if ["translation", "wording", "snippets", "keywords", "grammar", "bots", "health"]
        .contains(&place.key.read_value().parts()[0])
    {
        return ().into_any();
    }
    // A member's path changes when one before it is removed.
    let keys = Memo::new(move |_| {
        let languages = items::keys(&studio.draft.read(), "translation").into_iter();
        Vec::from_iter(languages.map(|language| Key(format!("{language}.text.{}", place.path()))))
    });
    let one = move |key: Key| {
        let language = key.parts()[1].to_owned();
        let mark = Place::of(studio, stale(&key, key.id()));
        let own = Place::of(studio, key);
        let set = Callback::new(move |lines: Vec<Value>| {
            own.set((!lines.is_empty()).then(|| one_or_many(lines)));
        });
        let first = Signal::derive(move || {
            each(&own.value.read()).first().and_then(Value::as_str).unwrap_or_default().to_owned()
        });
        let is_sent = move || first.read().contains(' ');
        view! {
            <div class="field translated">
                {area(format!("{label} ({language})"), own.value, set)}
                <div class="stale" hidden=move || mark.value.read().is_null()>
                    <p>
                        "Stale. It was translated from: " <q>{move || gist(&mark.value.read())}</q>
                    </p>
                    <Button
                        label="It is still right"
                        class="quiet"
                        on_click=move || mark.set(None)
                    />
                </div> <Show when=is_sent>{preview(place, first)}</Show>
            </div>
        }
    };
    view! { <For each=move || keys.get() key=Key::clone children=one /> }.into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rare_letter_shrinks_a_segment() {
        assert_eq!(cost(sms::measure("Hello")), "5 of 160, 1 segment");
        assert_eq!(cost(sms::measure("Łódź")), "4 of 70, 1 segment, in UCS-2");
    }
}
