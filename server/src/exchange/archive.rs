//! Zip files: a town's folder, or a workbook.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, Xlsx};
use figurines_core::studio::sheets::{Row, is_heading};
use figurines_core::town::SourceFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::csv::restored;
use crate::towns::{MOST_FILES, is_hidden};

const MOST_UNPACKED_BYTES: u64 = 100 << 20;
const MOST_ROWS: u32 = 100_000;
const MOST_COLUMNS: u32 = 200;

pub fn zip(files: &[SourceFile]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        archive.start_file(format!("town/{}", file.name), SimpleFileOptions::default())?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Its TOML files.
pub fn unzip(bytes: &[u8]) -> Result<Vec<SourceFile>> {
    let mut files = unpack(bytes)?;
    files.retain(|file| {
        file.name.to_lowercase().ends_with(".toml") && !file.name.split('/').any(is_hidden)
    });
    ensure!(!files.is_empty(), "there are no .toml files in it");
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// What a file says of its own size is not believed.
fn unpack(bytes: &[u8]) -> Result<Vec<SourceFile>> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).context("this is not a whole zip file")?;
    ensure!(archive.len() <= MOST_FILES, "it may hold up to {MOST_FILES} files");
    let mut room = MOST_UNPACKED_BYTES;
    let files = (0..archive.len()).map(|index| {
        let (mut entry, mut bytes) = (archive.by_index(index)?, Vec::new());
        let read = (&mut entry).take(room + 1).read_to_end(&mut bytes)? as u64;
        room = room.checked_sub(read).with_context(|| {
            format!("it may unpack to {} MB at most", MOST_UNPACKED_BYTES >> 20)
        })?;
        Ok(SourceFile::new(entry.name(), bytes))
    });
    files.collect()
}

/// Each worksheet that has a heading, or else one that will be refused for the lack of it.
pub fn worksheets(bytes: &[u8]) -> Result<Vec<Vec<Row>>> {
    unpack(bytes)?;
    let (mut book, mut sheets) =
        (Xlsx::new(Cursor::new(bytes)).context("this is not an xlsx workbook")?, Vec::new());
    for name in book.sheet_names() {
        let (Ok(mut cells), mut rows) = (book.worksheet_cells_reader(&name), Vec::<Row>::new())
        else {
            continue;
        };
        while let Some(cell) = cells.next_cell()? {
            let text = match Data::from(cell.get_value().clone()) {
                Data::Empty => continue,
                Data::DateTime(time) => time.as_f64().fract().to_string(),
                other => restored(&other.to_string()),
            };
            let (row, column) = cell.get_position();
            ensure!(
                row < MOST_ROWS && column < MOST_COLUMNS,
                "a sheet may have up to {MOST_ROWS} rows and {MOST_COLUMNS} columns"
            );
            let (row, column) = (row as usize, column as usize);
            rows.resize(rows.len().max(row + 1), Row::new());
            let cells = &mut rows[row];
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        sheets.extend(rows.iter().take(50).any(|row| is_heading(row).is_some()).then_some(rows));
    }
    sheets.resize(sheets.len().max(1), Vec::new());
    Ok(sheets)
}
