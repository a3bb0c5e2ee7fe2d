//! Whether anyone is looking at the page, and whether it has a signal.

use futures_channel::oneshot;
use gloo_events::EventListener;

pub fn is_hidden() -> bool {
    web_sys::window().and_then(|it| it.document()).is_some_and(|it| it.hidden())
}

/// Waits until the page is hidden or shown, or the signal goes or comes.
pub async fn change() {
    let Some(window) = web_sys::window() else { return };
    let (tell, told) = oneshot::channel();
    let tell = std::rc::Rc::new(std::cell::Cell::new(Some(tell)));
    let _listeners = ["visibilitychange", "online", "offline"].map(|kind| {
        let tell = tell.clone();
        EventListener::new(&window, kind, move |_| _ = tell.take().map(|it| it.send(())))
    });
    _ = told.await;
}
