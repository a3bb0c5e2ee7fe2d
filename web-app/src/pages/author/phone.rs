//! The test phone, which plays the draft in the browser.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::Direction;
use figurines_core::time::{Span, TimeOfDay};
use figurines_core::tools::studio::trial::{Played, Step, Trial};
use figurines_core::town::Source;
use leptos::prelude::*;

use super::state::Studio;
use super::{items, qualities};
use crate::ui::{Bound, Bubble, Button, Choice, Field, Form, Pick, or_none};

pub fn view(studio: Studio) -> AnyView {
    let text = RwSignal::new(String::new());
    let holder = RwSignal::new(PlayerId(1));
    studio.trial.write().get_or_insert_default();
    let edit = move |change: &dyn Fn(&mut Vec<Step>)| {
        studio.trial.write().iter_mut().for_each(|trial| change(&mut trial.steps));
    };
    let step = move |step: Step| edit(&|steps| steps.push(step.clone()));
    let restart = move || {
        holder.set(PlayerId(1));
        edit(&Vec::clear);
    };
    let phone = Memo::new(move |_| {
        let played = studio.played.get()?;
        played.phones.get(holder.get().0 as usize - 1).or(played.phones.first()).cloned()
    });
    let names = Memo::new(move |_| {
        let phones = studio.played.get().unwrap_or_default().phones;
        Vec::from_iter((1..).map(PlayerId).zip(phones.into_iter().map(|it| it.name)))
    });
    let whose = move || {
        (names.read().len() > 1)
            .then(|| view! { <Choice label="Whose phone" options=names.get() value=holder /> })
    };
    let line = |(direction, time, text): (Direction, TimeOfDay, String)| {
        view! {
            <li class:sent=direction == Direction::In>
                <Bubble>{text}</Bubble>
                <p class="hint">{time.to_string()}</p>
            </li>
        }
    };
    let lines = move || phone.get().unwrap_or_default().lines.into_iter().map(line).collect_view();
    let send = move || {
        let typed = std::mem::take(&mut *text.write());
        step(Step::Text(holder.get(), typed));
    };
    let props = |kind: &'static str, source: fn(&str) -> Source| {
        let named = items::named(&studio.draft.read_untracked(), kind).into_iter();
        named.map(move |(id, title)| (source(&id), format!("{kind}: {title}")))
    };
    let dilemmas = props("dilemma", |id| Source::Dilemma(id.into()));
    let missions = props("mission", |id| Source::Mission(id.into()));
    let give = Bound::new(
        move || studio.played.with(|_| None),
        move |prop: Option<Source>| {
            prop.into_iter().for_each(|it| step(Step::Give(holder.get(), it)));
        },
    );
    let gifts = or_none("A dilemma or a mission…", dilemmas.chain(missions));
    let at_first = Signal::derive(move || studio.played.get().unwrap_or_default().at_first);
    let changed = move || {
        let Played { at_first, qualities, .. } = studio.played.get()?;
        let changed = qualities.iter().filter(|(id, level)| at_first.get(*id) != Some(level));
        let changed = Vec::from_iter(changed.map(|(id, level)| format!("{id} = {level}")));
        (!changed.is_empty()).then(|| format!(" Now {}.", changed.join(", ")))
    };
    let state = move || match (studio.played.get(), phone.get()) {
        (Some(played), Some(phone)) => {
            format!("It is {}. {} has health {}.", played.time, phone.name, phone.health)
        }
        _ => "The phone works once the draft has no errors.".to_owned(),
    };
    view! {
        <details class="panel">
            <summary>"Where it starts"</summary>
            {setup(studio)}
        </details>
        {qualities::supposing(studio, at_first)}
        {whose}
        <div class="story-pane" role="log" aria-label="Texts" tabindex="0">
            <ol>{lines}</ol>
        </div>
        <p class="hint" role="status">
            {state}
            {changed}
        </p>
        <Form class="inline" on_submit=send>
            <Field label="Text the town" value=text />
            <button class="primary">"Send"</button>
        </Form>
        <div class="buttons start small">
            <Button label="Wait for a text" on_click=move || step(Step::UntilNextText) />
            <Button label="Skip 10 min" on_click=move || step(Step::Skip(Span::minutes(10))) />
            <Button label="Skip an hour" on_click=move || step(Step::Skip(Span::hours(1))) />
            <Button label="Add a player" on_click=move || step(Step::Join) />
            <Button label="Collapse" on_click=move || step(Step::SetHealth(holder.get(), 15)) />
            <Button label="Step back" on_click=move || edit(&|steps| drop(steps.pop())) />
            <Button label="Start again" on_click=restart />
        </div>
        <Pick label="Give this player" options=gifts value=give />
    }
    .into_any()
}

fn setup(studio: Studio) -> impl IntoView {
    let part = move |get: fn(&Trial) -> Option<String>, set: fn(&mut Trial, &str)| {
        Bound::new(
            move || studio.trial.read().as_ref().and_then(get).unwrap_or_default(),
            move |text: String| studio.trial.write().iter_mut().for_each(|it| set(it, &text)),
        )
    };
    let or = move |none: &str, kind| {
        let named = items::named(&studio.draft.read_untracked(), kind);
        [vec![(String::new(), none.to_owned())], named].concat()
    };
    fn id<T: for<'a> From<&'a str>>(text: &str) -> Option<T> {
        (!text.is_empty()).then(|| text.into())
    }
    let at = part(|it| Some(it.at.as_ref()?.to_string()), |it, text| it.at = id(text));
    let time = part(|it| Some(it.time?.to_string()), |it, text| it.time = text.parse().ok());
    let health = part(
        |it| Some(it.health.to_string()),
        |it, text| it.health = text.parse().unwrap_or(it.health).clamp(1, 100),
    );
    let thing = part(|it| Some(it.thing.as_ref()?.to_string()), |it, text| it.thing = id(text));
    let language =
        part(|it| Some(it.language.as_ref()?.to_string()), |it, text| it.language = id(text));
    view! {
        <div class="grid">
            <Pick label="Start at" options=or("An entry", "destination") value=at />
            <Field label="At the time" kind="time" value=time />
            <Field label="With health" kind="number" value=health />
            <Pick label="Holding" options=or("Nothing", "thing") value=thing />
            <Pick label="Reading" options=or("The town's language", "translation") value=language />
        </div>
    }
}
