//! What the pages of Figurines share. They show what the server and `figurines-core` decide.

pub mod browser;
pub mod forms;
pub mod pictures;
pub mod registration;
pub mod remote;
pub mod task;

pub use figurines_live::server;
use leptos::prelude::*;

/// Puts `page` in place of the words that stood in for it while the bundle loaded.
pub fn start(page: fn() -> AnyView) {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = document().get_element_by_id("status") {
        placeholder.remove();
    }
    match document().get_element_by_id("mount") {
        Some(within) => {
            leptos::mount::mount_to(wasm_bindgen::JsCast::unchecked_into(within), page).forget();
        }
        None => mount_to_body(page),
    }
}
