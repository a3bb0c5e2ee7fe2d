//! A town's JSON cut into items, so that authors can edit side by side and leave things half done.
//! All that is known of its fields comes from the schema, as a [`Shape`].

mod key;
mod patch;
mod shape;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::key::Key;
pub use self::patch::{Conflict, Patch};
pub use self::shape::{Field, Shape, Variant};
use crate::ids::MAX_ID_LENGTH;
use crate::town::parser::fold;
use crate::town::{
    self, Bases, FORMAT, Loaded, Renames, StoryDay, Town, each, key_of, position, step_to,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Draft(BTreeMap<Key, Item>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    /// Orders it among its kind.
    pub position: i64,
    pub value: Value,
}

/// An item as it is to be, or with none its removal.
pub type Change = (Key, Option<Item>);

/// The keys in each list, with their positions.
type Members<'a> = BTreeMap<&'a str, Vec<(i64, &'a Key)>>;

impl Draft {
    pub fn of(town: &Town) -> Self {
        let mut draft = Self::default();
        let Ok(Value::Object(parts)) = serde_json::to_value(town) else { return draft };
        for (part, value) in parts.into_iter().filter(|(part, _)| part != "format") {
            if Key::is_cut_up(&part) {
                draft.add_members(&part, value);
            } else {
                draft.add(Key(part), 0, value);
            }
        }
        draft
    }

    fn add_members(&mut self, path: &str, members: Value) {
        let id = |it: &Value| {
            key_of(it["id"].as_str().or(it["destination"].as_str()), it["at"].as_str(), 0)
        };
        let members: Vec<(String, Value)> = match members {
            Value::Object(table) => table.into_iter().collect(),
            Value::Array(list) => list.into_iter().map(|it| (id(&it), it)).collect(),
            _ => Vec::new(),
        };
        for ((id, value), position) in members.into_iter().zip(0..) {
            self.add(Key::new(path, &id), position, value);
        }
    }

    fn add(&mut self, key: Key, position: i64, mut value: Value) {
        for inner in Self::inner(&key) {
            if let Some(members) = value.as_object_mut().and_then(|it| it.shift_remove(*inner)) {
                self.add_members(&format!("{key}.{inner}"), members);
            }
        }
        self.0.insert(key, Item { position, value });
    }

    /// The fields of an item whose members are items of their own.
    pub fn inner(key: &Key) -> &'static [&'static str] {
        match key.parts()[..] {
            ["destination", _] => &["description"],
            ["translation", _] => &["text", "stale"],
            ["map"] => &["footprint"],
            _ => &[],
        }
    }

    /// The whole town. What belongs to an item that has gone is left out.
    pub fn to_json(&self) -> Value {
        let mut members = Members::new();
        for (key, item) in &self.0 {
            members.entry(key.holder()).or_default().push((item.position, key));
        }
        members.values_mut().for_each(|it| it.sort());
        let mut town = Map::from_iter([("format".to_owned(), json!(FORMAT))]);
        for field in Shape::town().fields() {
            let key = Key(field.key.clone());
            let whole = || self.get(&key).map(|_| self.assemble(&key, &members));
            if let Some(value) = self.gather(&field.key, &field.shape, &members).or_else(whole) {
                town.insert(key.0, value);
            }
        }
        town.into()
    }

    fn gather(&self, holder: &str, shape: &Shape, members: &Members<'_>) -> Option<Value> {
        let values =
            members.get(holder)?.iter().map(|(_, key)| (key.id(), self.assemble(key, members)));
        Some(match shape {
            Shape::List(..) => values.map(|(_, value)| value).collect(),
            _ => values.collect(),
        })
    }

    fn assemble(&self, key: &Key, members: &Members<'_>) -> Value {
        let mut value = self.value(key).clone();
        for &inner in Self::inner(key) {
            if let Some(shape) = key.shape().and_then(|it| it.within(inner))
                && let Some(table) = value.as_object_mut()
                && let Some(gathered) = self.gather(&format!("{key}.{inner}"), shape, members)
            {
                table.insert(inner.to_owned(), gathered);
            }
        }
        value
    }

    pub fn load(&self, bases: &Bases) -> Loaded {
        town::load_json(&self.to_json(), bases)
    }

    pub fn get(&self, key: &Key) -> Option<&Item> {
        self.0.get(key)
    }

    /// Null for an item that isn't there.
    pub fn value(&self, key: &Key) -> &Value {
        self.0.get(key).map_or(&Value::Null, |item| &item.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Item)> {
        self.0.iter()
    }

    /// All whose keys go on from `path`, at any depth.
    pub fn under(&self, path: &str) -> impl Iterator<Item = (&Key, &Item)> + use<'_> {
        self.0.range(Key(format!("{path}."))..Key(format!("{path}/")))
    }

    /// The members of one list, in their order: `event`, or `destination.pier.description`.
    pub fn members(&self, path: &str) -> Vec<(&Key, &Item)> {
        let mut members = Vec::from_iter(self.under(path));
        members.retain(|(key, _)| key.0.len() == path.len() + 1 + key.id().len());
        members.sort_by_key(|(_, item)| item.position);
        members
    }

    /// Gives what was there before.
    pub fn apply(&mut self, (key, item): Change) -> Option<Item> {
        match item {
            Some(item) => self.0.insert(key, item),
            None => self.0.remove(&key),
        }
    }

    /// The change that gives `key` this value. A new item goes last.
    pub fn setting(&self, key: Key, value: Value) -> Change {
        let last = || self.under(key.holder()).map(|(_, it)| it.position + 1).max().unwrap_or(0);
        let position = self.get(&key).map_or_else(last, |item| item.position);
        (key, Some(Item { position, value }))
    }

    /// What would make this draft the same as `other`.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let gone =
            self.0.keys().filter(|key| !other.0.contains_key(key)).map(|key| (key.clone(), None));
        let changed = other.0.iter().filter(|(key, item)| self.get(key) != Some(item));
        gone.chain(changed.map(|(key, item)| (key.clone(), Some(item.clone())))).collect()
    }

    /// The same with these changes.
    pub fn with(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        changes.into_iter().for_each(|change| drop(self.apply(change)));
        self
    }

    /// What is at any path. Null if nothing is.
    pub fn at(&self, path: &str) -> &Value {
        let found = self.locate(path).and_then(|(key, pointer)| self.value(&key).pointer(&pointer));
        found.unwrap_or(&Value::Null)
    }

    pub fn renames(&self) -> Renames {
        Renames::of(self.under("renamed").map(|(key, _)| (key.id(), self.former_ids(key.id()))))
    }

    pub fn former_ids(&self, path: &str) -> Vec<&str> {
        each(self.value(&Key::new("renamed", path))).iter().filter_map(Value::as_str).collect()
    }

    /// A key in the list `holder` that is free, made from any words.
    pub fn free_key(&self, holder: &str, words: &str) -> Key {
        let latin = deunicode::deunicode(&fold(words).join("-")).to_lowercase();
        let mut stem = latin.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        stem.truncate(MAX_ID_LENGTH - 6);
        let stem = if stem.is_empty() { "new".into() } else { stem };
        let mut keys = (1..).map(|count| {
            Key::new(holder, &if count == 1 { stem.clone() } else { format!("{stem}-{count}") })
        });
        let renames = self.renames();
        keys.find(|key| !self.0.contains_key(key) && renames.path(&key.0) == key.0)
            .unwrap_or_else(|| Key::new(holder, &stem))
    }

    /// The item that a problem's path leads into, and the JSON pointer to its field there.
    pub fn locate(&self, path: &str) -> Option<(Key, String)> {
        if let Some(rest) = path.strip_prefix("map.footprint.")
            && let Some(Ok(nth)) = rest.split('.').next().map(str::parse::<usize>)
            && let Some(&(key, _)) = self.members("map.footprint").get(nth)
        {
            return Some((key.clone(), String::new()));
        }
        let outer = std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
        let key = outer.map(Key::from).find(|it| self.0.contains_key(it))?;
        let mut value = self.value(&key);
        let mut pointer = String::new();
        for step in path[key.0.len()..].split('.').skip(1) {
            let place = value.as_array().and_then(|list| position(list, step));
            value = place.map_or_else(|| &value[step], |at| &value[at]);
            pointer = format!("{pointer}/{}", place.map_or(step.to_owned(), |at| at.to_string()));
        }
        Some((key, pointer))
    }

    /// The other way round.
    pub fn path_of(&self, key: &Key, pointer: &str) -> String {
        let mut value = self.value(key);
        let mut path = key.0.clone();
        for step in pointer.split('/').skip(1) {
            let place = step.parse::<usize>().ok().filter(|_| value.is_array());
            value = place.map_or_else(|| &value[step], |at| &value[at]);
            path = format!("{path}.{}", place.map_or(step.to_owned(), |at| step_to(value, at)));
        }
        path
    }

    pub fn day(&self) -> StoryDay {
        let about = self.value(&"town".into());
        let starts =
            about["day_starts"].as_str().and_then(|it| it.parse().ok()).unwrap_or_default();
        StoryDay::new(starts, about["day_hours"].as_u64().unwrap_or(24).clamp(1, 24) as u8)
    }

    /// What an author would call an item.
    pub fn title(&self, key: &Key) -> String {
        let value = self.value(key);
        let named = |field: &str| value[field].as_str().filter(|it| !it.is_empty());
        if key.kind() == "qualities" {
            // Conditions and effects know it by this, whatever its label.
            return key.id().to_owned();
        }
        let name = named("label").or(named("name"));
        name.map_or_else(|| key.id().replace(['-', '_'], " "), str::to_owned)
    }
}

impl FromIterator<(Key, Item)> for Draft {
    fn from_iter<I: IntoIterator<Item = (Key, Item)>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}
