//! Placing destinations on the table.

use figurines_core::ids::DestinationId;
use figurines_core::protocol::board::Point;
use figurines_core::protocol::studio::{Purpose, SetUnderlay, UNDERLAY};
use figurines_core::protocol::{PlaceName, ThemeView, TownView};
use figurines_core::tools::drawing::Roll;
use figurines_core::town::draft::{Draft, Key};
use figurines_core::town::{Footprint, Millimetres, Theme};
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::form::place::Place;
use super::state::Studio;
use super::{beginning, form, items};
use crate::ui::chooser::{self, Wanted};
use crate::ui::{Button, Field, Form, Outcome, Task, Tick, TownMap, failure};

/// A pointer moves this far in a click.
const SLIP_PIXELS: i32 = 4;

/// The draft's map, with whatever has no place yet set out in rows.
pub fn town(draft: &Draft) -> TownView {
    let places = items::named(draft, "destination").into_iter();
    let places =
        Vec::from_iter(places.map(|(id, label)| PlaceName { id: id.as_str().into(), label }));
    let text = |path: &str| draft.at(path).as_str().map(str::to_owned);
    let picture = |path| text(path).filter(|it| it.starts_with("data:image/"));
    let theme = Theme::deserialize(draft.value(&"theme".into())).unwrap_or_default();
    TownView {
        name: text("town.name").unwrap_or_default(),
        invitation: None,
        map: draft.map(),
        places,
        figurines: vec![],
        questions: vec![],
        characters: vec![],
        theme: ThemeView {
            title: text("theme.title"),
            credits: theme.credits.iter().map(|it| it.to_string()).collect(),
            style: theme.style,
            logo: picture("pictures.logo"),
            ground: picture("pictures.ground"),
        },
    }
}

fn key_of(destination: &DestinationId) -> Key {
    Key::new("map.footprint", destination.as_str())
}

pub fn view(studio: Studio) -> AnyView {
    // The places follow the draft at once. Which layers are there takes a survey.
    let town = Memo::new(move |_| {
        let mut town = town(&studio.draft.read());
        if let Some(survey) = &*studio.survey.read() {
            town.map.changing.clone_from(&survey.town.map.changing);
        }
        town
    });
    let task = Task::default();
    let board = NodeRef::<Div>::new();
    let underlay = Memo::new(move |_| studio.live.read().as_ref()?.underlay);
    let picture = move || {
        let source = format!("{UNDERLAY}?since={}", underlay.get()?.0);
        Some(view! { <img alt="" src=source /> })
    };
    let upload = Callback::new(move |mut files: Vec<_>| {
        let picture = files.pop();
        task.run(|_| SetUnderlay { picture: picture.clone() }, drop);
    });
    let chooser =
        chooser::button(move |why| studio.say(why), "Trace over a plan…", Wanted::Picture, upload);
    let has_none = move || underlay.read().is_none();
    let ratio = move || {
        let Point { x, y } = town.read().map.size.into();
        (x / y).to_string()
    };
    let ids = move || Vec::from_iter(town.read().places.iter().map(|it| it.id.clone()));
    view! {
        {drawing(studio)}
        <div class="toolbar">
            <p class="what hint">
                "Drag a place, or nudge it with the arrow keys. That pins it; P lets it go."
            </p>
            <div>
                {form::uploader(
                    Place::of(studio, "pictures.ground".into()),
                    Purpose::Ground,
                    "Upload the map's ground…",
                )}
            </div>
            <Outcome task />
            {chooser}
            <Button label="Take it away" hidden=has_none on_click=move || upload.run(Vec::new()) />
        </div>
        <div class="drawing-board">
            <div node_ref=board class:has-underlay=move || !has_none() style=("--ratio", ratio)>
                {picture}
                {move || view! { <TownMap town=town.get() label="The town's map" /> }}
                <For each=ids key=Clone::clone children=move |id| handle(studio, town, board, id) />
            </div>
        </div>
    }
    .into_any()
}

/// Drawing the whole map from a seed.
fn drawing(studio: Studio) -> AnyView {
    let task = Task::default();
    let coast = Memo::new(move |_| studio.draft.read().at("map.seed").as_u64().map(|it| it as u32));
    let seed = RwSignal::new(coast.get_untracked().unwrap_or(1).to_string());
    let keeps_coast = RwSignal::new(false);
    // A refusal goes with its cause.
    Effect::new(move || {
        studio.draft.track();
        task.mistake.set(None);
    });
    let draw = move |roll: Roll| {
        task.mistake.set(None);
        let changes = roll.changes(&studio.draft.read_untracked());
        match changes {
            Ok(changes) => studio.change(changes),
            Err(why) => task.refuse("", &format!("The map is as it was: {why}.")),
        }
    };
    let from_seed = move || match seed.get().trim().parse() {
        Ok(seed) => draw(Roll {
            coast: coast.get().filter(|_| keeps_coast.get()).unwrap_or(seed),
            places: Some(seed),
        }),
        Err(_) => task.refuse("", &format!("A seed is a whole number from 0 to {}.", u32::MAX)),
    };
    let roll_again = move || {
        seed.set(((js_sys::Math::random() * 10_000.0) as u32).to_string());
        from_seed();
    };
    let lay_streets =
        move || coast.get().into_iter().for_each(|coast| draw(Roll { coast, places: None }));
    view! {
        <div class="toolbar">
            {beginning::adder(studio, "destination", "A new place")}
            <Form class="inline seed" on_submit=from_seed>
                <Field label="Seed" value=seed />
                <button>"Draw the map"</button>
            </Form> <Button label="Roll again" class="primary" on_click=roll_again />
            <div class="buttons start" hidden=move || coast.read().is_none()>
                <Button label="Lay the streets again" on_click=lay_streets />
                <Tick label="Keep the coast" value=keeps_coast />
            </div>
            <Button
                label="Table size…"
                class="quiet"
                on_click=move || studio.open("map".into(), None)
            /> {failure(task)}
        </div>
    }
    .into_any()
}

