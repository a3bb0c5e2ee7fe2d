//! Every page in one bundle, which `./x run` builds sooner than eight.

use figurines_web::pages::{author, handset, home, join, operate, play, spectate};
use leptos::prelude::document;

fn main() {
    let script = document().query_selector("script[data-bundle]").ok().flatten();
    figurines_web::ui::mount(
        match script.and_then(|it| it.get_attribute("data-bundle")).as_deref() {
            Some("handset") => handset::page,
            Some("join") => join::page,
            Some("play") => play::texts::page,
            Some("account") => play::account::page,
            Some("spectate") => spectate::page,
            Some("staff") => operate::page,
            Some("studio") => author::page,
            _ => home::page,
        },
    );
}
