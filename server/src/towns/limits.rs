//! What one import may come to. A small file can unpack to a great deal, so all is counted as it is
//! read, and the first excess ends the reading.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};
use figurines_core::tools::studio::sheets::Row;

pub const MOST_FILES: usize = 2_000;
pub const LONGEST_NAME: usize = 255;
/// A heading is looked for in this many rows.
pub const HEADING_ROWS: usize = 50;
/// A workbook's XML is several times its text.
const MOST_UNPACKED_BYTES: usize = 50 << 20;
const MOST_TEXT_BYTES: usize = 12 << 20;
const MOST_ROWS: usize = 100_000;
pub const MOST_COLUMNS: usize = 200;
/// With the empty ones to the left of a filled one.
const MOST_CELLS: usize = 2_000_000;
const MOST_VALUES: usize = 200_000;
/// Each may become an item, which takes kilobytes to check.
const MOST_FILLED_ROWS: usize = 30_000;

/// How much of each has been read.
#[derive(Default)]
pub struct ImportLimits {
    unpacked: usize,
    text: usize,
    cells: usize,
    values: usize,
    rows: usize,
}

impl ImportLimits {
    /// Unpacks a file to nowhere, or as much of it as shows that it is too large.
    pub fn unpack(&mut self, file: impl Read) -> Result<()> {
        let room = (MOST_UNPACKED_BYTES - self.unpacked) as u64;
        let bytes = io::copy(&mut file.take(room + 1), &mut io::sink())?;
        add(&mut self.unpacked, bytes as usize, MOST_UNPACKED_BYTES)
            .with_context(|| format!("it may unpack to {} MB at most", MOST_UNPACKED_BYTES >> 20))
    }

    pub fn keep_text(&mut self, bytes: usize) -> Result<()> {
        add(&mut self.text, bytes, MOST_TEXT_BYTES).with_context(|| {
            format!("an import may hold up to {} MB of text", MOST_TEXT_BYTES >> 20)
        })
    }

    /// Fills one cell of a sheet.
    pub fn put(&mut self, rows: &mut Vec<Row>, at: (usize, usize), text: String) -> Result<()> {
        let (row, column) = at;
        self.keep_text(text.len())?;
        if text.trim().is_empty() {
            return Ok(());
        }
        ensure!(
            row < MOST_ROWS && column < MOST_COLUMNS,
            "a sheet may have up to {MOST_ROWS} rows and {MOST_COLUMNS} columns"
        );
        // A cell may be a list.
        add(&mut self.values, text.split([',', ';', '\n']).count(), MOST_VALUES).with_context(
            || format!("sheets may hold up to {MOST_VALUES} values; import them in parts"),
        )?;
        let width = rows.get(row).map_or(0, Row::len);
        add(&mut self.rows, usize::from(width == 0), MOST_FILLED_ROWS).with_context(|| {
            format!("sheets may fill up to {MOST_FILLED_ROWS} rows; import them in parts")
        })?;
        let new = (row + 1).saturating_sub(rows.len()) + (column + 1).saturating_sub(width);
        add(&mut self.cells, new, MOST_CELLS).with_context(|| {
            format!(
                "sheets may span up to {MOST_CELLS} cells; clear any that are far to the right, \
                 as in column {} of row {}",
                column + 1,
                row + 1
            )
        })?;
        rows.resize(rows.len().max(row + 1), Row::new());
        rows[row].resize(width.max(column + 1), String::new());
        rows[row][column] = text;
        Ok(())
    }
}

fn add(count: &mut usize, more: usize, most: usize) -> Option<()> {
    (more <= most - *count).then(|| *count += more)
}
