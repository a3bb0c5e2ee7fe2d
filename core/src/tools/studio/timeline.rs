//! A draft laid out by place and time, and what dragging on that does to it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::time::{GameTime, Span};
use crate::town::draft::{Change, Draft, Key};
pub use crate::town::each;
use crate::town::{HUB, StoryDay, set_field};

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
    pub lane: usize,
    /// Its place among the arcs.
    pub arc: Option<usize>,
    pub is_shut: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub place: String,
    pub label: String,
    /// The ground first, and each kind by its start.
    pub bars: Vec<Bar>,
    pub lanes: usize,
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
}

/// What a drag or a key does to the bars that are selected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shift {
    pub from: Minute,
    pub to: Minute,
    pub rows: isize,
    pub is_copy: bool,
}

impl BarKind {
    pub const SCOPED: [(Self, &str); 3] =
        [(Self::Event, "event"), (Self::Dilemma, "dilemma"), (Self::Mission, "mission")];
}

/// The other way round from [`each`].
pub fn one_or_many(mut members: Vec<Value>) -> Value {
    if members.len() == 1 { members.remove(0) } else { members.into() }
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
    /// With only the events, dilemmas and missions that `is_shown`.
    pub fn of(draft: &Draft, is_shown: impl Fn(&Key, &Value) -> bool) -> Self {
        let day = draft.day();
        let row = |place: &str, label: String, holder: &str| {
            let grounds = draft.members(holder).into_iter().map(|(key, item)| {
                let id = BarId { key: key.clone(), scope: 0, place: place.to_owned() };
                let is_shut = item.value["open"] == false;
                Bar { is_shut, ..Bar::new(id, BarKind::Ground, span_of(day, &item.value)) }
            });
            Row { bars: grounds.collect(), place: place.to_owned(), label, lanes: 0 }
        };
        let mut rows = vec![row(HUB, "On the way".to_owned(), HUB)];
        for (key, _) in draft.members("destination") {
            rows.push(row(key.id(), draft.title(key), &format!("{key}.description")));
        }
        let row_of: HashMap<String, usize> =
            rows.iter().map(|row| row.place.clone()).zip(0..).collect();
        let arcs: HashMap<&str, usize> =
            draft.members("arc").into_iter().map(|(key, _)| key.id()).zip(0..).collect();
        let mut pace = vec![Pace::default(); minute(day.ends()) as usize / 60];
        for (kind, holder) in BarKind::SCOPED {
            for (key, item) in draft.under(holder).filter(|(key, item)| is_shown(key, &item.value))
            {
                let arc = item.value["arc"].as_str().and_then(|it| arcs.get(it)).copied();
                let harm = harm_of(&item.value);
                for (scope, timed) in each(&item.value["scopes"]).iter().enumerate() {
                    let (from, to) = span_of(day, timed);
                    for place in each(&timed["at"]).iter().filter_map(Value::as_str) {
                        let Some(&row) = row_of.get(place) else { continue };
                        let id = BarId { key: key.clone(), scope, place: place.to_owned() };
                        rows[row].bars.push(Bar { arc, ..Bar::new(id, kind, (from, to)) });
                        // A player meets it once, so it is shared out over its hours.
                        let first = from as usize / 60;
                        let hours = (to - 1).max(from) as usize / 60 - first + 1;
                        let share = 1.0 / hours as f64;
                        for hour in pace.iter_mut().skip(first).take(hours) {
                            hour.happenings += share;
                            hour.harm += share * harm;
                        }
                    }
                }
            }
        }
        rows.iter_mut().for_each(Row::share_lanes);
        let beats = BEATS.map(|(beat, _, eighths)| {
            let moved = draft.value(&"beats".into())[beat].as_str().and_then(|it| it.parse().ok());
            moved.map_or(minute(day.ends()) * eighths / 8, |face| minute(day.time(face)))
        });
        Self { day, rows, pace, beats }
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

    /// As much of `shift` as keeps these bars within the day and the rows, and the right way round.
    pub fn allow<'a>(
        &self,
        bars: impl Iterator<Item = (usize, &'a Bar)>,
        mut shift: Shift,
    ) -> Shift {
        for (row, bar) in bars {
            if shift.from == shift.to {
                shift.from = shift.from.clamp(-bar.from, self.length() - bar.to);
                shift.to = shift.from;
            } else {
                shift.from = shift.from.clamp(-bar.from, bar.to - bar.from);
                shift.to = shift.to.clamp(bar.from - bar.to, self.length() - bar.to);
            }
            let rows = shift.rows.clamp(-(row as isize), (self.rows.len() - 1 - row) as isize);
            shift.rows = if bar.kind == BarKind::Ground { 0 } else { rows };
        }
        shift
    }

    /// The changes that make a shift, and the bars that are selected after it. A bar that shares
    /// its scope with others leaves them where they are.
    pub fn shift(
        &self,
        draft: &Draft,
        is_selected: impl Fn(&BarId) -> bool,
        wished: Shift,
    ) -> (Vec<Change>, Vec<BarId>) {
        let selected = Vec::from_iter(self.bars().filter(|(_, bar)| is_selected(&bar.id)));
        let shift = self.allow(selected.iter().copied(), wished);
        let mut values = BTreeMap::new();
        let mut after = Vec::new();
        let mut by_item = BTreeMap::<&Key, Vec<(usize, &Bar)>>::new();
        for &(row, bar) in &selected {
            if bar.kind == BarKind::Ground {
                self.shift_ground(draft, &self.rows[row], bar, shift, &mut values);
                after.push(bar.id.clone());
            } else {
                by_item.entry(&bar.id.key).or_default().push((row, bar));
            }
        }
        for (key, bars) in by_item {
            let mut value = draft.value(key).clone();
            let read = |scope: &Value| (span_of(self.day, scope), each(&scope["at"]).to_vec());
            let mut scopes = Vec::from_iter(each(&value["scopes"]).iter().map(read));
            for (_, bar) in bars.iter().filter(|_| !shift.is_copy) {
                scopes[bar.id.scope].1.retain(|at| *at != bar.id.place);
            }
            let landed = Vec::from_iter(bars.iter().map(|(row, bar)| {
                let row = &self.rows[row.saturating_add_signed(shift.rows)];
                ((bar.from + shift.from, bar.to + shift.to), &row.place)
            }));
            for &(span, place) in &landed {
                match scopes.iter_mut().find(|it| it.0 == span) {
                    Some((_, places)) if places.contains(&json!(place)) => {}
                    Some((_, places)) => places.push(json!(place)),
                    None => scopes.push((span, vec![json!(place)])),
                }
            }
            scopes.retain(|(_, places)| !places.is_empty());
            after.extend(landed.iter().filter_map(|&(span, place)| {
                let scope = scopes.iter().position(|it| it.0 == span)?;
                Some(BarId { key: key.clone(), scope, place: place.clone() })
            }));
            value["scopes"] = scopes
                .into_iter()
                .map(|(span, places)| self.timed(json!({ "at": one_or_many(places) }), span))
                .collect();
            values.insert(key.clone(), value);
        }
        let changed = values.into_iter().filter(|(key, value)| draft.value(key) != value);
        (changed.map(|(key, value)| draft.setting(key, value)).collect(), after)
    }

    /// The descriptions on either side follow, so that no gap opens.
    fn shift_ground(
        &self,
        draft: &Draft,
        row: &Row,
        bar: &Bar,
        shift: Shift,
        values: &mut BTreeMap<Key, Value>,
    ) {
        let from = bar.from + shift.from;
        let to = bar.to + shift.to;
        let grounds = row.bars.iter().filter(|it| it.kind == BarKind::Ground);
        for other in grounds.filter(|it| row.place != HUB || it.id == bar.id) {
            let key = &other.id.key;
            let value = values.entry(key.clone()).or_insert_with(|| draft.value(key).clone());
            let (own_from, own_to) = span_of(self.day, value);
            let span = match other {
                _ if other.id == bar.id => (from, to),
                _ if other.to == bar.from => (own_from, from.max(own_from + 1)),
                _ if other.from == bar.to => (to.min(own_to - 1), own_to),
                _ => continue,
            };
            *value = self.timed(value.take(), span);
        }
    }

    /// Takes bars off the timeline. Their items stay, so that no words are lost.
    pub fn remove(&self, draft: &Draft, bars: &BTreeSet<BarId>) -> Vec<Change> {
        let mut values = BTreeMap::new();
        for bar in bars {
            let value = values.entry(&bar.key).or_insert_with(|| draft.value(&bar.key).clone());
            if let Some(at) = value.pointer_mut(&format!("/scopes/{}/at", bar.scope)) {
                let others = each(at).iter().filter(|it| **it != bar.place);
                *at = one_or_many(others.cloned().collect());
            }
        }
        let changes = values.into_iter().filter_map(|(key, mut value)| {
            value.get_mut("scopes")?.as_array_mut()?.retain(|scope| scope["at"] != json!([]));
            Some(draft.setting(key.clone(), value))
        });
        changes.collect()
    }

    /// A new item of this kind, for an author to write, and its bar.
    pub fn create(
        &self,
        draft: &Draft,
        kind: BarKind,
        row: usize,
        span: (Minute, Minute),
    ) -> Option<(Change, BarId)> {
        let place = self.rows.get(row)?.place.clone();
        let holder = match BarKind::SCOPED.iter().find(|it| it.0 == kind) {
            Some((_, holder)) => (*holder).to_owned(),
            None if place == HUB => HUB.to_owned(),
            None => format!("destination.{place}.description"),
        };
        let key =
            draft.free_key(&holder, &format!("{place} {}", self.face(span.0).replace(':', "")));
        let mut value = key.shape()?.blank();
        value["id"] = json!(key.id());
        match kind {
            BarKind::Ground => value = self.timed(value, span),
            _ => value["scopes"] = json!([self.timed(json!({ "at": place }), span)]),
        }
        Some((draft.setting(key.clone(), value), BarId { key, scope: 0, place }))
    }

    /// The ends of the day are written by leaving them out.
    fn timed(&self, mut value: Value, (from, to): (Minute, Minute)) -> Value {
        let from = from.min(self.length() - 1);
        if value.is_object() {
            set_field(&mut value, "from", (from != 0).then(|| json!(self.face(from))));
            set_field(&mut value, "to", (to < self.length()).then(|| json!(self.face(to.max(1)))));
        }
        value
    }
}

impl Bar {
    fn new(id: BarId, kind: BarKind, (from, to): (Minute, Minute)) -> Self {
        Self { id, kind, from, to, lane: 0, arc: None, is_shut: false }
    }
}

impl Row {
    fn share_lanes(&mut self) {
        self.bars.sort_by_key(|bar| (bar.kind != BarKind::Ground, bar.from, -bar.to));
        let mut ends = Vec::<Minute>::new();
        for bar in self.bars.iter_mut().filter(|bar| bar.kind != BarKind::Ground) {
            bar.lane = ends.iter().position(|&end| end <= bar.from).unwrap_or(ends.len());
            ends.resize(ends.len().max(bar.lane + 1), 0);
            ends[bar.lane] = bar.to.max(bar.from + 1);
        }
        self.lanes = ends.len();
    }
}

/// The worst that can come of it to one player.
fn harm_of(value: &Value) -> f64 {
    let fields = value.as_object().into_iter().flatten();
    let inner = fields.flat_map(|(_, it)| each(it)).filter(|it| it.is_object());
    inner.map(harm_of).fold(-value["health"].as_f64().unwrap_or(0.0), f64::max).max(0.0)
}
