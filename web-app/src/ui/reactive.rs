//! Small additions to Leptos.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;

use crate::client::Memory;

/// Puts `page` in place of the words that stood in for it while the bundle loaded.
pub fn mount(page: fn() -> AnyView) {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = document().get_element_by_id("status") {
        placeholder.remove();
    }
    match document().get_element_by_id("mount") {
        Some(within) => leptos::mount::mount_to(within.unchecked_into(), page).forget(),
        None => mount_to_body(page),
    }
}

/// Words that follow the signals they read. A view takes the bare closure too, but each closure is
/// a type of its own, and adds 2 kB of Leptos to a bundle.
pub fn live(words: impl Fn() -> String + Send + Sync + 'static) -> Signal<String> {
    Signal::derive(words)
}

/// Something that is being typed, which outlasts Back and a reload until it is emptied.
pub fn kept<T: Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static>(
    name: String,
) -> RwSignal<T> {
    let name = format!("figurines.typed.{name}");
    let typed = RwSignal::new(Memory::Tab(&name).recall().unwrap_or_default());
    let keep = move || {
        typed.try_with(|it: &T| Memory::Tab(&name).keep(Some(it).filter(|it| **it != T::default())))
    };
    // An effect would run too late for a page that is emptied and left in one step.
    let keeping = ImmediateEffect::new(move || _ = keep());
    on_cleanup(move || drop(keeping));
    typed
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

/// Whatever tracks it runs again this often.
pub fn ticker(millis: u32) -> Trigger {
    let ticks = Trigger::new();
    every(millis, move || ticks.notify());
    ticks
}
