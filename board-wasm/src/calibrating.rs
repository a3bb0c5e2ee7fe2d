//! Laying the picture over the table, by four corners.

use figurines_core::protocol::ApiError;
use figurines_core::protocol::board::{Calibration, Mark, Point};
use figurines_core::protocol::table::Calibrate;
use figurines_core::town::Millimetres;
use figurines_live::server;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    Event, HtmlElement, HtmlInputElement, HtmlSelectElement, KeyboardEvent, PointerEvent, Window,
};

use crate::board::{Board, Shared, Stale};
use crate::page::{element, fill, on, set_text};

pub fn listen(window: &Window, board: &Shared) -> Option<()> {
    let button = |id, act: fn(&Shared)| {
        let board = board.clone();
        element::<HtmlElement>(id).map(|button| on(&button, "click", move |_: Event| act(&board)))
    };
    button("calibrate", |board| board.borrow_mut().begin_calibrating())?;
    button("flip", |board| edit(board, Calibration::flip))?;
    button("rotate", |board| edit(board, Calibration::rotate))?;
    button("cancel", |board| board.borrow_mut().set_draft(None))?;
    button("forget", |board| save(board, None))?;
    button("save", |board| save(board, board.borrow().draft.clone()))?;
    button("clipped", |board| edit(board, |draft| draft.is_clipped = !draft.is_clipped))?;
    let keys = board.clone();
    on(window, "keydown", move |event: KeyboardEvent| match &*event.key() {
        "c" | "C" if keys.borrow().draft.is_none() && !event.ctrl_key() => {
            keys.borrow_mut().begin_calibrating();
        }
        "Escape" => keys.borrow_mut().set_draft(None),
        _ => {}
    });
    (0..4).try_for_each(|corner| listen_to_corner(board, corner))
}

fn listen_to_corner(board: &Shared, corner: usize) -> Option<()> {
    let pin = element::<HtmlElement>(&format!("pin-{corner}"))?;
    let mark = element::<HtmlSelectElement>(&format!("mark-{corner}"))?;
    fill(&mark.id(), "option", Mark::all().map(|it| it.to_string()))?;
    let [held, dragged] = [&pin; 2].map(Clone::clone);
    let [drags, nudges, choices] = [board; 3].map(Clone::clone);
    on(&pin, "pointerdown", move |event: PointerEvent| {
        _ = held.set_pointer_capture(event.pointer_id());
    });
    on(&pin, "pointermove", move |event: PointerEvent| {
        if dragged.has_pointer_capture(event.pointer_id()) {
            edit(&drags, |draft| {
                draft.pins[corner] = Point::new(event.client_x().into(), event.client_y().into());
            });
        }
    });
    on(&pin, "keydown", move |event: KeyboardEvent| {
        let (x, y) = match &*event.key() {
            "ArrowLeft" => (-1.0, 0.0),
            "ArrowRight" => (1.0, 0.0),
            "ArrowUp" => (0.0, -1.0),
            "ArrowDown" => (0.0, 1.0),
            _ => return,
        };
        let step = Point::new(x, y) * if event.shift_key() { 10.0 } else { 1.0 };
        edit(&nudges, |draft| draft.pins[corner] = draft.pins[corner] + step);
    });
    let chosen = mark.clone();
    on(&mark, "change", move |_: Event| {
        let mark = Mark::all().nth(chosen.selected_index() as usize);
        edit(&choices, |draft| draft.marks[corner] = mark.unwrap_or(draft.marks[corner]));
    });
    Some(())
}

fn edit(board: &Shared, change: impl FnOnce(&mut Calibration)) {
    let mut draft = board.borrow().draft.clone();
    if let Some(draft) = &mut draft {
        change(draft);
    }
    board.borrow_mut().set_draft(draft);
}

fn save(board: &Shared, calibration: Option<Calibration>) {
    let request = Calibrate { screen: board.borrow().screen.clone(), calibration };
    let board = board.clone();
    spawn_local(async move {
        match server::call(&request).await {
            Ok(()) => {
                let mut board = board.borrow_mut();
                if let Some(view) = &mut board.view {
                    view.calibration = request.calibration;
                }
                board.set_draft(None);
            }
            Err(failure) => set_text("mistake", &ApiError::from(failure).message),
        }
    });
}

impl Board {
    fn begin_calibrating(&mut self) {
        let (Some(town), Some(view)) = (&self.town, &self.view) else { return };
        let draft = first_guess(view.calibration.clone(), town.map.size, self.window_size());
        self.set_draft(Some(draft));
    }

    fn set_draft(&mut self, draft: Option<Calibration>) {
        self.draft = draft;
        self.show_draft();
        self.stale = Stale::Map;
    }

    fn show_draft(&self) -> Option<()> {
        element::<HtmlElement>("calibration")?.set_hidden(self.draft.is_none());
        let draft = self.draft.as_ref()?;
        let mistake = draft.homography(self.town.as_ref()?.map.size).err();
        set_text("mistake", &mistake.map(|it| it.to_string()).unwrap_or_default());
        element::<HtmlInputElement>("clipped")?.set_checked(draft.is_clipped);
        for (corner, (mark, at)) in draft.marks.iter().zip(draft.pins).enumerate() {
            let pin = element::<HtmlElement>(&format!("pin-{corner}"))?;
            let place = format!("{}px {}px", at.x.round(), at.y.round());
            pin.style().set_property("translate", &place).ok()?;
            pin.set_attribute("aria-label", &format!("Corner {mark}")).ok()?;
            pin.set_attribute("data-mark", &mark.to_string()).ok()?;
            element::<HtmlSelectElement>(&format!("mark-{corner}"))?.set_value(&mark.to_string());
        }
        Some(())
    }
}

/// After a change of size, the old corners are still the best place to start.
fn first_guess(saved: Option<Calibration>, table: Millimetres, window: [u32; 2]) -> Calibration {
    let Some(saved) = saved else { return Calibration::centred(table, window, 0.8) };
    let [x, y] = [0, 1].map(|side| f64::from(window[side]) / f64::from(saved.window[side].max(1)));
    Calibration { pins: saved.pins.map(|pin| Point::new(pin.x * x, pin.y * y)), window, ..saved }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_calibration_has_its_corners_within_reach() {
        let guess = first_guess(None, [2000, 1000], [1000, 500]);
        assert!(
            guess
                .pins
                .iter()
                .all(|it| (50.0..950.0).contains(&it.x) && (25.0..475.0).contains(&it.y))
        );
        assert!(guess.homography([2000, 1000]).is_ok());
    }

    #[test]
    fn saved_corners_stretch_with_the_window() {
        let mut saved = first_guess(None, [2000, 1000], [1000, 500]);
        saved.rotate();
        saved.pins[0] = Point::new(10.0, 20.0);
        let guess = first_guess(Some(saved.clone()), [2000, 1000], [2000, 250]);
        assert_eq!(guess.pins[0], Point::new(20.0, 10.0));
        assert_eq!((guess.marks, guess.window), (saved.marks, [2000, 250]));
    }
}
