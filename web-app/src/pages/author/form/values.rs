//! How a form reads and changes the parts of a value.

use figurines_core::time::TimeOfDay;
use figurines_core::town::draft::Field;
use figurines_core::town::{Colour, each, one_or_many};
use serde_json::{Value, json};

/// Optional fields that are shown even when they are empty.
const USUAL: &str = "text scopes from to arc aliases criterion a b if ends topic reply label at max one_of silhouette \
    pinned entry inside title credits paper ink accent signal water green headings body \
    quality means tie empty";

#[derive(Clone)]
pub enum Part {
    Field(String),
    Member(usize, Brackets),
}

/// When a list is written in brackets.
#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    Always,
    ForSeveral,
}

impl Part {
    pub fn name(&self) -> String {
        match self {
            Self::Field(key) => key.clone(),
            Self::Member(at, _) => at.to_string(),
        }
    }

    pub fn get<'a>(&self, whole: &'a Value) -> &'a Value {
        match self {
            Self::Field(key) => &whole[key],
            Self::Member(at, _) => each(whole).get(*at).unwrap_or(&Value::Null),
        }
    }

    /// The whole with this part set, or with none removed.
    pub fn put(&self, whole: Value, part: Option<Value>) -> Option<Value> {
        match *self {
            Self::Field(ref key) => {
                let mut table = if let Value::Object(it) = whole { it } else { Default::default() };
                match part {
                    Some(value) => table.insert(key.clone(), value),
                    None => table.shift_remove(key),
                };
                Some(table.into())
            }
            Self::Member(at, brackets) => {
                let mut members = each(&whole).to_vec();
                members.splice(at.min(members.len())..(at + 1).min(members.len()), part);
                match brackets {
                    Brackets::Always => Some(members.into()),
                    Brackets::ForSeveral => (!members.is_empty()).then(|| one_or_many(members)),
                }
            }
        }
    }
}

/// Whether a field is shown without being asked for.
pub fn is_prominent(field: &Field, table: &Value) -> bool {
    let value = &table[&field.key];
    let is_set = !value.is_null() && Some(value) != field.default.as_ref();
    is_set || field.is_required || USUAL.split(' ').any(|it| it == field.key)
}

/// The list, filled up to `length` with blanks. One that needs an id gets its own, from `stem`.
pub fn lengthened(list: &Value, length: usize, stem: &str, mut blank: Value) -> Value {
    let mut members = each(list).to_vec();
    let mut ids = (members.len() + 1..).map(|nth| json!(format!("{stem}-{nth}")));
    let free = ids.find(|id| members.iter().all(|it| it["id"] != *id));
    blank.get_mut("id").into_iter().zip(free).for_each(|(id, free)| *id = free);
    members.resize(length, blank);
    members.into()
}

/// The list, with one member moved before the one above it.
pub fn raised(list: &Value, at: usize) -> Value {
    let mut members = each(list).to_vec();
    members.get_mut(at.saturating_sub(1)..=at).into_iter().for_each(<[_]>::reverse);
    members.into()
}

/// What is no number stays as it was typed, for the checks to say what is wrong with it.
pub fn number(typed: &str) -> Option<Value> {
    read(typed, |it| it.replace(['−', '–'], "-").parse::<i64>().ok().map(Value::from))
}

pub fn time(typed: &str) -> Option<Value> {
    read(typed, |it| Some(json!(it.parse::<TimeOfDay>().ok()?)))
}

pub fn date(typed: &str) -> Option<Value> {
    read(typed, |_| None)
}

pub fn colour(typed: &str) -> Option<Value> {
    read(typed, |it| {
        Some(json!(Colour::try_from(format!("#{}", it.trim_start_matches('#'))).ok()?))
    })
}

fn read(typed: &str, parse: impl Fn(&str) -> Option<Value>) -> Option<Value> {
    let typed = typed.trim();
    (!typed.is_empty()).then(|| parse(typed).unwrap_or(json!(typed)))
}

/// A variant is a word, or a table of that one key.
pub fn variant_of(value: &Value) -> Option<&str> {
    value.as_str().or_else(|| Some(value.as_object()?.keys().next()?))
}

pub fn lines_of(text: &str) -> Vec<Value> {
    text.lines().map(str::trim).filter(|it| !it.is_empty()).map(Value::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::town::draft::Shape;

    #[test]
    fn a_member_is_raised_unless_it_is_first_or_gone() {
        let expected = [json!([1, 2, 3]), json!([1, 3, 2]), json!([1, 2, 3])];
        assert_eq!([0, 2, 3].map(|at| raised(&json!([1, 2, 3]), at)), expected);
    }

    #[test]
    fn a_field_makes_its_table_and_its_removal_keeps_the_order() {
        let field = Part::Field("a".into());
        assert_eq!(field.put(Value::Null, Some(json!(1))), Some(json!({ "a": 1 })));
        let rest = field.put(json!({ "a": 1, "b": 2, "c": 3 }), None).unwrap();
        assert_eq!(rest.to_string(), r#"{"b":2,"c":3}"#);
    }

    #[test]
    fn one_wording_needs_no_brackets_and_none_removes_the_field() {
        let member = |at| Part::Member(at, Brackets::ForSeveral);
        assert_eq!(member(0).get(&json!("a")), "a");
        assert_eq!(member(1).put(json!("a"), Some(json!("b"))), Some(json!(["a", "b"])));
        assert_eq!(member(0).put(json!(["a", "b"]), None), Some(json!("b")));
        assert_eq!(member(0).put(json!("a"), None), None);
        assert_eq!(Part::Member(0, Brackets::Always).put(json!(["a"]), None), Some(json!([])));
    }

    #[test]
    fn an_optional_field_shows_once_it_differs_from_its_default() {
        let field = Field {
            key: "muted".into(),
            about: String::new(),
            is_required: false,
            default: Some(json!(false)),
            shape: Shape::Flag,
        };
        let tables = [json!({}), json!({ "muted": false }), json!({ "muted": true })];
        assert_eq!(tables.map(|it| is_prominent(&field, &it)), [false, false, true]);
    }

    #[test]
    fn a_new_step_takes_a_free_id() {
        let steps = lengthened(&json!([{ "id": "step-2" }]), 2, "step", json!({ "id": "" }));
        assert_eq!(steps, json!([{ "id": "step-2" }, { "id": "step-3" }]));
    }

    #[test]
    fn typed_text_becomes_a_value() {
        assert_eq!(["", "-4", "4.5"].map(number), [None, Some(json!(-4)), Some(json!("4.5"))]);
        assert_eq!(lines_of(" inn \n\npub\n"), ["inn", "pub"]);
    }

    #[test]
    fn a_variant_is_known_by_its_word_or_its_key() {
        let values = [json!("rests"), json!({ "arrives": "mill" }), Value::Null];
        assert_eq!(values.each_ref().map(variant_of), [Some("rests"), Some("arrives"), None]);
    }
}
