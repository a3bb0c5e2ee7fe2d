//! Phone numbers, e-mail addresses and links, which strangers may not pass to each other.

use unicode_normalization::UnicodeNormalization;

/// The shortest local numbers have seven digits.
const SHORTEST_NUMBER: usize = 7;
/// With commas between them, fewer digits than this are only a list.
const LONG_NUMBER: usize = 10;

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
    let closed_up = text.replace(" . ", ".").replace(" dot ", ".");
    has_phone_number(&text) || closed_up.split_whitespace().any(is_address)
}

fn has_phone_number(text: &str) -> bool {
    let in_number = |c: char| c.is_numeric() || " -.,()/_*".contains(c);
    text.split(|c| !in_number(c)).any(|run| {
        let groups: Vec<&str> =
            run.split(|c: char| !c.is_numeric()).filter(|it| !it.is_empty()).collect();
        let lengths: Vec<usize> = groups.iter().map(|group| group.chars().count()).collect();
        let is_year = |group: &&str| group.starts_with('1') || group.starts_with("20");
        let is_innocent = match lengths[..] {
            [1 | 2, 1 | 2, 4] | [4, 2, 2] => !run.trim_matches([' ', ',', '.']).contains(' '),
            [1 | 2, 2, 1 | 2, 2] => run.contains('.') && run.contains('-'),
            [4, 4] => groups.iter().all(is_year),
            _ => groups.concat().ends_with("00000"),
        };
        let shortest =
            if run.trim_matches([' ', ',']).contains(',') { LONG_NUMBER } else { SHORTEST_NUMBER };
        lengths.iter().sum::<usize>() >= shortest && !is_innocent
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
            "07700,900123",
            "ada @ example . com",
            "ada at example dot org",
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
            "open 10.30 - 11.45",
            "1914-1918",
            "1000000 gulls",
            "nothing great.bye",
            "ok...so am i.me too",
            "see you @ the pier. yes/no?",
        ] {
            assert!(!has_contact_details(text), "{text}");
        }
    }
}
