//! CSV that is safe to open in a spreadsheet, and CSV as spreadsheets save it.

use anyhow::{Result, anyhow, ensure};
use figurines_core::tools::studio::sheets::Row;
use figurines_core::town::{SourceFile, decode};

use super::limits::{HEADING_ROWS, ImportLimits, MOST_COLUMNS};

/// Without it, Excel reads UTF-8 as the machine's old code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Separators and line breaks. The reader keeps a place for each cell of a row, filled or not.
const MOST_MARKS: usize = 4_000_000;
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn to_csv(rows: Vec<Row>) -> Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| harmless(cell)))?;
    }
    Ok(writer.into_inner()?)
}

/// Row `n` of the sheet is at `n - 1`, empty ones included.
/// Its separator is the first that gives a heading, and with none it has no rows.
pub fn from_csv(
    file: &SourceFile,
    is_heading: fn(&Row) -> bool,
    limits: &mut ImportLimits,
) -> Result<Vec<Row>> {
    let text = decode(file).map_err(|problem| {
        anyhow!("line {}: {} (in a spreadsheet, save as CSV UTF-8)", problem.line, problem.message)
    })?;
    let marks = text.bytes().filter(|it| b",;\t|\n".contains(it)).count();
    ensure!(
        marks <= MOST_MARKS,
        "it has over {MOST_MARKS} cells; delete its empty rows and columns"
    );
    // The reader passes over empty lines, which would put the rows' numbers out.
    let text = format!("\n{text}").replace("\n\n", "\n \n").replace("\n\n", "\n \n");
    let records = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true);
        reader.from_reader(text.as_bytes()).into_records().flatten()
    };
    let is_heading = |record: csv::StringRecord| {
        is_heading(&record.iter().take(MOST_COLUMNS).map(restored).collect())
    };
    let delimiter = [b',', b';', b'\t', b'|']
        .into_iter()
        .find(|&it| records(it).take(HEADING_ROWS).any(is_heading));
    let mut rows = Vec::new();
    for (row, record) in delimiter.into_iter().flat_map(records).enumerate() {
        for (column, cell) in record.iter().enumerate() {
            limits.put(&mut rows, (row, column), restored(cell))?;
        }
    }
    Ok(rows)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Where
/// it splits at semicolons, so does what follows one.
fn harmless(cell: &str) -> String {
    let is_number = cell.strip_prefix('-').is_some_and(|it| it.parse::<u8>().is_ok());
    if is_number {
        cell.to_owned()
    } else {
        at_each_formula(&cell.replace('\0', ""), |piece| format!("'{piece}"))
    }
}

pub fn restored(cell: &str) -> String {
    at_each_formula(cell, |piece| piece.strip_prefix('\'').unwrap_or(piece).to_owned())
}

fn at_each_formula(cell: &str, change: impl Fn(&str) -> String) -> String {
    let pieces = cell.split_inclusive([';', '\t', '\r', '\n']).map(|piece| {
        let rest = piece.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        match rest.trim_start_matches('\'').starts_with(FORMULA_SIGNS) {
            true => [&piece[..piece.len() - rest.len()], &change(rest)].concat(),
            false => piece.to_owned(),
        }
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_starts_like_a_formula_and_each_can_be_had_back() {
        for (cell, safe) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", " '@SUM(A1)"),
            ("a;-2", "a;'-2"),
            ("a = b", "a = b"),
            ("-5", "-5"),
            ("'-", "''-"),
        ] {
            assert_eq!((&*super::harmless(cell), &*super::restored(safe)), (safe, cell));
        }
    }
}
