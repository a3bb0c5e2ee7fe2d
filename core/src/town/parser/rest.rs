//! The length of a rest: `3`, `for two hours`, `1.5h`, `1:30`, `45 mins`.

use smol_str::SmolStr;

use super::{Command, Lexicon, fold};
use crate::time::Span;
use crate::town::Keyword;

const HOUR: i64 = Span::hours(1).millis();
const MINUTE: i64 = Span::minutes(1).millis();

impl Lexicon {
    /// REST, unless the words after it are about something else: `sleep tight`.
    pub(super) fn rest(&self, after: &str) -> Option<Command> {
        let mut total = 0_i64;
        let mut amount = None;
        for piece in self.pieces(after) {
            if let Some(millis_if_hours) = self.amount(&piece) {
                if amount.replace(millis_if_hours).is_some() {
                    return None;
                }
            } else if self.phrases.is(&piece, Keyword::Hours) {
                total = total.saturating_add(amount.take().unwrap_or(HOUR));
            } else if self.phrases.is(&piece, Keyword::Minutes) {
                total = total.saturating_add(amount.take()? / 60);
            } else {
                return None;
            }
        }
        // In `1h30` the number without a unit is minutes.
        let last = amount.map_or(0, |hours| if total > 0 { hours / 60 } else { hours });
        let total = total.saturating_add(last);
        Some(Command::Rest((total > 0).then_some(Span::from_millis(total))))
    }

    /// Numbers as they were typed, and the other words that matter.
    fn pieces(&self, text: &str) -> Vec<SmolStr> {
        let characters: Vec<char> = text.chars().collect();
        let in_number = |c: &char| c.is_ascii_digit() || matches!(c, '.' | ',' | ':');
        let runs = characters.chunk_by(|a, b| in_number(a) == in_number(b));
        let pieces = runs.map(String::from_iter).flat_map(|run| {
            if run.contains(|c: char| c.is_ascii_digit()) {
                vec![run.trim_end_matches(['.', ',']).trim_start_matches([':', ',']).into()]
            } else {
                let words = self.phrases.telling(&fold(&run));
                // `For a bit` gives no length, but `one` is a number.
                let is_vague = |it: &SmolStr| {
                    self.phrases.is(it, Keyword::Vague) && !self.numbers.contains_key(it)
                };
                words.into_iter().filter(|it| !is_vague(it)).collect()
            }
        });
        pieces.collect()
    }

    /// A number, as that many hours in milliseconds.
    fn amount(&self, piece: &SmolStr) -> Option<i64> {
        let number = |digits: &str| digits.parse::<u32>().ok().map(i64::from);
        if let Some((hours, minutes)) = piece.split_once(':') {
            Some(number(hours)? * HOUR + number(minutes)? * MINUTE)
        } else if let Some((whole, fraction)) = piece.split_once(['.', ',']) {
            let hundredths = number(format!("{fraction:0<2}").get(..2)?)?;
            Some(number(&format!("0{whole}"))? * HOUR + hundredths * HOUR / 100)
        } else {
            Some(number(piece).or_else(|| self.numbers.get(piece).copied())? * HOUR)
        }
    }
}
