//! Bringing the table up to date.

use figurines_core::api::board::{BatchView, Command, Control, Direct, GetControl, MoveView};
use figurines_core::board::{Point, TIME_A_MOVE};
use figurines_core::figures::{counted, grouped, roughly};
use figurines_core::ids::DestinationId;
use figurines_web::forms::{Confirmed, Outcome, Pick};
use figurines_web::pictures::{Silhouette, TownMap};
use figurines_web::remote::watch;
use figurines_web::task::Task;
use leptos::prelude::*;

use crate::{Heading, console, projection};

pub fn page() -> AnyView {
    let body = watch(|| GetControl {}).show(|control| {
        let (task, batch) = (Task::default(), Memo::new(move |_| control.read().batch.clone()));
        let direct = Callback::new(move |command: Command| task.run(|_| Direct { command: command.clone() }, drop));
        let is_updating = Memo::new(move |_| batch.read().is_some());
        let work = move || match is_updating.get().then(|| batch.get_untracked()).flatten() {
            Some(first) => untrack(|| update(Memo::new(move |_| batch.get().unwrap_or_else(|| first.clone())), direct)),
            None => untrack(|| preview(control, direct)),
        };
        view! { {work} <Outcome task /> {projection::spotlight(control)} {projection::look(control)} }
    });
    view! { <Heading title="Board"><a class="button" href="/plan.svg" download="plan.svg">"The table's plan"</a></Heading> {body} }.into_any()
}

fn time_for(moves: u32) -> String {
    roughly(TIME_A_MOVE.share(moves, 1))
}

fn preview(control: Memo<Control>, direct: Callback<Command>) -> AnyView {
    let (waiting, minutes) = (move || control.read().waiting, RwSignal::new(None));
    let lengths = [5, 10, 15, 20, 30, 45].map(|it| (Some(it), format!("{it} minutes")));
    view! {
        <section class="day" aria-label="The next update">
            <div class="state" class:open=move || waiting() == 0>
                <h2>{move || if waiting() == 0 { "Up to date".to_owned() } else { counted(waiting(), "move") }}</h2>
                <p>{move || (waiting() > 0).then(|| format!("About {} for one person. With less time, newcomers and those who have waited longest go first.", time_for(waiting())))}</p>
            </div>
            <p class="clock"><b>{move || grouped(control.read().standing)}</b>"on the table"</p>
            <div class="buttons form inline" hidden=move || waiting() == 0>
                <Pick label="The time that you have" options=[(None, "As long as it takes".to_owned())].into_iter().chain(lengths).collect() value=minutes />
                <button class="primary" on:click=move |_| direct.run(Command::Start { minutes: minutes.get() })>"Start an update"</button>
            </div>
        </section>
    }
    .into_any()
}

fn update(shown: Memo<BatchView>, direct: Callback<Command>) -> AnyView {
    let (town, at) = (StoredValue::new(console().venue.get_untracked().town), move || {
        (shown.read().update, shown.read().batch)
    });
    let row = move |it: MoveView| {
        let place = |at: &Option<DestinationId>| {
            at.as_ref()
                .map_or("off the table".to_owned(), |at| town.read_value().label(at).to_owned())
        };
        let (player, done) = (it.figurine.player, !it.is_done);
        view! {
            <li class:moved=it.is_done>
                <div>
                    <Silhouette of=town.read_value().figurine(it.figurine.model.as_ref()).cloned() />
                    <span class="what">
                        <b dir="auto">{format!("{player} {}", it.figurine.name)}</b> " " <span dir="auto">{it.figurine.description}</span><br />
                        {if it.from.is_some() { place(&it.from) } else { "New".to_owned() }} " → " {place(&it.to)}
                    </span>
                    <button aria-label=format!("{}: {}", if done { "Done" } else { "Undo" }, it.figurine.name)
                        on:click=move |_| direct.run(Command::Mark { update: at().0, player, done })>{if done { "Done" } else { "Undo" }}</button>
                </div>
            </li>
        }
    };
    let drawing = move || {
        let (shown, size) = (shown.get(), town.read_value().map.size);
        let [a, b] = [Point::default(), size.into()].map(|corner| shown.edge.foot(corner, size));
        let arrows = shown.moves.iter().filter(|it| !it.is_done).map(|MoveView { path, .. }| {
            view! { <line class="way" x1=path.from.x y1=path.from.y x2=path.to.x y2=path.to.y /><circle class="goal" cx=path.to.x cy=path.to.y r="24" /> }
        });
        view! { <line class="rim" x1=a.x y1=a.y x2=b.x y2=b.y /> {arrows.collect_view()} }
    };
    let (is_done, left) = (
        move || shown.read().moves.iter().all(|it| it.is_done),
        move || shown.read().total - shown.read().done,
    );
    let next_step = move || match left() {
        0 => "All the moves are done. Press Finish.".to_owned(),
        left => {
            let edge = format!("{:?}", shown.read().edge).to_lowercase();
            format!(
                "Stand at the {edge} edge. {} left, about {}.",
                counted(left, "move"),
                time_for(left)
            )
        }
    };
    let show = move |batch| direct.run(Command::Show { update: at().0, batch });
    let finish = move || direct.run(Command::Finish { update: at().0 });
    view! {
        <section class="update" aria-label="The update">
            <div class="form">
                <h2 aria-live="polite">{move || format!("Batch {} of {}", at().1 + 1, shown.read().batches)}</h2>
                <p>{next_step}</p>
                <button class:primary=move || !is_done() on:click=move |_| direct.run(Command::MarkBatch { update: at().0, batch: at().1, done: !is_done() })>
                    {move || if is_done() { "Undo this batch" } else { "This batch is done" }}
                </button>
                <div class="pair">
                    <button disabled=move || at().1 == 0 on:click=move |_| show(at().1.saturating_sub(1))>"Previous"</button>
                    <button disabled=move || at().1 + 1 == shown.read().batches on:click=move |_| show(at().1 + 1)>"Next"</button>
                </div>
                <TownMap town=town.get_value() label="The same moves, on the map">{drawing}</TownMap>
                <Show when=move || left() == 0 fallback=move || view! {
                    <Confirmed label="Finish…" question="Finish this update?" yes="Finish" on_yes=finish>
                        <p>{move || format!("What is not done ({}) carries over to the next one.", counted(left(), "move"))}</p>
                    </Confirmed>
                }>
                    <button class="primary" on:click=move |_| finish()>"Finish"</button>
                </Show>
            </div>
            <ul class="rows"><For each=move || shown.get().moves key=|it| (it.figurine.player, it.is_done) children=row /></ul>
        </section>
    }
    .into_any()
}
