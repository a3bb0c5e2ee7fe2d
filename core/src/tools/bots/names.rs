//! Names in the manner of a town's own list.

use std::collections::BTreeMap;

use crate::dice::Dice;
use crate::rules::is_rude;

/// Stands before the first letter, and after the last.
const EDGE: char = '\0';
const SHORTEST: usize = 3;
const LONGEST: usize = 9;
const TRIES: u32 = 60;

/// For each two letters, every letter that has followed them, as often as it has.
#[derive(Debug, Clone, Default)]
struct Trigrams(BTreeMap<[char; 2], Vec<char>>);

impl Trigrams {
    fn learn(&mut self, letters: impl Iterator<Item = char>) {
        let mut last = [EDGE; 2];
        for letter in letters.chain([EDGE]) {
            self.0.entry(last).or_default().push(letter);
            last = [last[1], letter];
        }
    }

    /// Up to `length` letters from an edge.
    fn walk(&self, dice: &mut Dice, length: u32) -> Vec<char> {
        let mut last = [EDGE; 2];
        let letters = (0..length).map_while(|_| {
            last = [last[1], *dice.pick(self.0.get(&last)?).filter(|&&letter| letter != EDGE)?];
            Some(last[1])
        });
        letters.collect()
    }
}

/// A model that is read only forwards makes names that begin well and trail off. This one grows a
/// beginning forwards and an ending backwards, and joins them where they share a letter.
#[derive(Debug, Clone, Default)]
pub struct NameMaker {
    forwards: Trigrams,
    backwards: Trigrams,
}

impl NameMaker {
    pub fn new(names: &[String]) -> Self {
        let mut maker = Self::default();
        for name in names.iter().map(|name| name.to_lowercase()) {
            maker.forwards.learn(name.chars());
            maker.backwards.learn(name.chars().rev());
        }
        maker
    }

    /// A name that is not rude and that `is_free`, unless the list is too short to give one.
    pub fn suggest(&self, dice: &mut Dice, is_free: impl Fn(&str) -> bool) -> Option<String> {
        (0..TRIES).filter_map(|_| self.make(dice)).find(|name| is_free(name) && !is_rude(name))
    }

    fn make(&self, dice: &mut Dice) -> Option<String> {
        let length = 2 + dice.below(4);
        let beginning = self.forwards.walk(dice, length);
        let ending = (0..12).find_map(|_| {
            let length = 2 + dice.below(4);
            let mut ending = self.backwards.walk(dice, length);
            let joint = ending.pop().filter(|joint| Some(joint) == beginning.last())?;
            // The three letters around the joint must have been seen together, or it is a vowel.
            let around = [*beginning.iter().rev().nth(1)?, joint];
            let is_smooth =
                self.forwards.0.get(&around)?.contains(ending.last()?) || "aeiou".contains(joint);
            is_smooth.then_some(ending)
        })?;
        let mut letters = beginning.iter().chain(ending.iter().rev()).copied();
        let fits = (SHORTEST..=LONGEST).contains(&(beginning.len() + ending.len()));
        Some(letters.next().filter(|_| fits)?.to_uppercase().chain(letters).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestions(names: &[&str]) -> Vec<String> {
        let maker = NameMaker::new(&names.iter().map(|&it| it.into()).collect::<Vec<_>>());
        let mut dice = Dice::new(1);
        (0..300).filter_map(|_| maker.suggest(&mut dice, |_| true)).collect()
    }

    #[test]
    fn names_are_new_and_begin_and_end_as_real_ones_do() {
        let list = ["Marina", "Karin", "Dorian", "Darius", "Carla", "Lorna", "Martin", "Irina"];
        let made = suggestions(&list);
        assert!(made.len() > 250 && made.iter().any(|name| !list.contains(&name.as_str())));
        for name in made {
            assert!(list.iter().any(|real| real.starts_with(&name[..2])), "{name}");
            assert!(list.iter().any(|real| real.ends_with(&name[name.len() - 2..])), "{name}");
        }
    }

    #[test]
    fn rude_results_are_dropped() {
        let made = suggestions(&["Shiva", "Amit", "Shirin", "Rohit"]);
        assert!(!made.is_empty() && made.iter().all(|name| name != "Shit"));
        assert_eq!(suggestions(&[]), [""; 0]);
    }
}
