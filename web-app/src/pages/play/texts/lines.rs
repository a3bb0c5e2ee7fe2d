//! Texts in and out, and after them whatever has yet to arrive.

use figurines_core::protocol::{Direction, Line};
use figurines_core::time::TimeOfDay;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::button;
use super::state::State;
use crate::client::{Command, Standing};
use crate::pages::play::site::say;
use crate::ui::changing;

/// The line whose id is `marked` stands out.
pub fn listed(
    lines: &mut dyn Iterator<Item = &(TimeOfDay, Line)>,
    marked: Option<&str>,
) -> AnyView {
    let items = lines.map(|(time, Line { id, direction, text, more, .. })| {
        let class = match direction {
            Direction::In => "sent",
            Direction::Out if marked == Some(id) => "marked",
            Direction::Out => "",
        };
        let more = more.clone().map(|more| view! { <i>{more}</i> }).into_any();
        item(class, time.to_string(), text.clone(), more)
    });
    list(items.collect())
}

pub fn log(state: State, lines: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let unsent = move || list(state.commands.read().iter().map(|it| command(state, it)).collect());
    view! {
        <div class="texts" role="log">
            {changing(lines)}
            {changing(unsent)}
        </div>
    }
    .into_any()
}

fn command(state: State, Command { id, text, standing, .. }: &Command) -> AnyView {
    let choice = |label, is_sent: bool| {
        let (id, text) = (id.clone(), text.clone());
        button("", say(label), move || {
            state.edit_commands(&|all| all.retain(|it| it.id != id));
            if is_sent {
                state.send(text.clone());
            }
        })
    };
    let failed =
        |why| (why, vec![choice(Phrase::SendAnyway, true), choice(Phrase::Discard, false)]);
    let (note, choices) = match standing {
        Standing::New | Standing::Taken => {
            return item("sent", String::new(), text.clone(), ().into_any());
        }
        Standing::Held => (say(Phrase::Unsent), Vec::new()),
        Standing::TooLate => failed(say(Phrase::SentTooLate)),
        Standing::Refused(why) => failed(why.clone()),
    };
    item(
        "unsent",
        String::new(),
        text.clone(),
        view! {
            <i>{note}</i>
            {choices}
        }
        .into_any(),
    )
}

fn list(items: Vec<AnyView>) -> AnyView {
    view! { <ol>{items}</ol> }.into_any()
}

fn item(class: &'static str, time: String, text: String, more: AnyView) -> AnyView {
    view! {
        <li class=class>
            <time>{time}</time>
            <p class="bubble" dir="auto">
                {text}
                {more}
            </p>
        </li>
    }
    .into_any()
}
