//! The town at the time cursor: what is open, and what is happening.

use figurines_core::ids::DestinationId;
use figurines_core::tools::studio::timeline::{BarKind, Minute, Timeline};
use figurines_core::town::draft::Key;
use leptos::prelude::*;

use super::items::links;
use super::map;
use super::state::Studio;
use crate::ui::TownMap;

#[derive(Default, PartialEq)]
struct Moment {
    places: Vec<Scene>,
    /// All that is in scope, events first.
    keys: Vec<Key>,
}

#[derive(PartialEq)]
struct Scene {
    place: DestinationId,
    is_shut: bool,
    in_scope: usize,
}

impl Moment {
    fn of(timeline: &Timeline, at: Minute) -> Self {
        let Self { mut places, mut keys } = Self::default();
        for row in &timeline.rows {
            let bars = row.bars.iter().filter(|it| (it.from..it.to.max(it.from + 1)).contains(&at));
            let is_shut = bars.clone().any(|it| it.is_shut);
            let happening = bars.filter(|it| it.kind != BarKind::Ground);
            keys.extend(happening.clone().map(|it| it.id.key.clone()));
            let place = row.place.as_str().into();
            places.push(Scene { place, is_shut, in_scope: happening.count() });
        }
        keys.sort_by_key(|key| (key.kind() != "event", key.clone()));
        keys.dedup();
        Self { places, keys }
    }

    fn summary(&self) -> String {
        let shut = self.places.iter().filter(|it| it.is_shut).count();
        format!("{} in scope, ringed. {shut} shut, faded.", self.keys.len())
    }
}

pub fn view(studio: Studio) -> AnyView {
    let Studio { draft, cursor, .. } = studio;
    let town = Memo::new(move |_| map::town(&draft.read()));
    let timeline = Memo::new(move |_| Timeline::of(&draft.read(), |_, _| true));
    let moment = Memo::new(move |_| Moment::of(&timeline.read(), cursor.get()));
    let mark = move |it: &Scene| {
        let [x, y] = town.read().map.footprint(&it.place)?.at;
        let radius = 60 + 14 * it.in_scope.min(5);
        let fade = it.is_shut.then(|| view! { <circle class="shut" cx=x cy=y r="78" /> });
        let ring = (it.in_scope > 0).then(|| view! { <circle class="here" cx=x cy=y r=radius /> });
        Some((fade, ring).into_any())
    };
    let marks = move || moment.read().places.iter().filter_map(mark).collect_view();
    let map = move || {
        view! {
            <TownMap town=town.get() label="The town at this moment">
                {marks}
            </TownMap>
        }
    };
    let time = move || timeline.read().face(cursor.get());
    view! {
        <header>
            <h2>{time}</h2>
            <p class="hint">{move || moment.read().summary()}</p>
        </header>
        <input
            type="range"
            aria-label="The time cursor"
            min="0"
            max=move || timeline.read().length() - 1
            aria-valuetext=time
            prop:value=move || cursor.get()
            on:input=move |it| cursor.set(event_target_value(&it).parse().unwrap_or(0))
        />
        <div class="moment">{map}</div>
        {move || links(studio, moment.read().keys.clone())}
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::author::timeline::sample;

    #[test]
    fn an_event_is_in_scope_from_its_start_until_just_before_its_end() {
        let timeline = sample::timeline();
        let rain = sample::rain(&timeline);
        let minutes = [rain.from - 1, rain.from, rain.to - 1, rain.to];
        assert_eq!(minutes.map(|at| Moment::of(&timeline, at).keys.len()), [0, 1, 1, 0]);
        let summary = Moment::of(&timeline, rain.from).summary();
        assert_eq!(summary, "1 in scope, ringed. 1 shut, faded.");
    }
}
