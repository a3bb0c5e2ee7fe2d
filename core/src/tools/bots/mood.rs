//! The temper of one audience of bots.

use crate::dice::{Dice, Fingerprint};
use crate::town::Letter;

/// What sets one audience apart from another. Without it, three hundred bots would average out, and
/// every rehearsal would end alike.
#[derive(Debug, Clone, Copy)]
pub struct Mood(pub u64);

impl Mood {
    /// How much it is drawn to one answer of one question. In part, it leans to a letter throughout.
    pub fn leaning(self, question: &str, letter: Letter) -> u32 {
        1 + self.roll(&[question, letter.key()], 6) + self.roll(&[letter.key()], 6)
    }

    /// In percent, how readily it carries things to where they are wanted.
    pub fn zeal(self) -> u32 {
        10 + self.roll(&[], 90)
    }

    fn roll(self, about: &[&str], bound: u32) -> u32 {
        let seed = about.iter().fold(Fingerprint::default().number(self.0), Fingerprint::text);
        Dice::new(seed.value()).below(bound)
    }
}
