//! Small things that only a browser can do.

use figurines_core::ids::LanguageId;
use figurines_core::protocol::Token;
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
        let Some((storage, name)) = self.place() else { return };
        _ = match value.and_then(|it| serde_json::to_string(it).ok()) {
            Some(json) => storage.set_item(name, &json),
            None => storage.remove_item(name),
        };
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

pub fn set_language(language: &LanguageId) {
    let root = window().document().and_then(|it| it.document_element());
    _ = root.map(|root| root.set_attribute("lang", language.as_str()));
}

fn window() -> web_sys::Window {
    web_sys::window().expect("a page has a window")
}
