//! What players have asked characters that fitted no topic.

use figurines_core::protocol::statistics::{GetUnanswered, Unanswered};
use figurines_core::town::draft::Key;
use leptos::prelude::*;
use serde_json::{Value, json};

use super::form::lengthened;
use super::state::Studio;
use crate::ui::{Button, titled, watch};

pub fn view(studio: Studio) -> AnyView {
    let row = move |Unanswered { character, words, times }| {
        let key = Key::new("character", character.as_str());
        let what = titled(studio.draft.read_untracked().title(&key), words.clone());
        let is_gone = studio.draft.read_untracked().get(&key).is_none();
        let add = move || {
            let (value, nth) = with_topic(studio.draft.read().value(&key).clone(), &words);
            studio.set(key.clone(), Some(value), "topic");
            studio.open(key.clone(), Some(format!("/topic/{nth}/name")));
        };
        view! {
            <li>
                <div>
                    <span class="what">{what}</span>
                    <span class="aside">{format!("{times}×")}</span>
                    <Button label="Make it a topic" hidden=is_gone on_click=add />
                </div>
            </li>
        }
    };
    let list = watch(|| GetUnanswered {}).show(move |all| {
        view! {
            <p class="empty" hidden=move || !all.read().is_empty()>
                "Nobody has asked a character anything that they could not answer."
            </p>
            <ul class="rows">{move || all.get().into_iter().map(row).collect_view()}</ul>
        }
    });
    view! {
        <h2>"Unanswered questions"</h2>
        {list}
    }
    .into_any()
}

/// Gives the topic's place among theirs, too. A second tap finds the first one's.
fn with_topic(mut character: Value, name: &str) -> (Value, usize) {
    let topics = character["topic"].as_array().map_or(&[][..], Vec::as_slice);
    let nth = topics.iter().take_while(|it| it["name"] != name).count();
    if nth == topics.len() {
        let blank = json!({ "id": "", "name": name, "reply": [{ "id": "reply-1" }] });
        character["topic"] = lengthened(&character["topic"], nth + 1, "topic", blank);
    }
    (character, nth)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_becomes_a_topic_once() {
        let orrell = json!({ "topic": [{ "id": "book", "name": "the book" }] });
        let (once, nth) = with_topic(orrell, "the sea");
        assert_eq!(
            [&once["topic"][nth]["id"], &once["topic"][nth]["name"]],
            ["topic-2", "the sea"]
        );
        assert_eq!(with_topic(once.clone(), "the sea"), (once, 1));
    }
}
