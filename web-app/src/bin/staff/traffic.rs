//! Every text and its status, the bill, and the simulator's controls.

use figurines_core::api::Direction;
use figurines_core::api::accounts::Sending;
use figurines_core::api::traffic::{Bill, GetTraffic, MOST_SCRIPT_BYTES, Passage, PlayScript};
use figurines_core::figures::grouped;
use figurines_core::game::Thrift;
use figurines_web::forms::{Field, Form, Outcome, unique_id};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{Heading, console, holds, story};

pub fn page() -> AnyView {
    let body = watch(|| GetTraffic {}).show(|traffic| {
        view! {
            {move || bill(&traffic.read().bill)}
            {traffic.read_untracked().is_simulated.then(simulator)}
            <section>
                <h2>"The latest texts"</h2>
                <ul class="rows">{move || traffic.get().texts.into_iter().map(passage).collect_view()}</ul>
                <p class="empty" hidden=move || !traffic.read().texts.is_empty()>"None yet."</p>
            </section>
        }
    });
    view! { <Heading title="Traffic" /> {body} }.into_any()
}

fn bill(&Bill { spent, forecast, budget, thrift }: &Bill) -> AnyView {
    if console().venue.read_untracked().sending != Sending::Real {
        return holds::unsent();
    }
    let tariff = console().venue.read_untracked().tariff.clone();
    let sums = [
        Some((grouped(spent), "segments sent")),
        Some((tariff.of(spent), "spent")),
        Some((tariff.of(forecast), "forecast, at this pace")),
        budget.map(|budget| (tariff.of(budget), "budget")),
    ];
    view! {
        <ul class="census" aria-label="The bill">{sums.into_iter().flatten().map(|(sum, what)| view! { <li><b>{sum}</b>{what}</li> }).collect_view()}</ul>
        <p class="hint" hidden=thrift == Thrift::None>"Spending has run ahead of the budget, so the game is saying less."</p>
    }
    .into_any()
}

fn passage(Passage { player, line }: Passage) -> AnyView {
    let way = if line.direction == Direction::In { "From" } else { "To" };
    let who = player.map_or("Server's note".to_owned(), |player| format!("{way} {player}"));
    let note = [
        Some(console().time(line.at)),
        line.delivery.map(|it| story::fate(it).to_owned()),
        line.reason,
    ];
    view! {
        <li>
            <a href=player.map(|player| format!("/operate/players/{player}"))>
                <span class="tag" class:help=line.direction == Direction::In>{who}</span>
                <span class="what" dir="auto">{line.text}</span>
                <span class="aside">{Vec::from_iter(note.into_iter().flatten()).join(", ")}</span>
            </a>
        </li>
    }
    .into_any()
}

fn simulator() -> AnyView {
    let (task, player, text) =
        (Task::default(), RwSignal::<String>::default(), RwSignal::<String>::default());
    let send = move || {
        task.run(
            |id| PlayScript { id, script: format!("0s {} {}", player.get(), text.get()) },
            move |_| text.write().clear(),
        );
    };
    let (upload, id) = (Task::default(), unique_id());
    let chosen = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        if file.size() > (MOST_SCRIPT_BYTES / 2) as f64 {
            return upload.refuse(
                "script",
                &format!("A file can have up to {} kB.", MOST_SCRIPT_BYTES >> 11),
            );
        }
        leptos::task::spawn_local_scoped(async move {
            let script = JsFuture::from(file.text())
                .await
                .ok()
                .and_then(|it| it.as_string())
                .unwrap_or_default();
            upload.run_saying(|id| PlayScript { id, script: script.clone() }, "It is playing.");
        });
    };
    view! {
        <details class="panel">
            <summary>"Send texts as players"</summary>
            <Form task class="inline" on_submit=send>
                <Field task name="player" label="Player's number" kind="number" value=player />
                <Field task name="script" label="Text" value=text />
                <button>"Send"</button>
                <Outcome task />
            </Form>
            <figurines_web::forms::Checked task=upload name="script">
                <label for=id.clone()>"Or play a file of timed texts"</label>
                <p class="hint">"Each line is a wait, a player's number and a text: 30s 12 go pier"</p>
                <input type="file" id=id on:change=chosen />
            </figurines_web::forms::Checked>
            <Outcome task=upload />
        </details>
    }
    .into_any()
}
