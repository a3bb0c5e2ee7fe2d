//! The projector.

mod board;
mod calibrating;
mod canvas;
mod clicker;
mod dressing;
mod journeys;
mod lettering;
mod life;
mod moves;
mod page;
mod plaque;
#[cfg(test)]
mod sample;
mod test_grid;
mod town;

use std::cell::RefCell;
use std::rc::Rc;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::{BoardUpdate, Watch};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::UrlSearchParams;

use self::board::{Board, Shared};
use self::canvas::Drawn;

fn main() {
    console_error_panic_hook::set_once();
    spawn_local(async { run().await.unwrap_or_else(stop) });
}

fn stop(error: wasm_bindgen::JsValue) {
    page::set_text("status", "The board has stopped. Please reload it.");
    wasm_bindgen::throw_val(error);
}

async fn run() -> Drawn {
    let window = web_sys::window().ok_or("there is no window")?;
    // A canvas does not wait for a font as a page does. Without it, the fallback will do.
    _ = JsFuture::from(page::document().ok_or("there is no document")?.fonts().load(canvas::FONT))
        .await;
    let query = UrlSearchParams::new_with_str(&window.location().search()?)?;
    let followed = query.get("follow").and_then(|id| id.parse().ok()).map(PlayerId);
    let screen = query.get("screen").unwrap_or_default();
    let board = Rc::new(RefCell::new(Board::new(window.clone(), followed, screen.clone())?));
    page::set_state("use", if followed.is_some() { "inset" } else { "display" });
    if followed.is_none() {
        clicker::listen(&window, &board);
        calibrating::listen(&window, &board).ok_or("a control is missing")?;
    }
    next_frame(board.clone());
    figurines_live::follow_as::<BoardUpdate>(
        Watch::Board { follow: followed, screen },
        move |event| {
            board.borrow_mut().hear(event);
        },
    )
    .await;
    Ok(())
}

fn next_frame(board: Shared) {
    let window = board.borrow().window.clone();
    let frame = Closure::once_into_js(move || {
        board.borrow_mut().draw().unwrap_or_else(stop);
        next_frame(board);
    });
    window.request_animation_frame(frame.unchecked_ref()).map(drop).unwrap_or_else(stop);
}
