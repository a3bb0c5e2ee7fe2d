//! Letting a visitor in, and adding a character for staff to play.

use figurines_core::protocol::Token;
use figurines_core::protocol::sign_up::{
    AddCharacter, Applicant, Approve, Decline, Entry, GetApplicant, Placement,
};
use figurines_core::protocol::table::{Light, Subject};
use figurines_core::rules::AgeBand;
use leptos::prelude::*;

use super::layout::{Heading, addressed, back_to_today, page_of};
use super::venue::console;
use crate::client::random_token;
use crate::ui::{
    Answers, Button, Confirmed, Form, Identity, LinkButton, Outcome, Shelf, Silhouette, Task,
    TownMap, fact, fetch, first_draft, ring,
};

pub fn page() -> impl IntoView {
    addressed(|part| {
        let id = StoredValue::new(Token::try_from(part("id")).ok()?);
        let placed = RwSignal::new(None);
        let applicant = fetch(move || GetApplicant { id: id.get_value() });
        let form = move || {
            let form = applicant.show(move |it| review(id, it.get(), placed));
            view! {
                <Heading title="A new player" />
                {form}
            }
            .into_any()
        };
        Some((move || placed.get().map_or_else(form, placement)).into_any())
    })
}

fn review(
    id: StoredValue<Token>,
    Applicant { entry, number_ends, has_stopped }: Applicant,
    placed: RwSignal<Option<Placement>>,
) -> impl IntoView {
    let task = Task::default();
    let town = console().town();
    let leave = back_to_today();
    let Entry { guardian, registration: given } = entry;
    let entry = RwSignal::new(given.clone());
    let yes_or_no = |it: bool| if it { "Yes" } else { "No" };
    let approval = move |_| Approve { id: id.get_value(), registration: entry.get() };
    let approve = move || task.run(approval, move |it| placed.set(Some(it)));
    let decline = move || task.run(|_| Decline { id: id.get_value() }, move |()| leave.run(()));
    let figurine = town.figurine(given.figurine.as_ref()).cloned();
    let number = match &*number_ends {
        "" => "None. They play from their page.".to_owned(),
        digits => format!("Ends in {digits}, proved"),
    };
    let age = match given.age {
        AgeBand::Adult => "18 or over".to_owned(),
        AgeBand::Minor => format!("Under 18. Check that {guardian} is with them."),
    };
    let stopped = has_stopped.then(|| view! {
        <div class="trouble">
            <p>
                "This number has texted STOP, so nothing reaches it. Ask them to text START to the \
                game's number."
            </p>
        </div>
    });
    view! {
        <div class="split">
            <Form task on_submit=approve>
                {stopped}
                <p class="hint">
                    "Strangers will read this. Mend anything that is unkind, or that gives away \
                    who they are."
                </p>
                <Identity task entry with_sample=true />
                <Outcome task />
                <div class="buttons">
                    <Confirmed
                        label="Decline…"
                        question="Decline this sign-up?"
                        yes="Decline"
                        class="danger"
                        on_yes=decline
                        warning="Their entry and their number are forgotten. They can sign up \
                        again."
                    />
                    <button class="primary">"Approve"</button>
                </div>
            </Form>
            <div class="panel form">
                <div class="portrait">
                    <Silhouette of=figurine />
                </div>
                <dl class="facts">
                    {fact("Number", &number)} {fact("Age", &age)}
                    {fact("On the screen", yes_or_no(given.consent.screen))}
                    {fact("In research", yes_or_no(given.consent.research))}
                </dl>
                <Answers task entry questions=town.questions />
            </div>
        </div>
    }
}

pub fn character() -> AnyView {
    let task = Task::default();
    let town = console().town();
    let placed = RwSignal::new(None);
    let entry = RwSignal::new(first_draft(&town));
    let id = StoredValue::new(random_token());
    let request = move |_| AddCharacter { id: id.get_value(), registration: entry.get() };
    let add = move || task.run(request, move |it| placed.set(Some(it)));
    let form = move || {
        let figurines = town.figurines.clone();
        view! {
            <Heading title="A staff character" />
            <Form task class="narrow" on_submit=add>
                <p class="hint">
                    "You play them from their page here, under the same rules as everyone."
                </p>
                <Shelf entry figurines />
                <Identity task entry with_sample=true />
                <Outcome task />
                <div class="buttons">
                    <button class="primary">"Add to the town"</button>
                </div>
            </Form>
        }
        .into_any()
    };
    (move || placed.get().map_or_else(&form, placement)).into_any()
}

fn placement(Placement { player, nickname, at }: Placement) -> AnyView {
    let town = console().town();
    let task = Task::default();
    let label = at.as_ref().map_or("", |at| town.label(at)).to_owned();
    let here = ring(at.and_then(|at| town.map.footprint(&at)));
    let card = format!("/cards?player={player}");
    let light = move || {
        let request = |_| Light { on: Some(Subject::Newcomer(player)) };
        task.run_saying(request, "Stand it where the light falls.");
    };
    view! {
        <Heading title=format!("{nickname} is in") />
        <div class="split">
            <div class="form">
                <ol class="instructions">
                    <li>"Mark the figurine with " <b>{format!("number {player}")}</b></li>
                    <li>
                        "Stand it at " <b>{label.clone()}</b>
                        <Button label="Light its spot on the table" on_click=light />
                        <p class="hint">
                            "Or leave it at the table's edge, and the next update brings it on."
                        </p> <Outcome task />
                    </li>
                    <li>"Hand over the card"</li>
                </ol>
                <div class="buttons">
                    <LinkButton label="Print the card" href=card target="_blank" />
                    <LinkButton label="Their page" href=page_of(player) />
                    <LinkButton label="Done" class="primary" href="/operate" />
                </div>
            </div>
            <TownMap town label=format!("A map, with a ring round {label}")>
                {here}
            </TownMap>
        </div>
    }
    .into_any()
}
