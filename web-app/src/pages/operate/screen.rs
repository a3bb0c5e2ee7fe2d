//! Deciding what the spectator screen shows.

use figurines_core::protocol::Direction;
use figurines_core::protocol::screen::{
    ApproveFirst, Clearance, GetModeration, Moderate, Moderation, ScreenLine,
};
use leptos::prelude::*;

use super::layout::Heading;
use crate::ui::{Bound, Button, Outcome, Task, Tick, titled, watch};

pub fn page() -> impl IntoView {
    view! {
        <Heading title="Spectator screen" />
        {watch(|| GetModeration {}).show(lines)}
    }
}

fn lines(moderation: Memo<Moderation>) -> impl IntoView {
    let task = Task::default();
    let all_wait = Memo::new(move |_| moderation.read().approves_everything);
    let approve_first = move |everything| task.run(|_| ApproveFirst { everything }, drop);
    let approve_first = Bound::new(move || all_wait.get(), approve_first);
    // Rows that slid under a finger would get the wrong line approved, so new ones wait.
    let newest = move || moderation.read().lines.iter().map(|it| it.0).max().unwrap_or(0);
    let up_to = RwSignal::new(untrack(newest));
    let fresh = move || moderation.read().lines.iter().filter(|it| it.0 > up_to.get()).count();
    let newer = move || format!("Newer lines ({})", fresh());
    let catch_up = move || up_to.set(newest());
    let listed = Memo::new(move |_| {
        up_to.track();
        moderation.get_untracked().lines
    });
    let row = move |(line, it, clearance): (u64, ScreenLine, Clearance)| {
        let clearance = RwSignal::new(clearance);
        let state = move || State::of(clearance.get(), all_wait.get());
        let decide = move |decision| {
            let show = decision == Clearance::Approved;
            task.run(|_| Moderate { line, show }, move |()| _ = clearance.try_set(decision));
        };
        let show = move || decide(Clearance::Approved);
        let hide = move || decide(Clearance::Hidden);
        let way = if it.direction == Direction::In { "From" } else { "To" };
        view! {
            <li>
                <div>
                    <span class="tag" class:report=move || state() == State::Flagged>
                        {move || format!("{:?}", state())}
                    </span>
                    <span class="what whole">{titled(format!("{way} {}", it.name), it.text)}</span>
                    <Button label="Show" hidden=move || state() == State::Shown on_click=show />
                    <Button label="Hide" hidden=move || state() == State::Hidden on_click=hide />
                </div>
            </li>
        }
    };
    view! {
        <div class="heading">
            <div class="what">
                <Tick label="Approve every line first" value=approve_first />
            </div>
            <Button label=newer disabled=move || fresh() == 0 on_click=catch_up />
        </div>
        <Outcome task />
        <p class="empty" hidden=move || !listed.read().is_empty()>
            "There are no lines. Only the texts of players who agreed to it come here."
        </p>
        <ul class="rows">
            <For each=move || listed.get() key=|it| (it.0, it.2) children=row />
        </ul>
    }
}

/// A row's tag shows its name.
#[derive(Debug, PartialEq)]
enum State {
    Shown,
    Waiting,
    Flagged,
    Hidden,
}

impl State {
    fn of(clearance: Clearance, all_wait: bool) -> Self {
        match clearance {
            Clearance::Unflagged if all_wait => Self::Waiting,
            Clearance::Unflagged | Clearance::Approved => Self::Shown,
            Clearance::Flagged => Self::Flagged,
            Clearance::Hidden => Self::Hidden,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approving_everything_first_holds_back_only_what_nobody_has_decided_on() {
        assert_eq!(State::of(Clearance::Unflagged, false), State::Shown);
        assert_eq!(State::of(Clearance::Unflagged, true), State::Waiting);
        assert_eq!(State::of(Clearance::Approved, true), State::Shown);
        assert_eq!(State::of(Clearance::Flagged, false), State::Flagged);
    }
}
