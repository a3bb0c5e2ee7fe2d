//! A draft to files, and files to changes in a draft.

use anyhow::{Context, Result, ensure};
use figurines_core::ids::is_valid_id;
use figurines_core::protocol::from_word;
use figurines_core::tools::studio::sheets::{self, MOST_FAULTS, Row, Sheet, is_heading};
use figurines_core::tools::studio::{Merged, merge};
use figurines_core::town::draft::Draft;
use figurines_core::town::{self, SourceFile};
use serde_json::json;

use crate::towns::{BASES, ImportLimits, LONGEST_NAME, MOST_FILES, csv, workbook, zip};

/// The draft as the kind of file that `name` ends in. A sheet is named for what it holds.
pub fn export(draft: &Draft, name: &str) -> Result<Vec<u8>> {
    let name = name.to_lowercase();
    match name.rsplit_once('.') {
        Some((_, "json")) => Ok(serde_json::to_vec_pretty(&draft.to_json())?),
        Some((_, "zip")) => zip::zip(&toml_files(draft)?),
        Some((sheet, "csv")) => {
            Ok([csv::BYTE_ORDER_MARK.as_bytes(), &csv::to_csv(rows(draft, sheet)?)?].concat())
        }
        Some((sheet, "xlsx")) => workbook::write(sheet, &rows(draft, sheet)?),
        _ => anyhow::bail!("name a file that ends in .json, .zip, .xlsx or .csv"),
    }
}

fn rows(draft: &Draft, sheet: &str) -> Result<Vec<Row>> {
    match (
        sheet.strip_prefix("translations-").filter(|it| is_valid_id(it)),
        from_word::<Sheet>(sheet),
    ) {
        (Some(language), _) => {
            ensure!(
                draft.at("town.language") != language,
                "the town is written in `{language}` already"
            );
            Ok(sheets::translation(draft, &BASES, &[language]))
        }
        (_, Ok(sheet)) => Ok(sheet.write(draft, &BASES)),
        _ => anyhow::bail!(
            "name a sheet events, descriptions, dilemmas, translations, or for one language translations-fr"
        ),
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
pub fn import(files: &[SourceFile], draft: &Draft) -> Result<Merged, Vec<String>> {
    if files.len() > MOST_FILES || files.iter().any(|it| it.name.len() > LONGEST_NAME) {
        return Err(vec![format!(
            "Import up to {MOST_FILES} files, with names of up to {LONGEST_NAME} letters."
        )]);
    }
    let mut changed = draft.clone();
    let mut town_files = Vec::new();
    let limits = &mut ImportLimits::default();
    let mut conflicts = Vec::new();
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
                workbook::worksheets(&file.bytes, is_heading, limits).map_err(unreadable)?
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
            let mut read = sheets::read(&rows, &file.name, &changed, &BASES).map_err(named)?;
            changed = read.draft;
            conflicts.append(&mut read.conflicts);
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
        let town = Draft::of(loaded.release.ok_or_else(|| Vec::from_iter(errors))?.authored());
        // Merged, so that what has been renamed is still known by its former ids.
        changed = changed
            .with(draft.with_consequences(draft.changes_to(&merge(draft, draft, &town).draft)));
    }
    Ok(Merged { draft: changed, conflicts })
}
