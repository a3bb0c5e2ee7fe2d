//! Laying the picture over the table, by four corners.

use figurines_core::api::board::Calibrate;
use figurines_core::api::{ApiError, TownView};
use figurines_core::board::{Calibration, Mark, Point};
use figurines_live::server;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    Event, HtmlElement, HtmlInputElement, HtmlSelectElement, KeyboardEvent, PointerEvent, Window,
};

use crate::canvas::{Canvas, Drawn, Writing};
use crate::page::{element, fill, on, set_text};
use crate::{Board, Shared};

const GRID_LINES: u8 = 20;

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
    let (pin, mark) = (
        element::<HtmlElement>(&format!("pin-{corner}"))?,
        element::<HtmlSelectElement>(&format!("mark-{corner}"))?,
    );
    fill(&mark.id(), "option", Mark::all().map(|it| it.to_string()))?;
    let (held, dragged, [drags, nudges, choices]) =
        (pin.clone(), pin.clone(), [(); 3].map(|()| board.clone()));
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
        edit(&nudges, |draft| {
            draft.pins[corner] =
                draft.pins[corner] + Point::new(x, y) * if event.shift_key() { 10.0 } else { 1.0 }
        });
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
    let (request, board) =
        (Calibrate { screen: board.borrow().screen.clone(), calibration }, board.clone());
    spawn_local(async move {
        match server::call(&request).await {
            Ok(()) => {
                let mut board = board.borrow_mut();
                board
                    .view
                    .iter_mut()
                    .for_each(|view| view.calibration.clone_from(&request.calibration));
                board.set_draft(None);
            }
            Err(failure) => set_text("mistake", &ApiError::from(failure).message),
        }
    });
}

impl Board {
    fn begin_calibrating(&mut self) {
        let (Some(town), Some(view), window) = (&self.town, &self.view, self.window_size()) else {
            return;
        };
        let usual = Calibration::centred(town.map.size, window, 0.8);
        let draft = view.calibration.clone().map_or(usual, |mut saved| {
            // After a change of size, the old corners are still the best first guess.
            let [x, y] =
                [0, 1].map(|side| f64::from(window[side]) / f64::from(saved.window[side].max(1)));
            saved.pins = saved.pins.map(|pin| Point::new(pin.x * x, pin.y * y));
            Calibration { window, ..saved }
        });
        self.set_draft(Some(draft));
    }

    fn set_draft(&mut self, draft: Option<Calibration>) {
        self.draft = draft;
        self.show_draft();
        self.refresh();
    }

    fn show_draft(&self) -> Option<()> {
        element::<HtmlElement>("calibration")?.set_hidden(self.draft.is_none());
        let draft = self.draft.as_ref()?;
        let mistake = draft.homography(self.town.as_ref()?.map.size).err();
        set_text("mistake", &mistake.map(|it| it.to_string()).unwrap_or_default());
        element::<HtmlInputElement>("clipped")?.set_checked(draft.is_clipped);
        for (corner, (mark, at)) in draft.marks.iter().zip(draft.pins).enumerate() {
            let pin = element::<HtmlElement>(&format!("pin-{corner}"))?;
            pin.style()
                .set_property("translate", &format!("{}px {}px", at.x.round(), at.y.round()))
                .ok()?;
            pin.set_attribute("aria-label", &format!("Corner {mark}"))
                .and(pin.set_attribute("data-mark", &mark.to_string()))
                .ok()?;
            element::<HtmlSelectElement>(&format!("mark-{corner}"))?.set_value(&mark.to_string());
        }
        Some(())
    }
}

/// Lines, the plan's marks, and the square of each destination.
pub fn test_grid(canvas: &Canvas, town: &TownView) -> Drawn {
    let (table, size) = (town.map.size, Point::from(town.map.size));
    for line in 0..=GRID_LINES {
        let at = size * (f64::from(line) / f64::from(GRID_LINES));
        canvas.ink(&canvas.token("figurine"), if line % 5 == 0 { 0.9 } else { 0.3 });
        canvas.line(&[Point::new(at.x, 0.0), Point::new(at.x, size.y)], 2.0);
        canvas.line(&[Point::new(0.0, at.y), Point::new(size.x, at.y)], 2.0);
    }
    canvas.ink(&canvas.token("metal"), 0.8);
    for it in &town.map.footprints {
        let [a, b, c, d] = figurines_core::board::Plate {
            centre: it.at.into(),
            half: Point::from([it.size; 2]) * 0.5,
        }
        .corners();
        canvas.line(&[a, b, c, d, a], 2.0);
    }
    Mark::all().try_for_each(|mark| {
        let at = mark.at(table);
        let beside = Point::new(
            at.x + if at.x < size.x { 52.0 } else { -52.0 },
            at.y + if at.y < size.y { 40.0 } else { -40.0 },
        );
        canvas.ink(&canvas.token("arrow"), 1.0).ring(at, 14.0, 3.0)?;
        canvas.write(Writing::new(&mark.to_string(), beside, 44.0))
    })
}
