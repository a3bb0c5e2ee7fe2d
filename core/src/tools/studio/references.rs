//! What refers to what, so that a rename can follow it and a deletion can warn of it.

use crate::town::condition::renamed;
use serde_json::{Value, json};

use crate::ids::{MAX_ID_LENGTH, is_valid_id};
use crate::time::TimeOfDay;
use crate::town::draft::{Change, Draft, Item, Key};
use crate::town::{TextType, end_of_name};

impl Draft {
    /// The other items that name this one.
    pub fn users_of(&self, key: &Key) -> Vec<Key> {
        let users = self.following(key, "?").map(|(user, _)| user.clone());
        users.filter(|user| user != key && user.kind() != "footprint").collect()
    }

    /// Gives an item another id, in all that names it or belongs to it too.
    pub fn rename(&self, key: &Key, id: &str) -> Result<Vec<Change>, String> {
        let rule = format!("An id is up to {MAX_ID_LENGTH} small letters, digits and dashes.");
        let id = match key.kind() {
            "hour" => id.parse::<TimeOfDay>().map_err(|error| error.to_string())?.to_string(),
            _ if is_valid_id(id) => id.to_owned(),
            _ => return Err(rule),
        };
        if self.get(&key.with_id(&id)).is_some() {
            return Err(format!("There is a `{id}` already."));
        }
        let mut renamed = self.clone();
        for (user, item) in self.following(key, &id) {
            renamed.apply((user.clone(), Some(item)));
        }
        for old in self.belonging_to(key) {
            let Some(mut item) = renamed.apply((old.clone(), None)) else { continue };
            let new = if old == *key || old.kind() == "footprint" {
                if let Some((field, table)) = old.id_field().zip(item.value.as_object_mut()) {
                    table.insert(field.to_owned(), json!(id));
                }
                old.with_id(&id)
            } else {
                Key(old.0.replacen(&format!("{key}."), &format!("{}.", key.with_id(&id)), 1))
            };
            renamed.apply((new, Some(item)));
        }
        Ok(self.changes_to(&renamed))
    }

    /// Removes an item, and what is only a part of it.
    pub fn delete(&self, key: &Key) -> Vec<Change> {
        self.belonging_to(key).into_iter().map(|key| (key, None)).collect()
    }

    /// Puts an item back as `live` has it, but so that nobody new can meet it.
    pub fn retire(&self, key: &Key, live: &Self) -> Vec<Change> {
        let unused = [("scopes", json!([])), ("spawns", json!([])), ("entry", json!(false))];
        let parts = live.belonging_to(key).into_iter();
        let restored = parts.filter(|it| it == key || self.get(it).is_none()).map(|it| {
            let mut value = live.value(&it).clone();
            for (field, nothing) in &unused {
                if let Some(it) = value.get_mut(field) {
                    it.clone_from(nothing);
                }
            }
            self.setting(it, value)
        });
        restored.collect()
    }

    /// The item itself, and its descriptions, its footprint and its translations.
    fn belonging_to(&self, key: &Key) -> Vec<Key> {
        let prefix = format!("{key}.");
        let footprint = Key::new("map.footprint", key.id());
        let belongs = |it: &&Key| {
            *it == key
                || it.0.starts_with(&prefix)
                || (it.kind() == "text" && it.id().starts_with(&prefix))
                || (key.kind() == "destination" && **it == footprint)
        };
        self.iter().map(|(key, _)| key).filter(belongs).cloned().collect()
    }

    /// Each item that names `key`, as it would be if it named `new` instead.
    fn following<'a>(
        &'a self,
        key: &'a Key,
        new: &'a str,
    ) -> impl Iterator<Item = (&'a Key, Item)> {
        let old = key.id();
        // How templates name it, up to the mark that ends the name.
        let lead = match key.kind() {
            "snippets" | "wording" => Some("{>"),
            "question" => Some(".answer."),
            "qualities" => Some("{quality."),
            _ => None,
        };
        let users = self.iter().filter(move |(_, item)| mentions(&item.value, old));
        users.filter_map(move |(user, item)| {
            let mut changed = item.clone();
            let mut follow = |it: &TextType, under: &str, text: &mut String| {
                if *it == TextType::Template || user.kind() == "text" {
                    for (lead, end) in lead.into_iter().flat_map(|lead| [(lead, '}'), (lead, ':')])
                    {
                        let naming = |id: &str| format!("{lead}{id}{end}");
                        *text = text.replace(&naming(old), &naming(new));
                    }
                    *text = in_each_if(text, |condition| renamed(condition, key.kind(), old, new));
                } else if *it == TextType::Condition {
                    *text = renamed(text, key.kind(), old, new);
                } else if it.is_id_of(key.kind()) && under != "id" && text == old {
                    new.clone_into(text);
                }
            };
            user.shape()?.each_text(&mut changed.value, "", &mut follow);
            (changed != *item).then_some((user, changed))
        })
    }
}

fn in_each_if(template: &str, change: impl Fn(&str) -> String) -> String {
    let pieces = template.split('{').map(|piece| {
        match end_of_name(piece).filter(|_| piece.starts_with("if ")) {
            Some(end) => change(&piece[..end]) + &piece[end..],
            None => piece.to_owned(),
        }
    });
    Vec::from_iter(pieces).join("{")
}

fn mentions(value: &Value, word: &str) -> bool {
    match value {
        Value::String(text) => text.contains(word),
        Value::Array(members) => members.iter().any(|it| mentions(it, word)),
        Value::Object(table) => table.iter().any(|(key, it)| key == word || mentions(it, word)),
        _ => false,
    }
}
