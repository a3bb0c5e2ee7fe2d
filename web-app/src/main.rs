//! The pages of Figurines. They show what the server and `figurines-core` decide.

mod composer;
mod figurine;
mod home;
mod join;
mod phone;
mod phone_key;
mod server;

use leptos::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = document().get_element_by_id("status") {
        placeholder.remove();
    }
    mount_to_body(home::Home);
}
