//! Whether one word is a typo for another.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::Leeway;

/// A word, with what it takes to rule out most others at a glance.
#[derive(Debug, Clone, PartialEq)]
pub struct Spelling {
    /// A bit for each letter that it has.
    letters: u64,
    pub length: usize,
    pub text: SmolStr,
}

impl Spelling {
    pub fn new(text: &str) -> Self {
        let letters =
            text.chars().fold(0, |letters, letter| letters | 1 << (u32::from(letter) % 64));
        Self { letters, length: text.chars().count(), text: text.into() }
    }

    /// The edits that make this of `known`, if they are few enough for a typo.
    pub fn typo_of(&self, known: &Self, leeway: Leeway) -> Option<usize> {
        let most = 2 + usize::from(known.length > 8);
        if self.length.abs_diff(known.length) > most {
            return None;
        }
        let lacking = (self.letters & !known.letters)
            .count_ones()
            .max((known.letters & !self.letters).count_ones());
        let at_least = self.length.abs_diff(known.length).max(lacking as usize);
        if at_least > most {
            return None;
        } else if self == known {
            return Some(0);
        }
        let same_start = self.text.chars().next() == known.text.chars().next();
        let allowed = match (leeway, known.length) {
            _ if self.length < 2 => 0,
            (Leeway::Exact | Leeway::Verbatim, _) => 0,
            (Leeway::Whole, ..=5) => usize::from(self.is_slip_for(known)),
            (Leeway::Whole, 6..=8) => usize::from(same_start),
            (Leeway::Whole, _) => 2,
            (_, ..=2) => usize::from(self.is_slip_for(known)),
            (_, 3) => usize::from(same_start || self.is_slip_for(known)),
            (_, 4..=5) if same_start && self.length > 2 && self.sounds_like(known) => 2,
            (_, 4..=5) => 1,
            (_, 6..=8) => 2,
            _ => 2 + usize::from(same_start),
        };
        let edits =
            (at_least.max(1) <= allowed).then(|| strsim::osa_distance(&self.text, &known.text));
        edits.filter(|&edits| edits <= allowed)
    }

    /// Two letters swapped, or one doubled or not: what a thumb does, and no other word.
    pub fn is_slip_for(&self, known: &Self) -> bool {
        if self.letters != known.letters {
            return false;
        }
        let [mut typed, mut known] = [self, known].map(|it| it.text.chars().collect::<Vec<char>>());
        if typed.len() == known.len() {
            let differing: Vec<usize> =
                (0..typed.len()).filter(|&i| typed[i] != known[i]).collect();
            let are_swapped =
                |i: usize, j: usize| j == i + 1 && typed[i] == known[j] && typed[j] == known[i];
            return matches!(differing[..], [i, j] if are_swapped(i, j));
        }
        typed.dedup();
        known.dedup();
        typed == known
    }

    /// Whether the consonants are all but the same. Two edits turn a short word into many others,
    /// and this tells `scoul` for `scowl` from `shop` for `silo`.
    fn sounds_like(&self, known: &Self) -> bool {
        let consonants = |it: &Self| it.text.chars().filter(|c| !"aeiouy".contains(*c)).collect();
        let [typed, known]: [BTreeSet<char>; 2] = [self, known].map(consonants);
        typed.difference(&known).count() <= 1 && known.difference(&typed).count() <= 1
    }
}
