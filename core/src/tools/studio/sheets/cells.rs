//! One cell, as spreadsheets really leave it.

use serde_json::{Value, json};

use crate::time::{Span, TimeOfDay};
use crate::town::draft::{Draft, Key, Shape};
use crate::town::parser::name_key;
use crate::town::{Level, TextType, each};
use crate::{sms, suggest};

const YES: [&str; 10] = ["true", "yes", "y", "1", "x", "open", "wahr", "vrai", "verdadero", "waar"];
const NO: [&str; 10] =
    ["false", "no", "n", "0", "closed", "shut", "falsch", "faux", "falso", "onwaar"];

/// What a workbook's reader puts before a cell that is no text, but a date or a fraction.
pub const DATE: &str = "#DATE ";
pub const NUMBER: &str = "#NUMBER ";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A cell for each member of a list, which may be written without its brackets.
pub fn write(value: &Value) -> Vec<String> {
    let cell = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Object(changes) => {
            let changes =
                changes.iter().map(|(id, level)| format!("{id} = {}", write(level).concat()));
            Vec::from_iter(changes).join(", ")
        }
        other => other.to_string(),
    };
    each(value).iter().map(cell).collect()
}

pub fn read(cell: &str, shape: &Shape, draft: &Draft) -> Result<Value, String> {
    let cell = cell.trim();
    let shown = cell.trim_start_matches(DATE).trim_start_matches(NUMBER);
    let plain = shown.to_lowercase();
    let number = plain.replace(['−', '–'], "-").replace(',', ".").parse::<f64>().ok();
    match shape {
        _ if is_an_error(cell) => {
            Err(format!("the spreadsheet has left `{cell}` in place of what was there"))
        }
        Shape::OneOrMany(member) | Shape::List(member, _) => read(cell, member, draft),
        Shape::Level => Ok(json!(Level::from(cell))),
        Shape::Changes(member) => {
            let changes =
                plain.split([',', ';', '\n']).filter(|it| !it.trim().is_empty()).map(|change| {
                    let (id, level) = change.split_once('=').ok_or(format!(
                        "`{}` should be a quality, `=` and a value, like `tide = out`",
                        change.trim()
                    ))?;
                    Ok((id.trim().to_owned(), read(level, member, draft)?))
                });
            changes.collect()
        }
        Shape::Flag if YES.contains(&&*plain) => Ok(json!(true)),
        Shape::Flag if NO.contains(&&*plain) => Ok(json!(false)),
        Shape::Flag => Err(format!("`{cell}` is neither yes nor no")),
        Shape::Number(range) => {
            let whole = number.filter(|it| it.fract() == 0.0).map(|it| it as i64);
            whole.filter(|it| range.contains(it)).map(Value::from).ok_or_else(|| {
                format!("`{cell}` is not a whole number from {} to {}", range.start(), range.end())
            })
        }
        Shape::Variants(variants) if variants.iter().any(|it| it.key == plain) => Ok(json!(plain)),
        Shape::Variants(variants) => {
            let remedy = suggest::remedy(&plain, variants.iter().map(|it| &it.key));
            Err(format!("it cannot be `{cell}`; {remedy}"))
        }
        Shape::Text(TextType::TimeOfDay) => time(&plain, number).map(|it| json!(it.to_string())),
        Shape::Text(TextType::Id(kind)) => Ok(json!(id(kind, cell, draft))),
        Shape::Text(TextType::Language) => Ok(json!(plain)),
        _ if cell.contains('\u{fffd}') => {
            Err("a character has been lost; save the sheet as CSV UTF-8, or as xlsx".into())
        }
        // A share, which a spreadsheet keeps as a fraction.
        Shape::Text(TextType::Other)
            if let Some(share @ ..=1.0) = number.filter(|it| *it > 0.0) =>
        {
            Ok(json!(format!("{}%", (share * 100.0).round())))
        }
        _ if shown != cell => Err(format!(
            "the spreadsheet has made `{shown}` of the words; make the cell text, and type them again"
        )),
        _ => Ok(json!(sms::tidy(cell))),
    }
}

/// An item of this kind may go by its name, in any letter case.
pub fn id(kind: &str, cell: &str, draft: &Draft) -> String {
    let plain = cell.trim().to_lowercase();
    if draft.get(&Key::new(kind, &plain)).is_some() {
        return plain;
    }
    let members = draft.members(kind);
    let named = members
        .iter()
        .find(|(key, _)| draft.former_ids(&key.0).contains(&&*plain))
        .or_else(|| members.iter().find(|(key, _)| name_key(&draft.title(key)) == name_key(cell)));
    named.map_or(plain, |(key, _)| key.id().to_owned())
}

/// As `#N/A` and `#REF!` are in any language, and a column that is too narrow for its number.
fn is_an_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#').filter(|it| it.len() < 20) else {
        return cell.strip_prefix("Err:").is_some_and(|it| it.parse::<u16>().is_ok());
    };
    let is_shouted = name.chars().all(|it| it.is_uppercase() || "/0_¡¿!?".contains(it));
    (is_shouted
        && (name.ends_with(['!', '?'])
            || name.starts_with("N/")
            || ["NV", "NB", "GETTING_DATA"].contains(&name)))
        || (name.len() > 1 && name.bytes().all(|it| it == b'#'))
}

/// The id of a sibling of `key`, if a spreadsheet would make `cell` of it, as a number or as a date.
pub fn mangled<'a>(cell: &str, key: &Key, draft: &'a Draft) -> Option<&'a str> {
    let cell =
        cell.trim_start_matches(&DATE.to_lowercase()).trim_start_matches(&NUMBER.to_lowercase());
    let number =
        |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite());
    let date = |text: &str| {
        let parts =
            text.split(['-', '/', '.', ' ']).filter(|it| !it.is_empty() && !it.contains(':'));
        let month =
            |part: &str| MONTHS.iter().position(|it| part.starts_with(it) && part.len() < 10);
        let parts = parts.map(|it| it.parse().ok().or_else(|| Some(month(it)? + 1)));
        parts.collect::<Option<Vec<usize>>>().filter(|it| (2..=3).contains(&it.len()))
    };
    let (as_number, as_date) = (number(cell), date(cell));
    let is_serial = as_number.is_some_and(|it| (36_000.0..60_000.0).contains(&it));
    let is_meant = |id: &&str| {
        let is_that_date = |own: Vec<usize>| {
            let has =
                |all: &Vec<usize>, part: &usize| all.iter().any(|it| it % 2_000 == part % 2_000);
            is_serial || as_date.as_ref().is_some_and(|all| own.iter().all(|it| has(all, it)))
        };
        (as_number.is_some() && number(id) == as_number) || date(id).is_some_and(is_that_date)
    };
    let list = if key.kind() == "description" { key.holder() } else { key.parts()[0] };
    (as_number.is_some() || as_date.is_some())
        .then(|| draft.under(list).map(|it| it.0.id()).find(is_meant))?
}

fn time(cell: &str, number: Option<f64>) -> Result<TimeOfDay, String> {
    // A spreadsheet keeps a time as a part of a day, and may show it with a date in front.
    let undated = cell
        .split_once([' ', 't'])
        .filter(|(date, _)| date.len() >= 8 && date.contains(['-', '/']))
        .map_or(cell, |it| it.1);
    let part = number
        .filter(|it| (0.0..=1.0).contains(it))
        .map(|it| TimeOfDay::default().after(Span::minutes((it * 1_440.0).round() as i64)));
    part.map_or_else(|| undated.parse().map_err(|error| format!("{error}")), Ok)
}
