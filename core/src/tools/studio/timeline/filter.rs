//! Which part of a piece the timeline shows.

use serde_json::Value;

use super::BarKind;
use crate::town::draft::{Draft, Key};
use crate::town::parser::fold;

/// Each that is given narrows it further.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub words: String,
    pub kind: Option<BarKind>,
    pub arc: Option<String>,
    /// The character, what names them, and what they set off.
    pub character: Option<String>,
    pub place: Option<String>,
}

impl Filter {
    /// Whether it goes by what items hold, and so leaves some rows with nothing to show.
    pub fn picks_items(&self) -> bool {
        !self.words.trim().is_empty()
            || self.kind.is_some()
            || self.arc.is_some()
            || self.character.is_some()
    }

    pub fn shows(&self, draft: &Draft, kind: BarKind, key: &Key, value: &Value) -> bool {
        let words = self.words.trim().to_lowercase();
        self.kind.is_none_or(|it| it == kind)
            && self.arc.as_ref().is_none_or(|arc| value["arc"] == **arc)
            && self.character.as_ref().is_none_or(|id| involves(draft, id, key, value))
            && (words.is_empty()
                || any_text(value, "", &|_, text| text.to_lowercase().contains(&words)))
    }
}

fn involves(draft: &Draft, id: &str, key: &Key, value: &Value) -> bool {
    let own = Key::new("character", id);
    let character = draft.value(&own);
    // Texts call Mrs Orrell "Orrell".
    let name = character["name"]
        .as_str()
        .and_then(|it| it.split(' ').rfind(|it| it.starts_with(char::is_uppercase)));
    let name = name.map_or_else(|| fold(id), fold);
    let names_them = |under: &str, text: &str| match under {
        "if" => text.contains(&format!("met({id})")),
        _ => {
            text.contains(' ')
                && !name.is_empty()
                && fold(text).windows(name.len()).any(|it| it == name)
        }
    };
    *key == own
        || any_text(character, "", &|under, text| under == key.kind() && text == key.id())
        || (key.kind() != "character" && any_text(value, "", &names_them))
}

/// `is_it` is given each text, with the key that it stands under.
fn any_text(value: &Value, under: &str, is_it: &dyn Fn(&str, &str) -> bool) -> bool {
    match value {
        Value::String(text) => is_it(under, text),
        Value::Array(members) => members.iter().any(|it| any_text(it, under, is_it)),
        Value::Object(table) => table.iter().any(|(key, it)| any_text(it, key, is_it)),
        _ => false,
    }
}
