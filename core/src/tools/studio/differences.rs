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
