//! A field of a town, named by ids so that it holds while the town changes: `event.low-tide.text`.

use serde_json::Value;

use crate::time::TimeOfDay;

/// What stands for the member of a list in a path: its id, the time of an hour, or its position.
pub fn key_of(id: Option<&str>, at: Option<&str>, index: usize) -> String {
    let hour = at.and_then(|at| at.parse::<TimeOfDay>().ok()).map(|at| at.to_string());
    id.map(str::to_owned).or(hour).unwrap_or_else(|| index.to_string())
}

/// The same, for a member that is JSON.
pub fn step_to(member: &Value, index: usize) -> String {
    key_of(member["id"].as_str(), member["at"].as_str(), index)
}

/// Sets or removes a field, or the member of a list. Gives none if nothing is there to hold it.
pub fn set_field(town: &mut Value, path: &str, value: Option<Value>) -> Option<()> {
    let (owner, key) = path.rsplit_once('.').unwrap_or(("", path));
    let mut steps = owner.split('.').filter(|step| !step.is_empty());
    let owner = steps.try_fold(town, |owner, step| match owner {
        Value::Array(items) => position(items, step).map(|at| &mut items[at]),
        table => table.get_mut(step),
    })?;
    match (owner, value) {
        (Value::Object(table), Some(value)) => drop(table.insert(key.to_owned(), value)),
        (Value::Object(table), None) => drop(table.shift_remove(key)?),
        (Value::Array(items), None) => drop(items.remove(position(items, key)?)),
        (Value::Array(items), Some(value)) => match position(items, key) {
            Some(at) => items[at] = value,
            None => items.push(value),
        },
        _ => return None,
    }
    Some(())
}

/// Finds the member that `key` stands for.
pub fn position(items: &[Value], key: &str) -> Option<usize> {
    items.iter().enumerate().position(|(index, item)| step_to(item, index) == key)
}
