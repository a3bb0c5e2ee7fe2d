//! Suggested commands, and the ways in which words are set.

use leptos::prelude::*;

/// A command that makes sense just now. One that ends in a space is for the player to finish.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Hint(pub String);

impl Hint {
    pub fn is_whole(&self) -> bool {
        !self.0.ends_with(' ')
    }

    /// What a field holds once this has been put before what was in it.
    pub fn before(&self, typed: &str) -> String {
        [&self.0, typed.strip_prefix(&self.0).unwrap_or(typed)].concat()
    }

    pub fn label(&self) -> String {
        self.0.strip_suffix(' ').map_or(self.0.clone(), |start| format!("{start}…"))
    }
}

/// A name in bold and a few words, either of which may read from the right.
pub fn titled(title: String, words: String) -> impl IntoView {
    view! {
        <b dir="auto">{title}</b>
        " "
        <span dir="auto">{words}</span>
    }
}

/// A term and its value, for a `<dl>`.
pub fn fact(name: &str, value: &str) -> AnyView {
    // An author's own words may begin with the same.
    let value =
        value.strip_prefix(name).and_then(|it| it.strip_prefix(':')).map_or(value, str::trim_start);
    view! {
        <dt>{name.to_owned()}</dt>
        <dd dir="auto">{value.to_owned()}</dd>
    }
    .into_any()
}

/// A text, as a phone shows it.
#[component]
pub fn Bubble(children: Children) -> impl IntoView {
    view! {
        <p class="bubble" dir="auto">
            {children()}
        </p>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_that_needs_more_words_trails_off() {
        let [say, look] = ["say ", "look"].map(|it| Hint(it.into()));
        assert_eq!((say.is_whole(), &*say.label()), (false, "say…"));
        assert_eq!((look.is_whole(), &*look.label()), (true, "look"));
    }
}
