//! How likely it is that one word was typed for another.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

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
#[derive(Debug, Clone)]
pub struct Spelling {
    /// A bit for each letter that it has.
    letters: u64,
    /// Stands for its consonants, as they are spoken.
    sound: u64,
    /// How many there are.
    sounds: u8,
    /// Its first two bytes.
    start: [u8; 2],
    pub length: usize,
    pub text: SmolStr,
    keys: Box<[Key]>,
}

/// One letter of a word.
#[derive(Debug, Clone, Copy)]
struct Key {
    letter: char,
    is_vowel: bool,
    /// A bit for each key beside it.
    neighbours: u64,
    /// What it costs if it should not be there, and if it is missing.
    added: Cost,
    left_out: Cost,
}

fn bit(letter: char) -> u64 {
    1 << (u32::from(letter) % 64)
}

fn start_of(text: &str) -> [u8; 2] {
    text.as_bytes().first_chunk().copied().unwrap_or_default()
}

impl Spelling {
    pub fn is(&self, text: &str) -> bool {
        self.start == start_of(text) && self.text == text
    }

    /// How many of its letters the other does not have at all.
    pub fn letters_not_in(&self, other: &Self) -> u32 {
        (self.letters & !other.letters).count_ones()
    }
}

/// How a town's languages sound, inflect and are typed.
#[derive(Debug, Clone, Default)]
pub struct Ear {
    vowels: Vec<char>,
    /// Letters, and those that they sound like: by the first of them, and then the longest first.
    sounds: FxHashMap<char, Vec<(String, String)>>,
    /// The end of a word, and what its plain form has there.
    endings: Vec<(String, String)>,
    neighbours: FxHashMap<char, u64>,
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
                Keyword::Sounds => {
                    entries.iter().filter_map(rule).for_each(|it| ear.learn_sound(it));
                }
                Keyword::Endings => ear.endings.extend(entries.iter().filter_map(rule)),
                Keyword::Keyboard => ear.learn_keyboard(entries),
                _ => {}
            }
        }
        ear
    }

    fn learn_sound(&mut self, rule: (String, String)) {
        let rules = self.sounds.entry(rule.0.chars().next().unwrap_or_default()).or_default();
        rules.insert(rules.partition_point(|(from, _)| from.len() >= rule.0.len()), rule);
    }

    fn learn_keyboard(&mut self, rows: &[String]) {
        for row in rows.iter().map(|row| Vec::from_iter(name_key(row).chars())) {
            for (key, beside) in row.windows(2).flat_map(|it| [(it[0], it[1]), (it[1], it[0])]) {
                *self.neighbours.entry(key).or_default() |= bit(beside);
            }
        }
    }

    pub fn spelling(&self, text: &str) -> Spelling {
        let keys = self.keys(text);
        let (sound, sounds) = self.sound(text);
        Spelling {
            letters: keys.iter().fold(0, |all, key| all | bit(key.letter)),
            sound,
            sounds,
            start: start_of(text),
            length: keys.len(),
            text: text.into(),
            keys,
        }
    }

    fn keys(&self, text: &str) -> Box<[Key]> {
        let mut before = None;
        let afters = text.chars().skip(1).map(Some).chain([None]);
        let keys = text.chars().zip(afters).map(|(letter, after)| {
            let is_vowel = self.vowels.contains(&letter);
            let neighbours = self.neighbours.get(&letter).copied().unwrap_or(0);
            let is_brushed =
                [before, after].into_iter().flatten().any(|it| neighbours & bit(it) != 0);
            let first = if before.is_none() { AT_THE_START } else { 0 };
            let (added, left_out) = match before.replace(letter) {
                Some(same) if same == letter => (DOUBLED, DOUBLED),
                _ if is_vowel || is_brushed => (NEAR_MISS + first, LEFT_OUT + first),
                _ => (ADDED + first, LEFT_OUT + first),
            };
            Key { letter, is_vowel, neighbours, added, left_out }
        });
        keys.collect()
    }

    fn sound(&self, mut rest: &str) -> (u64, u8) {
        let mut sound = (0_u64, 0_u8);
        let mut hear = |letter: char| {
            sound =
                (sound.0.wrapping_mul(1_000_003) ^ u64::from(letter), sound.1.saturating_add(1));
        };
        let mut last = None;
        while let Some(first) = rest.chars().next() {
            let own = &rest[..first.len_utf8()];
            let rule = self
                .sounds
                .get(&first)
                .into_iter()
                .flatten()
                .find(|(from, _)| rest.starts_with(from));
            let (written, spoken) = rule.map_or((own, own), |(from, to)| (from, to));
            for letter in spoken.chars() {
                match (self.vowels.contains(&letter), last.replace(letter)) {
                    (true, None) => hear('-'),
                    (false, before) if before != Some(letter) => hear(letter),
                    _ => {}
                }
            }
            rest = &rest[written.len()..];
        }
        sound
    }

    /// What it costs to take `typed` for `known`, if that is no more than `most`.
    #[inline]
    pub fn cost(&self, typed: &Spelling, known: &Spelling, most: Cost) -> Option<Cost> {
        let [extra, lacking] = [typed.letters_not_in(known), known.letters_not_in(typed)];
        // Most words are told apart here. A letter that both adds and takes away costs a little more.
        let at_least = extra.max(lacking) * LEFT_OUT
            + extra.min(lacking)
            + if typed.start[0] == known.start[0] || extra + lacking == 0 {
                0
            } else {
                AT_THE_START - 2
            };
        let at_least = at_least.max(typed.length.abs_diff(known.length) as Cost * DOUBLED);
        let is_possible =
            at_least <= most || typed.start == known.start || typed.sound == known.sound;
        is_possible.then(|| self.measure(typed, known, at_least, most)).flatten()
    }

    fn measure(
        &self,
        typed: &Spelling,
        known: &Spelling,
        at_least: Cost,
        most: Cost,
    ) -> Option<Cost> {
        if typed.text == known.text {
            return Some(0);
        } else if most == 0 || typed.length < 2 || typed.length.max(known.length) > LONGEST {
            return None;
        }
        let starts_alike = typed.start == known.start;
        if starts_alike && (self.is_form_of(typed, known) || self.is_form_of(known, typed)) {
            return Some(ENDING);
        }
        // The longer the sound, the fewer words share it.
        let by_sound = (typed.sounds > 1 && typed.sound == known.sound).then(|| {
            let cost = edits(&typed.keys, &known.keys, Cost::MAX)?;
            Some(cost.min(if typed.sounds > 2 { cost / 3 + 5 } else { cost / 2 + 4 }))
        });
        let plain = by_sound.unwrap_or_else(|| {
            (at_least <= most).then(|| edits(&typed.keys, &known.keys, most))?
        });
        // `Libarie` has both an ending and a typo.
        let endings =
            self.endings.iter().filter(|(_, instead)| starts_alike && !instead.is_empty());
        let respelt = endings.filter_map(|(ending, instead)| {
            let stem = typed.text.strip_suffix(ending).filter(|_| known.text.ends_with(instead))?;
            Some(ENDING + edits(&self.keys(&[stem, instead].concat()), &known.keys, most)?)
        });
        let is_cut_short = typed.length > 3 && known.text.starts_with(typed.text.as_str());
        plain
            .into_iter()
            .chain(respelt)
            .chain(is_cut_short.then_some(CUT_SHORT))
            .min()
            .filter(|&it| it <= most)
    }

    fn is_form_of(&self, inflected: &Spelling, plain: &Spelling) -> bool {
        plain.length > 2
            && self.endings.iter().any(|(ending, instead)| {
                inflected.text.len() + instead.len() == plain.text.len() + ending.len()
                    && inflected
                        .text
                        .strip_suffix(ending)
                        .is_some_and(|stem| Some(stem) == plain.text.strip_suffix(instead))
            })
    }
}

