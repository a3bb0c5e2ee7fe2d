//! One cell, as spreadsheets really leave it.

use serde_json::{Value, json};

use crate::time::{Span, TimeOfDay};
use crate::town::draft::{Draft, Shape};
use crate::town::parser::name_key;
use crate::town::{Level, TextType, each};
use crate::{sms, suggest};

const YES: [&str; 10] = ["true", "yes", "y", "1", "x", "open", "wahr", "vrai", "verdadero", "waar"];
const NO: [&str; 10] =
    ["false", "no", "n", "0", "closed", "shut", "falsch", "faux", "falso", "onwaar"];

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
    let plain = cell.trim().to_lowercase();
    let number = plain.replace(['−', '–'], "-").replace(',', ".").parse::<f64>().ok();
    match shape {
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
        _ if ["#NAME?", "#VALUE!", "#REF!", "#ERROR!"].contains(&cell.trim()) => {
            Err(format!("the spreadsheet has left `{cell}` in place of the text"))
        }
        _ => Ok(json!(sms::tidy(cell))),
    }
}

/// An item of this kind may go by its name, in any letter case.
pub fn id(kind: &str, cell: &str, draft: &Draft) -> String {
    let plain = cell.trim().to_lowercase();
    let members = draft.members(kind);
    let named = members
        .iter()
        .find(|(key, _)| key.id() == plain)
        .or_else(|| members.iter().find(|(key, _)| name_key(&draft.title(key)) == name_key(cell)));
    named.map_or(plain, |(key, _)| key.id().to_owned())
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
