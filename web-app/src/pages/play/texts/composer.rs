//! The buttons and the text box. They stay in reach, however long the news above them is.

use figurines_core::town::Phrase;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::state::State;
use super::{button, go_to_end};
use crate::pages::play::site::{DRAFT, say};
use crate::ui::{Hint, changing};

pub fn view(state: State) -> AnyView {
    if !state.now.read_untracked().may_text {
        return ().into_any();
    }
    let send = move |text| {
        state.send(text);
        go_to_end();
    };
    let hint = move |hint: Hint| {
        button("", hint.label(), move || match hint.is_whole() {
            true => send(hint.0.clone()),
            false => retype(&|typed| hint.before(typed)),
        })
    };
    let hints = move || {
        state
            .now
            .read()
            .situation
            .hints
            .iter()
            .cloned()
            .map(Hint)
            .map(hint)
            .collect_view()
            .into_any()
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(typed) = field().map(|it| it.value()).filter(|it| !it.trim().is_empty()) {
            retype(&|_| String::new());
            send(typed);
        }
    };
    let draft = DRAFT.recall::<String>().unwrap_or_default();
    let remember = |event| DRAFT.keep(Some(&event_target_value(&event)));
    view! {
        <div class="hints">{changing(hints)}</div>
        <form class="writer" on:submit=submit>
            <input
                id="text"
                type="text"
                autocomplete="off"
                enterkeyhint="send"
                aria-label=say(Phrase::YourText)
                placeholder=say(Phrase::YourText)
                value=draft
                on:input=remember
            />
            <button class="primary">{say(Phrase::Send)}</button>
        </form>
    }
    .into_any()
}

fn field() -> Option<HtmlInputElement> {
    document().get_element_by_id("text").map(JsCast::unchecked_into)
}

fn retype(change: &dyn Fn(&str) -> String) {
    if let Some(field) = field() {
        let typed = change(&field.value());
        field.set_value(&typed);
        DRAFT.keep(Some(&typed));
        _ = field.focus();
    }
}
