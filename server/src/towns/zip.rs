//! Zip files: a town's folder, or a workbook.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, SheetVisible, Xlsx};
use figurines_core::tools::studio::sheets::Row;
use figurines_core::town::SourceFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::csv::restored;
use super::limits::{HEADING_ROWS, ImportLimits, LONGEST_NAME, MOST_FILES};

const MOST_SHEETS: usize = 100;

pub fn zip(files: &[SourceFile]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        archive.start_file(format!("town/{}", file.name), SimpleFileOptions::default())?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Its TOML files.
pub fn unzip(bytes: &[u8], limits: &mut ImportLimits) -> Result<Vec<SourceFile>> {
    let mut archive = measured(bytes, limits)?;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name()?.into_owned();
        let mut bytes = Vec::new();
        if name.to_lowercase().ends_with(".toml") && !name.split('/').any(is_hidden) {
            ensure!(name.len() <= LONGEST_NAME, "a name in it is over {LONGEST_NAME} letters long");
            limits.keep_text(entry.read_to_end(&mut bytes)?)?;
            files.push(SourceFile::new(name, bytes));
        }
    }
    ensure!(!files.is_empty(), "there are no .toml files in it");
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// What a file says of its own size is not believed, so each is unpacked once to nowhere.
fn measured<'a>(
    bytes: &'a [u8],
    limits: &mut ImportLimits,
) -> Result<ZipArchive<Cursor<&'a [u8]>>> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).context("this is not a whole zip file")?;
    ensure!(archive.len() <= MOST_FILES, "it may hold up to {MOST_FILES} files");
    for index in 0..archive.len() {
        limits.unpack(archive.by_index(index)?)?;
    }
    Ok(archive)
}

/// Each worksheet that has a heading, or else one that will be refused for the lack of it.
pub fn worksheets(
    bytes: &[u8],
    is_heading: fn(&Row) -> bool,
    limits: &mut ImportLimits,
) -> Result<Vec<Vec<Row>>> {
    measured(bytes, limits)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).context("this is not an xlsx workbook")?;
    let mut sheets = Vec::new();
    ensure!(book.sheets_metadata().len() <= MOST_SHEETS, "it may have up to {MOST_SHEETS} sheets");
    let shown = book.sheets_metadata().iter().filter(|it| it.visible == SheetVisible::Visible);
    for name in Vec::from_iter(shown.map(|it| it.name.clone())) {
        let Ok(mut cells) = book.worksheet_cells_reader(&name) else { continue };
        let mut rows = Vec::<Row>::new();
        while let Some(cell) = cells.next_cell()? {
            let text = match Data::from(cell.get_value().clone()) {
                Data::DateTime(time) => time.as_f64().fract().to_string(),
                other => restored(&other.to_string()),
            };
            let (row, column) = cell.get_position();
            limits.put(&mut rows, (row as usize, column as usize), text)?;
        }
        let has_heading = rows.iter().take(HEADING_ROWS).any(is_heading);
        sheets.extend(has_heading.then_some(rows));
    }
    sheets.resize(sheets.len().max(1), Vec::new());
    Ok(sheets)
}

/// Editors and macOS leave hidden copies beside the real files.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~', '#']) || name.eq_ignore_ascii_case("__macosx")
}
