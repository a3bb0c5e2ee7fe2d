//! Phone numbers as people type them.

use figurines::address::{Address, NotANumber};

fn read(typed: &str, region: &str) -> Result<String, NotANumber> {
    Address::typed(typed, region.parse().ok()).map(|it| it.reveal().to_owned())
}

#[test]
fn every_spelling_in_the_corpus_gives_its_number() {
    let Ok(folder) = std::env::var("FIGURINES_CORPORA") else {
        return eprintln!("skipped: FIGURINES_CORPORA names no folder");
    };
    let corpus = std::fs::read_to_string(format!("{folder}/phones.tsv")).unwrap();
    let rows = Vec::from_iter(corpus.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))));
    let wrong = Vec::from_iter(
        rows.iter().filter(|row| read(row[0], row[1]).unwrap_or_default() != row[2]),
    );
    assert!(rows.len() > 200 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_is_no_number_is_told_why() {
    assert_eq!(read("٠٧٤٠٠ ١٢٣٤٥٦", "GB").unwrap(), "+447400123456");
    assert_eq!(read("07700 900123", "GB").unwrap(), "+447700900123");
    assert_eq!(read("07400 123456", ""), Err(NotANumber::NoCountry));
    assert_eq!(read("07400 1234567", "GB"), Err(NotANumber::WrongLength));
    assert_eq!(read("ada@example.org 7", "GB"), Err(NotANumber::NoDigits));
}
