//! `/spectate`: the town's latest texts, for a public room.

mod dots;
mod stage;

use figurines_core::protocol::screen::{Screen, ScreenLine};
use figurines_core::protocol::story::Bulletin;
use figurines_core::protocol::{Direction, GetTown, TownState, Update, Watch};
use figurines_live::LiveEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::{Silhouette, TownMap, credits, every, fetch, logo, qualities, tally};

const SHOWN: usize = 6;
/// However fast the town talks, the screen leaves time to read.
const PACE_MILLIS: u32 = 3_500;

pub fn page() -> AnyView {
    let screen = RwSignal::new(None::<Screen>);
    let status = RwSignal::new("Connecting…");
    let wall = RwSignal::new(Wall::default());
    let scene = Memo::new(move |_| screen.read().as_ref()?.map.clone());
    let release = Memo::new(move |_| screen.read().as_ref().map(|it| it.release));
    let town = fetch(move || {
        scene.with(|_| ());
        release.with(|_| ());
        GetTown {}
    });
    let town = town.value;
    let theme = Memo::new(move |_| town.get().map(|it| it.theme).unwrap_or_default());
    Effect::new(move || _ = figurines_live::wear(&theme.read().style));
    let map = move || {
        let town = scene.get().and(town.get())?;
        Some(view! { <TownMap town label="The town as it is now" /> })
    };
    let bulletin = Memo::new(move |_| screen.get().map(|it| it.bulletin).unwrap_or_default());
    spawn_local(figurines_live::follow(Watch::Screen, move |event| match event {
        LiveEvent::Update(Update::Screen(latest)) => {
            wall.write().keep_to(&latest.lines);
            screen.set(Some(*latest));
            status.set("");
        }
        LiveEvent::Update(_) => {
            wall.write().0.clear();
            status.set("This screen needs a spectator's link, from an admin.");
        }
        LiveEvent::Offline => status.set("Out of date. Reconnecting…"),
    }));
    every(PACE_MILLIS, move || {
        if let Some(screen) = &*screen.read_untracked() {
            wall.write().advance(&screen.lines);
        }
    });
    let line = move |(_, it): (u64, ScreenLine)| {
        let is_in = it.direction == Direction::In;
        let figurine = move || town.read().as_ref()?.figurine(it.model.as_ref()).cloned();
        view! {
            <li class:sent=is_in>
                {move || view! { <Silhouette of=figurine() /> }} <p class="who">
                    <time>{it.time.to_string()}</time>
                    {if is_in { " from " } else { " to " }}
                    <b dir="auto">{it.name}</b>
                </p> <p class="words" dir="auto">
                    {it.text}
                </p>
            </li>
        }
    };
    let clock = move || screen.read().as_ref().map(|it| it.clock);
    let caption = move || match clock()?.state {
        TownState::Open if wall.read().0.is_empty() => Some("The town is quiet."),
        TownState::Open => Some("Texts between the town and its figurines."),
        TownState::Closed => Some("The town is closed for now."),
        TownState::Ended => Some("The day is over."),
    };
    let name = move || screen.read().as_ref().map_or("Figurines".to_owned(), |it| it.town.clone());
    let staged = Memo::new(move |_| screen.read().as_ref()?.stage.clone());
    let is_a_stage = Memo::new(move |_| staged.read().is_some());
    let texts = move || {
        view! {
            <main>
                <header>
                    {map} <div class="brand">{move || logo(&theme.read())} <h1>{name}</h1></div>
                    <p class="time">{move || clock().map(|it| it.time.to_string())}</p>
                    <p>{caption}</p> {move || credits(&theme.read())} <p role="status">{status}</p>
                </header>
                {move || news(bulletin.get())}
                <ol aria-label="Texts">
                    <For each=move || wall.get().0 key=|it| it.0 children=line />
                </ol>
            </main>
        }
    };
    let stage = move || stage::view(staged, name.into_any(), map.into_any(), status);
    (move || if is_a_stage.get() { untrack(stage) } else { texts().into_any() }).into_any()
}

fn news(Bulletin { qualities: shown, vote, ending }: Bulletin) -> Option<AnyView> {
    let has_news = !shown.is_empty() || vote.is_some() || ending.is_some();
    let ending = ending.map(|name| view! { <h2 dir="auto">{name}</h2> });
    let news = view! { <aside aria-label="The story so far">{ending}{vote.map(tally)}{qualities(shown)}</aside> };
    has_news.then(|| news.into_any())
}

/// The lines that are up, oldest first.
#[derive(Clone, Default)]
struct Wall(Vec<(u64, ScreenLine)>);

impl Wall {
    /// What has been hidden goes at once. So does what the server no longer vouches for.
    fn keep_to(&mut self, lines: &[(u64, ScreenLine)]) {
        self.0.retain(|line| lines.contains(line));
        if self.0.is_empty() {
            self.0 = lines[lines.len().saturating_sub(SHOWN)..].to_vec();
        }
    }

    /// Puts up one more of the latest lines.
    fn advance(&mut self, lines: &[(u64, ScreenLine)]) {
        let shown = &mut self.0;
        let next = lines[lines.len().saturating_sub(SHOWN)..].iter().find(|line| {
            !shown.contains(line) && (shown.len() < SHOWN || shown.iter().any(|it| it.0 < line.0))
        });
        shown.extend(next.cloned());
        if shown.len() > SHOWN {
            shown.remove(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(ids: impl IntoIterator<Item = u64>) -> Vec<(u64, ScreenLine)> {
        let line = ScreenLine {
            player: Default::default(),
            name: "Ada".into(),
            model: None,
            direction: Direction::In,
            time: Default::default(),
            text: "look".into(),
        };
        ids.into_iter().map(|id| (id, line.clone())).collect()
    }

    #[test]
    fn a_flood_comes_up_one_line_at_a_time_from_among_the_latest() {
        let mut wall = Wall::default();
        wall.keep_to(&lines(1..=8));
        assert_eq!(wall.0, lines(3..=8));
        wall.keep_to(&lines(1..=30));
        wall.advance(&lines(1..=30));
        assert_eq!(wall.0, lines([4, 5, 6, 7, 8, 25]));
    }

    #[test]
    fn a_hidden_line_goes_at_once() {
        let mut wall = Wall(lines(1..=3));
        wall.keep_to(&lines([1, 3, 4]));
        assert_eq!(wall.0, lines([1, 3]));
    }
}
