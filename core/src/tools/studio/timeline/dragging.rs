//! What dragging on the timeline does to the draft.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{ALL_OVER, Bar, BarId, BarKind, Minute, Row, Timeline, span_of};
use crate::town::draft::{Change, Draft, Key};
use crate::town::{HUB, each, one_or_many, set_field};

/// What a drag or a key does to the bars that are selected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shift {
    pub from: Minute,
    pub to: Minute,
    pub rows: isize,
    pub is_copy: bool,
}

impl Timeline {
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
            // Nothing moves into or out of the row for many places, and no thing lies on the way.
            let first = usize::from(self.rows[0].place == HUB && bar.kind == BarKind::Thing);
            let last = self.rows.iter().rposition(|it| it.place != ALL_OVER).unwrap_or(0);
            let rows =
                row.saturating_add_signed(shift.rows).min(last).max(first) as isize - row as isize;
            shift.rows =
                if bar.kind == BarKind::Ground || bar.id.place == ALL_OVER { 0 } else { rows };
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
            } else if bar.kind == BarKind::Thing {
                let place = self.rows[row.saturating_add_signed(shift.rows)].place.clone();
                let value = values
                    .entry(bar.id.key.clone())
                    .or_insert_with(|| draft.value(&bar.id.key).clone());
                after.push(self.shift_thing(value, bar, place, shift));
            } else {
                by_item.entry(&bar.id.key).or_default().push((row, bar));
            }
        }
        for (key, bars) in by_item {
            let mut value = draft.value(key).clone();
            let read = |scope: &Value| (span_of(self.day, scope), each(&scope["at"]).to_vec());
            let mut scopes = Vec::from_iter(each(&value["scopes"]).iter().map(read));
            for (_, bar) in bars.iter().filter(|_| !shift.is_copy) {
                scopes[bar.id.scope].1.retain(|at| !bar.id.stands_for(at));
            }
            let landed = Vec::from_iter(bars.iter().map(|(row, bar)| {
                let row = &self.rows[row.saturating_add_signed(shift.rows)];
                ((bar.from + shift.from, bar.to + shift.to), &row.place, bar.id.scope)
            }));
            for &(span, place, scope) in &landed {
                let places = if place == ALL_OVER {
                    value["scopes"][scope]["at"].clone()
                } else {
                    json!(place)
                };
                for place in each(&places) {
                    match scopes.iter_mut().find(|it| it.0 == span) {
                        Some((_, places)) if places.contains(place) => {}
                        Some((_, places)) => places.push(place.clone()),
                        None => scopes.push((span, vec![place.clone()])),
                    }
                }
            }
            scopes.retain(|(_, places)| !places.is_empty());
            after.extend(landed.iter().filter_map(|&(span, place, _)| {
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

    /// A thing has one time, wherever it lies.
    fn shift_thing(&self, value: &mut Value, bar: &Bar, place: String, shift: Shift) -> BarId {
        *value = self.timed(value.take(), (bar.from + shift.from, bar.to + shift.to));
        let mut scope = bar.id.scope;
        if let Some(spawns) = value["spawns"].as_array_mut().filter(|_| shift.rows != 0) {
            if shift.is_copy {
                spawns.push(spawns[scope].clone());
                scope = spawns.len() - 1;
            }
            spawns[scope]["at"] = json!(place);
        }
        BarId { key: bar.id.key.clone(), scope, place }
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

    /// Takes those of these bars that it shows off the timeline. Their items stay, so that no words are lost.
    pub fn remove(&self, draft: &Draft, bars: &BTreeSet<BarId>) -> Vec<Change> {
        let mut values = BTreeMap::new();
        let list = |key: &Key| if key.kind() == "thing" { "spawns" } else { "scopes" };
        for bar in self.bars().map(|it| &it.1.id).filter(|it| bars.contains(it)) {
            let value = values.entry(&bar.key).or_insert_with(|| draft.value(&bar.key).clone());
            if let Some(at) = value.pointer_mut(&format!("/{}/{}/at", list(&bar.key), bar.scope)) {
                let others = each(at).iter().filter(|it| !bar.stands_for(it));
                *at = one_or_many(others.cloned().collect());
            }
        }
        let changes = values.into_iter().filter_map(|(key, mut value)| {
            value.get_mut(list(key))?.as_array_mut()?.retain(|scope| scope["at"] != json!([]));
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
            None if place == ALL_OVER => return None,
            None if place == HUB => HUB.to_owned(),
            None => format!("destination.{place}.description"),
        };
        let key = draft.free_key(
            &holder,
            &format!("{} {}", place.replace(ALL_OVER, "town"), self.face(span.0).replace(':', "")),
        );
        let everywhere = || draft.members("destination").into_iter().map(|it| it.0.id()).collect();
        let at = if place == ALL_OVER { everywhere() } else { json!(place) };
        let mut value = key.shape()?.blank();
        value["id"] = json!(key.id());
        match kind {
            BarKind::Ground => value = self.timed(value, span),
            _ => value["scopes"] = json!([self.timed(json!({ "at": at }), span)]),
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

impl BarId {
    /// Whether its bar is for this one of its scope's places.
    fn stands_for(&self, place: &Value) -> bool {
        self.place == ALL_OVER || *place == self.place
    }
}
