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

/// Words that follow the signals they read. A view takes the bare closure too, but each closure is
/// a type of its own, and adds 2 kB of Leptos to a bundle.
pub fn live(words: impl Fn() -> String + Send + Sync + 'static) -> Signal<String> {
    Signal::derive(words)
}
