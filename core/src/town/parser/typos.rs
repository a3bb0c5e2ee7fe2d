//! How likely it is that one word was typed for another.

use rustc_hash::FxHashSet;
use smol_str::{SmolStr, SmolStrBuilder};

use super::name_key;
use crate::town::{Keyword, Voice};

/// The lower, the likelier. A wrong letter, with nothing to excuse it, costs [`WRONG_LETTER`].
pub type Cost = u32;

/// A plural or a possessive.
pub const ENDING: Cost = 1;
const DOUBLED: Cost = 4;
/// Two letters swapped. Up to this, it is what a thumb does, and no other word.
pub const SLIP: Cost = 6;
pub const LEFT_OUT: Cost = 7;
/// A vowel added or taken for another, or a key struck along with its neighbour.
const NEAR_MISS: Cost = 8;
const NEXT_KEY: Cost = 9;
pub const ADDED: Cost = 10;
pub const WRONG_LETTER: Cost = 13;
/// People seldom get the first letter wrong.
const AT_THE_START: Cost = 4;
pub const DEAREST_EDIT: Cost = WRONG_LETTER + AT_THE_START;
/// `Prop` for `property`.
const CUT_SHORT: Cost = 23;
/// In letters. A longer word must be spelt right.
const LONGEST: usize = 32;

/// A word, with what it takes to rule out most others at a glance.
#[derive(Debug, Clone, PartialEq)]
pub struct Spelling {
    /// A bit for each letter that it has.
    letters: u64,
    pub length: usize,
    pub text: SmolStr,
    /// Its consonants, as they are spoken.
    sound: SmolStr,
}

/// How a town's languages sound, inflect and are typed.
#[derive(Debug, Clone, Default)]
pub struct Ear {
    vowels: Vec<char>,
    /// Letters, and those that they sound like. The longest come first.
    sounds: Vec<(String, String)>,
    /// The end of a word, and what its plain form has there.
    endings: Vec<(String, String)>,
    neighbours: FxHashSet<(char, char)>,
}

