//! The day at a glance, and the one list of what needs a person.

use figurines_core::protocol::console::{GetToday, StatusCounts};
use figurines_core::protocol::figures::grouped;
use leptos::prelude::*;

use super::{day, holds};
use crate::pages::operate::layout::{Heading, figures};
use crate::pages::operate::moderation::{duty, needs};
use crate::pages::operate::texts::unsent;
use crate::ui::{ticker, watch};

pub fn page() -> impl IntoView {
    // The clocks move even when nothing happens.
    let ticks = ticker(10_000);
    let today = watch(move || {
        ticks.track();
        GetToday {}
    });
    let body = today.show(|today| {
        let glance = Memo::new(move |_| today.read().glance.clone());
        view! {
            {holds::troubles(today)}
            {day::panel(glance, Memo::new(move |_| today.read().jump.is_some()))}
            {unsent()}
            {move || census(&glance.read().census)}
            <section>
                <h2>"Needs a person"</h2>
                {needs::list(today)}
            </section>
            {duty::panel(today)}
        }
    });
    view! {
        <div class="unseen">
            <Heading title="Today" />
        </div>
        {body}
    }
}

fn census(census: &StatusCounts) -> impl IntoView + use<> {
    let &StatusCounts { new, active, dormant, incapacitated, resting, gone, dead } = census;
    let counts = [
        (active, "playing"),
        (incapacitated, "collapsed"),
        (dormant, "silent"),
        (resting, "resting"),
        (new, "new"),
        (gone, "gone"),
        (dead, "dead"),
    ];
    figures("Players", counts.map(|(count, state)| (grouped(count), state)).into())
}
