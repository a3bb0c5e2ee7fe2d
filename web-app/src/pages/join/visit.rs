//! What the parts of the sign-up page share.

use figurines_core::ids::LanguageId;
use figurines_core::protocol::Token;
use figurines_core::protocol::sign_up::{Progress, SignUpOptions};
use figurines_core::rules::Registration;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use crate::client::{Memory, SIGN_UP};

/// The form as it stands: the registration, the number and the guardian. A kiosk keeps none.
pub const TYPED: Memory = Memory::Tab("figurines.typed.sign-up");
pub type Typed = (Registration, String, String);

/// Where the key of their sign-up is kept. They leave for the texting app, and the browser may drop the page.
pub fn key_memory(desk: &SignUpOptions) -> Memory<'static> {
    if desk.asks_number { Memory::Tab("figurines.sign-up") } else { SIGN_UP }
}

/// One visitor's time at the form.
#[derive(Clone, Copy)]
pub struct Visit {
    pub desk: Memo<SignUpOptions>,
    pub language: RwSignal<Option<LanguageId>>,
    pub key: StoredValue<Token>,
    pub entry: RwSignal<Registration>,
    pub number: RwSignal<String>,
    pub guardian: RwSignal<String>,
    /// None while the form is being filled in.
    pub progress: RwSignal<Option<Progress>>,
    /// Seconds since anyone touched the page, or it moved on.
    pub idle: RwSignal<u32>,
    /// Forgets it all, for the next visitor.
    pub clear: Callback<()>,
}

impl Visit {
    pub fn say(self, phrase: Phrase) -> String {
        self.fill(phrase, &[])
    }

    pub fn fill(self, phrase: Phrase, values: &[(&str, &str)]) -> String {
        self.desk.read().phrases.fill(phrase, values)
    }

    pub fn seconds_left(self) -> u32 {
        patience(self.progress.read().as_ref()).saturating_sub(self.idle.get())
    }
}

/// The idle seconds after which a kiosk takes the visitor to have walked away.
fn patience(progress: Option<&Progress>) -> u32 {
    match progress {
        None => 120,
        Some(Progress::Unproved { .. } | Progress::Proved | Progress::Stopped { .. }) => 300,
        Some(_) => 20,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kiosk_waits_longest_for_a_text_and_least_once_it_is_all_over() {
        assert!(patience(Some(&Progress::Stopped { to: None })) > patience(None));
        assert!(patience(Some(&Progress::AlreadyPlaying)) < patience(None));
    }
}
