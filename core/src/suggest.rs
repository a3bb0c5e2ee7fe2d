//! "Did you mean", for authors.

const MOST_LISTED: usize = 12;

/// The known word that `typed` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 4);
    let near = known.into_iter().filter(|word| typed.len() <= word.as_ref().len() + allowed * 4);
    let scored = near.map(|word| (strsim::osa_distance(&typed, word.as_ref()), word));
    scored.filter(|(edits, _)| *edits <= allowed).min_by_key(|(edits, _)| *edits).map(|(_, w)| w)
}

/// What to tell someone who typed a word that is not among `known`.
pub fn remedy<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    if let Some(word) = nearest(typed, &known) {
        return format!("did you mean `{}`?", word.as_ref());
    }
    let listed: Vec<String> =
        known.iter().take(MOST_LISTED).map(|word| format!("`{}`", word.as_ref())).collect();
    match known.len() {
        0 => "add it, or remove this".to_owned(),
        1 => format!("the only one is {}", listed.concat()),
        2..=MOST_LISTED => format!("use one of {}", listed.join(", ")),
        _ => format!("use one of {} and so on", listed.join(", ")),
    }
}
