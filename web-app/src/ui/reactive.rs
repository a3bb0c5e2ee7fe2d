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

/// A view that follows the signals it reads. As with [`live`], all of them share one type.
pub fn changing(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn shared(view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        view.into_any()
    }
    shared(Box::new(view))
}

/// For when what is in a field has been sent. Whatever has been typed since is left.
pub fn clear_once_sent(field: RwSignal<String>) -> impl FnOnce() {
    let sent = field.get_untracked();
    move || field.update(|it| *it = it.strip_prefix(&sent).unwrap_or(it).trim_start().to_owned())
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
