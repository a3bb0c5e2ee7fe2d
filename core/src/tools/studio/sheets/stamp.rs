//! What an item's cells held when they were exported, so that an import knows which have changed.
//! It goes with the row, so it holds however the sheet is sorted, cut down or passed around.

use crate::dice::Fingerprint;

pub const COLUMN: &str = "exported";
const TAG_LENGTH: usize = 3;
const SUM_LENGTH: usize = 7;

/// For each column that was filled, a fingerprint of its name and one of its cells.
pub struct Stamp(String);

impl Stamp {
    /// `item` is its path.
    pub fn of<'a>(item: &str, columns: impl Iterator<Item = (&'a str, &'a [String])>) -> Self {
        // A letter comes first, so that no spreadsheet takes it for a number.
        Self(format!(
            "v{}{}",
            letters(item, SUM_LENGTH),
            String::from_iter(columns.filter_map(|it| entry(it.0, it.1)))
        ))
    }

    /// None if it is another item's, as when a row has been copied to make a new one.
    pub fn read(cell: &str, item: &str) -> Option<Self> {
        let cell = cell.trim().to_lowercase();
        cell.strip_prefix('v')?.starts_with(&letters(item, SUM_LENGTH)).then_some(Self(cell))
    }

    pub fn had(&self, column: &str, cells: &[String]) -> bool {
        let tag = letters(column, TAG_LENGTH);
        let mut entries = self.0.as_bytes()[1 + SUM_LENGTH..].chunks(TAG_LENGTH + SUM_LENGTH);
        entries.find(|it| it.starts_with(tag.as_bytes()))
            == entry(column, cells).as_ref().map(String::as_bytes)
    }

    pub fn into_cell(self) -> String {
        self.0
    }
}

fn entry(column: &str, cells: &[String]) -> Option<String> {
    let text = Vec::from_iter(cells.iter().map(|it| it.trim().replace('\r', ""))).join("\u{1f}");
    let text = text.trim_end_matches('\u{1f}');
    (!text.is_empty()).then(|| letters(column, TAG_LENGTH) + &letters(text, SUM_LENGTH))
}

fn letters(text: &str, length: usize) -> String {
    let sum = Fingerprint::default().text(text).value();
    let digits = (0..length).map(|at| ((sum ^ (sum >> 32)) >> (5 * at)) as u32 % 32);
    digits.filter_map(|it| char::from_digit(it, 32)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::Sheet;
    use super::*;

    #[test]
    fn no_two_columns_of_a_sheet_share_a_tag() {
        for sheet in Sheet::ALL {
            let names = sheet.headings();
            assert_eq!(
                BTreeSet::from_iter(names.iter().map(|it| letters(it, TAG_LENGTH))).len(),
                names.len()
            );
        }
    }
}
