//! A dress rehearsal, the next run, and those that are past.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::figures::counted;
use figurines_core::protocol::runs::{
    ChangeOver, EraseKeepsakes, GetRuns, PastRun, RunState, Runs, Successor,
};
use figurines_core::time::LocalDay;
use leptos::prelude::*;

use super::layout::{Heading, lockable};
use super::venue::console;
use crate::ui::{Confirmed, Field, LinkButton, Outcome, Pick, Task, options, ticker, watch};

/// On every page of the console, so that nobody takes a rehearsal for the real thing.
pub fn banner() -> impl IntoView {
    let console = console();
    move || {
        console.venue.read().is_rehearsal.then(|| view! {
            <div class="notice heading rehearsing">
                <p class="what whole">
                    "This is a dress rehearsal. The real run does not open until it is cleared away."
                </p>
                {console
                    .is_admin
                    .then(|| {
                        view! { <LinkButton label="Rehearsal and runs" href="/operate/runs" /> }
                    })}
            </div>
        })
    }
}

pub fn page() -> impl IntoView {
    let ticks = ticker(2_000);
    let runs = watch(move || {
        ticks.track();
        GetRuns {}
    });
    let body = runs.show(|runs| {
        let changed = console().changed;
        let standing = Memo::new(move |_| (runs.read().id, runs.read().state));
        Effect::watch(move || standing.get(), move |_, _, _| changed.notify(), false);
        let present = move || {
            standing.with(|_| ());
            untrack(|| present(runs.get()))
        };
        let key = |it: &PastRun| (it.id.0, it.keepsakes);
        view! {
            <section class="panel form">{present}</section>
            <section hidden=move || runs.read().past.is_empty()>
                <h2>"Past runs"</h2>
                <ul class="rows">
                    <For each=move || runs.get().past key children=past />
                </ul>
            </section>
        }
    });
    view! {
        <Heading title="Rehearsal and runs">
            <LinkButton label="Set-up" href="/operate/set-up" />
        </Heading>
        {body}
    }
}

fn present(Runs { id: from, state, has_dates, is_hosted, first_day_lock, .. }: Runs) -> AnyView {
    let task = Task::default();
    let change_over = move |to: Successor| task.run(|_| ChangeOver { from, to: to.clone() }, drop);
    let body = match state {
        RunState::Empty => rehearsing(is_hosted, change_over),
        RunState::Rehearsal => view! {
            <h2>"A dress rehearsal is on"</h2>
            <p>
                "Have staff sign up on their own phones, and approve them under Today. When you \
                    have seen enough, clear it away."
            </p>
            <div class="buttons start">
                <LinkButton label="The sign-up form" href="/join" target="_blank" />
                <Confirmed
                    label="Clear it away…"
                    class="primary"
                    question="Clear the rehearsal away?"
                    yes="Clear it away"
                    on_yes=move || change_over(Successor::Real)
                    warning="Its players, their numbers and their texts are deleted, and the \
                    bill starts again from nothing. \
                    The set-up, the town, the staff and the words that you have taught it all stay."
                />
            </div>
        }.into_any(),
        RunState::Peopled => view! {
            <h2>"People have joined this run"</h2>
            <p>
                "Once its story is over, you can begin the next one here, with a dress rehearsal if you like."
            </p>
        }.into_any(),
        RunState::Over => {
    let when = if is_hosted { "It waits for you to start it." } else { "This schedule opens at once." };
let at_once = (!has_dates).then_some(when);
    next(task, at_once.or(first_day_lock.map(|it| it.reason())), change_over)
}
        RunState::ChangingOver => view! {
            <h2>"Changing over…"</h2>
            <p role="status">"The keepsakes are being put away. You can leave this page."</p>
        }.into_any(),
    };
    view! {
        {body}
        <Outcome task />
    }
    .into_any()
}

