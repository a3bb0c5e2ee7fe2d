//! The town at the time cursor, under the qualities that are supposed: what is open, who is where,
//! and what is on offer.

use figurines_core::ids::DestinationId;
use figurines_core::tools::studio::timeline::{ALL_OVER, Bar, BarKind, Minute, Timeline};
use figurines_core::tools::studio::trial::Survey;
use figurines_core::town::draft::{Draft, Key};
use figurines_core::town::each;
use leptos::prelude::*;

use super::items::links;
use super::state::Studio;
use super::{map, qualities};
use crate::ui::{Bubble, Pick, TownMap, or_none};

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
    /// With no survey, conditions are taken to hold.
    fn of(draft: &Draft, timeline: &Timeline, at: Minute, survey: Option<&Survey>) -> Self {
        let Self { mut places, mut keys } = Self::default();
        for row in timeline.rows.iter().filter(|it| it.place != ALL_OVER) {
            let place = row.place.as_str().into();
            let seen = survey.and_then(|it| it.places.get(&place));
            let on_offer = seen.map(|it| &it.on_offer).or(survey.map(|it| &it.on_the_way));
            let holds =
                |key: &Key| on_offer.is_none_or(|all| all.iter().any(|it| it.to_string() == key.0));
            let bars = row.bars.iter().filter(|it| (it.from..it.to.max(it.from + 1)).contains(&at));
            let is_shut = seen.map_or_else(|| bars.clone().any(|it| it.is_shut), |it| it.is_shut);
            let all_over = timeline
                .rows
                .iter()
                .filter(|it| it.place == ALL_OVER)
                .flat_map(|it| &it.bars)
                .filter(|it| {
                    let places = &draft.value(&it.id.key)["scopes"][it.id.scope]["at"];
                    (it.from..it.to.max(it.from + 1)).contains(&at)
                        && each(places).iter().any(|it| *it == row.place)
                });
            let is_happening = |it: &&Bar| {
                (BarKind::Event..=BarKind::Mission).contains(&it.kind) && holds(&it.id.key)
            };
            let happening = bars.chain(all_over).filter(is_happening);
            keys.extend(happening.clone().map(|it| it.id.key.clone()));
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
    let Studio { draft, cursor, survey, .. } = studio;
    let town =
        Memo::new(move |_| survey.get().map_or_else(|| map::town(&draft.read()), |it| it.town));
    let timeline = Memo::new(move |_| Timeline::of(&draft.read(), &Default::default()));
    let moment = Memo::new(move |_| {
        Moment::of(&draft.read(), &timeline.read(), cursor.get(), survey.read().as_ref())
    });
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
    let levels = Signal::derive(move || survey.get().map(|it| it.qualities).unwrap_or_default());
    let place = RwSignal::new(None::<DestinationId>);
    let places = Memo::new(move |_| {
        let places = town.get().places.into_iter();
        or_none("Read a place…", places.map(|it| (it.id, it.label)))
    });
    let description = move || {
        let text = survey.read().as_ref()?.places.get(&place.get()?)?.description.clone()?;
        Some(view! { <Bubble>{text}</Bubble> })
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
        {qualities::supposing(studio, levels)}
        <div class="more" hidden=move || survey.read().is_none()>
            {move || view! { <Pick label="The description of" options=places.get() value=place /> }}
        </div>
        {description}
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
        assert_eq!(
            minutes.map(|at| Moment::of(&Draft::default(), &timeline, at, None).keys.len()),
            [0, 1, 1, 0]
        );
        let summary = Moment::of(&Draft::default(), &timeline, rain.from, None).summary();
        assert_eq!(summary, "1 in scope, ringed. 1 shut, faded.");
    }
}
