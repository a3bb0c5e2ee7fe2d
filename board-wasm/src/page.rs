//! The few elements that are not drawn.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Document, Event, EventTarget, HtmlElement};

pub fn document() -> Option<Document> {
    web_sys::window()?.document()
}

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    document()?.get_element_by_id(id)?.dyn_into().ok()
}

pub fn set_text(id: &str, text: &str) {
    let element = element::<HtmlElement>(id);
    if let Some(element) = element.filter(|it| it.text_content().as_deref() != Some(text)) {
        element.set_text_content(Some(text));
    }
}

/// Sets an attribute of the body, for the style sheet.
pub fn set_state(name: &str, value: &str) -> Option<()> {
    document()?.body()?.set_attribute(&format!("data-{name}"), value).ok()
}

/// Replaces an element's children with one of `tag` for each text.
pub fn fill(id: &str, tag: &str, texts: impl Iterator<Item = String>) -> Option<()> {
    let document = document()?;
    let holder = element::<HtmlElement>(id)?;
    holder.set_text_content(None);
    for text in texts {
        let child = document.create_element(tag).ok()?;
        child.set_text_content(Some(&text));
        holder.append_child(&child).ok()?;
    }
    Some(())
}

/// Listens for as long as the page lasts.
pub fn on<E: JsCast>(target: &EventTarget, name: &str, mut listener: impl FnMut(E) + 'static) {
    let closure = Closure::<dyn FnMut(Event)>::new(move |event: Event| {
        event.dyn_into().into_iter().for_each(&mut listener);
    });
    _ = target.add_event_listener_with_callback(name, closure.as_ref().unchecked_ref());
    closure.forget();
}
