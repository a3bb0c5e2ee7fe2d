//! A player's texts, what became of them, and why each was sent.

use figurines_core::ids::{PlayerId, TextId};
use figurines_core::protocol::players::{GetReasons, GetTexts, Reason};
use figurines_core::protocol::{Delivery, Direction, Line};
use figurines_core::time::WallTime;
use leptos::prelude::*;

use crate::pages::operate::texts::notes;
use crate::pages::operate::venue::console;
use crate::ui::{Bubble, Button, fetch, watch};

pub fn thread(player: PlayerId) -> impl IntoView {
    let before = RwSignal::new(None);
    let lines = watch(move || GetTexts { player, before: before.get() });
    view! { <section aria-label="Their story">{lines.show(move |it| pane(it, before))}</section> }
}

fn pane(lines: Memo<Vec<Line>>, before: RwSignal<Option<WallTime>>) -> impl IntoView {
    let is_first = move || lines.read().len() < 20;
    let is_latest = move || before.read().is_none();
    let earlier = move || before.set(lines.read().first().map(|it| it.at));
    let latest = move || before.set(None);
    let key = |it: &Line| (it.direction, it.id.clone(), it.delivery);
    let paging = view! {
        <Button label="Earlier texts" class="quiet" hidden=is_first on_click=earlier />
        <Button label="Back to the latest" class="quiet" hidden=is_latest on_click=latest />
    };
    view! {
        <div class="story-pane" role="log" aria-label="Texts" tabindex="0">
            <div>
                <div class="buttons">{paging}</div>
                <p class="empty" hidden=move || !lines.read().is_empty()>
                    "No texts here."
                </p>
                <ol>
                    <For each=move || lines.get() key=key children=bubble />
                </ol>
            </div>
        </div>
    }
}

fn bubble(line: Line) -> impl IntoView {
    let id = line.id.parse().ok().map(TextId).filter(|_| line.direction == Direction::Out);
    let is_open = RwSignal::new(false);
    let note = notes(console().moment(line.at), &line).join(" · ");
    let question = id.map(|_| {
        view! {
            <button
                class="quiet"
                aria-expanded=move || is_open.get().to_string()
                on:click=move |_| is_open.set(!is_open.get())
            >
                "Why was this sent?"
            </button>
        }
    });
    let answer = move || {
        let text = id.filter(|_| is_open.get())?;
        Some(fetch(move || GetReasons { text }).show(|it| reasons(it.get())))
    };
    view! {
        <li class:sent=line.direction == Direction::In>
            <Bubble>{line.text}</Bubble>
            <p class="hint" class:failed=line.delivery == Some(Delivery::Failed)>
                {note}
                {question}
            </p>
            {answer}
        </li>
    }
}

fn reasons(reasons: Vec<Reason>) -> AnyView {
    let erased = reasons.is_empty().then_some("What lay behind it has been erased.");
    let listed = reasons.into_iter().map(reason).collect_view();
    view! { <div class="why">{listed}{erased}</div> }.into_any()
}

fn reason(Reason { town_time, happened, because, content }: Reason) -> impl IntoView {
    let quoted = |wording| {
        view! {
            <p>
                <q>{wording}</q>
            </p>
        }
    };
    let content = content.map(|(path, wordings)| {
        view! {
            <p>
                <code>{path}</code>
            </p>
            {wordings.into_iter().map(quoted).collect_view()}
        }
    });
    view! {
        <p>
            <b>{town_time.to_string()}</b>
            {format!(" {happened}. ")}
            {because}
        </p>
        {content}
    }
}
