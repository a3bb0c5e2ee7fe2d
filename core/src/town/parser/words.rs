//! Cutting a text into words, without what doesn't matter: case, accents, punctuation and emoji.

use deunicode::deunicode_char;
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each word, with where it ends in the text.
pub fn split(text: &str) -> Vec<(SmolStr, usize)> {
    let mut words = Vec::new();
    let mut current = String::new();
    let mut finish = |current: &mut String, end: usize| {
        words.extend((!current.is_empty()).then(|| (current.as_str().into(), end)));
        current.clear();
    };
    let mut end = 0;
    for (offset, character) in text.char_indices().filter(|&(_, it)| !is_silent(it)) {
        let is_letter = character.is_alphanumeric() && !ends_emoticon(text, offset, character);
        if !is_letter || stands_alone(character) {
            finish(&mut current, end);
        }
        if is_letter {
            push_folded(&mut current, character);
            end = offset + character.len_utf8();
        }
        if stands_alone(character) {
            finish(&mut current, end);
        }
    }
    finish(&mut current, end);
    words
}

pub fn fold(text: &str) -> Vec<SmolStr> {
    split(text).into_iter().map(|(word, _)| word).collect()
}

/// What two names share if nobody could tell them apart by typing.
pub fn name_key(name: &str) -> String {
    fold(name).concat()
}

fn push_folded(word: &mut String, character: char) {
    if character.is_ascii() {
        return word.push(character.to_ascii_lowercase());
    }
    let letters = std::iter::once(character).nfkd().flat_map(char::to_lowercase);
    for letter in letters.filter(|&letter| letter.is_alphanumeric() && !is_silent(letter)) {
        match letter {
            // These have no accent to take off: ß, ø, ł, þ.
            '\u{c0}'..='\u{24f}' => {
                *word += &deunicode_char(letter).unwrap_or_default().to_lowercase();
            }
            'ς' => word.push('σ'),
            _ => word.push(letter),
        }
    }
}

/// Apostrophes, accents and invisible marks neither count nor end a word. The vowel signs of Indic
/// scripts are letters here.
fn is_silent(character: char) -> bool {
    matches!(
        character,
        '\'' | '’' | '‘' | '`' | 'ʼ' | '´' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}'
    ) || (is_combining_mark(character) && !('\u{900}'..='\u{eff}').contains(&character))
}

/// Chinese, Japanese and Thai have no spaces, so each character is a word.
pub fn stands_alone(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// The `D` of `:D` is a grin, not an answer.
fn ends_emoticon(text: &str, offset: usize, character: char) -> bool {
    let before = &text[..offset];
    let after = &text[offset + character.len_utf8()..];
    matches!(character, 'D' | 'd' | 'P' | 'p' | 'O' | 'o')
        && before.trim_end_matches('-').ends_with([':', ';', '='])
        && !after.starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_letters_and_digits_are_left() {
        assert_eq!(fold("Go to the CAFÉ!🙂 :D"), ["go", "to", "the", "cafe"]);
        assert_eq!(fold("Don’t, Stanisław: STRAẞE ｇｏ"), ["dont", "stanislaw", "strasse", "go"]);
        assert_eq!(fold("去图书馆"), ["去", "图", "书", "馆"]);
        assert_eq!(name_key("ΝΙΚΟΛΑΟΣ"), name_key("Νικόλαος"));
    }
}
