//! Both clocks, and opening, pausing, closing and ending.

use figurines_core::api::console::{Deed, Glance, Order};
use figurines_core::figures::counted;
use figurines_core::game::DayTexts;
use figurines_core::time::Phase;
use figurines_web::forms::{Confirmed, Field, Outcome};
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::console;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Paused,
    Closed,
    Ended,
}

/// `is_held` while the server's clock is in doubt.
pub fn panel(glance: Memo<Glance>, is_held: Memo<bool>) -> AnyView {
    let (console, task) = (console(), Task::default());
    let state = Memo::new(move |_| match glance.read().phase {
        Phase::Open { .. } => State::Open,
        Phase::Closed { .. } if glance.read().is_paused => State::Paused,
        Phase::Closed { .. } => State::Closed,
        Phase::Ended { .. } => State::Ended,
    });
    let next = move || {
        let Glance { now, phase, last_closing, .. } = *glance.read();
        let when = |at| {
            if console.date(at) == console.date(now) {
                format!("at {}", console.time(at))
            } else {
                format!("on {}", console.moment(at))
            }
        };
        match phase {
            Phase::Closed { .. } if is_held.get() => "It waits until the time is known.".to_owned(),
            Phase::Open { closes } if closes >= last_closing => {
                format!("The story ends by itself {}.", when(closes))
            }
            Phase::Open { closes } => format!("It closes by itself {}.", when(closes)),
            Phase::Closed { reopens: Some(at), .. } => format!("It opens by itself {}.", when(at)),
            Phase::Closed { reopens: None, .. } => {
                format!("Unless you open it, the story ends {}.", when(last_closing))
            }
            Phase::Ended { since } => format!("The story ended {}.", when(since)),
        }
    };
    let word = move || match state.get() {
        State::Open => "Open",
        State::Paused => "Paused",
        State::Closed => "Closed",
        State::Ended => "Over",
    };
    view! {
        <section class="day" aria-label="The day">
            <div class="state" class:open=move || state.get() == State::Open>
                <h2 aria-live="polite">{word}</h2>
                <p>{move || format!("Day {} of {}. ", glance.read().day, glance.read().days)} {next}</p>
            </div>
            <p class="clock"><b>{move || glance.read().town_time.to_string()}</b>"in town"</p>
            <p class="clock"><b>{move || console.time(glance.read().now)}</b>{move || console.date(glance.read().now)}</p>
            <div class="buttons" hidden=is_held>{move || steps(state.get(), glance, task)}</div>
            <Outcome task />
        </section>
    }
    .into_any()
}

fn steps(state: State, glance: Memo<Glance>, task: Task) -> AnyView {
    let (console, until) = (console(), RwSignal::<String>::default());
    let order = move |deed: Deed| task.run(|id| Order { id, deed: deed.clone() }, drop);
    let sends = move |count: fn(DayTexts) -> u32| {
        let sentence = move || match count(glance.read().texts) {
            0 => "This sends no texts.".to_owned(),
            count => match console.venue.read().cost(count.into()) {
                Some(cost) => {
                    format!("This sends about {}, for about {cost}.", counted(count, "text"))
                }
                None => {
                    format!("This writes about {}. None reaches a phone.", counted(count, "text"))
                }
            },
        };
        view! { <p><b>{sentence}</b></p> }
    };
    let open = move || match (until.get(), until.get().parse().ok()) {
        (typed, None) if !typed.is_empty() => task.refuse("", "Give the closing time like 20:00."),
        (_, until) => order(Deed::Open { until }),
    };
    let end = move || {
        view! {
            <Confirmed label="End the story…" question="End the story for good?" yes="End it for everyone" class="danger" on_yes=move || order(Deed::End)>
                <p>"Open missions run out of time, and everyone gets their epilogue. The town can never open again."</p>
                {sends(|it| it.end)}
            </Confirmed>
        }
    };
    match state {
        State::Open => view! {
            <Confirmed label="Pause…" question="Pause the game?" yes="Pause" on_yes=move || order(Deed::Pause)>
                <p>"The town's clock stops until you resume, or the next day opens. Nobody is told, unless they text. Replies that were waiting go out now."</p>
                {sends(|it| it.pause)}
            </Confirmed>
            <Confirmed label="Close…" question="Close the town for today?" yes="Close the town" on_yes=move || order(Deed::Close)>
                <p>"The town's clock stops, and those who are playing get the day's closing text."</p>
                {sends(|it| it.close)}
            </Confirmed>
            {end()}
        }
        .into_any(),
        State::Paused => view! {
            <Confirmed label="Resume…" class="primary" question="Resume the game?" yes="Resume" on_yes=move || order(Deed::Resume)>
                <p>"The town's clock goes on from where it stopped. Nobody is told."</p>
                {sends(|_| 0)}
            </Confirmed>
            {end()}
        }
        .into_any(),
        State::Closed => view! {
            <Confirmed label="Open…" class="primary" question="Open the town now?" yes="Open the town" on_yes=open>
                <p>"The town's clock starts. Players get the day's opening text, and newcomers their welcome."</p>
                {sends(|it| it.open)}
                <Field task=Task::default() name="until" label="Close at" kind="time" value=until hint="Leave it empty to close when the schedule says." />
            </Confirmed>
            {end()}
        }
        .into_any(),
        State::Ended => ().into_any(),
    }
}
