//! `/spectate`: the town's latest texts, for a public room.

use figurines_core::api::screen::{Screen, ScreenLine};
use figurines_core::api::{Direction, GetTown, TownState, Update, Watch};
use figurines_live::Signal as Live;
use figurines_web::browser::every;
use figurines_web::pictures::Silhouette;
use figurines_web::remote::fetch;
use leptos::prelude::*;
use leptos::task::spawn_local;

const SHOWN: usize = 6;
/// However fast the town talks, the screen leaves time to read.
const PACE_MILLIS: u32 = 3_500;

fn main() {
    figurines_web::start(page);
}

fn page() -> AnyView {
    let (screen, status) = (RwSignal::new(None::<Screen>), RwSignal::new("Connecting…"));
    let (shown, town) =
        (RwSignal::new(Vec::<(u64, ScreenLine)>::new()), fetch(|| GetTown {}).value);
    spawn_local(figurines_live::follow(Watch::Screen, move |signal| match signal {
        Live::Update(Update::Screen(latest)) => {
            // What has been hidden goes at once. So does what the server no longer vouches for.
            shown.write().retain(|line| latest.lines.contains(line));
            if shown.read_untracked().is_empty() {
                shown.set(latest.lines[latest.lines.len().saturating_sub(SHOWN)..].to_vec());
            }
            screen.set(Some(latest));
            status.set("");
        }
        Live::Update(_) => {
            shown.write().clear();
            status.set("This screen needs a spectator's link, from an admin.");
        }
        Live::Offline => status.set("Out of date. Reconnecting…"),
    }));
    every(PACE_MILLIS, move || {
        let (lines, mut shown) =
            (screen.get_untracked().map(|it| it.lines).unwrap_or_default(), shown.write());
        let latest = &lines[lines.len().saturating_sub(SHOWN)..];
        let next = latest.iter().find(|line| {
            !shown.contains(line) && (shown.len() < SHOWN || shown.iter().any(|it| it.0 < line.0))
        });
        shown.extend(next.cloned());
        if shown.len() > SHOWN {
            shown.remove(0);
        }
    });
    let line = move |(_, it): (u64, ScreenLine)| {
        let is_in = it.direction == Direction::In;
        view! {
            <li class:sent=is_in>
                {move || view! { <Silhouette of=town.read().as_ref().and_then(|town| town.figurine(it.model.as_ref())).cloned() /> }}
                <p class="who"><time>{it.time.to_string()}</time> {if is_in { " from " } else { " to " }} <b dir="auto">{it.name}</b></p>
                <p class="words" dir="auto">{it.text}</p>
            </li>
        }
    };
    let clock = move || screen.read().as_ref().map(|it| it.clock);
    view! {
        <main>
            <header>
                <h1>{move || screen.read().as_ref().map_or("Figurines".to_owned(), |it| it.town.clone())}</h1>
                <p class="time">{move || clock().map(|it| it.time.to_string())}</p>
                <p>{move || match clock()?.state {
                    TownState::Open if shown.read().is_empty() => Some("The town is quiet."),
                    TownState::Open => Some("Texts between the town and its figurines."),
                    TownState::Closed => Some("The town is closed for now."),
                    TownState::Ended => Some("The day is over."),
                }}</p>
                <p role="status">{status}</p>
            </header>
            <ol aria-label="Texts"><For each=move || shown.get() key=|it| it.0 children=line /></ol>
        </main>
    }
    .into_any()
}
