//! A month, as people type one.

use figurines_core::town::Release;
use figurines_core::town::parser::fold;

/// From 1: by its name or its first letters in any of the town's languages, or else as a number alone.
pub fn named_in(release: &Release, text: &str) -> Option<u8> {
    let words = fold(text);
    let number = || {
        words.first().filter(|_| words.len() == 1)?.parse().ok().filter(|it| (1..=12).contains(it))
    };
    // The last, as `may` and `mar` also begin sentences.
    words.iter().rev().find_map(|it| by_name(release, it)).or_else(number)
}

pub fn is_only_a_name(release: &Release, text: &str) -> bool {
    matches!(&fold(text)[..], [word] if by_name(release, word).is_some())
}

fn by_name(release: &Release, word: &str) -> Option<u8> {
    let mut names = release.editions().flat_map(|it| it.grammar.months.iter().zip(1..=12));
    let fits = |name: &str| name == word || (word.chars().count() >= 3 && name.starts_with(word));
    names.find(|(name, _)| fits(&fold(name).concat())).map(|it| it.1)
}
