//! The secret that stands in for this browser's phone number.

use figurines_core::api::PhoneKey;
use leptos::prelude::window;
use web_sys::Storage;

const STORED_AS: &str = "figurines.phone";

/// A browser may have no storage. The game then lasts as long as the tab does.
fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn remembered() -> Option<PhoneKey> {
    storage()?.get_item(STORED_AS).ok()??.try_into().ok()
}

pub fn remember(key: Option<&PhoneKey>) {
    _ = storage().map(|storage| match key {
        Some(key) => storage.set_item(STORED_AS, key.as_str()),
        None => storage.remove_item(STORED_AS),
    });
}

/// 128 random bits, in hexadecimal.
pub fn random_id() -> Option<String> {
    let mut bytes = [0; 16];
    window().crypto().ok()?.get_random_values_with_u8_array(&mut bytes).ok()?;
    Some(format!("{:032x}", u128::from_be_bytes(bytes)))
}
