//! After the form: proving the number, waiting for an operator, and the card.

use figurines_core::api::sign_up::{GetProgress, Pretend, Progress};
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
    let next = move || view! { <button class="primary" on:click=move |_| visit.clear.run(())>"Finish"</button> };
    let screen = move || {
        let (desk, key) = (visit.desk.get_untracked(), visit.key.get_value());
        Some(match visit.progress.get()? {
            Progress::Unproved { code, to, qr } => view! {
                <h2>"Now text us this code"</h2>
                <p class="code">{code.clone()}</p>
                <p>"Send it from your own phone to " <b class="number">{to.clone().unwrap_or_else(|| "the number at the desk".into())}</b></p>
                {qr.filter(|_| desk.is_kiosk).map(|code| view! { <Qr code label="A code that writes the text for you" /> })}
                <p class="hint">"That way we know that the number is yours. This page moves on by itself."</p>
                <div class="buttons">
                    <button on:click=back>"Change my number"</button>
                    {to.filter(|_| !desk.is_kiosk).map(|to| view! { <a class="button primary" href=format!("sms:{to}?&body={code}")>"Write the text"</a> })}
                    {desk.is_demo.then(|| view! {
                        <button class="primary" on:click=move |_| task.run(|_| Pretend { key: key.clone() }, drop)>"Pretend to send it"</button>
                    })}
                </div>
            }
            .into_any(),
            Progress::Proved => view! {
                <h2>"Take your figurine to the desk"</h2>
                <p>"Someone will look over your entry, and put you in the town."</p>
                <div class="buttons" hidden=!desk.is_kiosk><button on:click=move |_| visit.clear.run(())>"Let the next visitor start"</button></div>
            }
            .into_any(),
            Progress::Approved(placement) => {
                let label = placement.at.as_ref().map(|at| desk.town.label(at).to_owned()).unwrap_or_default();
                // A card signs its player in, so it must not be left open on a kiosk. The desk prints it.
                let card = (!desk.is_kiosk).then(|| view! { <a class="button" href=format!("/card/{}", key.as_str()) target="_blank">"Your card"</a> });
                let here = ring(placement.at.and_then(|at| desk.town.map.footprint(&at)));
                view! {
                    <h2 dir="auto">{format!("Welcome, {}", placement.nickname)}</h2>
                    <p>{format!("You are figurine number {}, and you start here: {label}. Your first text comes once the town is open.", placement.player)}</p>
                    <TownMap town=desk.town label=format!("A map, with a ring round {label}")>{here}</TownMap>
                    <div class="buttons">{card}{next()}</div>
                }
                .into_any()
            }
            Progress::AlreadyPlaying => view! {
                <h2>"This number has a figurine already"</h2>
                <p>"Each phone plays one. Text the town to hear from yours, or ask at the desk."</p>
                <div class="buttons"><button on:click=back>"Use another number"</button>{next()}</div>
            }
            .into_any(),
            Progress::Gone => view! {
                <h2>"This sign-up has lapsed"</h2>
                <p>"Please ask at the desk, or try again."</p>
                <div class="buttons"><button on:click=back>"Try again"</button>{next()}</div>
            }
            .into_any(),
        })
    };
    view! {
        <section class="progress" aria-live="polite">
            {screen}
            <Outcome task />
            <p class="hint">{move || latest.failure.read().is_some().then_some("No connection just now. Still trying…")}</p>
        </section>
    }
    .into_any()
}
