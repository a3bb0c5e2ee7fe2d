//! What a translation leaves to be read in the town's own language.

use std::collections::BTreeSet;

use crate::town::{Problems, Release, Wording};

/// An unfinished translation lists this many of its gaps one by one.
const MOST_LISTED: usize = 20;

pub fn check(release: &Release, problems: &mut Problems) {
    let town = release.authored();
    for (language, translation) in &town.translations {
        let texts = release.leaves.iter().filter(|it| it.is_translatable() && !it.is_of_voice());
        let mut texts = BTreeSet::from_iter(texts.map(|leaf| leaf.field()));
        // Articles belong to one language, and aliases work in all.
        texts.retain(|it| !it.ends_with("article") && !it.ends_with(".aliases"));
        texts.retain(|field| !translation.text.contains_key(*field));
        let texts = texts.into_iter().map(|field| {
            (field.to_owned(), format!("\"{field}\" under [translation.{language}.text]"))
        });

        let edition = release.edition(language);
        let is_inherited = |it: &&Wording| {
            let is_own = town.voice.wording.contains_key(it) || !edition.has_base;
            is_own
                && it.is_used_in(town.about.manner)
                && !translation.voice.wording.contains_key(it)
                && edition.wording(**it) == release.wording(**it)
        };
        let wordings = Wording::ALL.iter().filter(is_inherited).map(|it| it.key());
        let wordings = wordings.map(|key| {
            (format!("wording.{key}"), format!("`{key}` under [translation.{language}.wording]"))
        });

        for path in translation.stale.keys() {
            let message = format!(
                "this has changed since it was translated into `{language}`; change that too, or say that it \
                 is still right"
            );
            problems.warning(path, message);
        }
        let mut missing = texts.chain(wordings);
        for (path, remedy) in missing.by_ref().take(MOST_LISTED) {
            problems.warning(path, format!("this has no `{language}` translation; give {remedy}"));
        }
        if let more @ 1.. = missing.count() {
            let message = format!(
                "{more} more texts have no `{language}` translation; add those above to see them"
            );
            problems.warning(format!("translation.{language}"), message);
        }
    }
}
