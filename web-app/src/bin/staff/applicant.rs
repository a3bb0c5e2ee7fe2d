//! Letting a visitor in, and adding a character for staff to play.

use figurines_core::api::Token;
use figurines_core::api::board::{Light, Subject};
use figurines_core::api::sign_up::{
    AddCharacter, Applicant, Approve, Decline, GetApplicant, Placement,
};
use figurines_core::game::AgeBand;
use figurines_web::browser::random_token;
use figurines_web::forms::{Confirmed, Form, Outcome};
use figurines_web::pictures::{Silhouette, TownMap, ring};
use figurines_web::registration::{Answers, Identity, Shelf, first_draft};
use figurines_web::remote::fetch;
use figurines_web::task::Task;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::{Heading, addressed, console};

pub fn page() -> AnyView {
    addressed(|part| {
        let (id, placed) =
            (StoredValue::new(Token::try_from(part("id")).ok()?), RwSignal::new(None));
        let applicant = fetch(move || GetApplicant { id: id.get_value() });
        let form = move || {
            view! { <Heading title="A new player" /> {applicant.show(move |it| review(id, it.get(), placed))} }.into_any()
        };
        Some((move || placed.get().map_or_else(form, placement)).into_any())
    })
}

fn review(
    id: StoredValue<Token>,
    Applicant { entry, number_ends, has_stopped }: Applicant,
    placed: RwSignal<Option<Placement>>,
) -> AnyView {
    let (task, town, navigate) = (Task::default(), console().venue.get().town, use_navigate());
    let (guardian, given) = (entry.guardian, entry.registration);
    let (entry, yes_or_no) =
        (RwSignal::new(given.clone()), |it: bool| if it { "Yes" } else { "No" });
    let approve = move || {
        task.run(
            |_| Approve { id: id.get_value(), registration: entry.get() },
            move |it| placed.set(Some(it)),
        );
    };
    let decline = move || {
        let navigate = navigate.clone();
        task.run(
            |_| Decline { id: id.get_value() },
            move |()| navigate("/operate", Default::default()),
        );
    };
    let figurine = town.figurine(given.figurine.as_ref()).cloned();
    view! {
        <div class="split">
            <Form task on_submit=approve>
                {has_stopped.then(|| view! { <div class="trouble"><p>"This number has texted STOP, so nothing reaches it. Ask them to text START to the game's number."</p></div> })}
                <p class="hint">"Strangers will read this. Mend anything that is unkind, or that gives away who they are."</p>
                <Identity task entry with_sample=true />
                <Outcome task />
                <div class="buttons">
                    <Confirmed label="Decline…" question="Decline this sign-up?" yes="Decline" class="danger" on_yes=decline>
                        <p>"Their entry and their number are forgotten. They can sign up again."</p>
                    </Confirmed>
                    <button class="primary">"Approve"</button>
                </div>
            </Form>
            <div class="panel form">
                <div class="portrait"><Silhouette of=figurine /></div>
                <dl class="facts">
                    <dt>"Number"</dt><dd>{if number_ends.is_empty() { "None. They play from their page.".to_owned() } else { format!("Ends in {number_ends}, proved") }}</dd>
                    <dt>"Age"</dt><dd>{if given.age == AgeBand::Adult { "18 or over".to_owned() } else { format!("Under 18. Check that {guardian} is with them.") }}</dd>
                    <dt>"On the screen"</dt><dd>{yes_or_no(given.consent.screen)}</dd>
                    <dt>"In research"</dt><dd>{yes_or_no(given.consent.research)}</dd>
                </dl>
                <Answers task entry questions=town.questions />
            </div>
        </div>
    }
    .into_any()
}

pub fn character() -> AnyView {
    let (task, town, placed) =
        (Task::default(), console().venue.get_untracked().town, RwSignal::new(None));
    let (entry, id) = (RwSignal::new(first_draft(&town)), StoredValue::new(random_token()));
    let add = move || {
        task.run(
            |_| AddCharacter { id: id.get_value(), registration: entry.get() },
            move |it| placed.set(Some(it)),
        );
    };
    let form = move || {
        let figurines = town.figurines.clone();
        view! {
            <Heading title="A staff character" />
            <Form task class="narrow" on_submit=add>
                <p class="hint">"You play them from their page here, under the same rules as everyone."</p>
                <Shelf entry figurines />
                <Identity task entry with_sample=true />
                <Outcome task />
                <div class="buttons"><button class="primary">"Add to the town"</button></div>
            </Form>
        }
        .into_any()
    };
    (move || placed.get().map_or_else(&form, placement)).into_any()
}

fn placement(Placement { player, nickname, at }: Placement) -> AnyView {
    let (town, task) = (console().venue.get_untracked().town, Task::default());
    let (label, here) = (
        at.as_ref().map_or("", |at| town.label(at)).to_owned(),
        ring(at.and_then(|at| town.map.footprint(&at))),
    );
    view! {
        <Heading title=format!("{nickname} is in") />
        <div class="split">
            <div class="form">
                <ol class="instructions">
                    <li>"Mark the figurine with " <b>{format!("number {player}")}</b></li>
                    <li>
                        "Stand it at " <b>{label.clone()}</b>
                        <button on:click=move |_| task.run_saying(|_| Light { on: Some(Subject::Newcomer(player)) }, "Stand it where the light falls.")>"Light its spot on the table"</button>
                        <p class="hint">"Or leave it at the table's edge, and the next update brings it on."</p>
                        <Outcome task />
                    </li>
                    <li>"Hand over the card"</li>
                </ol>
                <div class="buttons">
                    <a class="button" href=format!("/cards?player={player}") target="_blank">"Print the card"</a>
                    <a class="button" href=format!("/operate/players/{player}")>"Their page"</a>
                    <a class="button primary" href="/operate">"Done"</a>
                </div>
            </div>
            <TownMap town label=format!("A map, with a ring round {label}")>{here}</TownMap>
        </div>
    }
    .into_any()
}
