//! A draft laid out by place and time.

mod dragging;
mod filter;

use std::collections::HashMap;

pub use dragging::Shift;
pub use filter::Filter;
use serde_json::Value;

use crate::time::{GameTime, Span};
use crate::town::draft::{Draft, Key};
use crate::town::each;
use crate::town::{HUB, Schedule, StoryDay};

/// The row for scopes of many places, which would otherwise be a bar in each.
pub const ALL_OVER: &str = "*";
const MOST_PLACES_APART: usize = 5;

/// Game minutes since the day began.
pub type Minute = i32;

/// Each beat's key in `beats`, its name, and how many eighths into the day it classically falls.
pub const BEATS: [(&str, &str, i32); 5] = [
    ("first_plot_point", "First plot point", 2),
    ("first_pinch", "Pinch", 3),
    ("midpoint", "Midpoint", 4),
    ("second_pinch", "Pinch", 5),
    ("second_plot_point", "Second plot point", 6),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BarKind {
    /// A description, which is the ground that the others lie on.
    Ground,
    Event,
    Dilemma,
    Mission,
    Character,
    /// Where it is to be found.
    Thing,
}

/// One place of one scope of an item.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BarId {
    pub key: Key,
    pub scope: usize,
    pub place: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    pub id: BarId,
    pub kind: BarKind,
    pub from: Minute,
    pub to: Minute,
    pub label: String,
    /// Its place among the arcs.
    pub arc: Option<usize>,
    pub is_shut: bool,
    /// A description that the filter leaves out. It is still there, as its neighbours meet it.
    pub is_left_out: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub place: String,
    pub label: String,
    /// The ground first, and each kind by its start.
    pub bars: Vec<Bar>,
}

/// One hour. What happens in many places counts for each.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pace {
    pub happenings: f64,
    pub harm: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    pub day: StoryDay,
    pub rows: Vec<Row>,
    pub pace: Vec<Pace>,
    pub beats: [Minute; 5],
    /// Those of the run, over which the story's one day is spread.
    pub days: i32,
}

impl BarKind {
    pub const SCOPED: [(Self, &str); 4] = [
        (Self::Event, "event"),
        (Self::Dilemma, "dilemma"),
        (Self::Mission, "mission"),
        (Self::Character, "character"),
    ];
}

fn minute(time: GameTime) -> Minute {
    (time.0 / 60_000) as Minute
}

fn span_of(day: StoryDay, timed: &Value) -> (Minute, Minute) {
    let [from, to] = ["from", "to"].map(|end| timed[end].as_str().and_then(|it| it.parse().ok()));
    let (from, to) = day.range(from, to).into_inner();
    (minute(from).min(minute(day.ends())), minute(to.max(from)).min(minute(day.ends())))
}

