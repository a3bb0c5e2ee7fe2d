//! Listing the draft's items, and making new ones.

use figurines_core::time::TimeOfDay;
use figurines_core::tools::studio::timeline::BarKind;
use figurines_core::town::HUB;
use figurines_core::town::draft::{Change, Draft, Key};
use leptos::prelude::*;
use serde_json::{Value, json};

use super::state::Studio;
use super::words::{gist, kind_of};
use crate::ui::titled;

pub const MOST_LISTED: usize = 200;

pub fn keys(draft: &Draft, holder: &str) -> Vec<Key> {
    draft.members(holder).into_iter().map(|(key, _)| key.clone()).collect()
}

/// Each one's id and title.
pub fn named(draft: &Draft, holder: &str) -> Vec<(String, String)> {
    keys(draft, holder).iter().map(|key| (key.id().to_owned(), draft.title(key))).collect()
}

pub fn links(studio: Studio, keys: Vec<Key>) -> AnyView {
    let draft = studio.draft.read_untracked();
    let rows = keys.into_iter().take(MOST_LISTED).map(|key| {
        let what = titled(draft.title(&key), gist(draft.value(&key)));
        let kind = kind_of(&key);
        view! {
            <li>
                <button on:click=move |_| studio.open(key.clone(), None)>
                    <span class="what">{what}</span>
                    <span class="aside">{kind}</span>
                </button>
            </li>
        }
    });
    view! { <ul class="rows">{rows.collect_view()}</ul> }.into_any()
}

/// Makes an item in the list `holder`, named from `words`, and opens it.
pub fn add(studio: Studio, holder: &str, words: &str) {
    let change = new_item(&studio.draft.read_untracked(), holder, words);
    let Some((key, value)) = change else {
        return studio.say("An hour is named by its start, such as 06:00, and only once.");
    };
    let mut changes = adding(&studio.draft.read_untracked(), &key, value);
    // It cannot be played without a description, so that is asked for next.
    let description = Key(format!("{key}.description.all-day"));
    if holder == "destination" {
        changes.push(
            studio
                .draft
                .read_untracked()
                .setting(description, json!({ "id": "all-day", "outside": "" })),
        );
    }
    studio.change(changes);
    studio.open(key, None);
}

/// The last ending is the one for when no other holds, so a new one goes before it.
fn adding(draft: &Draft, key: &Key, value: Value) -> Vec<Change> {
    let (_, mut new) = draft.setting(key.clone(), value);
    let last = draft.members("ending").pop().filter(|_| key.kind() == "ending");
    let mut last = last.map(|(key, item)| (key.clone(), item.clone()));
    if let Some((new, (_, last))) = new.as_mut().zip(last.as_mut()) {
        std::mem::swap(&mut new.position, &mut last.position);
    }
    [(key.clone(), new)].into_iter().chain(last.map(|(key, item)| (key, Some(item)))).collect()
}

fn new_item(draft: &Draft, holder: &str, words: &str) -> Option<(Key, Value)> {
    let key = match holder {
        "hour" => {
            let key = Key::new(holder, &words.parse::<TimeOfDay>().ok()?.to_string());
            draft.get(&key).is_none().then_some(key)?
        }
        _ => draft.free_key(holder, words),
    };
    let mut value = key.shape()?.blank();
    key.id_field().into_iter().for_each(|field| value[field] = json!(key.id()));
    for field in ["name", "word", "label", "description"] {
        value.get_mut(field).into_iter().for_each(|name| *name = json!(words));
    }
    if holder == "destination" && draft.members(holder).is_empty() {
        value["entry"] = json!(true);
    } else if BarKind::SCOPED.iter().any(|it| it.1 == holder && it.0 != BarKind::Character) {
        value["scopes"] = json!([{ "at": HUB }]);
    }
    Some((key, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_item_is_named_from_its_words_and_an_event_starts_on_the_way() {
        let (key, value) = new_item(&Draft::default(), "destination", "Old mill").unwrap();
        assert_eq!(key, "destination.old-mill".into());
        assert_eq!([&value["id"], &value["name"]], ["old-mill", "Old mill"]);
        let (_, event) = new_item(&Draft::default(), "event", "rain").unwrap();
        assert_eq!(event["scopes"], json!([{ "at": HUB }]));
    }

    #[test]
    fn a_new_ending_goes_before_the_last_and_a_new_event_after() {
        let mut draft = Draft::default();
        for key in ["ending.a", "ending.b", "ending.c", "event.b", "event.a"] {
            adding(&draft, &key.into(), json!({})).into_iter().for_each(|it| drop(draft.apply(it)));
        }
        assert_eq!(keys(&draft, "ending"), ["ending.b", "ending.c", "ending.a"].map(Key::from));
        assert_eq!(keys(&draft, "event"), ["event.b", "event.a"].map(Key::from));
    }

    #[test]
    fn an_hour_needs_a_time_that_is_not_taken() {
        let mut draft = Draft::default();
        assert_eq!(new_item(&draft, "hour", "dawn"), None);
        let (key, value) = new_item(&draft, "hour", "06:00").unwrap();
        draft.apply(draft.setting(key, value));
        assert_eq!(new_item(&draft, "hour", "06:00"), None);
    }
}
