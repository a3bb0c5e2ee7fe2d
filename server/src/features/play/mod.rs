//! A player's own site.

mod card;
pub mod codes;
mod keepsake;
mod pace;
mod page;
mod share;
mod sign_in;
mod site;
mod story;

pub use card::{cancel_card, card_path};
pub use keepsake::{backdrops, hand_down_passes, keep as keep_keepsakes};
pub use sign_in::open as sign_in;
pub use site::check_play_times;
pub use story::lines as latest_texts;

use crate::http::Api;

pub fn routes(api: &mut Api) {
    page::routes(api);
    site::routes(api);
    sign_in::routes(api);
    keepsake::routes(api);
    api.call(story::page).call(story::own_journey);
}
