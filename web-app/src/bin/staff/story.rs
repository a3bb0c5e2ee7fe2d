//! A player's texts, what became of them, and why each was sent.

use figurines_core::api::players::{GetReasons, GetTexts, Reason};
use figurines_core::api::{Delivery, Direction, Line};
use figurines_core::ids::{PlayerId, TextId};
use figurines_web::remote::{fetch, watch};
use leptos::prelude::*;

use crate::console;

pub fn thread(player: PlayerId) -> AnyView {
    let before = RwSignal::new(None);
    let lines = watch(move || GetTexts { player, before: before.get() }).show(move |lines| {
        view! {
            <div class="story-pane" role="log" aria-label="Texts" tabindex="0">
                <div>
                    <div class="buttons">
                        <button class="quiet" hidden=move || lines.read().len() < 20 on:click=move |_| before.set(lines.read().first().map(|it| it.at))>"Earlier texts"</button>
                        <button class="quiet" hidden=move || before.read().is_none() on:click=move |_| before.set(None)>"Back to the latest"</button>
                    </div>
                    <p class="empty" hidden=move || !lines.read().is_empty()>"No texts here."</p>
                    <ol><For each=move || lines.get() key=|it| (it.direction, it.id.clone(), it.delivery) children=line /></ol>
                </div>
            </div>
        }
    });
    view! { <section aria-label="Their story">{lines}</section> }.into_any()
}

pub fn fate(delivery: Delivery) -> &'static str {
    match delivery {
        Delivery::Queued => "waiting",
        Delivery::Sending => "sending",
        Delivery::Sent => "sent",
        Delivery::Shown => "on their page",
        Delivery::Expired => "expired unsent",
        Delivery::Failed => "failed",
        Delivery::Delivered => "delivered",
    }
}

fn line(Line { id, direction, at, text, delivery, reason, .. }: Line) -> AnyView {
    let (id, is_open) =
        (id.parse().ok().map(TextId).filter(|_| direction == Direction::Out), RwSignal::new(false));
    let note = [Some(console().moment(at)), delivery.map(|it| fate(it).to_owned()), reason];
    view! {
        <li class:sent=direction == Direction::In>
            <p class="bubble" dir="auto">{text}</p>
            <p class="hint" class:failed=delivery == Some(Delivery::Failed)>
                {Vec::from_iter(note.into_iter().flatten()).join(" · ")}
                {id.map(|_| view! {
                    <button class="quiet" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.set(!is_open.get())>"Why was this sent?"</button>
                })}
            </p>
            {move || id.filter(|_| is_open.get()).map(|text| fetch(move || GetReasons { text }).show(|it| reasons(it.get())))}
        </li>
    }
    .into_any()
}

fn reasons(reasons: Vec<Reason>) -> AnyView {
    let is_empty = reasons.is_empty();
    let listed = reasons.into_iter().map(|Reason { town_time, happened, because, content }| {
        view! {
            <p><b>{town_time.to_string()}</b> " " {happened} ". " {because}</p>
            {content.map(|(path, wordings)| view! {
                <p><code>{path}</code></p>
                {wordings.into_iter().map(|it| view! { <p><q>{it}</q></p> }).collect_view()}
            })}
        }
    });
    view! { <div class="why">{listed.collect_view()}{is_empty.then_some("What lay behind it has been erased.")}</div> }.into_any()
}
