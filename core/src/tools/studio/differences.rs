//! What differs between two versions of an item, field by field.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::town::draft::{Draft, Key};
use crate::town::{each, position, step_to};

#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Within the item. A member of a list goes by its id, or by its place from 1.
    pub steps: Vec<String>,
    pub old: Value,
    pub new: Value,
}

impl Draft {
    pub fn fields_changed_in(&self, other: &Self, key: &Key) -> Vec<Difference> {
        between(&[], &self.meaning(key), &other.meaning(key))
    }
}

fn between(steps: &[String], old: &Value, new: &Value) -> Vec<Difference> {
    let within = |step: String, old, new| between(&[steps, &[step]].concat(), old, new);
    let both = [old, new];
    let whole = || vec![Difference { steps: steps.to_vec(), old: old.clone(), new: new.clone() }];
    if old == new {
        Vec::new()
    } else if both.iter().all(|it| it.is_object() || it.is_null()) {
        let keys = both.into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        BTreeSet::from_iter(keys)
            .into_iter()
            .flat_map(|key| within(key.clone(), &old[key], &new[key]))
            .collect()
    } else if both.iter().any(|it| each(it).iter().any(Value::is_object)) {
        let members = both.into_iter().flat_map(|it| each(it).iter().enumerate());
        let found = BTreeSet::from_iter(members.map(|(at, it)| step_to(it, at)))
            .into_iter()
            .flat_map(|step| {
                let [old, new] = both
                    .map(|it| position(each(it), &step).map_or(&Value::Null, |at| &each(it)[at]));
                let is_named = old.get("id").or(new.get("id")).is_some();
                let place = step.parse::<usize>().ok().filter(|_| !is_named);
                within(place.map_or(step, |at| (at + 1).to_string()), old, new)
            });
        // With no other difference, it is their order.
        Some(Vec::from_iter(found)).filter(|it| !it.is_empty()).unwrap_or_else(whole)
    } else {
        whole()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::town::draft::Item;

    #[test]
    fn differences_are_named_down_to_the_field() {
        let old = json!({ "id": "rain", "text": "Rain.", "scopes": [{ "to": "09:00" }] });
        let new =
            json!({ "id": "rain", "text": ["Rain.", "Hail."], "scopes": [{ "to": "10:00" }] });
        let found = between(&[], &old, &new).into_iter();
        let found = Vec::from_iter(found.map(|it| (it.steps.join("."), it.old, it.new)));
        let expected =
            json!([["scopes.1.to", "09:00", "10:00"], ["text", "Rain.", ["Rain.", "Hail."]]]);
        assert_eq!(json!(found), expected);
    }

    #[test]
    fn an_item_that_has_only_moved_has_not_changed() {
        let draft = |position, text: &str| {
            Draft::from_iter([("event.rain".into(), Item { position, value: text.into() })])
        };
        assert_eq!(Draft::differences(&draft(1, "Rain."), &draft(2, "Rain.")), []);
        assert_eq!(
            Draft::differences(&draft(1, "Rain."), &draft(1, "Hail.")),
            ["event.rain".into()]
        );
    }

    #[test]
    fn endings_that_change_places_have_changed_but_not_those_pushed_along() {
        let draft = |ids: &[&str]| {
            let item =
                |(id, position)| (Key::new("ending", id), Item { position, value: 1.into() });
            Draft::from_iter(ids.iter().copied().zip(0..).map(item))
        };
        let before = draft(&["a", "b", "c"]);
        assert_eq!(
            Draft::differences(&before, &draft(&["b", "a", "c"])),
            ["ending.a", "ending.b"].map(Key::from)
        );
        assert_eq!(Draft::differences(&before, &draft(&["d", "a", "b", "c"])), ["ending.d".into()]);
    }

    #[test]
    fn a_default_that_is_spelt_out_is_no_change() {
        let draft = |topic: Value| {
            let value = json!({ "id": "wick", "topic": [topic] });
            Draft::from_iter([("character.wick".into(), Item { position: 0, value })])
        };
        let unsaid = draft(json!({ "id": "lamps" }));
        let said = |secret| draft(json!({ "id": "lamps", "aliases": [], "secret": secret }));
        assert_eq!(Draft::differences(&unsaid, &said(false)), []);
        assert_eq!(Draft::differences(&unsaid, &said(true)), ["character.wick".into()]);
    }
}