/// The cheapest way of making `typed` out of `known`, unless that is sure to cost over `most`.
/// Plain edit distance would find `stage` as near to `staon` as `station` is.
fn edits(typed: &[Key], known: &[Key], most: Cost) -> Option<Cost> {
    // The last three rows of the table, which has one for each letter typed.
    let [mut earlier, mut above, mut row] =
        [&mut [0; LONGEST + 1], &mut [0; LONGEST + 1], &mut [0; LONGEST + 1]];
    (0..known.len()).for_each(|j| row[j + 1] = row[j] + known[j].left_out);
    for (i, one) in typed.iter().enumerate() {
        (earlier, above, row) = (above, row, earlier);
        row[0] = above[0] + one.added;
        let mut cheapest = row[0];
        for (j, other) in known.iter().enumerate() {
            let first = if j == 0 { AT_THE_START } else { 0 };
            let replaced = match () {
                () if one.letter == other.letter => 0,
                () if one.is_vowel && other.is_vowel => NEAR_MISS + first,
                () if one.neighbours & bit(other.letter) != 0 => NEXT_KEY + first,
                () => WRONG_LETTER + first,
            };
            let mut cost =
                (above[j] + replaced).min(above[j + 1] + one.added).min(row[j] + other.left_out);
            if i > 0
                && j > 0
                && one.letter == known[j - 1].letter
                && typed[i - 1].letter == other.letter
            {
                cost = cost.min(earlier[j - 1] + SLIP);
            }
            row[j + 1] = cost;
            cheapest = cheapest.min(cost);
        }
        // A swap with the next letter may yet undo this one's dearest edit.
        if cheapest > most.saturating_add(ADDED + AT_THE_START - SLIP) {
            return None;
        }
    }
    Some(row[known.len()])
}
