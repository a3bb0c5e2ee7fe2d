//! A town's folder, zipped.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use figurines_core::town::SourceFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::limits::{ImportLimits, LONGEST_NAME, MOST_FILES};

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
        if name.to_lowercase().ends_with(".toml") && !name.split(['/', '\\']).any(is_hidden) {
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
pub(super) fn measured<'a>(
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

/// Editors and macOS leave hidden copies beside the real files.
pub fn is_hidden(name: &str) -> bool {
    (name.starts_with(['.', '~', '#']) && !matches!(name, "." | ".."))
        || name.eq_ignore_ascii_case("__macosx")
}
