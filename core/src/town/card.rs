//! The back of a player's card, and the game that is played with it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;
use crate::dice::{Dice, Fingerprint};
use crate::ids::PlayerId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Card {
    pub back: Back,
    /// Over the rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Name>,
    /// Paragraphs for the back, of up to 600 characters in all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Name>,
    /// Up to three. Each card shows one value of each.
    #[serde(rename = "trait", skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Trait>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Back {
    /// The map, and any rules.
    #[default]
    Map,
    /// Only the rules.
    Rules,
    /// Nothing is printed on it.
    Off,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trait {
    pub label: Name,
    /// From 2 to 12.
    pub values: Vec<Name>,
}

impl Card {
    pub const MOST_TRAITS: usize = 3;
    pub const MOST_VALUES: usize = 12;
    pub const LONGEST_RULES: usize = 600;

    /// How many values each trait has.
    pub fn spread(&self) -> Vec<usize> {
        self.traits.iter().map(|it| it.values.len().clamp(1, Self::MOST_VALUES)).collect()
    }

    /// Each label with its value.
    pub fn words(&self, values: &[usize]) -> Vec<(&str, &str)> {
        let pairs = self.traits.iter().zip(values);
        pairs
            .filter_map(|(it, &at)| Some((it.label.as_str(), it.values.get(at)?.as_str())))
            .collect()
    }

    /// Those of a player's own card, the same at each printing.
    pub fn of_player(&self, player: PlayerId) -> Vec<usize> {
        let mut dice = Dice::new(Fingerprint::default().number(player.0).value());
        dice.pick(&deck(&self.spread())).cloned().unwrap_or_default()
    }
}

/// The spare cards. It is a Latin square: with even traits every value is as common as any other,
/// and no two cards share more than one.
pub fn deck(spread: &[usize]) -> Vec<Vec<usize>> {
    let size = spread.iter().take(2).product::<usize>() * usize::from(!spread.is_empty());
    let card = |nth: usize| {
        let (across, down) = (nth % spread[0], nth / spread[0]);
        [across, down, across + down]
            .into_iter()
            .zip(spread)
            .map(|(it, count)| it % count)
            .collect()
    };
    (0..size).map(card).collect()
}
