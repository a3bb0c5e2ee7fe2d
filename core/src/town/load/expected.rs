//! A JSON Schema, read once into what each value of a document is expected to be.

use schemars::Schema;
use serde::Deserialize;
use serde_json::Value;
use smol_str::SmolStr;

use crate::ids::{MAX_ID_LENGTH, is_valid_id};
use crate::suggest;
use crate::time::{Span, TimeOfDay};
use crate::town::{Chance, Colour, Condition, Outline, Picture, Template, TextType, each};

const MAX_NAME_LENGTH: usize = 300;

/// The plain forms that a value may take.
#[derive(Debug)]
pub struct Expected(Vec<Form>);

#[derive(Debug)]
pub struct Form {
    pub text_type: TextType,
    types: Vec<Type>,
    format: SmolStr,
    /// If there are any, a string must be one of them.
    words: Vec<String>,
    /// Of a number, or of the length of a list.
    pub least: Option<i64>,
    pub most: Option<i64>,
    pub fields: Vec<(String, Expected)>,
    pub required: Vec<String>,
    /// The members of a list, or of a table that may have any keys.
    pub members: Option<Expected>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Object,
    Array,
    String,
    Boolean,
    Integer,
    Number,
}

impl Expected {
    pub fn of(schema: &Schema) -> Self {
        Self::within(schema.as_value(), schema.as_value(), "")
    }

    fn within(root: &Value, schema: &Value, name: &str) -> Self {
        if let Some(name) = schema["$ref"].as_str().and_then(|to| to.strip_prefix("#/$defs/")) {
            return Self::within(root, &root["$defs"][name], name);
        } else if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return Self(options.iter().flat_map(|it| Self::within(root, it, name).0).collect());
        }
        let fields = schema["properties"].as_object().into_iter().flatten();
        let members = [&schema["items"], &schema["additionalProperties"]];
        Self(vec![Form {
            text_type: TextType::named(name),
            types: each(&schema["type"]).iter().flat_map(Type::deserialize).collect(),
            format: schema["format"].as_str().unwrap_or_default().into(),
            words: strings(&schema["enum"]).chain(strings(&schema["const"])).collect(),
            least: schema["minimum"].as_i64().or(schema["minItems"].as_i64()),
            most: schema["maximum"].as_i64().or(schema["maxItems"].as_i64()),
            fields: fields.map(|(key, it)| (key.clone(), Self::within(root, it, ""))).collect(),
            required: strings(&schema["required"]).collect(),
            members: members.iter().find(|it| it.is_object()).map(|it| Self::within(root, it, "")),
        }])
    }

    /// Those that take a value of this type. Several are the variants of an enum.
    pub fn fitting(&self, found: Type) -> Vec<&Form> {
        let fits =
            |&wanted: &Type| wanted == found || (wanted, found) == (Type::Number, Type::Integer);
        self.0.iter().filter(|form| form.types.iter().any(fits)).collect()
    }

    pub fn in_words(&self) -> String {
        let mut wanted = Vec::from_iter(self.0.iter().filter_map(Form::in_words));
        wanted.dedup();
        wanted.join(", or ")
    }
}

fn strings(value: &Value) -> impl Iterator<Item = String> {
    each(value).iter().filter_map(Value::as_str).map(str::to_owned)
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Object(_) => Self::Object,
            Value::Array(_) => Self::Array,
            Value::String(_) => Self::String,
            Value::Bool(_) => Self::Boolean,
            _ if value.is_i64() => Self::Integer,
            _ => Self::Number,
        }
    }
}

impl Form {
    /// What a table that has one of these forms may hold under `key`.
    pub fn field<'a>(forms: &[&'a Self], key: &str) -> Option<&'a Expected> {
        let named = forms.iter().flat_map(|form| &form.fields).find(|(name, _)| name == key);
        named.map(|(_, expected)| expected).or(forms.first()?.members.as_ref())
    }

    fn in_words(&self) -> Option<&'static str> {
        Some(match (self.types.first()?, &*self.format) {
            (Type::String, "span") => "a length of time in quotes, like \"5m\"",
            (Type::String, "time-of-day") => "a time in quotes, like \"06:10\"",
            (Type::String, "chance") => "a share in quotes, like \"30%\"",
            (Type::String, _) => "text in \"quotes\"",
            (Type::Integer, _) => "a whole number, without quotes",
            (Type::Number, _) => "a number like 2 or 0.5, without quotes or a unit",
            (Type::Boolean, _) => "true or false, without quotes",
            (Type::Array, _) => "a list in [brackets] or under [[double brackets]]",
            (Type::Object, _) => "a table of keys in {braces} or under [single brackets]",
        })
    }
}

/// The value of `key` as it is to be read, or what is wrong with it. `forms` are those that fit it.
pub fn scalar(value: &Value, forms: &[&Form], key: &str) -> Result<Value, String> {
    let form = forms[0];
    if let Some(number) = value.as_i64() {
        let widest = if form.format == "uint32" { u32::MAX.into() } else { i64::MAX };
        let least = form.least.unwrap_or(i64::MIN);
        let most = form.most.unwrap_or(widest);
        if !(least..=most).contains(&number) {
            return Err(format!("`{key}` is {number}; make it from {least} to {most}"));
        }
    }
    let Some(text) = value.as_str() else { return Ok(value.clone()) };
    let words = Vec::from_iter(forms.iter().flat_map(|form| &form.words).map(String::as_str));
    if !words.is_empty() {
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim()));
        let refusal = || format!("`{key}` cannot be `{text}`; {}", suggest::remedy(text, &words));
        return word.map(|&word| word.into()).ok_or_else(refusal);
    }
    // Words are judged as they will be stored, so that a town that loads once loads again.
    let tidy = matches!(&*form.format, "name" | "template").then(|| crate::sms::tidy(text));
    let text = tidy.as_deref().unwrap_or(text);
    let may_be_empty = matches!(key, "article" | "definite_article");
    Err(match &*form.format {
        "name" | "template" if text.is_empty() && !may_be_empty => {
            format!("`{key}` is empty; write something, or leave the key out")
        }
        "time-of-day" if let Err(error) = text.parse::<TimeOfDay>() => error.to_string(),
        "span" if let Err(error) = text.parse::<Span>() => error.to_string(),
        "template" if let Err(error) = Template::try_from(text.to_owned()) => error.to_string(),
        "condition" if let Err(error) = Condition::try_from(text.to_owned()) => error.to_string(),
        "chance" if let Err(message) = Chance::try_from(text.to_owned()) => message,
        "date" if text.parse::<jiff::civil::Date>().is_err() => {
            format!("`{text}` is not a date; write it like 2027-03-31")
        }
        "id" if !is_valid_id(text) => {
            format!("`{text}` is not an id; use up to {MAX_ID_LENGTH} of a-z, 0-9, `-` and `_`")
        }
        "name" if text.chars().count() > MAX_NAME_LENGTH => {
            format!("`{key}` is over {MAX_NAME_LENGTH} characters; shorten it")
        }
        "colour" if let Err(message) = Colour::try_from(text.to_owned()) => message.to_owned(),
        "picture" if Picture::parts(text).is_none() => format!(
            "`{key}` should be a PNG or a JPEG of up to {} MB, as a `data:` address; upload it in the studio",
            Picture::MAX_BYTES >> 20
        ),
        "outline" if !Outline::is_valid(text) => format!(
            "`{key}` should be SVG path data like \"M0 0 L10 10\", in up to {} characters",
            Outline::MAX_LENGTH
        ),
        "name" => return Ok(text.into()),
        _ => return Ok(value.clone()),
    })
}