fn rehearsing(
    is_hosted: bool,
    change_over: impl Fn(Successor) + Copy + Send + Sync + 'static,
) -> AnyView {
    let how = match is_hosted {
        true => "You start it under Today, and staff play it on their own phones.",
        false => {
            "The town opens at once, and staff play the whole story on their own phones, by a faster clock."
        }
    };
    let minutes = RwSignal::new(60);
    let lengths =
        options([(20, "20 minutes"), (60, "An hour"), (120, "Two hours"), (240, "Four hours")]);
    view! {
        <h2>"Nobody has joined yet"</h2>
        <p>"So there is time for a dress rehearsal. "{how}</p>
        <div class="form inline narrow">
            {(!is_hosted)
                .then(|| {
                    view! { <Pick label="The whole story in" options=lengths value=minutes /> }
                })}
            <Confirmed
                label="Begin a dress rehearsal…"
                class="primary"
                question="Begin a dress rehearsal?"
                yes="Begin"
                on_yes=move || change_over(Successor::Rehearsal {
                    minutes: minutes.get(),
                })
                warning="Its texts are real, and so is their cost. The real run does not open until you clear it away."
            />
        </div>
    }.into_any()
}

fn next(
    task: Task,
    lock: Option<&'static str>,
    change_over: impl Fn(Successor) + Copy + Send + Sync + 'static,
) -> AnyView {
    let first_day = RwSignal::new(String::new());
    let begin = move || match LocalDay::read(&first_day.get()) {
        None if lock.is_none() => {
            task.refuse("calendar.first_day", "Give a date. You can move it later.");
        }
        first_day => change_over(Successor::Next { first_day }),
    };
    view! {
        <h2>"The story is over"</h2>
        <p>
            "The next run has the same town, staff and set-up, which you can change until \
                someone joins. Returning players sign up afresh, and a STOP still holds."
        </p>
        <div class="form inline narrow">
            {lockable(
                lock,
                view! {
                    <Field
                        task
                        name="calendar.first_day"
                        label="Its first day"
                        kind="date"
                        value=first_day
                    />
                },
            )}
            <Confirmed
                label="Begin the next run…"
                class="danger"
                question="Begin the next run, for good?"
                yes="Begin it"
                on_yes=begin
                warning="This run's players, numbers and texts are deleted. Its report is kept, \
                and players' cards and links open their keepsakes for as long as those are kept."
            >
                <p>
                    <b>"This cannot be undone. Download any exports first, under Figures."</b>
                </p>
            </Confirmed>
        </div>
    }
    .into_any()
}

fn past(
    PastRun { id: run, town, ended, players, keepsakes, kept_until }: PastRun,
) -> impl IntoView {
    let task = Task::default();
    let zone = console().venue.get_untracked().zone;
    let date = |at| zone.day(at).date().strftime("%-d %b %Y").to_string();
    let kept = match keepsakes {
        0 => "no keepsakes are left".to_owned(),
        _ => format!("{} kept until {}", counted(keepsakes, "keepsake"), date(kept_until)),
    };
    let number = RwSignal::new(String::new());
    let erase = move || match (number.get().trim(), number.get().trim().parse()) {
        (_, Ok(player)) => {
            task.run(|_| EraseKeepsakes { run, player: Some(PlayerId(player)) }, drop);
        }
        (all, _) if all.eq_ignore_ascii_case("all") => {
            task.run(|_| EraseKeepsakes { run, player: None }, drop);
        }
        _ => task.refuse("", "Nothing was erased. Give a figurine's number, or the word all."),
    };
    view! {
        <li>
            <div>
                <span class="what whole">
                    <b>{town}</b>
                    " "
                    <span>
                        {format!("Ended {}, {}, {kept}", date(ended), counted(players, "player"))}
                    </span>
                    <Outcome task />
                </span>
                <LinkButton
                    label="Report"
                    href=format!("/report/past?run={}", run.0.0)
                    target="_blank"
                />
                <span hidden=keepsakes == 0>
                    <Confirmed
                        label="Erase…"
                        class="danger"
                        question="Erase keepsakes?"
                        yes="Erase for good"
                        on_yes=erase
                    >
                        <Field
                            label="The figurine's number"
                            value=number
                            hint="Or type all, to erase everyone's."
                        />
                    </Confirmed>
                </span>
            </div>
        </li>
    }
}
