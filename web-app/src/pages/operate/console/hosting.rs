//! Leading a hosted run. Each of these takes one tap, as a room is waiting.

use figurines_core::protocol::console::{Glance, Order, OrderKind};
use figurines_core::protocol::stage::Progress;
use leptos::prelude::*;

use crate::pages::operate::venue::console;
use crate::ui::{Button, Confirmed, LinkButton, Outcome, Task};

pub fn panel(glance: Memo<Glance>) -> impl IntoView {
    let is_admin = console().is_admin;
    let task = Task::default();
    let progress =
        Memo::new(move |_| glance.read().hosted.map_or(Progress::Over, |it| it.progress));
    let is_last = Signal::derive(move || !glance.read().hosted.is_some_and(|it| it.can_skip));
    let left = move || {
        let seconds = glance.read().hosted.map_or(0, |it| it.left.millis() / 1_000);
        format!("{}:{:02}", seconds / 60, seconds % 60)
    };
    let order = move |deed: OrderKind| {
        task.afresh().run(|id| Order { id, deed: deed.clone(), expects: None }, drop);
    };
    let words = move || match progress.get() {
        Progress::Waiting => ("Ready", "People can join. It waits for you."),
        Progress::Running => ("Running", "Latecomers can still join."),
        Progress::Paused => ("Paused", "The clock stands still, and no time is lost."),
        Progress::Over => ("Over", "The screen shows how it ended."),
    };
    let end = move || {
        view! {
            <Confirmed
                label="End it now…"
                question="End it for good?"
                yes="End it for everyone"
                class="danger"
                on_yes=move || order(OrderKind::End)
                warning="Everyone gets the ending that holds now."
            />
        }
    };
    let steps = move || match progress.get() {
        Progress::Waiting => view! {
            <Button
                label="Start"
                class="primary"
                on_click=move || order(OrderKind::Open { until: None })
            />
        }
        .into_any(),
        Progress::Running => view! {
            <Button label="Pause" on_click=move || order(OrderKind::Pause) />
            <Button label="Skip ahead" disabled=is_last on_click=move || order(OrderKind::Skip) />
            {end()}
        }
        .into_any(),
        Progress::Paused => view! {
            <Button label="Resume" class="primary" on_click=move || order(OrderKind::Resume) />
            {end()}
        }
        .into_any(),
        Progress::Over => is_admin
            .then(|| view! { <LinkButton label="The next run…" href="/operate/runs" /> })
            .into_any(),
    };
    view! {
        <section class="day" aria-label="The run">
            <div class="state" class:open=move || progress.get() == Progress::Running>
                <h2 aria-live="polite">{move || words().0}</h2>
                <p>{move || words().1}</p>
            </div>
            <p class="clock" hidden=move || progress.get() == Progress::Over>
                <b>{left}</b>
                "left"
            </p>
            <div class="buttons">{steps}</div>
            <Outcome task />
        </section>
    }
}
