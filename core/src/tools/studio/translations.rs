//! What becomes of translations when their originals change.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::town::draft::{Change, Draft, Key};
use crate::town::each;

impl Draft {
    /// With the changes that follow from these: a translation goes with the part that it is of, and is
    /// marked as stale from when its original changes until it does too.
    pub fn with_consequences(&self, mut changes: Vec<Change>) -> Vec<Change> {
        let languages = self.members("translation");
        let is_plain = |key: &Key| key.kind() != "renamed" && key.kind() != "stale";
        if languages.is_empty() && self.under("renamed").next().is_none() {
            return changes;
        }
        let touched = BTreeSet::from_iter(changes.iter().map(|it| it.0.clone()));
        let mut more = Vec::new();
        for (key, item) in changes.iter().filter(|it| is_plain(&it.0)) {
            let (Some(_), Some(item)) = (self.get(key), item) else {
                more.extend(key.subject().map(|path| (stale(key, path), None)));
                continue;
            };
            let after = Self::from_iter([(key.clone(), item.clone())]);
            let is_own = |path: &str| self.locate(path).is_some_and(|it| it.0 == *key);
            let is_gone =
                |path: &str| is_own(path) && !self.at(path).is_null() && after.at(path).is_null();
            for (other, _) in self.under(&format!("renamed.{key}")) {
                more.extend(is_gone(other.id()).then(|| (other.clone(), None)));
            }
            if let ["translation", ..] = key.parts()[..] {
                let language = Key::new("translation", key.parts()[1]);
                for (mark, _) in self.under(&format!("{language}.stale")) {
                    let own = translation_of(&language, mark.id());
                    let is_redone = is_own(&own) && self.at(&own) != after.at(&own);
                    more.extend(is_redone.then(|| (mark.clone(), None)));
                }
                continue;
            }
            for (language, _) in &languages {
                let texts = self.under(&format!("{language}.text.{key}")).map(|it| it.0.id());
                for path in texts.chain([&*key.0].into_iter().filter(|it| is_of_voice(it))) {
                    let own = Key(translation_of(language, path));
                    let mark = stale(language, path);
                    let [was, is] = [self.at(path), after.at(path)].map(each);
                    let is_untouched = !touched.contains(&own) && !touched.contains(&mark);
                    if !is_own(path) || !is_untouched || self.at(&own.0).is_null() {
                        continue;
                    } else if path.rsplit_once('.').is_some_and(|(holder, _)| is_gone(holder)) {
                        more.extend([(own, None), (mark, None)]);
                    } else if was != is
                        && self.get(&mark).is_none()
                        && is_worded(was)
                        && !path.ends_with(".aliases")
                    {
                        more.push(self.setting(mark, self.at(path).clone()));
                    } else if each(self.value(&mark)) == is {
                        more.push((mark, None));
                    }
                }
            }
        }
        more.retain(|(key, item)| self.get(key) != item.as_ref() && !touched.contains(key));
        changes.append(&mut more);
        changes
    }
}

fn is_worded(texts: &[Value]) -> bool {
    texts.iter().any(|it| it.as_str().is_some_and(|it| !it.is_empty()))
}

/// Whether the path is to the game's own words, which a language keeps apart from its texts.
pub fn is_of_voice(path: &str) -> bool {
    let part = path.split('.').next().unwrap_or_default();
    matches!(part, "wording" | "snippets" | "keywords" | "pages" | "grammar" | "health")
}

/// The path of a language's words for what is at `path`.
pub fn translation_of(language: &Key, path: &str) -> String {
    format!(
        "translation.{}.{}{path}",
        language.parts()[1],
        if is_of_voice(path) { "" } else { "text." }
    )
}

/// The key of its mark. `language` may be any key within that language.
pub fn stale(language: &Key, path: &str) -> Key {
    Key(format!("translation.{}.stale.{path}", language.parts()[1]))
}
