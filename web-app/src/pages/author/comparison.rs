//! Two versions side by side: of the whole draft, or of an item that two authors have changed.

use std::collections::{BTreeMap, BTreeSet};

use figurines_core::protocol::figures::counted;
use figurines_core::tools::studio::Difference;
use figurines_core::town::draft::{Conflict, Draft, Key, Patch};
use figurines_core::town::each;
use leptos::prelude::*;
use serde_json::{Value, json};

use super::state::Studio;
use super::words::{kind_of, label, plain};
use crate::ui::{Button, titled};

/// A whole language has some 5,000 texts.
const MOST_COMPARED: usize = 6_000;
const LONGEST_SHOWN: usize = 1_000;

/// Each item that differs, with the players whom that touches just now.
pub fn changes(before: &Draft, after: &Draft, users: &BTreeMap<String, u32>) -> AnyView {
    // What has been renamed is one line, and not a change to all that names it.
    let renames = after.renames();
    let renamed =
        before.iter().filter(|(key, _)| key.subject().is_none() && after.get(key).is_none());
    let renamed = renamed
        .map(|(key, _)| (key, Key(renames.path(&key.0))))
        .filter(|(old, new)| old.id() != new.id());
    let renamed = Vec::from_iter(renamed.map(|(old, new)| {
        view! {
            <p class="renamed">
                <span class="tag">"Renamed"</span>
                <span class="what">
                    {titled(format!("{} to {}", old.id(), new.id()), kind_of(old))}
                </span>
            </p>
        }
    }));
    let before = &before.in_the_ids_of(after);
    let keys = before.differences(after);
    let count = keys.len() + renamed.len();
    if count == 0 {
        return view! { <p class="empty">"There is no difference."</p> }.into_any();
    }
    let rows = keys.iter().take(MOST_COMPARED).map(|key| {
        let [old, new] = &[before, after].map(|it| it.meaning(key));
        let (what, title) = match (old, new) {
            (Value::Null, _) => ("Added", after.title(key)),
            (_, Value::Null) => ("Removed", before.title(key)),
            _ if old == new => ("Moved", after.title(key)),
            _ => ("Changed", after.title(key)),
        };
        let fields = if old == new {
            ranks(before, after, key)
        } else {
            before.fields_changed_in(after, key)
        };
        let names = BTreeSet::from_iter(
            fields.iter().filter_map(|it| it.steps.first()).map(|it| label(it)),
        );
        let names = if what == "Changed" && !names.is_empty() {
            format!(": {}", Vec::from_iter(names).join(", "))
        } else {
            String::new()
        };
        let touched = touched(key, [old, new], users);
        let note = (touched > 0).then(|| format!("touches {} now", counted(touched, "player")));
        view! {
            <details>
                <summary>
                    <span class="tag" class:report=new.is_null()>
                        {what}
                    </span>
                    <span class="what">{titled(title, kind_of(key) + &names)}</span>
                    <span class="aside">{note}</span>
                </summary>
                {table(fields, ["Before", "After"])}
            </details>
        }
    });
    view! {
        <p class="hint">{counted(count as u64, "item")}</p>
        <div class="changes">{renamed}{rows.collect_view()}</div>
    }
    .into_any()
}

fn ranks(before: &Draft, after: &Draft, key: &Key) -> Vec<Difference> {
    let [old, new] = [before, after]
        .map(|it| json!(it.ranking(key).iter().position(|it| *it == key).map(|it| it + 1)));
    vec![Difference { steps: vec!["rank".into()], old, new }]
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
    let listed = Memo::new(move |_| studio.edits.read().conflicts.clone());
    (move || listed.get().into_iter().map(|(with, it)| conflict(studio, &with, it)).collect_view())
        .into_any()
}

fn conflict(studio: Studio, with: &str, conflict: Conflict) -> AnyView {
    let Conflict { key, ours: Patch { before, after } } = &conflict;
    let what = if before.get(key).is_none() { "has removed" } else { "has also changed" };
    let heading = format!("{with} {what} {key}");
    // Ours may be under another id, or be a removal.
    let own = Key(after.renames().path(&key.0));
    let ours = Draft::from_iter(after.get(&own).map(|it| (key.clone(), it.clone())));
    let parts =
        before.differences(after).into_iter().filter(|it| own == *key && it.owners().contains(key));
    let versions = [before.fields_changed_in(&ours, key)]
        .into_iter()
        .chain(parts.map(|it| before.fields_changed_in(after, &it)));
    let versions = table(versions.flatten().collect(), ["Theirs", "Yours"]);
    let conflict = StoredValue::new(conflict);
    let resolve = move |is_kept| {
        studio.edit(|edits, draft| edits.resolve(draft, &conflict.get_value(), is_kept));
    };
    view! {
        <section class="clash form" role="alert">
            <h3>{heading}</h3>
            {versions}
            <div class="buttons">
                <Button label="Take theirs" on_click=move || resolve(false) />
                <Button label="Keep mine" on_click=move || resolve(true) />
            </div>
        </section>
    }
    .into_any()
}

fn table(differences: Vec<Difference>, [left, right]: [&'static str; 2]) -> impl IntoView + use<> {
    let rows = differences.into_iter().map(|Difference { steps, old, new }| {
        let field = Vec::from_iter(steps.iter().map(|it| label(it))).join(", ");
        let [old, new] = [old, new].map(|it| shown(&it));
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

fn shown(value: &Value) -> AnyView {
    let words = match value {
        Value::String(it) if it.starts_with("data:image/") => {
            return view! { <img class="uploaded" alt="A picture" src=it.clone() /> }.into_any();
        }
        Value::Array(members) => Vec::from_iter(members.iter().map(plain)).join(" | "),
        other => plain(other),
    };
    String::from_iter(words.chars().take(LONGEST_SHOWN)).into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moved_event_touches_both_places_once() {
        let users = [("mill", 1), ("pier", 10), ("inn", 100)]
            .map(|(at, count)| (format!("destination.{at}"), count));
        let old = json!({ "scopes": [{ "at": "mill" }] });
        let new = json!({ "scopes": [{ "at": ["mill", "pier"] }] });
        assert_eq!(touched(&"event.rain".into(), [&old, &new], &users.into()), 11);
    }
}
