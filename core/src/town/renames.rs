//! Finding what has been renamed by its former id, wherever that is stored.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};
use serde_json::{Error, Value};

/// Today's id, by the path that ends in a former one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Renames(BTreeMap<String, String>);

impl Renames {
    /// From the former ids of what is at each path.
    pub fn of<'a>(renamed: impl IntoIterator<Item = (&'a str, Vec<&'a str>)>) -> Self {
        let pairs = renamed.into_iter().flat_map(|(path, formers)| {
            let (list, id) = path.rsplit_once('.').unwrap_or_default();
            formers.into_iter().map(move |former| (format!("{list}.{former}"), id.to_owned()))
        });
        Self(pairs.collect())
    }

    /// Any path, in today's ids.
    pub fn path(&self, path: &str) -> String {
        path.split('.').fold(String::new(), |list, step| {
            let plain = if list.is_empty() { step.to_owned() } else { format!("{list}.{step}") };
            self.0.get(&plain).map_or(plain, |id| format!("{list}.{id}"))
        })
    }

    pub fn followed<'a, T: Clone + Serialize + DeserializeOwned>(&self, it: &'a T) -> Cow<'a, T> {
        let mut it = Cow::Borrowed(it);
        if !self.0.is_empty() {
            self.follow(it.to_mut());
        }
        it
    }

    /// Brings every id in a record, an input or an event up to date.
    pub fn follow<T: Serialize + DeserializeOwned>(&self, it: &mut T) {
        if !self.0.is_empty() {
            let trail = Trail { renames: self, latest: RefCell::default() };
            let read = |value| T::deserialize(Following { value, variant: "", trail: &trail });
            *it =
                serde_json::to_value(&*it).and_then(read).expect("what is stored can be read back");
        }
    }
}

struct Trail<'a> {
    renames: &'a Renames,
    /// By its type, the id that was last read. That of a part always comes after its owner's.
    latest: RefCell<BTreeMap<&'static str, String>>,
}

impl Trail<'_> {
    /// `variant` is that of the enum that the id is in.
    fn follow(&self, id_type: &'static str, variant: &str, id: &mut String) -> Option<()> {
        let mut latest = self.latest.borrow_mut();
        let within = |kind: &str, owner: &str, list: &str| {
            Some(format!("{kind}.{}.{list}", latest.get(owner)?))
        };
        let topics = || within("character", "CharacterId", "topic");
        let list = match (id_type, variant) {
            ("CriterionId", _) => within("mission", "MissionId", "criterion")?,
            ("DescriptionId", "scenery") => within("destination", "DestinationId", "description")?,
            ("DescriptionId", _) => "hub".to_owned(),
            ("TopicId", _) => topics()?,
            ("ReactionId", "gift") => within("character", "CharacterId", variant)?,
            ("ReactionId", "use" | "drop") => within("thing", "ThingId", variant)?,
            ("ReactionId", _) => within(&topics()?, "TopicId", "reply")?,
            ("LocalEventId", _) => "event".to_owned(),
            ("QualityId", _) => "qualities".to_owned(),
            ("TurningPointId", _) => "turning_point".to_owned(),
            ("CodeWordId", _) => "code_word".to_owned(),
            _ => id_type.strip_suffix("Id")?.to_lowercase(),
        };
        self.renames.0.get(&format!("{list}.{id}")).inspect(|new| id.clone_from(new));
        latest.insert(id_type, id.clone());
        Some(())
    }
}

/// Reads JSON as `serde_json` would. Each id tells its type as it is read, so no field can be missed.
struct Following<'a> {
    value: Value,
    variant: &'a str,
    trail: &'a Trail<'a>,
}

impl IntoDeserializer<'_, Error> for Following<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// As the key of a map, a number is in quotes.
macro_rules! numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.value.as_str().and_then(|it| it.parse().ok()).unwrap_or(self.value).$method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Following<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Self { value, variant, trail } = self;
        let inner = |value| Following { value, variant, trail };
        match value {
            Value::Array(members) => {
                visitor.visit_seq(SeqDeserializer::new(members.into_iter().map(inner)))
            }
            Value::Object(table) => {
                let entries =
                    table.into_iter().map(|(key, value)| (inner(key.into()), inner(value)));
                visitor.visit_map(MapDeserializer::new(entries))
            }
            other => other.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let Value::String(id) = &mut self.value {
            self.trail.follow(name, self.variant, id);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Value::Object(table) = self.value else {
            return self.value.deserialize_enum(name, variants, visitor);
        };
        let entries = table.into_iter().map(|(key, value)| {
            let variant = variants.iter().find(|it| **it == key).unwrap_or(&"");
            (key, Following { value, variant, trail: self.trail })
        });
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries)))
    }

    numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_i32 deserialize_i64);

    forward_to_deserialize_any! {
        bool i8 i16 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}
