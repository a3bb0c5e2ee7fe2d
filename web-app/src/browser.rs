//! Small things that only a browser can do.

use figurines_core::api::Token;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

pub fn random_token() -> Token {
    let mut bytes = [0; 16];
    let filled =
        window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    filled.expect("every browser that runs WebAssembly has random numbers");
    Token::from_bits(u128::from_be_bytes(bytes))
}

/// Something that a browser remembers. One that has no storage forgets it with the page.
#[derive(Clone, Copy)]
pub enum Memory {
    Tab(&'static str),
    Lasting(&'static str),
}

impl Memory {
    pub fn recall<T: DeserializeOwned>(self) -> Option<T> {
        let (storage, name) = self.place()?;
        serde_json::from_str(&storage.get_item(name).ok()??).ok()
    }

    pub fn keep<T: Serialize>(self, value: Option<&T>) {
        _ = self.place().map(|(storage, name)| {
            match value.and_then(|it| serde_json::to_string(it).ok()) {
                Some(json) => storage.set_item(name, &json),
                None => storage.remove_item(name),
            }
        });
    }

    fn place(self) -> Option<(Storage, &'static str)> {
        let (storage, name) = match self {
            Self::Tab(name) => (window().session_storage(), name),
            Self::Lasting(name) => (window().local_storage(), name),
        };
        Some((storage.ok()??, name))
    }
}

/// Goes to a page of another bundle.
pub fn go_to(path: &str) {
    _ = window().location().assign(path);
}

/// Does something again and again, for as long as its component is shown.
pub fn every(millis: u32, mut action: impl FnMut() + 'static) {
    spawn_local_scoped_with_cancellation(async move {
        loop {
            TimeoutFuture::new(millis).await;
            action();
        }
    });
}

/// An effect that may give up part of the way through, with `?`.
pub fn effect<T>(mut run: impl FnMut() -> Option<T> + 'static) {
    Effect::new(move || drop(run()));
}
