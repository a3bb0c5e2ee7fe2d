//! Both clocks, and opening, pausing, closing and ending.

use figurines_core::protocol::console::{DayState, Glance, Order, OrderKind, Seen};
use figurines_core::time::{Phase, WallTime};
use leptos::prelude::*;

use crate::pages::operate::texts::Trial;
use crate::pages::operate::venue::console;
use crate::ui::{Confirmed, Field, LinkButton, Outcome, Task};

/// `is_held` while the server's clock is in doubt.
pub fn panel(glance: Memo<Glance>, is_held: Memo<bool>) -> impl IntoView {
    let console = console();
    let task = Task::default();
    let state = Memo::new(move |_| match glance.read().phase {
        Phase::Open { .. } => DayState::Open,
        Phase::Closed { .. } if glance.read().is_paused => DayState::Paused,
        Phase::Closed { .. } => DayState::Closed,
        Phase::Ended { .. } => DayState::Ended,
    });
    let next = move || {
        let Glance { now, phase, last_closing, .. } = *glance.read();
        if is_held.get() && matches!(phase, Phase::Closed { .. }) {
            return "It waits until the time is known.".to_owned();
        }
        outlook(phase, last_closing, |at| match console.date(at) == console.date(now) {
            true => format!("at {}", console.time(at)),
            false => format!("on {}", console.moment(at)),
        })
    };
    let day = move || format!("Day {} of {}. ", glance.read().day, glance.read().days);
    let word = move || match state.get() {
        DayState::Open => "Open",
        DayState::Paused => "Paused",
        DayState::Closed => "Closed",
        DayState::Ended => "Over",
    };
    view! {
        <section class="day" aria-label="The day">
            <div class="state" class:open=move || state.get() == DayState::Open>
                <h2 aria-live="polite">{word}</h2>
                <p>{day}{next}</p>
            </div>
            <p class="clock">
                <b>{move || glance.read().town_time.to_string()}</b>
                "in town"
            </p>
            <p class="clock">
                <b>{move || console.time(glance.read().now)}</b>
                {move || console.date(glance.read().now)}
            </p>
            <div class="buttons" hidden=is_held>
                {move || steps(state.get(), task)}
            </div>
            <Outcome task />
        </section>
    }
}

/// What will happen if nobody does anything.
fn outlook(phase: Phase, last_closing: WallTime, when: impl Fn(WallTime) -> String) -> String {
    let (what, at) = match phase {
        Phase::Open { closes } if closes >= last_closing => ("The story ends by itself", closes),
        Phase::Open { closes } => ("It closes by itself", closes),
        Phase::Closed { reopens: Some(at), .. } => ("It opens by itself", at),
        Phase::Closed { reopens: None, .. } => ("Unless you open it, the story ends", last_closing),
        Phase::Ended { since } => ("The story ended", since),
    };
    format!("{what} {}.", when(at))
}

fn steps(state: DayState, task: Task) -> AnyView {
    let until = RwSignal::new(String::new());
    let order = move |deed: OrderKind| {
        task.run(|id| Order { id, deed: deed.clone(), expects: Some(Seen::Day(state)) }, drop);
    };
    let trial = Trial::default();
    let open = move || match (until.get(), until.get().parse().ok()) {
        (typed, None) if !typed.is_empty() => task.refuse("", "Give the closing time like 20:00."),
        (_, until) => order(OrderKind::Open { until }),
    };
    let end = move || {
        view! {
            <Confirmed
                label="End the story…"
                question="End the story for good?"
                yes="End it for everyone"
                class="danger"
                on_yes=move || order(OrderKind::End)
                on_open=move || trial.play(OrderKind::End)
                warning="Open missions run out of time, and everyone gets their epilogue. The town \
                can never open again."
            >
                {trial.sentence()}
            </Confirmed>
        }
    };
    let hint = "Leave it empty to close when the schedule says.";
    match state {
        DayState::Open => view! {
            <Confirmed
                label="Pause…"
                question="Pause the game?"
                yes="Pause"
                on_yes=move || order(OrderKind::Pause)
                on_open=move || trial.play(OrderKind::Pause)
                warning="The town's clock stops until you resume, or the next day opens. Nobody is \
                told, unless they text. Replies that were waiting go out now."
            >
                {trial.sentence()}
            </Confirmed>
            <Confirmed
                label="Close…"
                question="Close the town for today?"
                yes="Close the town"
                on_yes=move || order(OrderKind::Close)
                on_open=move || trial.play(OrderKind::Close)
                warning="The town's clock stops, and those who are playing get the day's closing \
                text."
            >
                {trial.sentence()}
            </Confirmed>
            {end()}
        }
        .into_any(),
        DayState::Paused => view! {
            <Confirmed
                label="Resume…"
                class="primary"
                question="Resume the game?"
                yes="Resume"
                on_yes=move || order(OrderKind::Resume)
                on_open=move || trial.play(OrderKind::Resume)
                warning="The town's clock goes on from where it stopped. Nobody is told."
            >
                {trial.sentence()}
            </Confirmed>
            {end()}
        }
        .into_any(),
        DayState::Closed => view! {
            <Confirmed
                label="Open…"
                class="primary"
                question="Open the town now?"
                yes="Open the town"
                on_yes=open
                on_open=move || trial.play(OrderKind::Open { until: None })
                warning="The town's clock starts. Players get the day's opening text, and \
                newcomers their welcome."
            >
                {trial.sentence()}
                <Field label="Close at" kind="time" value=until hint />
            </Confirmed>
            {end()}
        }
        .into_any(),
        DayState::Ended => console()
            .is_admin
            .then(|| view! { <LinkButton label="The next run…" href="/operate/runs" /> })
            .into_any(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outlook_tells_a_closing_from_the_end_of_the_story() {
        let check = |phase| outlook(phase, WallTime(9), |at| format!("at {}", at.0));
        let closed = |reopens| Phase::Closed { since: WallTime(1), reopens };
        assert_eq!(check(Phase::Open { closes: WallTime(5) }), "It closes by itself at 5.");
        assert_eq!(check(Phase::Open { closes: WallTime(9) }), "The story ends by itself at 9.");
        assert_eq!(check(closed(Some(WallTime(7)))), "It opens by itself at 7.");
        assert_eq!(check(closed(None)), "Unless you open it, the story ends at 9.");
    }
}
