//! Plays every script in `tests/transcripts`. `UPDATE_TRANSCRIPTS=1` rewrites those that differ.

use std::collections::BTreeSet;

use figurines_core::tools::transcript::{self, Venue};
use figurines_core::town::SourceFile;
use jiff::tz::TimeZone;

use crate::support::{BASES, files, hamlet, path};

#[test]
fn every_transcript_holds() {
    let venue = Venue { town: &hamlet(), bases: &BASES, zones: |name| TimeZone::get(name).ok() };
    let mut failures = Vec::new();
    for script in files("tests/transcripts", "txt") {
        match transcript::play(&script, &venue) {
            Ok(played) if played.holds() => {}
            Ok(played) if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() => {
                std::fs::write(&script.name, played.actual).unwrap();
            }
            Ok(played) => {
                let difference = similar::TextDiff::from_lines(&played.written, &played.actual);
                failures
                    .push(difference.unified_diff().header(&script.name, "as played").to_string());
            }
            Err(error) => failures.push(error.to_string()),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_numbered_rule_has_a_transcript() {
    let scripts =
        path("tests/transcripts").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let tested: BTreeSet<String> =
        scripts.map(|name| name.to_str().unwrap().split('-').next().unwrap().into()).collect();
    let number =
        |line: &str| line.split_once(". ").and_then(|(number, _)| number.parse::<u8>().ok());
    let mut section = None;
    let mut rules = Vec::new();
    for line in std::fs::read_to_string(path("../docs/rules.md")).unwrap().lines() {
        match line.strip_prefix("## ") {
            Some(heading) => section = number(heading),
            None => rules.extend(
                section.zip(number(line)).map(|(section, rule)| format!("{section}.{rule}")),
            ),
        }
    }
    assert_eq!(rules.len(), 109);
    rules.retain(|rule| !tested.contains(rule));
    assert_eq!(rules, [""; 0]);
}

#[test]
fn an_outage_cannot_outlast_the_days_that_a_script_can_name() {
    let venue = Venue { town: &hamlet(), bases: &BASES, zones: |_| None };
    let script = SourceFile::new("long.txt", "10:00 host ! down 9999999999h");
    let error = transcript::play(&script, &venue).unwrap_err().to_string();
    assert!(error.starts_with("long.txt:1: error: a script cannot go past day"), "{error}");
}
