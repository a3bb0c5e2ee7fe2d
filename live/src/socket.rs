//! A WebSocket that says one thing, and then listens.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use gloo_events::EventListener;
use web_sys::wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, WebSocket};

/// It closes when it is dropped.
pub struct Socket {
    socket: WebSocket,
    inbox: Rc<RefCell<Inbox>>,
    _listeners: [EventListener; 3],
}

#[derive(Default)]
struct Inbox {
    events: VecDeque<Event>,
    reader: Option<Waker>,
}

impl Socket {
    pub async fn open(url: &str, greeting: &str) -> Option<Self> {
        let socket = WebSocket::new(url).ok()?;
        let inbox = Rc::<RefCell<Inbox>>::default();
        // An error is always followed by a close.
        let listeners = ["open", "message", "close"].map(|kind| {
            let inbox = inbox.clone();
            EventListener::new(&socket, kind, move |event| {
                inbox.borrow_mut().events.push_back(event.clone());
                let reader = inbox.borrow_mut().reader.take();
                reader.into_iter().for_each(Waker::wake);
            })
        });
        let it = Self { socket, inbox, _listeners: listeners };
        it.event().await;
        (it.socket.ready_state() == WebSocket::OPEN).then_some(())?;
        it.socket.send_with_str(greeting).ok().map(|()| it)
    }

    /// None once it has closed.
    pub async fn next(&self) -> Option<String> {
        self.event().await.dyn_into::<MessageEvent>().ok()?.data().as_string()
    }

    fn event(&self) -> impl Future<Output = Event> {
        poll_fn(|context| {
            let mut inbox = self.inbox.borrow_mut();
            inbox.reader = Some(context.waker().clone());
            inbox.events.pop_front().map_or(Poll::Pending, Poll::Ready)
        })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = self.socket.close();
    }
}
