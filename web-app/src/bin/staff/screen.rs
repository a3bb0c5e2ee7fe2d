//! Deciding what the spectator screen shows.

use figurines_core::api::Direction;
use figurines_core::api::screen::{ApproveFirst, Clearance, GetModeration, Moderate, ScreenLine};
use figurines_web::forms::{Bound, Outcome, Tick};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::Heading;

pub fn page() -> AnyView {
    let body = watch(|| GetModeration {}).show(|moderation| {
        let (task, everything) = (Task::default(), Memo::new(move |_| moderation.read().approves_everything));
        // Rows that slid under a finger would get the wrong line approved, so new ones wait to be asked for.
        let newest = move || moderation.read().lines.iter().map(|it| it.0).max().unwrap_or(0);
        let up_to = RwSignal::new(untrack(newest));
        let fresh = move || moderation.read().lines.iter().filter(|it| it.0 > up_to.get()).count();
        let listed = Memo::new(move |_| {
            up_to.track();
            moderation.get_untracked().lines
        });
        let row = move |(line, it, clearance): (u64, ScreenLine, Clearance)| {
            let clearance = RwSignal::new(clearance);
            let is_shown = move || clearance.get() == Clearance::Approved || (clearance.get() == Clearance::Unflagged && !everything.get());
            let decide = move |show| {
                task.run(|_| Moderate { line, show }, move |()| _ = clearance.try_set(if show { Clearance::Approved } else { Clearance::Hidden }));
            };
            let state = move || match clearance.get() {
                Clearance::Hidden => "Hidden",
                Clearance::Flagged => "Flagged",
                _ if is_shown() => "Shown",
                _ => "Waiting",
            };
            view! {
                <li><div>
                    <span class="tag" class:report=move || clearance.get() == Clearance::Flagged>{state}</span>
                    <span class="what whole"><b dir="auto">{if it.direction == Direction::In { "From " } else { "To " }} {it.name}</b> " " <span dir="auto">{it.text}</span></span>
                    <button hidden=is_shown on:click=move |_| decide(true)>"Show"</button>
                    <button hidden=move || clearance.get() == Clearance::Hidden on:click=move |_| decide(false)>"Hide"</button>
                </div></li>
            }
        };
        view! {
            <div class="heading">
                <div class="what"><Tick label="Approve every line first" value=Bound::new(move || everything.get(), move |everything| task.run(|_| ApproveFirst { everything }, drop)) /></div>
                <button disabled=move || fresh() == 0 on:click=move |_| up_to.set(newest())>{move || format!("Newer lines ({})", fresh())}</button>
            </div>
            <Outcome task />
            <p class="empty" hidden=move || !listed.read().is_empty()>"There are no lines. Only the texts of players who agreed to it come here."</p>
            <ul class="rows"><For each=move || listed.get() key=|it| (it.0, it.2) children=row /></ul>
        }
    });
    view! { <Heading title="Spectator screen" /> {body} }.into_any()
}
