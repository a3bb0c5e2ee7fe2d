//! Keeping a text in the GSM alphabet, where one stray character more than doubles its cost.

use unicode_normalization::UnicodeNormalization;

use super::{is_gsm, is_plain, septets};

/// Replaces what word processors and phone keyboards put in with its GSM look-alike.
pub fn plain_punctuation(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.nfc() {
        match character {
            '‘' | '’' | '‚' | '‛' | '´' | '`' | 'ʼ' | '′' | '‹' | '›' => {
                plain.push('\'');
            }
            '“' | '”' | '„' | '‟' | '«' | '»' | '″' => plain.push('"'),
            '‐'..='―' | '−' | '•' => plain.push('-'),
            '…' => plain.push_str("..."),
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
            '\n' => plain.push('\n'),
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain
}

/// A person's words on one line, with plain punctuation and nothing that is invisible or could
/// turn the text around them backwards.
pub fn tidy(text: &str) -> String {
    let is_simple = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'`';
    if text.bytes().all(is_simple) && !text.contains("  ") {
        return text.trim().to_owned();
    }
    let hidden = |character: char| {
        let direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        direction || (character.is_control() && character != '\n')
    };
    // What is taken out may have stood between a letter and its accent.
    one_line(&String::from_iter(plain_punctuation(text).replace(hidden, "").nfc()))
}

/// The nearest that GSM can come to `text`: `Zoë` is `Zoe` and `Иван` is `Ivan`. Emoji are left out.
pub fn gsm_spelling(text: &str) -> String {
    if is_gsm(text) {
        return text.to_owned();
    }
    let mut spelling = String::with_capacity(text.len());
    for character in plain_punctuation(text).chars() {
        // GSM has ten Greek capitals, but one of them would look odd in a Latin spelling.
        if septets(character).is_some() && !('Α'..='Ω').contains(&character) {
            spelling.push(character);
        } else if character.is_alphanumeric() {
            let latin = deunicode::deunicode_char(character).unwrap_or_default();
            spelling.extend(latin.chars().filter(|c| c.is_ascii_alphanumeric() || *c == ' '));
        } else if matches!(character, '。' | '、' | '，' | '！' | '？' | '،' | '؟') {
            spelling.push_str(deunicode::deunicode_char(character).unwrap_or_default());
        }
    }
    one_line(&spelling)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_processor_punctuation_becomes_gsm() {
        assert_eq!(
            plain_punctuation("It’s “late” – wait…\u{a0}now"),
            "It's \"late\" - wait... now"
        );
    }

    #[test]
    fn a_spelling_keeps_the_accents_that_gsm_has() {
        for (name, spelling) in [
            ("François", "Francois"),
            ("Zoë", "Zoe"),
            ("Jose\u{301}", "José"),
            ("Väinö", "Väinö"),
            ("Иван", "Ivan"),
            ("Γεωργία", "Georgia"),
            ("Ada 🐺", "Ada"),
        ] {
            assert_eq!(gsm_spelling(name), spelling);
        }
    }

    #[test]
    fn tidying_keeps_joined_emoji_and_drops_control_characters() {
        assert_eq!(tidy(" 👩‍🚒\0 is\r\nhere\u{202e} "), "👩‍🚒 is here");
    }

    #[test]
    fn an_accent_joins_its_letter_across_what_is_dropped() {
        assert_eq!(["e\u{200b}\u{301}", "e\0\u{301}"].map(tidy), ["é"; 2]);
    }
}
