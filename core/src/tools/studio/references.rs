//! What refers to what, so that a rename can follow it and a deletion can warn of it.

use crate::town::condition::renamed;
use serde_json::{Value, json};

use crate::ids::{MAX_ID_LENGTH, is_valid_id};
use crate::time::TimeOfDay;
use crate::town::draft::{Change, Draft, Item, Key};
use crate::town::{HUB, TextType, end_of_name};

impl Draft {
    /// The other items that name this one.
    pub fn users_of(&self, key: &Key) -> Vec<Key> {
        let users = self.following(key.kind(), key.id(), "?").map(|(user, _)| user.clone());
        users.filter(|user| user != key && !matches!(user.kind(), "footprint" | "stale")).collect()
    }

    /// Gives an item or one of its parts another id, in all that names it or belongs to it too.
    pub fn rename(&self, path: &str, id: &str) -> Result<Vec<Change>, String> {
        let (list, old) = path.rsplit_once('.').unwrap_or_default();
        let id = match list {
            "hour" => id.parse::<TimeOfDay>().map_err(|error| error.to_string())?.to_string(),
            _ if is_valid_id(id) => id.to_owned(),
            _ => {
                return Err(format!(
                    "An id is up to {MAX_ID_LENGTH} small letters, digits and dashes."
                ));
            }
        };
        let new = format!("{list}.{id}");
        let today = self.renames().path(&new);
        if id == old {
            return Ok(Vec::new());
        } else if !self.at(&new).is_null() || (list, &*id) == ("destination", HUB) {
            return Err(format!("There is a `{id}` already."));
        } else if ![&*new, path].contains(&&*today) {
            return Err(format!(
                "`{id}` is a former id of {today}, by which a run still finds that."
            ));
        }
        let mut formers = self.former_ids(path);
        formers.retain(|it| *it != id);
        formers.push(old);
        formers.sort_unstable();
        let mut renamed = self.clone();
        renamed.call(list, old, &id);
        // An hour is a time, and another hour may come to have it.
        if list != "hour" {
            renamed.apply(renamed.setting(Key::new("renamed", &new), json!(formers)));
        }
        Ok(self.changes_to(&renamed))
    }

    /// Puts `new` wherever `old` stands for that member of `list`, which need not be here itself.
    pub(super) fn call(&mut self, list: &str, old: &str, new: &str) {
        let [from, to] = [old, new].map(|id| format!("{list}.{id}"));
        let users =
            Vec::from_iter(self.following(list, old, new).map(|(key, it)| (key.clone(), Some(it))));
        users.into_iter().for_each(|change| drop(self.apply(change)));
        if let Some((key, pointer)) = self.locate(&from)
            && let Some(mut item) = self.get(&key).cloned()
            && let Some(field) = if pointer.is_empty() { key.id_field() } else { Some("id") }
            && let Some(Value::Object(table)) = item.value.pointer_mut(&pointer)
        {
            table.insert(field.to_owned(), json!(new));
            self.apply((key, Some(item)));
        }
        let moved = |path: &str| {
            let rest =
                path.strip_prefix(&from).filter(|it| it.is_empty() || it.starts_with('.'))?;
            Some(format!("{to}{rest}"))
        };
        let moves = self.iter().filter_map(|(key, _)| {
            let new = match key.subject() {
                Some(subject) => key.with_id(&moved(subject)?),
                None if list == "destination" && *key == Key::new("map.footprint", old) => {
                    key.with_id(new)
                }
                None => Key(moved(&key.0)?),
            };
            Some((key.clone(), new))
        });
        for (old, new) in Vec::from_iter(moves) {
            let item = self.apply((old, None));
            self.apply((new, item));
        }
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
    pub(super) fn belonging_to(&self, key: &Key) -> Vec<Key> {
        let belongs =
            |it: &&Key| *it == key || (it.0.contains(key.id()) && it.owners().contains(key));
        self.iter().map(|(key, _)| key).filter(belongs).cloned().collect()
    }

    /// Each item that names `old`, as it would be if it named `new` instead.
    fn following<'a>(
        &'a self,
        kind: &'a str,
        old: &'a str,
        new: &'a str,
    ) -> impl Iterator<Item = (&'a Key, Item)> {
        // How templates name it, up to the mark that ends the name.
        let lead = match kind {
            "snippets" | "wording" => Some("{>"),
            "question" => Some(".answer."),
            "qualities" => Some("{quality."),
            _ => None,
        };
        let users = self.iter().filter(move |(_, item)| mentions(&item.value, old));
        users.filter_map(move |(user, item)| {
            let mut changed = item.clone();
            let mut follow = |it: &TextType, under: &str, text: &mut String| {
                if *it == TextType::Template || matches!(user.kind(), "text" | "stale") {
                    for (lead, end) in lead.into_iter().flat_map(|lead| [(lead, '}'), (lead, ':')])
                    {
                        let naming = |id: &str| format!("{lead}{id}{end}");
                        *text = text.replace(&naming(old), &naming(new));
                    }
                    *text = in_each_if(text, |condition| renamed(condition, kind, old, new));
                } else if *it == TextType::Condition {
                    *text = renamed(text, kind, old, new);
                } else if it.is_id_of(kind) && under != "id" && text == old {
                    new.clone_into(text);
                }
            };
            user.shape()?.each_text(&mut changed.value, "", &mut follow);
            // A language has its own words for a snippet.
            if let (["translation", _], "snippets") = (&user.parts()[..], kind)
                && let Some(snippets) = changed.value.get_mut(kind).and_then(Value::as_object_mut)
                && let Some(words) = snippets.shift_remove(old)
            {
                snippets.insert(new.to_owned(), words);
            }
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
        Value::String(text) => {
            !text.starts_with("data:") && text.to_ascii_lowercase().contains(word)
        }
        Value::Array(members) => members.iter().any(|it| mentions(it, word)),
        Value::Object(table) => table.iter().any(|(key, it)| key == word || mentions(it, word)),
        _ => false,
    }
}
