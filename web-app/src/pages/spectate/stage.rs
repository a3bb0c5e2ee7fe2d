//! The screen as a stage: the question, the teams, and how things stand.

use figurines_core::protocol::stage::{Answer, Progress, StageView, Team, WayIn};
use leptos::prelude::*;

use super::dots::{Flocks, HEIGHT, WIDTH};
use crate::ui::{Qr, Silhouette, countdown};

pub fn view(
    staged: Memo<Option<StageView>>,
    title: AnyView,
    map: AnyView,
    status: RwSignal<&'static str>,
) -> AnyView {
    fn part<T: Default + PartialEq + Send + Sync + 'static>(
        staged: Memo<Option<StageView>>,
        of: fn(&StageView) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| staged.read().as_ref().map(of).unwrap_or_default())
    }
    let progress = part(staged, |it| Some(it.progress));
    let is = move |wanted| progress.get() == Some(wanted);
    let question = part(staged, |it| it.question.clone());
    let words = part(staged, |it| match (&it.question, &it.way_in) {
        (Some(question), _) => Some(question.words.clone()),
        (_, Some(way_in)) if it.progress == Progress::Waiting => Some(way_in.call.clone()),
        _ => it.caption.clone(),
    });
    let by_text = part(staged, |it| {
        let WayIn { by_text, number, .. } =
            it.way_in.clone().filter(|_| it.progress == Progress::Waiting)?;
        Some(format!("{} {}", by_text?, number?))
    });
    let answers =
        part(staged, |it| it.question.as_ref().map(|it| it.answers.clone()).unwrap_or_default());
    let teams = part(staged, |it| it.teams.clone());
    let history = part(staged, |it| it.history.clone());
    let way_in = part(staged, |it| it.way_in.clone().filter(|_| it.progress != Progress::Over));
    let (told, cues, players) = (
        part(staged, |it| it.told),
        part(staged, |it| it.cues.clone()),
        part(staged, |it| it.players),
    );
    let standing = part(staged, |it| (it.gauge.clone(), it.collection.clone(), it.scores.clone()));
    let cue = move |at: u32| {
        view! {
            <i
                class:past=move || at <= told.get()
                style:left=format!("{}%", f64::from(at) / 10.0)
            ></i>
        }
    };
    view! {
        <main
            class="stage"
            class:waits=move || is(Progress::Waiting)
            class:paused=move || is(Progress::Paused)
            class:over=move || is(Progress::Over)
        >
            <header>
                <h1>{title}</h1>
                <div
                    class="cues"
                    role="progressbar"
                    aria-label="How far along it is"
                    aria-valuenow=move || told.get() / 10
                >
                    <b style:width=move || format!("{}%", f64::from(told.get()) / 10.0)></b>
                    {move || cues.get().into_iter().map(cue).collect_view()}
                </div>
                <p role="status">{status}</p>
            </header>
            <section class="call" aria-live="polite">
                {move || words.get().map(|it| view! { <h2 dir="auto">{it}</h2> })}
                {move || by_text.get().map(|it| view! { <p dir="auto">{it}</p> })}
                <ul class="answers">
                    {move || answers.get().into_iter().map(answer).collect_view()}
                </ul>
                {countdown(question.into(), Signal::derive(move || is(Progress::Running)))}
            </section>
            {flocks(teams, Signal::derive(move || is(Progress::Over)))}
            {move || (!history.read().is_empty()).then(|| stream(history.get(), &teams.read()))}
            {map}
            {move || figures(standing.get())}
            {move || way_in.get().map(|it| door(it, players))}
        </main>
    }
    .into_any()
}

fn answer(Answer { command, label, votes }: Answer) -> impl IntoView {
    view! {
        <li>
            <kbd>{command}</kbd>
            <span dir="auto">{label}" "<b>{votes}</b></span>
        </li>
    }
}

fn door(WayIn { call, address, code, number, .. }: WayIn, players: Memo<u32>) -> impl IntoView {
    view! {
        <footer>
            <Qr code label=call />
            <p>{address}</p>
            <p>{number}</p>
            <p class="present">
                <Silhouette of=None />
                {players}
            </p>
        </footer>
    }
}

