//! Merging two versions of one value.

use serde_json::{Map, Value, json};

use crate::town::draft::Shape;
use crate::town::{each, one_or_many};

/// Whose version is taken where both have changed the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Ours,
    Theirs,
}

/// Null is a value that isn't there.
pub fn merged(
    shape: Option<&Shape>,
    base: &Value,
    ours: &Value,
    theirs: &Value,
    winner: Side,
) -> Value {
    let is_same = |a: &Value, b: &Value| a == b || meaning(shape, a) == meaning(shape, b);
    if is_same(ours, base) || is_same(ours, theirs) {
        return theirs.clone();
    } else if is_same(theirs, base) {
        return ours.clone();
    }
    let in_parts = match shape {
        Some(shape @ (Shape::Table(_) | Shape::Map(_) | Shape::Changes(_))) => {
            table(shape, base, ours, theirs, winner)
        }
        Some(list @ (Shape::List(member, None) | Shape::OneOrMany(member))) => {
            let [base, ours, theirs] = [base, ours, theirs].map(each);
            let members = match member.field("id") {
                Some(_) => Some(by_id(member, base, ours, theirs, winner)),
                None => by_content(member, base, ours, theirs, winner),
            };
            members.map(if matches!(list, Shape::List(..)) { Value::Array } else { one_or_many })
        }
        _ => None,
    };
    in_parts.unwrap_or_else(|| if winner == Side::Ours { ours } else { theirs }.clone())
}

fn table(shape: &Shape, base: &Value, ours: &Value, theirs: &Value, winner: Side) -> Option<Value> {
    let keys = theirs
        .as_object()?
        .keys()
        .chain(ours.as_object()?.keys().filter(|it| theirs.get(it).is_none()));
    let fields = keys.map(|key| {
        let usual = shape.field(key).and_then(|it| it.default.as_ref()).unwrap_or(&Value::Null);
        let [base, ours, theirs] = [base, ours, theirs].map(|it| it.get(key).unwrap_or(usual));
        (key.clone(), merged(shape.within(key), base, ours, theirs, winner))
    });
    Some(Map::from_iter(fields.filter(|it| !it.1.is_null())).into())
}

/// In their order, unless only we have changed that.
fn by_id(
    shape: &Shape,
    base: &[Value],
    ours: &[Value],
    theirs: &[Value],
    winner: Side,
) -> Vec<Value> {
    let [was, own, other] =
        [base, ours, theirs].map(|list| Vec::from_iter(list.iter().map(|it| &it["id"])));
    let is_reordered =
        !own.iter().filter(|it| was.contains(it)).eq(was.iter().filter(|it| own.contains(it)));
    let order = if is_reordered { woven(own, &other) } else { woven(other, &own) };
    let members = order.into_iter().map(|id| {
        let [base, ours, theirs] = [base, ours, theirs]
            .map(|list| list.iter().find(|it| it["id"] == *id).unwrap_or(&Value::Null));
        merged(Some(shape), base, ours, theirs, winner)
    });
    members.filter(|it| !it.is_null()).collect()
}

/// What has no id is known by what it says, or failing that by its place.
fn by_content(
    shape: &Shape,
    base: &[Value],
    ours: &[Value],
    theirs: &[Value],
    winner: Side,
) -> Option<Vec<Value>> {
    let has_new = |list: &[Value]| list.iter().any(|it| !base.contains(it));
    let is_contested = |it: &Value| !ours.contains(it) && !theirs.contains(it);
    if !(base.iter().any(is_contested) && (has_new(ours) || has_new(theirs))) {
        let mut members = woven(Vec::from_iter(theirs), &Vec::from_iter(ours));
        members.retain(|it| !base.contains(it) || (ours.contains(it) && theirs.contains(it)));
        return Some(members.into_iter().cloned().collect());
    }
    let keeps_places = |list: &[Value]| {
        list.len() == base.len()
            && list.iter().zip(base).all(|(it, was)| it == was || !base.contains(it))
    };
    let members =
        (0..base.len()).map(|at| merged(Some(shape), &base[at], &ours[at], &theirs[at], winner));
    (keeps_places(ours) && keeps_places(theirs)).then(|| members.collect())
}

/// With the members that only `other` has, each after the one that it follows there.
fn woven<'a>(mut order: Vec<&'a Value>, other: &[&'a Value]) -> Vec<&'a Value> {
    let mut next = 0;
    for member in other {
        next = 1 + order.iter().position(|it| it == member).unwrap_or_else(|| {
            order.insert(next, member);
            next
        });
    }
    order
}

/// Without what goes without saying.
pub fn meaning(shape: Option<&Shape>, value: &Value) -> Value {
    match (shape, value) {
        (Some(shape @ Shape::Table(_)), Value::Object(table)) => {
            let said = table.iter().filter_map(|(key, value)| {
                let meant = meaning(shape.within(key), value);
                let is_unsaid = shape.field(key).is_some_and(|it| {
                    let usual = it.default.as_ref().map(|usual| meaning(Some(&it.shape), usual));
                    !it.is_required && (usual.as_ref() == Some(&meant) || meant.is_null())
                });
                (!is_unsaid).then(|| (key.clone(), meant))
            });
            Map::from_iter(said).into()
        }
        (Some(Shape::OneOrMany(member)), Value::Array(members)) if members.len() == 1 => {
            meaning(Some(member), &members[0])
        }
        (Some(Shape::List(member, _) | Shape::OneOrMany(member)), Value::Array(members))
            if !members.is_empty() =>
        {
            members.iter().map(|it| meaning(Some(member), it)).collect()
        }
        (Some(Shape::Map(_) | Shape::Changes(_)), _) if *value == json!({}) => Value::Null,
        _ if *value == json!([]) => Value::Null,
        _ => value.clone(),
    }
}
