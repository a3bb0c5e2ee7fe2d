//! Fields for conditions, and for what an effect does to qualities.

use figurines_core::ids::QualityId;
use figurines_core::town::draft::{Draft, Shape};
use figurines_core::town::{Level, Quality, QualityKind};
use leptos::html::Textarea;
use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::lists::remove_button;
use super::place::{Caption, Place};
use super::values::Part;
use crate::pages::author::items;
use crate::pages::author::qualities::declared;
use crate::ui::{Bound, Pick, level_control, or_none, unique_id};

/// For each kind of item: its group in the menu, and what a condition says before and after its id.
const READINGS: [(&str, &str, &str, &str); 9] = [
    ("turning_point", "Turning points", "happened(", ")"),
    ("dilemma", "Answers", "answered(", ") = a"),
    ("vote", "Votes", "voted(", ") = a"),
    ("mission", "Missions", "mission(", ") = success"),
    ("character", "Characters", "met(", ")"),
    ("code_word", "Code words", "found(", ")"),
    ("ending", "Endings", "ending = ", ""),
    ("destination", "Places", "at(", ")"),
    ("thing", "Things", "carrying(", ")"),
];

pub fn condition(place: Place, caption: Caption) -> AnyView {
    let id = unique_id();
    let text = place.text(caption.is_kept);
    let area = NodeRef::<Textarea>::new();
    // A town has hundreds of terms, and a form may have dozens of conditions.
    let is_wanted = RwSignal::new(false);
    let is_wanted_now = Memo::new(move |_| is_wanted.get());
    let groups = move || {
        let terms = is_wanted_now.get().then(|| terms(&place.studio.draft.read()))?;
        let groups = terms.into_iter().map(|(label, terms)| {
            let options = terms.into_iter().map(|it| view! { <option>{it}</option> });
            view! { <optgroup label=label>{options.collect_view()}</optgroup> }
        });
        Some(groups.collect_view())
    };
    let add = move |event| {
        let menu = event_target::<web_sys::HtmlSelectElement>(&event);
        text.set(joined(&text.get(), &menu.value()));
        menu.set_selected_index(0);
        _ = area.get_untracked().map(|it| it.focus());
    };
    view! {
        <label for=id.clone()>{caption.label.clone()}</label>
        <div
            class="condition"
            on:pointerenter=move |_| is_wanted.set(true)
            on:focusin=move |_| is_wanted.set(true)
        >
            <textarea
                id=id
                rows="1"
                spellcheck="false"
                data-draft
                placeholder="Always"
                node_ref=area
                prop:value=text.shown
                on:input=move |it| text.set(event_target_value(&it))
            />
            <select aria-label=format!("Add a test: {}", caption.label) on:change=add>
                <option>"+"</option>
                {groups}
            </select>
        </div>
    }
    .into_any()
}

/// What a condition could test in this town, in groups.
fn terms(draft: &Draft) -> Vec<(&'static str, Vec<String>)> {
    let qualities = declared(draft).into_iter().flat_map(|(id, quality)| match quality.kind() {
        QualityKind::Flag => vec![id.to_string(), format!("not {id}")],
        QualityKind::Number(_) => vec![format!("{id} >= 1"), format!("{id} >= 40% of players")],
        QualityKind::Words(words) => words.iter().map(|word| format!("{id} = {word}")).collect(),
    });
    let always = ["time >= 12:00", "day >= 2", "health < 50", "side = inside", "others >= 1"];
    let of_items = READINGS.map(|(kind, group, before, after)| {
        let keys = items::keys(draft, kind);
        (group, keys.iter().map(|key| format!("{before}{}{after}", key.id())).collect())
    });
    let first =
        [("Qualities", qualities.collect()), ("Time and state", always.map(Into::into).into())];
    first.into_iter().chain(of_items).filter(|it: &(_, Vec<_>)| !it.1.is_empty()).collect()
}

/// After a word or a bracket that waits for a term, no `and` is needed.
fn joined(condition: &str, term: &str) -> String {
    let condition = condition.trim_end();
    match condition.rsplit([' ', '(']).next() {
        None | Some("") => format!("{condition}{term}"),
        Some("and" | "or" | "not") => format!("{condition} {term}"),
        Some(_) => format!("{condition} and {term}"),
    }
}

