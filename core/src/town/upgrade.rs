//! Towns of format 1, restated in today's so that they play as they did.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use super::condition::ConditionTable;
use super::draft::Key;
use super::{Chance, FORMAT, HUB, Manner, Scope, Town};

impl<'de> Deserialize<'de> for Town {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut town = Self::deserialize(input)?;
        if town.format < 2 {
            town.format = FORMAT;
            town.about.manner = Manner::Classic;
            for dilemma in town.dilemmas.iter_mut().filter(|it| is_of_a_place(&it.scopes)) {
                dilemma.chance.get_or_insert(Chance::Draw);
            }
        }
        Ok(town)
    }
}

impl Serialize for Town {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, output)
    }
}

/// The same for an item of a draft, which may be half done.
pub fn upgrade_item(key: &Key, value: &mut Value) {
    let scopes = Vec::<Scope>::deserialize(&value["scopes"]);
    let Some(item) = value.as_object_mut() else { return };
    match key.kind() {
        "town" => drop(item.insert("manner".into(), json!(Manner::Classic))),
        "dilemma" if item.contains_key("scopes") && !scopes.is_ok_and(|it| !is_of_a_place(&it)) => {
            item.insert("chance".into(), json!(Chance::Draw));
        }
        "mission" => {
            let criteria = item.get_mut("criterion").and_then(Value::as_array_mut);
            criteria.into_iter().flatten().for_each(restate_conditions);
        }
        _ => {}
    }
}

fn restate_conditions(criterion: &mut Value) {
    let table = ConditionTable::deserialize(&criterion["if"]);
    if let (Ok(table), Some(fields)) = (table, criterion.as_object_mut()) {
        match table.in_words() {
            Some(condition) => fields.insert("if".into(), condition.into()),
            None => fields.shift_remove("if"),
        };
    }
}

fn is_of_a_place(scopes: &[Scope]) -> bool {
    scopes.iter().flat_map(|scope| scope.at.iter()).any(|at| at.as_str() != HUB)
}