impl Timeline {
    pub fn of(draft: &Draft, filter: &Filter) -> Self {
        let day = draft.day();
        let arcs: HashMap<&str, usize> =
            draft.members("arc").into_iter().map(|(key, _)| key.id()).zip(0..).collect();
        let bar = |kind, key: &Key, scope, place: &str, timed: &Value| {
            let value = draft.value(key);
            let (from, to) = span_of(day, timed);
            Bar {
                id: BarId { key: key.clone(), scope, place: place.to_owned() },
                kind,
                from,
                to,
                label: draft.title(key),
                arc: value["arc"].as_str().and_then(|it| arcs.get(it)).copied(),
                is_shut: kind == BarKind::Ground && value["open"] == false,
                is_left_out: kind == BarKind::Ground && !filter.shows(draft, kind, key, value),
            }
        };
        let row = |place: &str, label: &str, holder: &str| {
            let grounds = draft.members(holder).into_iter();
            let bars = grounds
                .map(|(key, item)| bar(BarKind::Ground, key, 0, place, &item.value))
                .collect();
            Row { bars, place: place.to_owned(), label: label.to_owned() }
        };
        let mut rows = vec![row(HUB, "On the way", HUB)];
        for (key, _) in draft.members("destination") {
            rows.push(row(key.id(), &draft.title(key), &format!("{key}.description")));
        }
        rows.push(row(ALL_OVER, "All over town", ALL_OVER));
        let row_of: HashMap<String, usize> =
            rows.iter().map(|row| row.place.clone()).zip(0..).collect();
        let is_wanted = |place: &&str| filter.place.as_ref().is_none_or(|it| it == place);

        let mut pace = vec![Pace::default(); minute(day.ends()) as usize / 60];
        for (kind, holder) in BarKind::SCOPED.into_iter().chain([(BarKind::Thing, "thing")]) {
            for (key, item) in draft
                .under(holder)
                .filter(|(key, item)| filter.shows(draft, kind, key, &item.value))
            {
                let is_thing = kind == BarKind::Thing;
                let harm = harm_of(&item.value);
                for (scope, located) in
                    each(&item.value[if is_thing { "spawns" } else { "scopes" }]).iter().enumerate()
                {
                    let timed = if is_thing { &item.value } else { located };
                    let places = Vec::from_iter(
                        each(&located["at"]).iter().filter_map(Value::as_str).filter(is_wanted),
                    );
                    if kind <= BarKind::Mission {
                        Pace::add(&mut pace, span_of(day, timed), places.len(), harm);
                    }
                    for place in
                        if places.len() > MOST_PLACES_APART { vec![ALL_OVER] } else { places }
                    {
                        row_of.get(place).inspect(|&&row| {
                            rows[row].bars.push(bar(kind, key, scope, place, timed));
                        });
                    }
                }
            }
        }
        let on_the_way = Row { bars: Vec::new(), ..rows[1].clone() };
        rows.retain(|row| {
            let may_be_bare = !filter.picks_items() && row.place != ALL_OVER;
            is_wanted(&&*row.place) && (may_be_bare || row.bars.iter().any(|it| !it.is_left_out))
        });
        // There is always somewhere to begin.
        rows.extend(rows.is_empty().then_some(on_the_way));
        rows.iter_mut().for_each(|row| {
            row.bars.sort_by_key(|bar| (bar.kind != BarKind::Ground, bar.from, -bar.to));
        });
        let days = draft.members("schedule").first().and_then(|(_, it)| {
            it.value
                .get("lasts")
                .filter(|it| !it.is_null())
                .map_or(it.value["days"].as_i64(), |_| Some(1))
        });
        let days = days.unwrap_or(Schedule::default().days.into()).clamp(1, 1_000) as i32;
        let beats = BEATS.map(|(beat, _, eighths)| {
            let moved = draft.value(&"beats".into())[beat].as_str().and_then(|it| it.parse().ok());
            moved.map_or(minute(day.ends()) * eighths / 8, |face| minute(day.time(face)))
        });
        Self { day, rows, pace, beats, days }
    }

    pub fn length(&self) -> Minute {
        minute(self.day.ends())
    }

    pub fn face(&self, at: Minute) -> String {
        self.day.face(GameTime(0) + Span::minutes(at.into())).to_string()
    }

    pub fn bars(&self) -> impl Iterator<Item = (usize, &Bar)> {
        self.rows.iter().enumerate().flat_map(|(row, it)| it.bars.iter().map(move |bar| (row, bar)))
    }
}

impl Pace {
    /// A player meets it once, so it is shared out over its hours.
    fn add(hours: &mut [Self], (from, to): (Minute, Minute), places: usize, harm: f64) {
        let first = from as usize / 60;
        let count = (to - 1).max(from) as usize / 60 - first + 1;
        let share = places as f64 / count as f64;
        for hour in hours.iter_mut().skip(first).take(count) {
            hour.happenings += share;
            hour.harm += share * harm;
        }
    }
}

/// The worst that can come of it to one player.
fn harm_of(value: &Value) -> f64 {
    let fields = value.as_object().into_iter().flatten();
    let inner = fields.flat_map(|(_, it)| each(it)).filter(|it| it.is_object());
    inner.map(harm_of).fold(-value["health"].as_f64().unwrap_or(0.0), f64::max).max(0.0)
}