/// Qualities, each with its new value or, if `member` is a number, with what is added to it.
pub fn changes(place: Place, member: &'static Shape, label: &str) -> AnyView {
    let all = Memo::new(move |_| {
        let mut all = declared(&place.studio.draft.read());
        all.retain(|_, it| {
            !matches!(member, Shape::Number(_)) || matches!(it.kind(), QualityKind::Number(_))
        });
        all
    });
    let ids = Memo::new(move |_| {
        let value = place.value.read();
        let keys = value.as_object().into_iter().flat_map(|it| it.keys());
        Vec::from_iter(keys.map(|it| QualityId::from(it.as_str())))
    });
    let entry = move |id: QualityId| {
        let inner = place.within(Part::Field(id.to_string()));
        let control = match all.read_untracked().get(&id) {
            Some(_) if member.text_type().is_some() => super::reference(
                inner,
                "qualities",
                Caption { is_kept: true, ..Caption::new(format!("{id}, from")) },
            ),
            Some(quality) => level(inner, id.to_string(), quality),
            None => view! { <p>{id.to_string()}</p> }.into_any(),
        };
        let body = (
            super::holder(inner, control, String::new()),
            remove_button(inner, id.as_str(), false.into()),
        );
        view! { <div class="member">{body}</div> }
    };
    let add =
        move |chosen: Option<(QualityId, Level)>| {
            chosen.inspect(|(id, level)| {
                place.within(Part::Field(id.to_string())).set(Some(
                    if member.text_type().is_some() { member.blank() } else { json!(level) },
                ));
            });
        };
    let label = format!("Add a quality: {label}");
    let more = move || {
        let rest = all.get().into_iter().filter(|(id, _)| !ids.read().contains(id));
        let named = rest.map(|(id, it)| ((id.clone(), first_change(&it)), id.to_string()));
        let options = or_none("A quality…", named);
        view! { <Pick label=label.clone() options value=Bound::new(|| None, add) /> }
    };
    view! {
        <For each=move || ids.get() key=Clone::clone children=entry />
        <div class="more">{more}</div>
    }
    .into_any()
}

/// What an author most likely wants to do to it.
fn first_change(quality: &Quality) -> Level {
    match quality.kind() {
        QualityKind::Flag => Level::Flag(true),
        QualityKind::Number(_) => Level::Number(1),
        QualityKind::Words(words) => Level::word(&words[1.min(words.len() - 1)]),
    }
}

fn level(place: Place, label: String, quality: &Quality) -> AnyView {
    let start = quality.start();
    let read = move || Level::deserialize(&*place.value.read()).unwrap_or(start.clone());
    level_control(label, quality, Bound::new(read, move |it| place.set(Some(json!(it)))))
}

/// What the quality that is being edited starts as.
pub fn start(place: Place, caption: Caption) -> AnyView {
    let quality = Memo::new(move |_| {
        let mut all = declared(&place.studio.draft.read());
        let own = all.remove(&QualityId::from(place.key.read_value().id()))?;
        Some(Quality { starts: None, ..own })
    });
    (move || quality.get().map(|it| untrack(|| level(place, caption.label.clone(), &it))))
        .into_any()
}

/// One of the words of the quality that the vote which is being edited decides.
pub fn word(place: Place, caption: Caption) -> AnyView {
    let options = Memo::new(move |_| {
        let draft = place.studio.draft.read();
        let id = draft.value(&place.key.read_value())["quality"].as_str().unwrap_or_default();
        let words =
            declared(&draft).remove(&QualityId::from(id)).into_iter().flat_map(|it| it.one_of);
        let none = (String::new(), "None".to_owned());
        Vec::from_iter([none].into_iter().chain(words.map(|it| (it.to_string(), it.to_string()))))
    });
    let value = place.text(caption.is_kept);
    (move || view! { <Pick label=caption.label.clone() options=options.get() value /> }).into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_joined_on_as_the_condition_needs() {
        let begun = ["", "paid", "paid or ", "paid and not", "paid and (", "at(pier)"];
        let expected =
            ["x", "paid and x", "paid or x", "paid and not x", "paid and (x", "at(pier) and x"];
        assert_eq!(begun.map(|it| joined(it, "x")), expected);
    }

    #[test]
    fn every_term_on_offer_is_a_condition() {
        let mut draft = Draft::default();
        let tide = json!({ "of": "town", "one_of": ["in", "out"] });
        draft.apply(draft.setting("qualities.tide".into(), tide));
        draft.apply(draft.setting("qualities.debt".into(), json!({ "of": "player", "max": 9 })));
        for (kind, ..) in READINGS {
            draft.apply(draft.setting(format!("{kind}.x").as_str().into(), json!({ "id": "x" })));
        }
        let terms = Vec::from_iter(terms(&draft).into_iter().flat_map(|it| it.1));
        assert_eq!(terms.len(), 18);
        for term in terms {
            figurines_core::town::Condition::deserialize(json!(term)).expect(&term);
        }
    }
}
