//! Nicknames, wherever they stand in a text.

use std::ops::Range;

use super::words::{name_key, stands_alone};
use crate::town::MAX_NICKNAME_LENGTH;

/// The names in `text`, in order, each as long as it can be. `named` is asked for a [`name_key`].
pub fn mentions<T>(text: &str, named: impl Fn(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let runs = runs(text);
    let mut found = Vec::new();
    let mut rest = &runs[..];
    while let Some((first, _)) = rest.first() {
        let mut key = String::new();
        // Each run has a letter, so no nickname has more of them than this.
        let names = rest.iter().take(MAX_NICKNAME_LENGTH).zip(1..).filter_map(|(run, count)| {
            key += &run.1;
            Some((count, (first.start..run.0.end, named(&key)?)))
        });
        let (count, mention) = names.last().unzip();
        found.extend(mention);
        rest = &rest[count.unwrap_or(1)..];
    }
    found
}

/// Unlike a word, a run of letters ends at an apostrophe, so `Ada's` mentions Ada.
fn runs(text: &str) -> Vec<(Range<usize>, String)> {
    let mut runs = Vec::<Range<usize>>::new();
    for (offset, letter) in text.char_indices().filter(|(_, it)| it.is_alphanumeric()) {
        let end = offset + letter.len_utf8();
        let goes_on = !stands_alone(letter) && !text[..offset].ends_with(stands_alone);
        match runs.last_mut().filter(|run| run.end == offset && goes_on) {
            Some(run) => run.end = end,
            None => runs.push(offset..end),
        }
    }
    runs.into_iter().map(|run| (run.clone(), name_key(&text[run]))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_whole_however_it_is_typed() {
        let names = ["Ann", "Mary Ann", "O'Neil", "Zoë", "李明"];
        let named = |key: &str| names.into_iter().find(|name| name_key(name) == key);
        let text = "MARY-ANN met Ann's annual oneil, zoe and 你好李明!";
        let found = mentions(text, named).into_iter().map(|(bytes, name)| (&text[bytes], name));
        assert_eq!(
            Vec::from_iter(found),
            [
                ("MARY-ANN", "Mary Ann"),
                ("Ann", "Ann"),
                ("oneil", "O'Neil"),
                ("zoe", "Zoë"),
                ("李明", "李明")
            ]
        );
    }
}
