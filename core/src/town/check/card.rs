//! What would not fit on a card.

use crate::town::card::Card;
use crate::town::{Problems, Release};

pub fn check(release: &Release, problems: &mut Problems) {
    let Card { rules, traits, .. } = &release.town.card;
    let length: usize = rules.iter().map(|it| it.chars().count()).sum();
    if let Some(over @ 1..) = length.checked_sub(Card::LONGEST_RULES) {
        problems.error(
            "card.rules",
            format!("a card has room for {} characters of these; cut {over}", Card::LONGEST_RULES),
        );
    }
    if traits.len() > Card::MOST_TRAITS {
        problems.error("card.trait", format!("a card has room for {} traits", Card::MOST_TRAITS));
    }
    for (nth, _) in
        traits.iter().enumerate().filter(|it| !(2..=Card::MOST_VALUES).contains(&it.1.values.len()))
    {
        problems.error(
            format!("card.trait.{nth}.values"),
            format!("give from 2 to {} values", Card::MOST_VALUES),
        );
    }
}
