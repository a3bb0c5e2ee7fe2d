//! The sign-up desk. A visitor fills in the form and proves their number, an operator approves them,
//! and they take a card home.

mod admission;
mod approval;
mod card_game;
mod cards;
mod form;
mod mistakes;
mod proof;
mod queries;

pub use admission::{admit, admit_simulated, on_commit};
pub use approval::waiting;
pub use proof::take_code;
pub use queries::forget_abandoned;

use crate::http::Api;

pub fn routes(api: &mut Api) {
    form::routes(api);
    approval::routes(api);
    cards::routes(api);
}
