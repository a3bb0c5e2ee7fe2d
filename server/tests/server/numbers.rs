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

#[test]
fn only_mobiles_of_the_allowed_countries_are_texted() {
    let vet = |typed, region: &str| {
        let region = region.parse().unwrap();
        let address = Address::typed(typed, Some(region))?;
        address.vet(&[region]).map(|()| address.reveal().to_owned())
    };
    for (typed, region, expected) in [
        ("392 123 4567", "IT", Ok("+393921234567")),
        ("+39 312 345 6789", "IT", Ok("+393123456789")),
        ("471 23 456", "NO", Ok("+4747123456")),
        ("45 12 34 56", "NO", Ok("+4745123456")),
        ("20 12 34 56", "DK", Ok("+4520123456")),
        ("(55) 99123-4567", "BR", Ok("+5555991234567")),
        ("(11) 96123-4567", "BR", Ok("+5511961234567")),
        ("+52 1 222 123 4567", "MX", Ok("+522221234567")),
        ("222 123 4567", "MX", Ok("+522221234567")),
        ("020 7946 0123", "GB", Err(NotANumber::Landline)),
        ("02 1234 5678", "IT", Err(NotANumber::Landline)),
        ("0909 879 0123", "GB", Err(NotANumber::Service)),
        ("0845 464 7123", "GB", Err(NotANumber::Service)),
        ("070 1234 5678", "GB", Err(NotANumber::Service)),
        ("1 900 234 5678", "US", Err(NotANumber::Service)),
        ("+33 6 12 34 56 78", "GB", Err(NotANumber::Abroad)),
        ("+1 876 210 1234", "US", Err(NotANumber::Abroad)),
    ] {
        assert_eq!(vet(typed, region), expected.map(str::to_owned), "{typed}");
    }
}

#[test]
fn every_countrys_example_mobile_is_taken_there() {
    let regions = phonenumber::metadata::DATABASE.iter();
    let examples = regions
        .filter_map(|it| Some((it.id().parse().ok()?, it.descriptors().mobile()?.example()?)));
    let verdicts = Vec::from_iter(examples.map(|(region, typed)| {
        (region, Address::typed(typed, Some(region)).and_then(|it| it.vet(&[region])))
    }));
    assert!(verdicts.len() > 200);
    assert_eq!(Vec::from_iter(verdicts.into_iter().filter(|it| it.1.is_err())), []);
}
