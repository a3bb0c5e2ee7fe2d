//! Whatever has been replaced or removed, and having it back.

use figurines_core::protocol::accounts::GetVenue;
use figurines_core::protocol::studio::{GetHistory, GetReplaced, Replacement};
use figurines_core::town::draft::{Draft, Key, Patch};
use leptos::prelude::*;

use super::comparison::changes;
use super::state::Studio;
use crate::ui::{Button, fetch, titled};

pub fn view(studio: Studio) -> AnyView {
    let Studio { traced, .. } = studio;
    let before = RwSignal::new(None);
    let latest = Memo::new(move |_| studio.edits.read().latest());
    let listed = fetch(move || {
        // A memo that is only tracked, and never read, follows nothing.
        latest.with(|_| ());
        GetHistory { key: traced.get(), before: before.get() }
    });
    let venue = fetch(|| GetVenue {}).value;
    let row = move |Replacement { revision, by, at, keys, count }| {
        let named = Vec::from_iter(keys.iter().map(Key::to_string)).join(", ");
        let more = (count as usize > keys.len() && traced.read_untracked().is_none())
            .then(|| format!(" and {} more", count as usize - keys.len()));
        let when = move || {
            venue.get().map(|it| format!("{} {}", it.zone.day(at).date(), it.zone.time(at)))
        };
        let is_open = RwSignal::new(false);
        view! {
            <details on:toggle=move |_| is_open.set(true)>
                <summary>
                    <span class="what">{titled(by, named + &more.unwrap_or_default())}</span>
                    <span class="aside">{when}</span>
                </summary>
                {move || is_open.get().then(|| untrack(|| replaced(studio, revision)))}
            </details>
        }
    };
    let list = listed.show(move |listed| {
        let oldest = move || listed.read().last().map(|it| it.revision);
        view! {
            <p class="empty" hidden=move || oldest().is_some()>
                {move || {
                    if before.read().is_some() {
                        "There is nothing earlier."
                    } else {
                        "Nothing has been replaced yet."
                    }
                }}
            </p>
            <div class="changes">
                <For
                    each=move || listed.get()
                    key=|it| (it.revision, it.keys.clone())
                    children=row
                />
            </div>
            <div class="buttons start">
                <Button
                    label="Earlier"
                    hidden=move || listed.read().len() < 40
                    on_click=move || before.set(oldest())
                />
                <Button
                    label="The latest"
                    hidden=move || before.read().is_none()
                    on_click=move || before.set(None)
                />
            </div>
        }
    });
    view! {
        <div class="pane form">
            <div class="heading">
                <h2 class="what">
                    {move || {
                        traced
                            .get()
                            .map_or(
                                "What has been replaced".into(),
                                |it| format!("Earlier versions of {it}"),
                            )
                    }}
                </h2>
                <Button
                    label="Show everything"
                    hidden=move || traced.read().is_none()
                    on_click=move || traced.set(None)
                />
            </div>
            <p class="hint">
                "Every author's changes are here. Bringing one back changes only the fields that it replaced."
            </p>
            {list}
        </div>
    }
    .into_any()
}

fn replaced(studio: Studio, revision: u64) -> AnyView {
    fetch(move || GetReplaced { revision }).show(move |patch| {
        let only = |draft: Draft| match studio.traced.get_untracked() {
            Some(key) => Draft::from_iter(draft.get(&key).cloned().map(|it| (key, it))),
            None => draft,
        };
        let Patch { before, after } = patch.get();
        let back = Patch { before: only(after), after: only(before) };
        let differences = changes(&back.after, &back.before, &Default::default());
        let bring_back = move || {
            let draft = studio.draft.get_untracked();
            let changed = back.over(&draft);
            let orphaned = back
                .after
                .iter()
                .flat_map(|it| it.0.owners())
                .map(|it| Key(changed.renames().path(&it.0)));
            if let Some(owner) = orphaned.into_iter().find(|it| changed.get(it).is_none()) {
                return studio.say(format!(
                    "That is a part of {owner}, which has been removed. Bring that back first."
                ));
            }
            studio.edit(|edits, _| edits.act(&draft, draft.changes_to(&changed), None));
            studio.say(if changed == draft {
                "The draft is like that already."
            } else {
                "It is back in the draft."
            });
        };
        view! {
            <div class="form">
                {differences} <div class="buttons start">
                    <Button label="Bring back what it replaced" on_click=bring_back />
                </div>
            </div>
        }
    })
}
