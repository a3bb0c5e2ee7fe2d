//! Bringing the table up to date.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{Edge, Point, Segment, TIME_A_MOVE};
use figurines_core::protocol::figures::{counted, grouped, roughly};
use figurines_core::protocol::table::{BatchView, Command, Control, Direct, MoveView, Named};
use figurines_core::town::Millimetres;
use leptos::prelude::*;

use crate::pages::operate::venue::console;
use crate::ui::{Button, Confirmed, Outcome, Pick, Silhouette, Task, TownMap, or_none, titled};

pub fn panel(control: Memo<Control>) -> impl IntoView {
    let task = Task::default();
    let direct =
        Callback::new(move |it: Command| task.run(|_| Direct { command: it.clone() }, drop));
    let batch = Memo::new(move |_| control.read().batch.clone());
    let is_updating = Memo::new(move |_| batch.read().is_some());
    let work = move || match is_updating.get().then(|| batch.get_untracked()).flatten() {
        Some(first) => {
            let shown = Memo::new(move |_| batch.get().unwrap_or_else(|| first.clone()));
            untrack(|| update(shown, direct))
        }
        None => untrack(|| preview(control, direct)),
    };
    view! {
        {work}
        <Outcome task />
    }
}

fn time_for(moves: u32) -> String {
    roughly(TIME_A_MOVE.share(moves, 1))
}

fn preview(control: Memo<Control>, direct: Callback<Command>) -> AnyView {
    let waiting = move || control.read().waiting;
    let minutes = RwSignal::new(None);
    let lengths = [5, 10, 15, 20, 30, 45].map(|it| (it, format!("{it} minutes")));
    let options = or_none("As long as it takes", lengths);
    let title =
        move || if waiting() == 0 { "Up to date".into() } else { counted(waiting(), "move") };
    let advice = move || {
        let order = "With less time, newcomers and those who have waited longest go first.";
        (waiting() > 0).then(|| format!("About {} for one person. {order}", time_for(waiting())))
    };
    let start = move || direct.run(Command::Start { minutes: minutes.get() });
    view! {
        <section class="day" aria-label="The next update">
            <div class="state" class:open=move || waiting() == 0>
                <h2>{title}</h2>
                <p>{advice}</p>
            </div>
            <p class="clock">
                <b>{move || grouped(control.read().standing)}</b>
                "on the table"
            </p>
            <div class="buttons form inline" hidden=move || waiting() == 0>
                <Pick label="The time that you have" options value=minutes />
                <Button label="Start an update" class="primary" on_click=start />
            </div>
        </section>
    }
    .into_any()
}

fn update(shown: Memo<BatchView>, direct: Callback<Command>) -> AnyView {
    let town = console().town();
    let table = town.map.size;
    let update = move || shown.read().update;
    let batch = move || shown.read().batch;
    let batches = move || shown.read().batches;
    let left = move || shown.read().total - shown.read().done;
    let is_done = move || shown.read().moves.iter().all(|it| it.is_done);
    let mark = Callback::new(move |(player, done)| {
        direct.run(Command::Mark { update: update(), player, done });
    });
    let mark_batch = move |_| {
        direct.run(Command::MarkBatch { update: update(), batch: batch(), done: !is_done() });
    };
    let show = move |batch| direct.run(Command::Show { update: update(), batch });
    let previous = move || show(batch().saturating_sub(1));
    let next = move || show(batch() + 1);
    let finish = move || direct.run(Command::Finish { update: update() });
    let finish_early = move || {
        let moves = move || counted(left(), "move");
        let rest = move || format!("What is not done ({}) carries over to the next one.", moves());
        view! {
            <Confirmed label="Finish…" question="Finish this update?" yes="Finish" on_yes=finish>
                <p>{rest}</p>
            </Confirmed>
        }
    };
    let key = |it: &MoveView| (it.figurine.player, it.is_done);
    let heading = move || format!("Batch {} of {}", batch() + 1, batches());
    view! {
        <section class="update" aria-label="The update">
            <div class="form">
                <h2 aria-live="polite">{heading}</h2>
                <p>{move || next_step(shown.read().edge, left())}</p>
                <button class:primary=move || !is_done() on:click=mark_batch>
                    {move || if is_done() { "Undo this batch" } else { "This batch is done" }}
                </button>
                <div class="pair">
                    <Button label="Previous" disabled=move || batch() == 0 on_click=previous />
                    <Button label="Next" disabled=move || batch() + 1 == batches() on_click=next />
                </div>
                <TownMap town label="The same moves, on the map">
                    {move || arrows(&shown.read(), table)}
                </TownMap>
                <Show when=move || left() == 0 fallback=finish_early>
                    <Button label="Finish" class="primary" on_click=finish />
                </Show>
            </div>
            <ul class="rows">
                <For each=move || shown.get().moves key=key children=move |it| row(it, mark) />
            </ul>
        </section>
    }
    .into_any()
}

fn next_step(edge: Edge, left: u32) -> String {
    let edge = format!("{edge:?}").to_lowercase();
    let moves = counted(left, "move");
    match left {
        0 => "All the moves are done. Press Finish.".to_owned(),
        _ => format!("Stand at the {edge} edge. {moves} left, about {}.", time_for(left)),
    }
}

fn arrows(shown: &BatchView, table: Millimetres) -> impl IntoView + use<> {
    let [a, b] = [Point::default(), table.into()].map(|corner| shown.edge.foot(corner, table));
    let arrows = shown.moves.iter().filter(|it| !it.is_done).map(|it| {
        let Segment { from, to } = it.path;
        view! {
            <line class="way" x1=from.x y1=from.y x2=to.x y2=to.y />
            <circle class="goal" cx=to.x cy=to.y r="24" />
        }
    });
    view! {
        <line class="rim" x1=a.x y1=a.y x2=b.x y2=b.y />
        {arrows.collect_view()}
    }
}

fn row(step: MoveView, mark: Callback<(PlayerId, bool)>) -> impl IntoView {
    let MoveView { figurine, from, to, is_done, .. } = step;
    let console = console();
    let Named { player, name, description, model } = figurine;
    let from = from.map_or("New".to_owned(), |at| console.label(&at));
    let to = to.map_or("off the table".to_owned(), |at| console.label(&at));
    let deed = if is_done { "Undo" } else { "Done" };
    let toggle = move |_| mark.run((player, !is_done));
    view! {
        <li class:moved=is_done>
            <div>
                <Silhouette of=console.figurine(model.as_ref()) />
                <span class="what">
                    {titled(format!("{player} {name}"), description)}<br />{from} " → " {to}
                </span>
                <button aria-label=format!("{deed}: {name}") on:click=toggle>
                    {deed}
                </button>
            </div>
        </li>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_step_names_the_edge_until_all_is_done() {
        assert!(
            next_step(Edge::North, 12)
                .starts_with("Stand at the north edge. 12 moves left, about ")
        );
        assert_eq!(next_step(Edge::North, 0), "All the moves are done. Press Finish.");
    }
}
