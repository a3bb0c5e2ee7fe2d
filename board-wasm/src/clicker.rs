//! Working through an update with a presenter's clicker, a mouse or the keyboard.

use figurines_core::protocol::BoardView;
use figurines_core::protocol::table::{BatchView, Command, Direct};
use figurines_live::Cue;
use figurines_live::server::{self, Failure};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, KeyboardEvent, MouseEvent, Node, Window};

use crate::board::Shared;
use crate::page;

#[derive(Clone, Copy)]
enum Press {
    Forward,
    Back,
    StartOrFinish,
    Blank,
}

pub fn listen(window: &Window, board: &Shared) {
    let keys = board.clone();
    let mouse = board.clone();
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
    let is_on_a_button =
        event.target().is_some_and(|it| it.unchecked_into::<Node>().node_name() == "BUTTON");
    let is_listening = board.draft.is_none() && !is_on_a_button;
    let view = board.view.as_ref().filter(|_| is_listening);
    let Some(command) = view.and_then(|view| command(view, press)) else { return };
    event.prevent_default();
    Cue::Acted.give();
    spawn_local(async move {
        if let Err(Failure::Refused(refusal)) = server::call(&Direct { command }).await {
            page::set_text("status", &refusal.message);
        }
    });
}

fn command(view: &BoardView, press: Press) -> Option<Command> {
    let shown = match (press, view.batch.as_ref().filter(|_| view.look.projection)) {
        (Press::Blank, _) => return Some(Command::Project { on: !view.look.projection }),
        (Press::StartOrFinish, None) => return Some(Command::Start { minutes: None }),
        (_, shown) => shown?,
    };
    let BatchView { update, batch, .. } = *shown;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample;

    fn mark(batch: u32, done: bool) -> Option<Command> {
        Some(Command::MarkBatch { update: Default::default(), batch, done })
    }

    #[test]
    fn forward_marks_each_batch_and_then_finishes() {
        assert_eq!(command(&sample::updating(0, &[false, false]), Press::Forward), mark(0, true));
        let last = command(&sample::updating(1, &[true, true]), Press::Forward);
        assert!(matches!(last, Some(Command::Finish { .. })));
    }

    #[test]
    fn back_undoes_this_batch_or_if_it_is_untouched_the_one_before() {
        assert_eq!(command(&sample::updating(1, &[true, false]), Press::Back), mark(1, false));
        assert_eq!(command(&sample::updating(1, &[false, false]), Press::Back), mark(0, false));
        assert_eq!(command(&sample::updating(0, &[false, false]), Press::Back), None);
    }

    #[test]
    fn nothing_is_marked_while_the_table_is_dark() {
        let mut view = sample::updating(0, &[false]);
        view.look.projection = false;
        assert_eq!(command(&view, Press::Forward), None);
        assert_eq!(command(&view, Press::Blank), Some(Command::Project { on: true }));
    }

    #[test]
    fn only_the_start_button_begins_an_update() {
        assert_eq!(command(&sample::view(), Press::Forward), None);
        assert_eq!(
            command(&sample::view(), Press::StartOrFinish),
            Some(Command::Start { minutes: None })
        );
    }
}
