//! `/play`, in a piece that is played with buttons: your team, and the question.

use figurines_core::protocol::play::{Play, PlayerRequest};
use figurines_core::protocol::stage::{Answer, Handset, Progress};
use figurines_core::protocol::{HandsetUpdate, Update, Watch};
use figurines_live::LiveEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::go_to;
use crate::ui::{Outcome, Task, countdown};

pub fn page() -> AnyView {
    let handset = RwSignal::new(None::<Handset>);
    let is_offline = RwSignal::new(false);
    spawn_local(figurines_live::follow_as::<HandsetUpdate>(Watch::Handset, move |event| {
        is_offline.set(matches!(event, LiveEvent::Offline));
        match event {
            LiveEvent::Update(Update::Handset(latest)) => handset.set(Some(*latest)),
            LiveEvent::Update(Update::Refused) => go_to("/"),
            _ => {}
        }
    }));
    let task = Task::default();
    let button = move |command: String, label: String, is_an_answer: bool| {
        let letter = is_an_answer.then(|| view! { <kbd>{command.clone()}</kbd> });
        let send = move |_| {
            let command = command.clone();
            task.afresh()
                .run(move |id| Play { id, wish: PlayerRequest::Text(command.clone()) }, drop);
        };
        view! {
            <button type="button" class:extra=!is_an_answer disabled=is_offline on:click=send>
                {letter}
                <span dir="auto">{label}</span>
            </button>
        }
    };
    let question = Memo::new(move |_| handset.read().as_ref()?.question.clone());
    let answers = Memo::new(move |_| question.get().map(|it| (it.id, it.answers)));
    let buttons = Memo::new(move |_| handset.get().map(|it| it.buttons).unwrap_or_default());
    let team = Memo::new(move |_| handset.read().as_ref()?.team.clone());
    let is_running = Signal::derive(move || {
        handset.read().as_ref().is_some_and(|it| it.progress == Progress::Running)
    });
    let words = move || {
        let Handset { question, news, caption, .. } = handset.get()?;
        Some(match question {
            Some(it) => view! { <h2 dir="auto">{it.words}</h2> }.into_any(),
            None => {
                let news = news.into_iter().map(|it| view! { <p dir="auto">{it}</p> });
                view! {
                    {news.collect_view()}
                    <p class="caption" dir="auto">
                        {caption}
                    </p>
                }
                .into_any()
            }
        })
    };
    view! {
        <main
            class="handset"
            class:offline=is_offline
            style:color=move || team.get().map(|it| if it.1.is_dark() { "white" } else { "black" })
            style:background-color=move || team.get().map(|it| it.1.to_string())
        >
            <h1 aria-live="polite" class:team=move || team.read().is_some()>
                {move || team.get().map_or_else(|| document().title(), |it| it.0)}
            </h1>
            <section aria-live="polite">{words}</section>
            {countdown(question.into(), is_running)}
            <div class="answers">
                {move || {
                    answers
                        .get()
                        .into_iter()
                        .flat_map(|it| it.1)
                        .map(|Answer { command, label, .. }| button(command, label, true))
                        .collect_view()
                }}
                {move || {
                    buttons
                        .get()
                        .into_iter()
                        .map(|(command, label)| button(command, label, false))
                        .collect_view()
                }}
            </div>
            <Outcome task />
        </main>
    }
    .into_any()
}
