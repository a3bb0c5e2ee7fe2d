//! After the form: proving the number, waiting for an operator, and the card.

use figurines_core::api::sign_up::{GetProgress, Pretend, Progress};
use figurines_core::town::Phrase;
use figurines_web::browser::every;
use figurines_web::forms::Outcome;
use figurines_web::pictures::{Qr, TownMap, ring};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{KEY, Visit};

pub fn view(visit: Visit) -> AnyView {
    let (task, polls) = (Task::default(), RwSignal::new(0));
    every(1_000, move || *polls.write() += 1);
    let latest = fetch(move || {
        polls.track();
        GetProgress { key: visit.key.get_value() }
    });
    Effect::new(move || {
        if let Some(progress) = latest
            .value
            .get()
            .filter(|it| visit.progress.read_untracked().as_ref().is_some_and(|shown| shown != it))
        {
            visit.idle.set(0);
            visit.progress.set(Some(progress));
        }
    });
    let back = move |_| {
        KEY.keep::<()>(None);
        visit.progress.set(None);
    };
    let next = move || view! { <button class="primary" on:click=move |_| visit.clear.run(())>{visit.say(Phrase::Finish)}</button> };
    let screen = move || {
        let (desk, key) = (visit.desk.get_untracked(), visit.key.get_value());
        Some(match visit.progress.get()? {
            Progress::Unproved { code, to, qr } => view! {
                <h2>{visit.say(Phrase::Prove)}</h2>
                <p class="code">{code.clone()}</p>
                <p>{visit.say(Phrase::ProveTo)} " " <b class="number">{to.clone().unwrap_or_else(|| visit.say(Phrase::DeskNumber))}</b></p>
                {qr.filter(|_| desk.is_kiosk).map(|code| view! { <Qr code label=visit.say(Phrase::WriteText) /> })}
                <p class="hint">{visit.say(Phrase::ProveHint)}</p>
                <div class="buttons">
                    <button on:click=back>{visit.say(Phrase::ChangeNumber)}</button>
                    {to.filter(|_| !desk.is_kiosk).map(|to| view! { <a class="button primary" href=format!("sms:{to}?&body={code}")>{visit.say(Phrase::WriteText)}</a> })}
                    {desk.is_demo.then(|| view! {
                        <button class="primary" on:click=move |_| task.run(|_| Pretend { key: key.clone() }, drop)>"Pretend to send it"</button>
                    })}
                </div>
            }
            .into_any(),
            Progress::Proved => view! {
                <h2>{visit.say(Phrase::ToTheDesk)}</h2>
                <p>{visit.say(Phrase::ToTheDeskHint)}</p>
                <div class="buttons" hidden=!desk.is_kiosk><button on:click=move |_| visit.clear.run(())>{visit.say(Phrase::NextVisitor)}</button></div>
            }
            .into_any(),
            Progress::Approved(placement) => {
                let label = placement.at.as_ref().map(|at| desk.town.label(at).to_owned()).unwrap_or_default();
                // A card signs its player in, so it must not be left open on a kiosk. The desk prints it.
                let card = format!("/card/{}", key.as_str());
                let onward = if desk.is_kiosk { next().into_any() } else { view! {
                    <a class="button" href=card.clone() target="_blank">{visit.say(Phrase::YourCard)}</a>
                    <a class="button primary" href=card + "/play">{visit.say(Phrase::MyFigurine)}</a>
                }.into_any() };
                let here = ring(placement.at.and_then(|at| desk.town.map.footprint(&at)));
                view! {
                    <h2 dir="auto">{visit.fill(Phrase::Welcome, &[("name", &placement.nickname)])}</h2>
                    <p>{visit.fill(Phrase::Placed, &[("number", &placement.player.to_string()), ("place", &label)])}</p>
                    <TownMap town=desk.town label=format!("{}: {label}", visit.say(Phrase::Map))>{here}</TownMap>
                    <div class="buttons">{onward}</div>
                }
                .into_any()
            }
            Progress::Stopped { to } => view! {
                <h2>{visit.say(Phrase::TextStart)}</h2>
                <p>{visit.say(Phrase::TextStartHint)} " " <b class="number">{to.clone().unwrap_or_else(|| visit.say(Phrase::DeskNumber))}</b></p>
                <div class="buttons">
                    {to.filter(|_| !desk.is_kiosk).map(|to| view! { <a class="button primary" href=format!("sms:{to}?&body=START")>{visit.say(Phrase::WriteText)}</a> })}
                    {desk.is_kiosk.then(next)}
                </div>
            }
            .into_any(),
            Progress::AlreadyPlaying => view! {
                <h2>{visit.say(Phrase::AlreadyPlaying)}</h2>
                <p>{visit.say(Phrase::AlreadyPlayingHint)}</p>
                <div class="buttons"><button on:click=back>{visit.say(Phrase::ChangeNumber)}</button>{next()}</div>
            }
            .into_any(),
            Progress::Gone => view! {
                <h2>{visit.say(Phrase::Lapsed)}</h2>
                <p>{visit.say(Phrase::LapsedHint)}</p>
                <div class="buttons"><button on:click=back>{visit.say(Phrase::TryAgain)}</button>{next()}</div>
            }
            .into_any(),
        })
    };
    view! {
        <section class="progress" aria-live="polite">
            {screen}
            <Outcome task />
            <p class="hint">{move || latest.failure.read().is_some().then(|| visit.say(Phrase::Offline))}</p>
        </section>
    }
    .into_any()
}