fn flocks(teams: Memo<Vec<Team>>, are_one: Signal<bool>) -> impl IntoView {
    let flocks = Memo::new(move |before: Option<&Flocks>| {
        let mut flocks = before.cloned().unwrap_or_default();
        flocks.fit(&Vec::from_iter(teams.read().iter().map(|it| it.size)));
        flocks
    });
    let dots = Memo::new(move |_| flocks.read().dots(are_one.get()));
    let radius = Memo::new(move |_| flocks.read().radius());
    let dot = move |nth: usize| {
        let own = Memo::new(move |_| dots.read().get(nth).copied().flatten());
        view! {
            <circle
                r=move || own.get().map_or(0.0, |_| radius.get())
                style:fill=move || {
                    teams.read_untracked().get(own.get()?.team).map(|it| it.colour.to_string())
                }
                style:transform=move || {
                    own.get().map(|it| format!("translate({:.1}px, {:.1}px)", it.at[0], it.at[1]))
                }
            />
        }
    };
    let name = |Team { name, colour, size, meaning }| {
        view! {
            <li style=("--team", colour.to_string())>
                <span>{name}" "<b>{size}</b></span>
                <i dir="auto">{meaning}</i>
            </li>
        }
    };
    view! {
        <section class="teams" hidden=move || teams.read().is_empty()>
            <svg
                viewBox=move || {
                    if are_one.get() {
                        format!("{} 0 {HEIGHT} {HEIGHT}", (WIDTH - HEIGHT) / 2.0)
                    } else {
                        format!("0 0 {WIDTH} {HEIGHT}")
                    }
                }
                aria-hidden="true"
            >
                <For each=move || 0..dots.read().len() key=|it| *it children=dot />
            </svg>
            <ul>{move || teams.get().into_iter().map(name).collect_view()}</ul>
        </section>
    }
}

/// Each team as a band, whose depth is its share from question to question.
fn stream(mut history: Vec<Vec<u32>>, teams: &[Team]) -> impl IntoView + use<> {
    history.push(teams.iter().map(|it| it.size).collect());
    let last = history.len() - 1;
    let edge = |team: usize, at: usize| {
        let sizes = &history[at];
        100.0 * f64::from(sizes.iter().take(team).sum::<u32>())
            / f64::from(sizes.iter().sum::<u32>().max(1))
    };
    let band = |(nth, team): (usize, &Team)| {
        let curve = |team: usize, from: usize, to: usize| {
            let middle = (from + to) as f64 / 2.0;
            format!("C{middle} {:.1} {middle} {1:.1} {to} {1:.1}", edge(team, from), edge(team, to))
        };
        let top = String::from_iter((0..last).map(|at| curve(nth, at, at + 1)));
        let bottom = String::from_iter((0..last).rev().map(|at| curve(nth + 1, at + 1, at)));
        let path = format!("M0 {:.1}{top}V{:.1}{bottom}Z", edge(nth, 0), edge(nth + 1, last));
        view! { <path d=path style:fill=team.colour.to_string() /> }
    };
    view! {
        <svg
            class="stream"
            viewBox=format!("0 0 {last} 100")
            preserveAspectRatio="none"
            role="img"
            aria-label="How the teams grew and shrank"
        >
            {teams.iter().enumerate().map(band).collect_view()}
        </svg>
    }
}

type Labelled<T> = Option<(String, T)>;
type Standing = (Labelled<u32>, Labelled<Vec<(String, bool)>>, Labelled<Vec<(String, i64)>>);

fn figures((gauge, collection, scores): Standing) -> impl IntoView {
    let gauge = gauge.map(|(label, percent)| {
        view! {
            <h3>{label}" "<b>{percent}"%"</b></h3>
            <div class="gauge" class:low=percent <= 20>
                <b style:width=format!("{percent}%")></b>
            </div>
        }
    });
    let collection = collection.map(|(label, words)| {
        let count = format!("{} / {}", words.iter().filter(|it| it.1).count(), words.len());
        let words = words.into_iter().map(
            |(word, is_had)| view! { <li class:had=is_had>{is_had.then_some("✓ ")}{word}</li> },
        );
        view! {
            <h3>{label}" "<b>{count}</b></h3>
            <ul class="collection">{words.collect_view()}</ul>
        }
    });
    let scores = scores.filter(|it| !it.1.is_empty()).map(|(label, lines)| {
        let lines =
            lines.into_iter().map(|(name, score)| view! { <li>{name}" "<b>{score}</b></li> });
        view! {
            <h3>{label}</h3>
            <ul class="scores">{lines.collect_view()}</ul>
        }
    });
    view! { <section class="standing">{gauge}{collection}{scores}</section> }
}
