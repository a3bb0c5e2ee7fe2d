//! Phone numbers, e-mail addresses and links, which strangers may not pass to each other.

use unicode_normalization::UnicodeNormalization;

/// The shortest local numbers have seven digits.
const SHORTEST_NUMBER: usize = 7;

/// Texters often leave out the space after a full stop, so a bare domain counts only with an
/// ending that is no everyday word.
const ENDINGS: [&str; 34] = [
    "com", "org", "net", "edu", "gov", "info", "biz", "app", "dev", "xyz", "io", "co", "gg", "ly",
    "tv", "uk", "eu", "de", "fr", "nl", "ch", "se", "dk", "fi", "pl", "cz", "ru", "jp", "cn", "kr",
    "br", "au", "nz", "ca",
];

pub fn has_contact_details(text: &str) -> bool {
    let text = text.nfkc().collect::<String>().to_lowercase();
    // Keycap emoji are digits with two marks on them.
    let text = text.replace(['\u{fe0f}', '\u{20e3}', '\u{200c}', '\u{200d}'], "");
    has_phone_number(&text) || text.split_whitespace().any(is_address)
}

fn has_phone_number(text: &str) -> bool {
    let in_number = |c: char| c.is_numeric() || " -.()/_*".contains(c);
    text.split(|c| !in_number(c)).any(|run| {
        let groups = run.split(|c: char| !c.is_numeric()).filter(|group| !group.is_empty());
        let lengths: Vec<usize> = groups.map(|group| group.chars().count()).collect();
        let is_date =
            matches!(lengths[..], [1 | 2, 1 | 2, 4] | [4, 2, 2]) && !run.trim().contains(' ');
        lengths.iter().sum::<usize>() >= SHORTEST_NUMBER && !is_date
    })
}

fn is_address(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let (host, path) = word.split_once('/').unwrap_or((word, ""));
    let labels: Vec<&str> = host.split('.').collect();
    let mut pairs = labels.windows(2).filter(|pair| pair[0].ends_with(char::is_alphanumeric));
    word.contains("://")
        || word.contains("www.")
        || pairs.any(|pair| {
            let is_name = pair[1].len() >= 2 && pair[1].chars().all(char::is_alphabetic);
            ENDINGS.contains(&pair[1]) || (is_name && (host.contains('@') || !path.is_empty()))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_ways_to_reach_someone() {
        for text in [
            "call 07700 900123",
            "+44 (0)7700-900-123 any time",
            "0 7 7 0 0 9 0 0 1 2 3",
            "０７７００９００１２３",
            "٠٧٧٠٠٩٠٠١٢٣",
            "555-0123",
            "ada@example.me!",
            "see https://example.test",
            "WWW.example.museum",
            "(example.co.uk)",
            "t.me/ada",
        ] {
            assert!(has_contact_details(text), "{text}");
        }
    }

    #[test]
    fn lets_times_dates_and_run_on_sentences_pass() {
        for text in [
            "meet at 10:30 or 11:45",
            "born 25.12.1985",
            "3, 2, 1, go",
            "nothing great.bye",
            "ok...so am i.me too",
            "see you @ the pier. yes/no?",
        ] {
            assert!(!has_contact_details(text), "{text}");
        }
    }
}