fn handle(studio: Studio, town: Memo<TownView>, board: NodeRef<Div>, id: DestinationId) -> AnyView {
    let key = StoredValue::new(key_of(&id));
    let label = format!("Move {}", town.read_untracked().label(&id));
    let footprint = Memo::new(move |_| town.read().map.footprint(&id).cloned());
    let dragged = RwSignal::new(None::<Point>);
    let pressed = StoredValue::new([0; 2]);
    let size = move || Point::from(town.read().map.size);
    let at = move || dragged.get().or(footprint.get().map(|it| it.at.into())).unwrap_or_default();
    let put = move |to: Point| {
        let at = on_table(to, size());
        // A click that moves nothing changes nothing.
        if let Some(it) = footprint.get().filter(|it| it.at != at) {
            studio.set(key.get_value(), Some(json!(Footprint { at, pinned: true, ..it })), "place");
        }
        studio.open(key.get_value(), None);
    };
    let press = move |event: PointerEvent| {
        _ = event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id());
        dragged.set(Some(at()));
        pressed.set_value([event.client_x(), event.client_y()]);
    };
    let follow = move |event: PointerEvent| {
        let Some(board) = dragged.get().and(board.get()) else { return };
        let [x, y] = pressed.get_value();
        if (event.client_x() - x).abs().max((event.client_y() - y).abs()) < SLIP_PIXELS {
            return;
        }
        pressed.set_value([i32::MIN / 2; 2]);
        let area = board.get_bounding_client_rect();
        let pointer = Point::new(event.client_x().into(), event.client_y().into());
        let within = pointer - Point::new(area.left(), area.top());
        dragged.set(Some(within * (size().x / area.width())));
    };
    let release = move |_| {
        put(at());
        dragged.set(None);
    };
    let nudge = move |event: KeyboardEvent| {
        let heading = match &*event.key() {
            "ArrowLeft" => Point::new(-1.0, 0.0),
            "ArrowRight" => Point::new(1.0, 0.0),
            "ArrowUp" => Point::new(0.0, -1.0),
            "ArrowDown" => Point::new(0.0, 1.0),
            "p" | "P" => {
                let toggled =
                    footprint.get().map(|it| json!(Footprint { pinned: !it.pinned, ..it }));
                return studio.set(key.get_value(), toggled, "pin");
            }
            _ => return,
        };
        event.prevent_default();
        put(at() + heading * if event.shift_key() { 50.0 } else { 5.0 });
    };
    view! {
        <button
            class="handle"
            class:pinned=move || footprint.read().as_ref().is_some_and(|it| it.pinned)
            aria-label=label
            style:left=move || format!("{}%", 100.0 * at().x / size().x)
            style:top=move || format!("{}%", 100.0 * at().y / size().y)
            on:pointerdown=press
            on:pointermove=follow
            on:pointerup=release
            on:keydown=nudge
        />
    }
    .into_any()
}

fn on_table(at: Point, size: Point) -> Millimetres {
    [at.x.clamp(0.0, size.x), at.y.clamp(0.0, size.y)].map(|it| it.round() as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_without_a_footprint_is_given_one() {
        let mut draft = Draft::default();
        for id in ["mill", "pier"] {
            draft.apply(draft.setting(Key::new("destination", id), json!({ "id": id })));
        }
        let footprint = json!({ "destination": "mill", "at": [300, 400] });
        draft.apply(draft.setting(key_of(&"mill".into()), footprint));
        let map = town(&draft).map;
        assert_eq!(map.footprint(&"mill".into()).unwrap().at, [300, 400]);
        assert!(map.footprint(&"pier".into()).is_some());
    }

    #[test]
    fn a_destination_cannot_be_dragged_off_the_table() {
        let size = Point::new(2000.0, 1000.0);
        assert_eq!(on_table(Point::new(-30.0, 1400.0), size), [0, 1000]);
        assert_eq!(on_table(Point::new(10.6, 20.4), size), [11, 20]);
    }
}
