//! Classes and other groups that have joined from a list.

pub mod adding;

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::groups::{EraseGroup, GetGroups, Group, KeepGroup, Member};
use leptos::prelude::*;

use super::layout::{Heading, page_of};
use super::venue::console;
use crate::ui::{Bound, Confirmed, LinkButton, Outcome, Task, Tick, watch};

pub fn page() -> impl IntoView {
    let groups = watch(|| GetGroups {}).show(|groups| view! {
        <p class="empty" hidden=move || !groups.read().is_empty()>
            "A class joins from its list, with its teacher's consent, and plays with no phone numbers."
        </p>
        <For
            each=move || groups.get()
            key=|it| it.id.clone()
            children=move |it| panel(groups, it)
        />
    });
    view! {
        <Heading title="Groups">
            <LinkButton label="Add a group" class="primary" href="/operate/groups/new" />
        </Heading>
        {groups}
    }
}

fn panel(groups: Memo<Vec<Group>>, first: Group) -> impl IntoView {
    let task = Task::default();
    let Group { id, title, teacher, consented, recorded_by, .. } = first.clone();
    let cards = format!("/cards?group={}", String::from(js_sys::encode_uri_component(id.as_str())));
    let group = Memo::new(move |_| {
        groups.get().into_iter().find(|it| it.id == id).unwrap_or(first.clone())
    });
    let keep =
        move |to_itself| task.run(|id| KeepGroup { id, group: group.get().id, to_itself }, drop);
    let erase = move || task.run(|id| EraseGroup { id, group: group.get().id }, drop);
    let teacher = if teacher.is_empty() { "Their teacher".to_owned() } else { teacher };
    let consent = format!(
        "{teacher} agreed for them on {}, as {recorded_by} recorded.",
        console().moment(consented)
    );
    let member = |Member { player, name, nickname }| {
        view! {
            <li>
                <a href=page_of(player)>
                    <b dir="auto">{name}</b>
                    {format!("{nickname}, No. {player}")}
                </a>
            </li>
        }
    };
    view! {
        <section class="panel form">
            <div class="heading">
                <h2 class="what whole" dir="auto">
                    {title.clone()}
                </h2>
                <LinkButton label="Print their cards" class="primary" href=cards target="_blank" />
                <Confirmed
                    label="Erase…"
                    class="danger"
                    question=format!("Erase all of {title}?")
                    yes="Erase for good"
                    on_yes=erase
                    warning="All who were on its list are erased. The list, the teacher's name \
                    and all their words are deleted, in the timed backups too. \
                    Nothing brings them back."
                />
            </div>
            <p class="hint">{consent}</p>
            <Tick
                label="They meet only each other"
                value=Bound::new(move || group.read().keeps_to_itself, keep)
            />
            <Outcome task />
            <details>
                <summary>{move || counted(group.read().members.len() as u64, "member")}</summary>
                <ul class="members">
                    {move || group.get().members.into_iter().map(member).collect_view()}
                </ul>
            </details>
        </section>
    }
}
