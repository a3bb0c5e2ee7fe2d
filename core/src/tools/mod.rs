//! What authors make and try a town with. None of it is needed to play one.

pub mod bots;
pub mod card_game;
pub mod drawing;
pub mod explaining;
pub mod rehearsal;
pub mod studio;
pub mod transcript;

use crate::rules::{Consent, Registration};

/// The least that someone gives to join.
fn visitor(nickname: String, description: String) -> Registration {
    let consent = Consent { play: true, ..Consent::default() };
    Registration { nickname, description, consent, ..Registration::default() }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
