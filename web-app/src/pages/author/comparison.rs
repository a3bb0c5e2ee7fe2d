//! Two versions side by side: of the whole draft, or of an item that two authors have changed.

use std::collections::{BTreeMap, BTreeSet};

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::studio::Revised;
use figurines_core::tools::studio::timeline::each;
use figurines_core::town::draft::{Draft, Key, Shape};
use leptos::prelude::*;
use serde_json::{Value, json};

use super::items::MOST_LISTED;
use super::state::Studio;
use super::words::{kind_of, label, plain};
use crate::client::drafts::Keep;
use crate::ui::{Button, titled};

/// Each item that differs, with the players whom that touches just now.
pub fn changes(before: &Draft, after: &Draft, users: &BTreeMap<String, u32>) -> AnyView {
    let keys = changed(before, after);
    if keys.is_empty() {
        return view! { <p class="empty">"There is no difference."</p> }.into_any();
    }
    let rows = keys.iter().take(MOST_LISTED).map(|key| {
        let [old, new] = &[before, after].map(|it| meaning(key, it));
        let (what, title) = match (old, new) {
            (Value::Null, _) => ("Added", after.title(key)),
            (_, Value::Null) => ("Removed", before.title(key)),
            _ if old == new => ("Moved", after.title(key)),
            _ => ("Changed", after.title(key)),
        };
        let touched = touched(key, [old, new], users);
        let note = (touched > 0).then(|| format!("touches {} now", counted(touched, "player")));
        view! {
            <details>
                <summary>
                    <span class="tag" class:report=new.is_null()>
                        {what}
                    </span>
                    <span class="what">{titled(title, kind_of(key))}</span>
                    <span class="aside">{note}</span>
                </summary>
                {if old == new {
                    table(&rank(before, key), &rank(after, key), ["Before", "After"])
                } else {
                    table(old, new, ["Before", "After"])
                }}
            </details>
        }
    });
    view! {
        <p class="hint">{counted(keys.len() as u64, "item")}</p>
        <div class="changes">{rows.collect_view()}</div>
    }
    .into_any()
}

fn rank(draft: &Draft, key: &Key) -> Value {
    json!({ "rank": draft.ranking(key).iter().position(|it| *it == key).map(|it| it + 1) })
}

/// An item that has only moved within its list is among them if its rank counts.
pub fn changed(before: &Draft, after: &Draft) -> Vec<Key> {
    let keys = before.changes_to(after).into_iter().map(|(key, _)| key);
    let differs = |key: &Key| {
        let [old, new] = [before, after].map(|it| meaning(key, it));
        old != new || before.ranks_otherwise(after, key)
    };
    keys.filter(differs).collect()
}

/// A release spells out the defaults that an author left unsaid, which is no change.
fn meaning(key: &Key, draft: &Draft) -> Value {
    let mut value = draft.value(key).clone();
    key.shape().inspect(|shape| drop_defaults(shape, &mut value));
    value
}

fn drop_defaults(shape: &Shape, value: &mut Value) {
    match (shape, value) {
        (Shape::Table(fields), Value::Object(table)) => table.retain(|key, value| {
            let Some(field) = fields.iter().find(|it| it.key == *key) else { return true };
            let is_default = field.default.as_ref() == Some(value) || *value == json!([]);
            drop_defaults(&field.shape, value);
            field.is_required || !is_default
        }),
        (Shape::List(member, _) | Shape::OneOrMany(member), Value::Array(members)) => {
            members.iter_mut().for_each(|it| drop_defaults(member, it));
        }
        _ => {}
    }
}

/// An event touches those who are where it happens, or used to.
fn touched(key: &Key, versions: [&Value; 2], users: &BTreeMap<String, u32>) -> u32 {
    let events = versions.into_iter().filter(|_| key.kind() == "event");
    let places = events.flat_map(|it| each(&it["scopes"])).flat_map(|it| each(&it["at"]));
    let places = places.filter_map(|at| Some(format!("destination.{}", at.as_str()?)));
    let own = Vec::from_iter(key.parts().into_iter().take(2)).join(".");
    BTreeSet::from_iter(places.chain([own])).iter().filter_map(|path| users.get(path)).sum()
}

pub fn conflicts(studio: Studio) -> AnyView {
    let listed = move || studio.edits.read().conflicts.clone();
    let row = move |theirs| conflict(studio, theirs);
    view! { <For each=listed key=|it| (it.key.clone(), it.revision) children=row /> }.into_any()
}

