//! A criterion's `if` as a table, which is read as the condition that says the same.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::Condition;
use crate::ids::{DestinationId, ThingId};
use crate::town::Side;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ConditionOrTable {
    Condition(Condition),
    Table(ConditionTable),
}

/// All that are given must hold.
#[derive(Deserialize, JsonSchema)]
pub struct ConditionTable {
    carrying: Option<ThingId>,
    at: Option<DestinationId>,
    side: Option<Side>,
    /// The player in need is in the same silo, and awake.
    #[serde(default)]
    with_in_need: bool,
    /// At least this many other active players are in the silo. The player in need counts.
    #[serde(default)]
    with_others: u8,
}

impl ConditionOrTable {
    pub fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Condition>, D::Error> {
        let source = match Option::<Self>::deserialize(input)? {
            Some(Self::Condition(condition)) => return Ok(Some(condition)),
            Some(Self::Table(table)) => table.in_words(),
            None => None,
        };
        source.map(Condition::try_from).transpose().map_err(serde::de::Error::custom)
    }
}

impl ConditionTable {
    /// None if it demands nothing.
    pub fn in_words(&self) -> Option<String> {
        let demands = [
            self.carrying.as_ref().map(|thing| format!("carrying({thing})")),
            self.at.as_ref().map(|destination| format!("at({destination})")),
            self.side.map(|side| format!("side = {}", side.key())),
            self.with_in_need.then(|| "with_in_need".to_owned()),
            (self.with_others > 0).then(|| format!("others >= {}", self.with_others)),
        ];
        demands.into_iter().flatten().reduce(|all, next| format!("{all} and {next}"))
    }
}
