//! Small things that only a browser can do.

use figurines_core::ids::LanguageId;
use figurines_core::protocol::Token;
use figurines_core::time::WallTime;
use js_sys::{Array, Intl, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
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
pub enum Memory<'a> {
    Tab(&'a str),
    Lasting(&'a str),
}

impl<'a> Memory<'a> {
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

    fn place(self) -> Option<(Storage, &'a str)> {
        let (storage, name) = match self {
            Self::Tab(name) => (window().session_storage(), name),
            Self::Lasting(name) => (window().local_storage(), name),
        };
        Some((storage.ok()??, name))
    }
}

/// The key of a sign-up on a visitor's own phone. With no gateway it is their only way back in, until
/// they have opened their page. It signs them in, so with a gateway only its tab has it.
pub const SIGN_UP: Memory = Memory::Lasting("figurines.sign-up");

/// By the browser's clock.
pub fn wall_time() -> WallTime {
    WallTime(js_sys::Date::now() as i64)
}

/// A value in the page's query, which needs no unescaping.
pub fn in_address(name: &str) -> Option<String> {
    let query = window().location().search().ok()?;
    query
        .split(['?', '&'])
        .find_map(|it| Some(it.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// So that whoever signs in next finds nothing that was being typed.
pub fn forget_tab() {
    _ = window().session_storage().map(|storage| storage.map(|it| it.clear()));
}

/// Such as Europe/London.
pub fn time_zone() -> Option<String> {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok()?.as_string()
}

/// Each country's two letters, with its name in English, in the order of the names.
pub fn country_names(codes: Vec<String>) -> Vec<(String, String)> {
    let options = Object::new();
    _ = Reflect::set(&options, &"type".into(), &"region".into());
    let names = Intl::DisplayNames::new(&Array::of1(&"en".into()), options.unchecked_ref());
    let name = |code: &str| names.of(code).map(String::from);
    let mut named =
        Vec::from_iter(codes.into_iter().map(|code| (name(&code).unwrap_or(code.clone()), code)));
    named.sort();
    named.into_iter().map(|(name, code)| (code, name)).collect()
}

/// Goes to a page of another bundle.
pub fn go_to(path: &str) {
    _ = window().location().assign(path);
}

pub fn set_language(language: &LanguageId) {
    let root = window().document().and_then(|it| it.document_element());
    _ = root.map(|root| root.set_attribute("lang", language.as_str()));
}

pub(super) fn window() -> web_sys::Window {
    web_sys::window().expect("a page has a window")
}
