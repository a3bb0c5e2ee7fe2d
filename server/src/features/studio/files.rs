//! A draft to files, and files to changes in a draft.

use anyhow::{Context, Result};
use figurines_core::protocol::from_word;
use figurines_core::tools::studio::sheets::{self, Sheet};
use figurines_core::town::draft::{Change, Draft};
use figurines_core::town::{self, SourceFile};
use serde_json::json;

use crate::towns::{BASES, ImportLimits, LONGEST_NAME, MOST_FILES, csv, zip};

const MOST_FAULTS: usize = 50;

/// The draft as the kind of file that `name` ends in. A sheet is named for what it holds.
pub fn export(draft: &Draft, name: &str) -> Result<Vec<u8>> {
    let name = name.to_lowercase();
    match name.rsplit_once('.') {
        Some((_, "json")) => Ok(serde_json::to_vec_pretty(&draft.to_json())?),
        Some((_, "zip")) => zip::zip(&toml_files(draft)?),
        Some((sheet, "csv")) => {
            let sheet: Sheet = from_word(sheet).ok().context(
                "name a sheet events.csv, descriptions.csv, dilemmas.csv or translations.csv",
            )?;
            Ok([csv::BYTE_ORDER_MARK.as_bytes(), &csv::to_csv(sheet.write(draft))?].concat())
        }
        _ => anyhow::bail!("name a file that ends in .json, .zip or .csv"),
    }
}

/// A file for each part of the town, so that every list keeps its order.
pub fn toml_files(draft: &Draft) -> Result<Vec<SourceFile>> {
    let mut town = draft.to_json();
    let format = town.as_object_mut().and_then(|it| it.shift_remove("format"));
    let files = town.as_object().into_iter().flatten().map(|(part, value)| {
        let table = match part.as_str() {
            "town" => json!({ "format": format, part: value }),
            _ => json!({ part: value }),
        };
        let text = toml::to_string(&table);
        let text = text.with_context(|| format!("`{part}` cannot be written as TOML"))?;
        Ok(SourceFile::new(format!("{part}.toml"), text))
    });
    files.collect()
}

/// A town takes the draft's place, and sheets change the items that they name.
pub fn import(files: &[SourceFile], draft: &Draft) -> Result<Vec<Change>, Vec<String>> {
    if files.len() > MOST_FILES || files.iter().any(|it| it.name.len() > LONGEST_NAME) {
        return Err(vec![format!(
            "Import up to {MOST_FILES} files, with names of up to {LONGEST_NAME} letters."
        )]);
    }
    let mut changed = draft.clone();
    let mut town_files = Vec::new();
    let limits = &mut ImportLimits::default();
    let is_heading = |row: &_| sheets::is_heading(row).is_some();
    for file in files {
        let named = |faults: Vec<String>| {
            Vec::from_iter(faults.iter().take(MOST_FAULTS).map(|it| format!("{}: {it}", file.name)))
        };
        let unreadable = |error: anyhow::Error| named(vec![format!("{error:#}")]);
        let sheets = match file.name.to_lowercase().rsplit('.').next().unwrap_or_default() {
            "toml" | "json" => {
                limits.keep_text(file.bytes.len()).map_err(unreadable)?;
                town_files.push(file.clone());
                continue;
            }
            "zip" => {
                town_files.extend(zip::unzip(&file.bytes, limits).map_err(unreadable)?);
                continue;
            }
            // What a file holds counts for more than what it is called.
            _ if file.bytes.starts_with(b"PK") => {
                zip::worksheets(&file.bytes, is_heading, limits).map_err(unreadable)?
            }
            "csv" | "tsv" | "txt" => {
                vec![csv::from_csv(file, is_heading, limits).map_err(unreadable)?]
            }
            _ => {
                let advice = "give a town as .toml, .json or .zip, or a sheet as .csv or .xlsx";
                return Err(named(vec![advice.into()]));
            }
        };
        for rows in sheets {
            for change in sheets::read(&rows, &changed, &BASES).map_err(named)? {
                changed.apply(change);
            }
        }
    }
    if !town_files.is_empty() {
        if changed != *draft {
            return Err(vec!["Import a town and its sheets one after the other.".into()]);
        }
        town_files.sort_by(|a, b| a.name.cmp(&b.name));
        let loaded = town::load(&town_files, &BASES);
        let errors = loaded.problems.iter().filter(|it| it.is_error());
        let errors = errors.take(MOST_FAULTS).map(ToString::to_string);
        changed = Draft::of(loaded.release.ok_or_else(|| Vec::from_iter(errors))?.authored());
    }
    Ok(draft.changes_to(&changed))
}
