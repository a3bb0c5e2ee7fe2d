//! The town's JSON Schema, boiled down to what forms and sheets need.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use crate::town::{TOWN_SCHEMA, TextType, each};

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Text(TextType),
    Number(RangeInclusive<i64>),
    Flag,
    /// With its length, if that is fixed.
    List(Box<Shape>, Option<usize>),
    /// A list that is written without brackets when it has one member.
    OneOrMany(Box<Shape>),
    Table(Vec<Field>),
    Map(Box<Shape>),
    Variants(Vec<Variant>),
    /// The value of a quality: a flag, a number or a word.
    Level,
    /// Qualities by their ids, each with a level or an amount.
    Changes(Box<Shape>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub key: String,
    pub about: String,
    pub is_required: bool,
    pub default: Option<Value>,
    pub shape: Shape,
}

/// A word, or with a shape a table of that one key.
#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    pub key: String,
    pub shape: Option<Shape>,
}

impl Shape {
    pub fn town() -> &'static Self {
        static TOWN: LazyLock<Shape> = LazyLock::new(|| Shape::of(TOWN_SCHEMA.as_value(), ""));
        &TOWN
    }

    fn of(schema: &Value, name: &str) -> Self {
        let inner = |schema| Box::new(Self::of(schema, ""));
        if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/$defs/")) {
            return Self::of(&TOWN_SCHEMA.as_value()["$defs"][name], name);
        } else if name == "Level" {
            return Self::Level;
        } else if let Some(options) = schema["anyOf"].as_array() {
            let first = options.first().map_or(Self::Flag, |first| Self::of(first, name));
            let may_be_many = name.starts_with("OneOrMany");
            return if may_be_many { Self::OneOrMany(Box::new(first)) } else { first };
        } else if schema["oneOf"].is_array() || schema["enum"].is_array() {
            let options =
                schema["oneOf"].as_array().map_or(std::slice::from_ref(schema), Vec::as_slice);
            return Self::Variants(options.iter().flat_map(Variant::all_of).collect());
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("integer") => Self::Number(
                schema["minimum"].as_i64().unwrap_or(0)
                    ..=schema["maximum"].as_i64().unwrap_or(u32::MAX.into()),
            ),
            Some("boolean") => Self::Flag,
            Some("array") => Self::List(
                inner(&schema["items"]),
                schema["maxItems"].as_u64().map(|it| it as usize),
            ),
            Some("object")
                if matches!(
                    schema["additionalProperties"]["$ref"].as_str(),
                    Some("#/$defs/Level" | "#/$defs/Amount" | "#/$defs/QualityId")
                ) =>
            {
                Self::Changes(inner(&schema["additionalProperties"]))
            }
            Some("object") if schema["additionalProperties"].is_object() => {
                Self::Map(inner(&schema["additionalProperties"]))
            }
            Some("object") => Self::Table(Field::all_of(schema)),
            _ if !name.is_empty() => Self::Text(TextType::named(name)),
            _ => Self::Text(TextType::named(schema["format"].as_str().unwrap_or_default())),
        }
    }

    pub fn fields(&self) -> &[Field] {
        if let Self::Table(fields) = self { fields } else { &[] }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.key == key)
    }

    /// The shape one step along a path.
    pub fn within(&self, step: &str) -> Option<&Self> {
        match self {
            Self::List(member, _)
            | Self::OneOrMany(member)
            | Self::Map(member)
            | Self::Changes(member) => Some(member),
            Self::Variants(variants) => variants.iter().find(|it| it.key == step)?.shape.as_ref(),
            _ => self.field(step).map(|field| &field.shape),
        }
    }

    /// The type of a text, or of each of a list of texts.
    pub fn text_type(&self) -> Option<&TextType> {
        match self {
            Self::Text(it) => Some(it),
            Self::List(member, _) | Self::OneOrMany(member) => member.text_type(),
            _ => None,
        }
    }

    /// The least that has this shape, for an author to fill in.
    pub fn blank(&self) -> Value {
        match self {
            Self::Text(_) => json!(""),
            Self::Number(range) => json!(0.clamp(*range.start(), *range.end())),
            Self::Flag => json!(false),
            Self::List(member, length) => vec![member.blank(); length.unwrap_or(0)].into(),
            Self::OneOrMany(member) => member.blank(),
            Self::Table(fields) => {
                let required = fields.iter().filter(|it| it.is_required);
                required.map(|it| (&it.key, it.shape.blank())).collect()
            }
            Self::Level => json!(true),
            Self::Map(_) | Self::Changes(_) => Map::new().into(),
            Self::Variants(variants) => variants.first().map(Variant::blank).unwrap_or_default(),
        }
    }

    /// Shows `visit` every text in `value`, with its type and the key that it stands under.
    pub fn each_text(
        &self,
        value: &mut Value,
        under: &str,
        visit: &mut impl FnMut(&TextType, &str, &mut String),
    ) {
        match value {
            Value::String(text) if let Some(it) = self.text_type() => visit(it, under, text),
            Value::Array(members) if let Some(shape) = self.within("") => {
                members.iter_mut().for_each(|member| shape.each_text(member, under, visit));
            }
            Value::Object(table) if let Self::Changes(member) = self => {
                let renamed = std::mem::take(table).into_iter().map(|(mut id, mut level)| {
                    member.each_text(&mut level, "from", visit);
                    visit(&TextType::named("QualityId"), under, &mut id);
                    (id, level)
                });
                *table = renamed.collect();
            }
            Value::Object(table) => {
                for (key, member) in table {
                    self.within(key).inspect(|shape| shape.each_text(member, key, visit));
                }
            }
            _ => {}
        }
    }
}

impl Field {
    fn all_of(schema: &Value) -> Vec<Self> {
        let fields =
            schema["properties"].as_object().into_iter().flatten().map(|(key, field)| Self {
                key: key.clone(),
                about: field["description"].as_str().unwrap_or_default().replace('\n', " "),
                is_required: each(&schema["required"]).iter().any(|it| it == key),
                default: field.get("default").cloned(),
                shape: Shape::of(field, ""),
            });
        fields.collect()
    }
}

impl Variant {
    fn all_of(schema: &Value) -> Vec<Self> {
        let words =
            each(&schema["enum"]).iter().chain([&schema["const"]]).filter_map(Value::as_str);
        let tables = Field::all_of(schema)
            .into_iter()
            .map(|field| Self { key: field.key, shape: Some(field.shape) });
        words.map(|word| Self { key: word.to_owned(), shape: None }).chain(tables).collect()
    }

    pub fn blank(&self) -> Value {
        self.shape.as_ref().map_or(json!(self.key), |shape| json!({ &self.key: shape.blank() }))
    }
}
