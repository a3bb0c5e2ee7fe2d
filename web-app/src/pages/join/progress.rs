//! After the form: proving the number, waiting for an operator, and the card.

use figurines_core::protocol::sign_up::{GetProgress, Placement, Pretend, Progress, SignUpOptions};
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::visit::{Visit, key_memory};
use crate::client::SIGN_UP;
use crate::ui::{Button, LinkButton, Outcome, Qr, Task, TownMap, effect, fetch, ring, ticker};

pub fn view(visit: Visit) -> AnyView {
    let task = Task::default();
    let polls = ticker(1_000);
    let latest = fetch(move || {
        polls.track();
        GetProgress { key: visit.key.get_value() }
    });
    effect(move || {
        let progress = latest.value.get()?;
        (visit.progress.get_untracked()? != progress).then(|| {
            visit.idle.set(0);
            visit.progress.set(Some(progress));
        })
    });
    let offline = move || latest.failure.read().is_some().then(|| visit.say(Phrase::Offline));
    view! {
        <section class="progress" aria-live="polite">
            {move || visit.progress.get().map(|it| screen(visit, task, it))}
            <Outcome task />
            <p class="hint">{offline}</p>
        </section>
    }
    .into_any()
}

fn screen(visit: Visit, task: Task, progress: Progress) -> AnyView {
    let SignUpOptions { is_kiosk, is_demo, .. } = *visit.desk.read_untracked();
    let say = move |phrase| visit.say(phrase);
    let back = move || {
        key_memory(&visit.desk.read_untracked()).keep::<()>(None);
        visit.progress.set(None);
    };
    let number = |to: &Option<String>| {
        view! { <b class="number">{to.clone().unwrap_or_else(|| say(Phrase::DeskNumber))}</b> }
    };
    let texting = |to: Option<String>, body: &str| {
        let href = format!("sms:{}?&body={body}", to.filter(|_| !is_kiosk)?);
        Some(view! { <LinkButton label=say(Phrase::WriteText) class="primary" href /> })
    };
    let dead_end = |title, hint, retry| {
        view! {
            <h2>{say(title)}</h2>
            <p>{say(hint)}</p>
            <div class="buttons">
                <Button label=say(retry) on_click=back />
                {finish(visit)}
            </div>
        }
        .into_any()
    };
    let pretend = move || task.run(|_| Pretend { key: visit.key.get_value() }, drop);
    let pretence =
        || view! { <Button label="Pretend to send it" class="primary" on_click=pretend /> };
    match progress {
        Progress::Unproved { code, to, qr } => view! {
            <h2>{say(Phrase::Prove)}</h2>
            <p class="code">{code.clone()}</p>
            <p>{say(Phrase::ProveTo)} " " {number(&to)}</p>
            {qr.filter(|_| is_kiosk).map(|code| view! { <Qr code label=say(Phrase::WriteText) /> })}
            <p class="hint">{say(Phrase::ProveHint)}</p>
            <div class="buttons">
                <Button label=say(Phrase::ChangeNumber) on_click=back />
                {texting(to, &code)}
                {is_demo.then(pretence)}
            </div>
        }
        .into_any(),
        Progress::Proved => view! {
            <h2>{say(Phrase::ToTheDesk)}</h2>
            <p>{say(Phrase::ToTheDeskHint)}</p>
            <div class="buttons" hidden=!is_kiosk>
                <Button label=say(Phrase::NextVisitor) on_click=visit.clear />
            </div>
        }
        .into_any(),
        Progress::Approved(placement) => approved(visit, placement),
        Progress::Stopped { to } => view! {
            <h2>{say(Phrase::TextStart)}</h2>
            <p>{say(Phrase::TextStartHint)} " " {number(&to)}</p>
            <div class="buttons">{texting(to, "START")} {is_kiosk.then(|| finish(visit))}</div>
        }
        .into_any(),
        Progress::AlreadyPlaying => {
            dead_end(Phrase::AlreadyPlaying, Phrase::AlreadyPlayingHint, Phrase::ChangeNumber)
        }
        Progress::Declined => dead_end(Phrase::Declined, Phrase::DeclinedHint, Phrase::TryAgain),
        Progress::Gone => dead_end(Phrase::Lapsed, Phrase::LapsedHint, Phrase::TryAgain),
    }
}

fn approved(visit: Visit, Placement { player, nickname, at }: Placement) -> AnyView {
    let SignUpOptions { town, is_kiosk, .. } = visit.desk.get_untracked();
    let place = at.as_ref().map_or("", |at| town.label(at)).to_owned();
    let here = ring(at.and_then(|at| town.map.footprint(&at)));
    // A card signs its player in, so it must not be left open on a kiosk. The desk prints it.
    let card = format!("/card/{}", visit.key.read_value().as_str());
    let forget_key = |_| SIGN_UP.keep::<()>(None);
    let onward = match is_kiosk {
        true => finish(visit).into_any(),
        false => view! {
            <LinkButton label=visit.say(Phrase::YourCard) href=card.clone() target="_blank" />
            <a class="button primary" href=card + "/play" on:click=forget_key>
                {visit.say(Phrase::MyFigurine)}
            </a>
        }
        .into_any(),
    };
    view! {
        <h2 dir="auto">{visit.fill(Phrase::Welcome, &[("name", &nickname)])}</h2>
        <p>{visit.fill(Phrase::Placed, &[("number", &player.to_string()), ("place", &place)])}</p>
        <TownMap town label=format!("{}: {place}", visit.say(Phrase::Map))>
            {here}
        </TownMap>
        <div class="buttons">{onward}</div>
    }
    .into_any()
}

fn finish(visit: Visit) -> impl IntoView {
    view! { <Button label=visit.say(Phrase::Finish) class="primary" on_click=visit.clear /> }
}
