//! The names in a class list, however it was saved. Nothing else in it is taken.

use anyhow::{Result, bail, ensure};
use figurines_core::protocol::groups::{MAX_LISTED_NAME_LENGTH, MOST_MEMBERS};
use figurines_core::sms;
use figurines_core::tools::studio::sheets::Row;
use figurines_core::town::SourceFile;

use crate::towns::{ImportLimits, csv, workbook};

const FIRST_NAMES: [&str; 5] = ["firstname", "first", "forename", "givenname", "vorname"];
const OTHER_NAMES: [&str; 18] = [
    "name",
    "names",
    "fullname",
    "pupil",
    "pupils",
    "pupilname",
    "student",
    "students",
    "studentname",
    "child",
    "surname",
    "lastname",
    "last",
    "familyname",
    "nachname",
    "familienname",
    "schüler",
    "schülerin",
];

pub fn names(file: &SourceFile) -> Result<Vec<String>> {
    let names = match table(file, is_heading)? {
        headed if !headed.is_empty() => under_heading(&headed),
        _ => unheaded(file)?,
    };
    let names = Vec::from_iter(
        names
            .iter()
            .map(|it| sms::tidy(it))
            .filter(|it| it.contains(char::is_alphabetic) && !it.starts_with('#')),
    );
    check(&names).map(|()| names)
}

pub fn check(names: &[String]) -> Result<()> {
    ensure!(!names.is_empty(), "the list has no names; give one on each line");
    ensure!(
        names.len() <= MOST_MEMBERS,
        "a group has up to {MOST_MEMBERS} members, and this list has {}",
        names.len()
    );
    let fits = names.iter().all(|it| it.chars().count() <= MAX_LISTED_NAME_LENGTH);
    ensure!(fits, "a name has up to {MAX_LISTED_NAME_LENGTH} characters; give one on each line");
    Ok(())
}

fn table(file: &SourceFile, is_heading: fn(&Row) -> bool) -> Result<Vec<Row>> {
    let limits = &mut ImportLimits::default();
    if !file.bytes.starts_with(b"PK\x03\x04") {
        return csv::from_csv(file, is_heading, limits);
    }
    let mut sheets = workbook::worksheets(&file.bytes, is_heading, limits)?;
    ensure!(
        sheets.len() == 1,
        "this workbook has lists on {} sheets; paste the one that you mean",
        sheets.len()
    );
    Ok(sheets.swap_remove(0))
}

fn key(cell: &str) -> String {
    cell.to_lowercase().replace("(s)", "").replace(|it: char| !it.is_alphanumeric(), "")
}

/// The columns that hold a part of a name, first names first.
fn name_columns(row: &Row) -> Vec<usize> {
    let among =
        |words: &'static [&str]| (0..row.len()).filter(move |&at| words.contains(&&*key(&row[at])));
    among(&FIRST_NAMES).chain(among(&OTHER_NAMES)).collect()
}

fn is_heading(row: &Row) -> bool {
    !name_columns(row).is_empty()
}

fn under_heading(rows: &[Row]) -> Vec<String> {
    let mut rows = rows.iter().skip_while(|it| !is_heading(it));
    let heading = rows.next().cloned().unwrap_or_default();
    let columns = name_columns(&heading);
    let names = rows.filter(|it| **it != heading).map(|row| match heading.len() {
        // "Lovelace, Ada" has been split at its comma.
        1 => row.join(" "),
        _ => Vec::from_iter(columns.iter().filter_map(|&at| row.get(at).cloned())).join(" "),
    });
    names.collect()
}

fn unheaded(file: &SourceFile) -> Result<Vec<String>> {
    let mut rows = table(file, |row| row.len() > 1)?;
    if rows.is_empty() {
        rows = table(file, |row| !row.is_empty())?;
    }
    let mut has_begun = false;
    let names = rows.iter().zip(1..).map(|(row, number)| {
        let cells = row.iter().map(|it| it.trim_start_matches(|it: char| !it.is_alphabetic()));
        match Vec::from_iter(
            cells
                .zip(row)
                .filter(|(name, cell)| is_like_a_name(name) && !is_a_code(cell))
                .map(|it| it.0),
        ) {
            // Below the title, a line that is odd is still someone.
            parts if parts.is_empty() && has_begun => Ok(row.join(" ")),
            parts if parts.len() <= 2 => {
                has_begun |= !parts.is_empty();
                Ok(parts.join(" "))
            }
            _ => bail!(
                "row {number} has several columns of words; put the heading Name above the names"
            ),
        }
    });
    names.collect()
}

/// Such as the form 8B. A name may follow its number in the list, after a stop or a space.
fn is_a_code(cell: &str) -> bool {
    cell.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && it[1].is_ascii_alphabetic())
}

/// A title has a number or a colon, and so do dates and phone numbers.
fn is_like_a_name(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !text.contains(|it: char| it.is_ascii_digit() || "@:".contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        names(&SourceFile::new("list.csv", text))
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "Ada Byron\nZoë O'Neill",
            "\u{feff}Ada Byron\r\n\r\nZoë O'Neill\r\n",
            "Class 8B\n1. Ada Byron\n2. Zoë O'Neill",
            "1\tAda\tByron\t8B\n2\tZoë\tO'Neill\t8B",
            "Ada Byron, ada@example.org\nZoë O'Neill, 07700 900123",
            "Our trip\n\nNAME\nAda Byron\nZoë O'Neill",
            "Hill School;;\nSurname;First Name;Diet\nByron;Ada;vegan\n;;\nO'Neill;Zoë;",
            "No.,Name,Vorname,Parent name\n1,Byron,Ada,Anne\n2,O'Neill,Zoë,Con",
        ] {
            assert_eq!(read(text).unwrap(), ["Ada Byron", "Zoë O'Neill"], "{text}");
        }
    }

    #[test]
    fn nobody_is_left_out_for_a_digit() {
        for text in ["Name\nAda\nAda 2", "Year 8\nAda\nAda 2"] {
            assert_eq!(read(text).unwrap(), ["Ada", "Ada 2"]);
        }
    }

    #[test]
    fn a_list_that_is_in_doubt_is_refused_with_the_cause() {
        let refusal = |text| read(text).unwrap_err().to_string();
        assert!(refusal("Ada,Byron,vegan").contains("put the heading Name"));
        assert!(refusal("Name\n").contains("no names"));
        assert!(refusal(&"Ada\n".repeat(301)).contains("this list has 301"));
    }
}
