//! Deciding what the spectator screen shows.

use figurines_core::protocol::Direction;
use figurines_core::protocol::screen::{
    ApproveFirst, Clearance, GetModeration, Moderate, Moderation, ScreenLine,
};
use leptos::prelude::*;

use super::layout::Heading;
use crate::ui::{Bound, Button, Outcome, Task, Tick, titled, watch};

pub fn page() -> impl IntoView {
    let up_to = RwSignal::new(None);
    view! {
        <Heading title="Spectator screen" />
        {watch(move || GetModeration {
                up_to: up_to.get(),
            })
            .show(move |it| lines(it, up_to))}
    }
}

/// Rows that slid under a finger would get the wrong line approved. So new ones wait, and each row
/// keeps its place while its state follows the server's.
fn lines(moderation: Memo<Moderation>, up_to: RwSignal<Option<u64>>) -> impl IntoView {
    let task = Task::default();
    let all_wait = Memo::new(move |_| moderation.read().approves_everything);
    let approve_first = move |everything| task.run(|_| ApproveFirst { everything }, drop);
    let approve_first = Bound::new(move || all_wait.get(), approve_first);
    let order = RwSignal::new(Vec::new());
    Effect::new(move || {
        let Moderation { lines, newer, .. } = moderation.get();
        let mut ids = Vec::from_iter(lines.iter().map(|it| it.0));
        if up_to.get_untracked().is_none() && newer == 0 {
            up_to.set(ids.iter().copied().max());
            order.set(ids);
        } else if ids.is_empty() {
            up_to.set(None);
        } else {
            ids.retain(|it| !order.read_untracked().contains(it));
            order.write().extend(ids);
        }
    });
    let fresh = move || moderation.read().newer;
    let newer = move || format!("Newer lines ({})", fresh());
    let catch_up = move || up_to.set(None);
    let find = move |id| moderation.read().lines.iter().find(|it| it.0 == id).cloned();
    let listed = Memo::new(move |_| Vec::from_iter(order.get().into_iter().filter_map(find)));
    let row = move |(line, it, first): (u64, ScreenLine, Clearance)| {
        let state = move || State::of(find(line).map_or(first, |it| it.2), all_wait.get());
        let show = move || task.run(|_| Moderate { line, show: true }, drop);
        let hide = move || task.run(|_| Moderate { line, show: false }, drop);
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
            <For each=move || listed.get() key=|it| it.0 children=row />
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
