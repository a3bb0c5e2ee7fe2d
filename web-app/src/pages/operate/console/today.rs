//! The day at a glance, and the one list of what needs a person.

use figurines_core::protocol::console::{GetToday, StatusCounts};
use figurines_core::protocol::figures::grouped;
use leptos::prelude::*;

use super::{day, holds, hosting};
use crate::pages::operate::layout::{Heading, figures};
use crate::pages::operate::moderation::{duty, needs};
use crate::pages::operate::texts::unsent;
use crate::pages::operate::venue::{Console, console};
use crate::ui::{LinkButton, ticker, watch};

pub fn page() -> impl IntoView {
    // The clocks move even when nothing happens.
    let ticks = ticker(10_000);
    let today = watch(move || {
        ticks.track();
        GetToday {}
    });
    let body = today.show(|today| {
        let glance = Memo::new(move |_| today.read().glance.clone());
        let is_hosted = Memo::new(move |_| glance.read().hosted.is_some());
        let is_held = Memo::new(move |_| today.read().jump.is_some());
        view! {
            {holds::troubles(today)}
            {unfinished()}
            {move || {
                if is_hosted.get() {
                    untrack(|| hosting::panel(glance).into_any())
                } else {
                    untrack(|| day::panel(glance, is_held).into_any())
                }
            }}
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

fn unfinished() -> impl IntoView {
    let Console { venue, is_admin, .. } = console();
    move || {
        (is_admin && venue.read().is_new).then(|| {
            view! {
                <div class="notice heading">
                    <p class="what whole">"This run has not been set up yet."</p>
                    <LinkButton label="Set it up" class="primary" href="/operate/set-up" />
                </div>
            }
        })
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
