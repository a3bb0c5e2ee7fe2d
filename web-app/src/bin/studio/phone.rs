//! The test phone, which plays the draft in the browser.

use figurines_core::api::Direction;
use figurines_core::ids::PlayerId;
use figurines_core::studio::trial::{Step, Trial};
use figurines_core::time::Span;
use figurines_core::town::Source;
use figurines_web::forms::{Bound, Choice, Field, Form, Pick};
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::state::Studio;

pub fn view(studio: Studio) -> AnyView {
    let (task, text, holder) =
        (Task::default(), RwSignal::<String>::default(), RwSignal::new(PlayerId(1)));
    studio.trial.write().get_or_insert_default();
    let step = move |step: Step| {
        studio.trial.write().iter_mut().for_each(|trial| trial.steps.push(step.clone()));
    };
    let phone = Memo::new(move |_| {
        let played = studio.played.get()?;
        played.phones.get(holder.get().0 as usize - 1).or(played.phones.first()).cloned()
    });
    let names = Memo::new(move |_| {
        Vec::from_iter(
            (1..)
                .map(PlayerId)
                .zip(studio.played.get().unwrap_or_default().phones.into_iter().map(|it| it.name)),
        )
    });
    let lines = move || {
        let lines = phone.get().unwrap_or_default().lines.into_iter().map(|(direction, time, text)| {
            view! { <li class:sent=direction == Direction::In><p class="bubble" dir="auto">{text}</p><p class="hint">{time.to_string()}</p></li> }
        });
        lines.collect_view()
    };
    let send = move || {
        let typed = std::mem::take(&mut *text.write());
        step(Step::Text(holder.get(), typed));
    };
    let props = ["dilemma", "mission"].into_iter().flat_map(|kind| {
        named(studio, kind).into_iter().map(move |(id, title)| {
            (
                Some(if kind == "dilemma" {
                    Source::Dilemma(id.as_str().into())
                } else {
                    Source::Mission(id.as_str().into())
                }),
                format!("{kind}: {title}"),
            )
        })
    });
    let give = Bound::new(
        move || studio.played.with(|_| None),
        move |prop: Option<Source>| {
            prop.into_iter().for_each(|it| step(Step::Give(holder.get(), it)));
        },
    );
    let state = move || match (studio.played.get(), phone.get()) {
        (Some(played), Some(phone)) => {
            format!("It is {}. {} has health {}.", played.time, phone.name, phone.health)
        }
        _ => "The phone works once the draft has no errors.".to_owned(),
    };
    view! {
        <details class="panel"><summary>"Where it starts"</summary>{setup(studio, task)}</details>
        {move || (names.read().len() > 1).then(|| view! { <Choice label="Whose phone" options=names.get() value=holder /> })}
        <div class="story-pane" role="log" aria-label="Texts" tabindex="0"><ol>{lines}</ol></div>
        <p class="hint" role="status">{state}</p>
        <Form task class="inline" on_submit=send><Field task name="text" label="Text the town" value=text /><button class="primary">"Send"</button></Form>
        <div class="buttons start small">
            <button on:click=move |_| step(Step::UntilNextText)>"Wait for a text"</button>
            <button on:click=move |_| step(Step::Skip(Span::minutes(10)))>"Skip 10 min"</button>
            <button on:click=move |_| step(Step::Skip(Span::hours(1)))>"Skip an hour"</button>
            <button on:click=move |_| step(Step::Join)>"Add a player"</button>
            <button on:click=move |_| step(Step::SetHealth(holder.get(), 15))>"Collapse"</button>
            <button on:click=move |_| studio.trial.write().iter_mut().for_each(|it| drop(it.steps.pop()))>"Step back"</button>
            <button on:click=move |_| { holder.set(PlayerId(1)); studio.trial.write().iter_mut().for_each(|it| it.steps.clear()); }>"Start again"</button>
        </div>
        <Pick label="Give this player" options=[(None, "A dilemma or a mission…".to_owned())].into_iter().chain(props).collect() value=give />
    }
    .into_any()
}

fn named(studio: Studio, kind: &str) -> Vec<(String, String)> {
    let draft = studio.draft.read_untracked();
    draft
        .members(kind)
        .into_iter()
        .map(|(key, _)| (key.id().to_owned(), draft.title(key)))
        .collect()
}

fn setup(studio: Studio, task: Task) -> AnyView {
    let part = move |get: fn(&Trial) -> Option<String>, set: fn(&mut Trial, &str)| {
        Bound::new(
            move || studio.trial.read().as_ref().and_then(get).unwrap_or_default(),
            move |text: String| studio.trial.write().iter_mut().for_each(|it| set(it, &text)),
        )
    };
    let or = move |none: &str, kind| {
        Vec::from_iter([(String::new(), none.to_owned())].into_iter().chain(named(studio, kind)))
    };
    fn id<T: for<'a> From<&'a str>>(text: &str) -> Option<T> {
        (!text.is_empty()).then(|| text.into())
    }
    view! {
        <div class="grid">
            <Pick label="Start at" options=or("An entry", "destination") value=part(|it| Some(it.at.as_ref()?.to_string()), |it, text| it.at = id(text)) />
            <Field task name="time" label="At the time" kind="time" value=part(|it| Some(it.time?.to_string()), |it, text| it.time = text.parse().ok()) />
            <Field task name="health" label="With health" kind="number" value=part(|it| Some(it.health.to_string()), |it, text| it.health = text.parse().unwrap_or(it.health).clamp(1, 100)) />
            <Pick label="Holding" options=or("Nothing", "thing") value=part(|it| Some(it.thing.as_ref()?.to_string()), |it, text| it.thing = id(text)) />
            <Pick label="Reading" options=or("The town's language", "translation") value=part(|it| Some(it.language.as_ref()?.to_string()), |it, text| it.language = id(text)) />
        </div>
    }
    .into_any()
}