fn conflict(studio: Studio, theirs: Revised) -> impl IntoView {
    let heading = format!("{} has also changed {}", theirs.by, theirs.key);
    let theirs = StoredValue::new(theirs);
    let versions = move || {
        let Revised { key, item, .. } = &*theirs.read_value();
        let theirs = item.as_ref().map_or(&Value::Null, |it| &it.value);
        table(theirs, studio.draft.read().value(key), ["Theirs", "Yours"])
    };
    let resolve = move |keep| studio.reconcile(|edits| edits.resolve(theirs.get_value(), keep));
    view! {
        <section class="clash form" role="alert">
            <h3>{heading}</h3>
            {versions}
            <div class="buttons">
                <Button label="Take theirs" on_click=move || resolve(Keep::Theirs) />
                <Button label="Keep mine" on_click=move || resolve(Keep::Mine) />
            </div>
        </section>
    }
}

fn table(old: &Value, new: &Value, [left, right]: [&'static str; 2]) -> impl IntoView + use<> {
    let rows = differences("", old, new).into_iter().take(40).map(|[field, old, new]| {
        view! {
            <tr>
                <th scope="row">{field}</th>
                <td dir="auto">{old}</td>
                <td dir="auto">{new}</td>
            </tr>
        }
    });
    view! {
        <table class="log versions">
            <thead>
                <tr>
                    <td></td>
                    <th>{left}</th>
                    <th>{right}</th>
                </tr>
            </thead>
            <tbody>{rows.collect_view()}</tbody>
        </table>
    }
}

/// Each field within `field` that differs: its name, its old value and its new one.
fn differences(field: &str, old: &Value, new: &Value) -> Vec<[String; 3]> {
    let within = |step: String, old, new| differences(format!("{field} {step}").trim(), old, new);
    let both = [old, new];
    if old == new {
        Vec::new()
    } else if both.iter().all(|it| it.is_object() || it.is_null()) {
        let keys = both.into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        let keys = BTreeSet::from_iter(keys).into_iter();
        keys.flat_map(|key| within(label(key), &old[key], &new[key])).collect()
    } else if old.is_array() || new.is_array() {
        let rows = (0..each(old).len().max(each(new).len())).flat_map(|at| {
            let [old, new] = both.map(|it| each(it).get(at).unwrap_or(&Value::Null));
            within((at + 1).to_string(), old, new)
        });
        rows.collect()
    } else {
        let [old, new] = both.map(|it| plain(it).chars().take(400).collect());
        vec![[field.to_owned(), old, new]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::town::draft::Item;

    #[test]
    fn differences_are_named_down_to_the_field() {
        let old = json!({ "id": "rain", "text": "Rain.", "scopes": [{ "to": "09:00" }] });
        let new =
            json!({ "id": "rain", "text": ["Rain.", "Hail."], "scopes": [{ "to": "10:00" }] });
        let expected = [["Where and when 1 Until", "09:00", "10:00"], ["Text 2", "", "Hail."]];
        assert_eq!(differences("", &old, &new), expected);
    }

    #[test]
    fn an_item_that_has_only_moved_has_not_changed() {
        let draft = |position, text: &str| {
            Draft::from_iter([("event.rain".into(), Item { position, value: text.into() })])
        };
        assert_eq!(changed(&draft(1, "Rain."), &draft(2, "Rain.")), []);
        assert_eq!(changed(&draft(1, "Rain."), &draft(1, "Hail.")), ["event.rain".into()]);
    }

    #[test]
    fn endings_that_change_places_have_changed_but_not_those_pushed_along() {
        let draft = |ids: &[&str]| {
            let item =
                |(id, position)| (Key::new("ending", id), Item { position, value: 1.into() });
            Draft::from_iter(ids.iter().copied().zip(0..).map(item))
        };
        let before = draft(&["a", "b", "c"]);
        assert_eq!(
            changed(&before, &draft(&["b", "a", "c"])),
            ["ending.a", "ending.b"].map(Key::from)
        );
        assert_eq!(changed(&before, &draft(&["d", "a", "b", "c"])), ["ending.d".into()]);
    }

    #[test]
    fn a_default_that_is_spelt_out_is_no_change() {
        let draft = |topic: Value| {
            let value = json!({ "id": "wick", "topic": [topic] });
            Draft::from_iter([("character.wick".into(), Item { position: 0, value })])
        };
        let unsaid = draft(json!({ "id": "lamps" }));
        let said = |secret| draft(json!({ "id": "lamps", "aliases": [], "secret": secret }));
        assert_eq!(changed(&unsaid, &said(false)), []);
        assert_eq!(changed(&unsaid, &said(true)), ["character.wick".into()]);
    }

    #[test]
    fn a_moved_event_touches_both_places_once() {
        let users = [("mill", 1), ("pier", 10), ("inn", 100)]
            .map(|(at, count)| (format!("destination.{at}"), count));
        let old = json!({ "scopes": [{ "at": "mill" }] });
        let new = json!({ "scopes": [{ "at": ["mill", "pier"] }] });
        assert_eq!(touched(&"event.rain".into(), [&old, &new], &users.into()), 11);
    }
}
