//! Writing a command as a person would.

use crate::dice::Dice;
use crate::town::{Edition, Keyword};

const TYPO_PERCENT: u32 = 8;

/// Mostly in the word that the game teaches, sometimes in another, and sometimes with a slip.
pub fn type_out(dice: &mut Dice, edition: &Edition, keyword: Keyword, target: &str) -> String {
    let words = edition.voice.keywords.get(&keyword).map_or(&[][..], Vec::as_slice);
    let word = if keyword.is_verb() && dice.chance(15) { dice.pick(words) } else { words.first() };
    let word = word.map_or("", String::as_str);
    let mut text = if dice.chance(25) { word.to_uppercase() } else { word.to_owned() };
    if !target.is_empty() {
        text.extend([edition.grammar.space.as_str(), target]);
    }
    let slips = keyword != Keyword::Say && dice.chance(TYPO_PERCENT);
    if slips { with_a_slip(dice, &text) } else { text }
}

fn with_a_slip(dice: &mut Dice, text: &str) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    if letters.len() > 3 {
        let at = 1 + dice.below(letters.len() as u32 - 2) as usize;
        match dice.below(3) {
            0 => letters.swap(at, at + 1),
            1 => letters.insert(at, letters[at]),
            _ => _ = letters.remove(at),
        }
    }
    letters.into_iter().collect()
}
