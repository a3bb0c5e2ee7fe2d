//! Working through an update with a presenter's clicker, a mouse or the keyboard.

use figurines_core::api::BoardView;
use figurines_core::api::board::{Command, Direct};
use figurines_live::server::{self, Failure};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, KeyboardEvent, MouseEvent, Window};

use crate::{Shared, page};

#[derive(Clone, Copy)]
enum Press {
    Forward,
    Back,
    StartOrFinish,
    Blank,
}

pub fn listen(window: &Window, board: &Shared) {
    let (keys, mouse) = (board.clone(), board.clone());
    page::on(window, "keydown", move |event: KeyboardEvent| {
        let press = match &*event.key() {
            _ if event.repeat() || event.ctrl_key() || event.meta_key() => return,
            "PageDown" | "ArrowRight" | "ArrowDown" | " " => Press::Forward,
            "PageUp" | "ArrowLeft" | "ArrowUp" => Press::Back,
            // A clicker's button for starting a slide show sends F5.
            "Enter" | "F5" => Press::StartOrFinish,
            "b" | "B" | "." => Press::Blank,
            _ => return,
        };
        obey(&keys, press, &event);
    });
    let document = window.document();
    page::on(window, "mousedown", move |event: MouseEvent| match event.button() {
        // This click is for full screen.
        0 if document
            .as_ref()
            .is_some_and(|it| it.fullscreen_enabled() && it.fullscreen_element().is_none()) => {}
        0 => obey(&mouse, Press::Forward, &event),
        1 => obey(&mouse, Press::StartOrFinish, &event),
        2 => obey(&mouse, Press::Back, &event),
        _ => {}
    });
    page::on(window, "contextmenu", |event: Event| event.prevent_default());
}

fn obey(board: &Shared, press: Press, event: &Event) {
    let board = board.borrow();
    let is_on_a_button = event.target().is_some_and(|it| {
        wasm_bindgen::JsCast::unchecked_into::<web_sys::Node>(it).node_name() == "BUTTON"
    });
    let view = board
        .view
        .as_ref()
        .filter(|_| board.draft.is_none() && board.followed.is_none() && !is_on_a_button);
    let Some(command) = view.and_then(|view| command(view, press)) else { return };
    event.prevent_default();
    spawn_local(async move {
        if let Err(Failure::Refused(refusal)) = server::call(&Direct { command }).await {
            page::set_text("status", &refusal.message);
        }
    });
}

fn command(view: &BoardView, press: Press) -> Option<Command> {
    let Some(shown) =
        view.batch.as_ref().filter(|_| view.look.projection && !matches!(press, Press::Blank))
    else {
        return match press {
            Press::Blank => Some(Command::Project { on: !view.look.projection }),
            Press::StartOrFinish => Some(Command::Start { minutes: None }),
            Press::Forward | Press::Back => None,
        };
    };
    let (update, batch) = (shown.update, shown.batch);
    Some(match press {
        Press::Forward if shown.done < shown.total => {
            Command::MarkBatch { update, batch, done: true }
        }
        Press::Back if shown.moves.iter().any(|it| it.is_done) => {
            Command::MarkBatch { update, batch, done: false }
        }
        Press::Back => Command::MarkBatch { update, batch: batch.checked_sub(1)?, done: false },
        _ => Command::Finish { update },
    })
}
