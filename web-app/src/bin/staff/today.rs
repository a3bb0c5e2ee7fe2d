//! The day at a glance, and the one list of what needs a person.

use figurines_core::api::console::{Census, GetToday, Need, SetDuty, Today};
use figurines_core::api::word_for;
use figurines_core::figures::{counted, grouped, roughly};
use figurines_core::game::Alert;
use figurines_web::browser::every;
use figurines_web::forms::{Field, Form, Outcome};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, day, holds};

pub fn page() -> AnyView {
    // The clocks move even when nothing happens.
    let ticks = RwSignal::new(0);
    every(10_000, move || *ticks.write() += 1);
    let today = watch(move || {
        ticks.track();
        GetToday {}
    });
    let body = today.show(|today| {
        let glance = Memo::new(move |_| today.read().glance.clone());
        view! {
            {holds::troubles(today)}
            {day::panel(glance, Memo::new(move |_| today.read().jump.is_some()))}
            {holds::unsent()}
            {move || census(&glance.read().census)}
            <section>
                <h2>"Needs a person"</h2>
                {needs(today)}
            </section>
            {duty(today)}
        }
    });
    view! { <div class="unseen"><Heading title="Today" /></div> {body} }.into_any()
}

fn census(census: &Census) -> AnyView {
    let &Census { new, active, dormant, incapacitated, resting, gone, dead } = census;
    let counts = [
        (active, "playing"),
        (incapacitated, "collapsed"),
        (dormant, "silent"),
        (resting, "resting"),
        (new, "new"),
        (gone, "gone"),
        (dead, "dead"),
    ];
    view! { <ul class="census" aria-label="Players">{counts.map(|(count, state)| view! { <li><b>{grouped(count)}</b>{state}</li> })}</ul> }.into_any()
}

/// What a kind of need is called, and what to say where the player wrote nothing.
pub fn called(kind: Alert) -> (&'static str, &'static str) {
    match kind {
        Alert::Report => ("Report", "Sent REPORT with no words."),
        Alert::SignUp => ("Sign-up", ""),
        Alert::Help => ("Help", "Sent HELP with no words, and has had the keywords."),
        Alert::MayWantOut => ("May want to stop", ""),
        Alert::LastText => ("Last text", "Has died, and is owed one personal text."),
        Alert::NotUnderstood => ("Stuck", "Several texts in a row were not understood."),
        Alert::FailedDelivery => ("Not delivered", ""),
        Alert::Flagged => ("Flagged words", ""),
        Alert::Feedback => ("Feedback", "Sent an empty text."),
        Alert::Fault => {
            ("Fault", "The game had to skip something. An admin should look at the server's log.")
        }
    }
}

fn needs(today: Memo<Today>) -> AnyView {
    let key =
        |it: &Need| (it.kind, it.player, it.since, it.name.clone(), it.count, it.taken_by.clone());
    let row = move |need: Need| {
        let (title, silent) = called(need.kind);
        let href = match &need.sign_up {
            Some(id) => format!("/operate/sign-ups/{}", id.as_str()),
            None => format!(
                "/operate/needs/{}/{}",
                word_for(need.kind),
                need.player.unwrap_or_default()
            ),
        };
        let more = (need.count > 1).then(|| format!(" and {} more", need.count - 1));
        view! {
            <li>
                <a href=href>
                    <span class=format!("tag {}", word_for(need.kind))>{title}</span>
                    <span class="what"><b dir="auto">{need.name}</b> " " <span dir="auto">{if need.words.is_empty() { silent.to_owned() } else { need.words }}</span>{more}</span>
                    <span class="aside">{move || match &need.taken_by {
                        Some(name) => format!("With {name}"),
                        None => roughly(today.read().glance.now - need.since),
                    }}</span>
                </a>
            </li>
        }
    };
    let unlisted = move || {
        let counts = Vec::from_iter(
            today
                .read()
                .unlisted
                .iter()
                .map(|&(kind, count)| format!("{} {}", called(kind).0, grouped(count))),
        );
        (!counts.is_empty()).then(|| format!("More wait behind these: {}.", counts.join(", ")))
    };
    view! {
        <ul class="rows needs"><For each=move || today.read().needs.clone() key=key children=row /></ul>
        <p class="empty" hidden=move || !today.read().needs.is_empty()>"Nothing does. All is well."</p>
        <p class="hint">{unlisted}</p>
        {move || Some(today.read().flagged_lines).filter(|&it| it > 0).map(|it| view! {
            <div class="buttons start"><a class="button" href="/operate/screen">{format!("{} held back from the spectators", counted(it, "line"))}</a></div>
        })}
        <p class="hint">{move || Some(today.read().queued).filter(|&it| it > 0).map(|it| format!("{} waiting to be sent.", counted(it, "text")))}</p>
    }
    .into_any()
}

fn duty(today: Memo<Today>) -> AnyView {
    let (task, number) = (Task::default(), RwSignal::<String>::default());
    let submit =
        move || task.run(|_| SetDuty { number: number.get() }, move |()| number.write().clear());
    let who = move || match today.read().duty.clone() {
        Some(ending) => format!("Reports are texted to the number ending {ending}"),
        None => "Nobody is on duty for reports".to_owned(),
    };
    view! {
        <details class="panel" hidden=move || !today.read().has_gateway>
            <summary>{who}</summary>
            <Form task class="inline" on_submit=submit>
                <Field task name="number" label="Mobile number on duty" kind="tel" value=number hint="Leave it empty to take it off." />
                <button>"Save"</button>
                <Outcome task />
            </Form>
        </details>
    }
    .into_any()
}