impl Ear {
    pub fn new<'a>(voices: impl Iterator<Item = &'a Voice>) -> Self {
        let rule = |written: &String| {
            let (from, to) = written.split_once('=').unwrap_or((written, ""));
            Some((name_key(from), name_key(to))).filter(|(from, _)| !from.is_empty())
        };
        let mut ear = Self::default();
        for (keyword, entries) in voices.flat_map(|voice| &voice.keywords) {
            match keyword {
                Keyword::Vowels => ear.vowels.extend(name_key(&entries.concat()).chars()),
                Keyword::Sounds => ear.sounds.extend(entries.iter().filter_map(rule)),
                Keyword::Endings => ear.endings.extend(entries.iter().filter_map(rule)),
                Keyword::Keyboard => ear.learn_keyboard(entries),
                _ => {}
            }
        }
        ear.sounds.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        ear
    }

    fn learn_keyboard(&mut self, rows: &[String]) {
        for row in rows.iter().map(|row| Vec::from_iter(name_key(row).chars())) {
            self.neighbours.extend(row.windows(2).flat_map(|it| [(it[0], it[1]), (it[1], it[0])]));
        }
    }

    pub fn spelling(&self, text: &str) -> Spelling {
        let letters = text.chars().fold(0, |all, letter| all | 1 << (u32::from(letter) % 64));
        Spelling {
            letters,
            length: text.chars().count(),
            text: text.into(),
            sound: self.sound(text),
        }
    }

    fn sound(&self, mut rest: &str) -> SmolStr {
        let mut sound = SmolStrBuilder::new();
        let mut last = None;
        while let Some(first) = rest.chars().next() {
            let own = &rest[..first.len_utf8()];
            let rule = self.sounds.iter().find(|(from, _)| {
                from.as_bytes().first() == own.as_bytes().first() && rest.starts_with(from)
            });
            let (written, spoken) = rule.map_or((own, own), |(from, to)| (from, to));
            for letter in spoken.chars() {
                match (self.vowels.contains(&letter), last.replace(letter)) {
                    (true, None) => sound.push('-'),
                    (false, before) if before != Some(letter) => sound.push(letter),
                    _ => {}
                }
            }
            rest = &rest[written.len()..];
        }
        sound.finish()
    }

    /// What it costs to take `typed` for `known`, if that is no more than `most`.
    pub fn cost(&self, typed: &Spelling, known: &Spelling, most: Cost) -> Option<Cost> {
        let longer_by = typed.length.abs_diff(known.length) as Cost;
        let extra = (typed.letters & !known.letters).count_ones();
        let lacking = (known.letters & !typed.letters).count_ones();
        let at_least = (longer_by * DOUBLED).max(extra.max(lacking) * LEFT_OUT);
        if at_least > 3 * LEFT_OUT.max(most) {
            return None;
        } else if at_least == 0 && typed.text == known.text {
            return Some(0);
        } else if most == 0 || typed.length < 2 || typed.length.max(known.length) > LONGEST {
            return None;
        } else if self.is_form_of(typed, known) || self.is_form_of(known, typed) {
            return Some(ENDING);
        }
        // The longer the sound, the fewer words share it.
        let sounds_alike = typed.sound.len() > 1 && typed.sound == known.sound;
        let discount = |cost: Cost| match sounds_alike {
            true if typed.sound.len() > 2 => cost.min(cost / 3 + 5),
            true => cost.min(cost / 2 + 4),
            false => cost,
        };
        let is_cut_short = || typed.length > 3 && known.text.starts_with(typed.text.as_str());
        if discount(at_least) > most {
            return (CUT_SHORT <= most && is_cut_short()).then_some(CUT_SHORT);
        }
        // `Libarie` has both an ending and a typo.
        let respelt = self
            .endings
            .iter()
            .filter(|(_, instead)| !instead.is_empty() && known.text.ends_with(instead));
        let respelt = respelt.filter_map(|(ending, instead)| {
            Some(
                ENDING
                    + self
                        .edits(&[typed.text.strip_suffix(ending)?, instead].concat(), &known.text),
            )
        });
        let cheapest = respelt.fold(discount(self.edits(&typed.text, &known.text)), Cost::min);
        let cheapest = if is_cut_short() { cheapest.min(CUT_SHORT) } else { cheapest };
        (cheapest <= most).then_some(cheapest)
    }

    fn is_form_of(&self, inflected: &Spelling, plain: &Spelling) -> bool {
        let starts_alike = inflected.text.as_bytes().get(..2) == plain.text.as_bytes().get(..2);
        starts_alike
            && plain.length > 2
            && self.endings.iter().any(|(ending, instead)| {
                let stem = inflected.text.strip_suffix(ending.as_str());
                stem.is_some() && stem == plain.text.strip_suffix(instead.as_str())
            })
    }

    /// The cheapest way of making `typed` out of `known`. Plain edit distance would find `stage`
    /// as near to `staon` as `station` is.
    fn edits(&self, typed: &str, known: &str) -> Cost {
        let [typed, known] = [typed, known].map(|it| Vec::from_iter(it.chars()));
        let is_vowel = |letter: char| self.vowels.contains(&letter);
        let first = |at: usize| if at == 0 { AT_THE_START } else { 0 };
        let is_doubled = |word: &[char], at: usize| at > 0 && word[at - 1] == word[at];
        let added = Vec::from_iter(typed.iter().enumerate().map(|(at, &letter)| {
            let mut beside = typed[at.saturating_sub(1)..].iter().take(2 + usize::from(at > 0));
            match () {
                () if is_doubled(&typed, at) => DOUBLED,
                () if is_vowel(letter) => NEAR_MISS + first(at),
                () if beside.any(|&it| self.neighbours.contains(&(it, letter))) => {
                    NEAR_MISS + first(at)
                }
                () => ADDED + first(at),
            }
        }));
        let left_out = |at| if is_doubled(&known, at) { DOUBLED } else { LEFT_OUT + first(at) };
        let replaced = |i: usize, j: usize| match (typed[i], known[j]) {
            (one, other) if one == other => 0,
            (one, other) if is_vowel(one) && is_vowel(other) => NEAR_MISS + first(j),
            pair if self.neighbours.contains(&pair) => NEXT_KEY + first(j),
            _ => WRONG_LETTER + first(j),
        };
        // The last three rows of the table, which has one for each letter typed.
        let mut rows = [[0; LONGEST + 1]; 3];
        (0..known.len()).for_each(|j| rows[2][j + 1] = rows[2][j] + left_out(j));
        for i in 0..typed.len() {
            rows.rotate_left(1);
            rows[2][0] = rows[1][0] + added[i];
            for j in 0..known.len() {
                let is_swap =
                    i > 0 && j > 0 && typed[i] == known[j - 1] && typed[i - 1] == known[j];
                rows[2][j + 1] = (rows[1][j] + replaced(i, j))
                    .min(rows[1][j + 1] + added[i])
                    .min(rows[2][j] + left_out(j))
                    .min(if is_swap { rows[0][j - 1] + SLIP } else { Cost::MAX });
            }
        }
        rows[2][known.len()]
    }
}
