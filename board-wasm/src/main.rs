//! The projector. It has three layers, and draws each only when it has changed.

mod calibrating;
mod canvas;
mod clicker;
mod journeys;
mod life;
mod moves;
mod page;
mod plaque;
mod town;

use std::cell::RefCell;
use std::rc::Rc;

use canvas::{Canvas, Drawn, Lens};
use figurines_core::api::{BoardView, TownView, Update, Watch};
use figurines_core::board::{Calibration, Grid};
use figurines_core::ids::PlayerId;
use figurines_core::town::{Map, Millimetres};
use figurines_live::Signal;
use journeys::Journeys;
use moves::Lettering;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{UrlSearchParams, Window};

const BATCH_MILLIS: f64 = 700.0;
const BEAT_MILLIS: f64 = 2_400.0;

type Shared = Rc<RefCell<Board>>;

struct Board {
    window: Window,
    /// From the bottom up.
    map: Canvas,
    crowds: Canvas,
    life: Canvas,
    town: Option<TownView>,
    grid: Grid,
    view: Option<BoardView>,
    journeys: Journeys,
    /// Of the batch, and of what is in the spotlight.
    lettering: [Lettering; 2],
    batch_began: f64,
    /// The calibration that is being made.
    draft: Option<Calibration>,
    /// From the address: `/board?follow=7`, `/board?screen=left`.
    followed: Option<PlayerId>,
    screen: String,
    is_still: bool,
    stale: Stale,
    drawn_for: Option<([u32; 2], f64)>,
}

/// The lowest layer that must be drawn again. So must all above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Nothing,
    Life,
    Crowds,
    Map,
}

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
    let (followed, screen) = (
        query.get("follow").and_then(|id| id.parse().ok()).map(PlayerId),
        query.get("screen").unwrap_or_default(),
    );
    let is_still = window
        .match_media("(prefers-reduced-motion: reduce)")?
        .is_some_and(|query| query.matches());
    let nowhere = Map { size: [100; 2], ..Map::default() };
    let lens = lens(&Calibration::centred(nowhere.size, [100; 2], 1.0), nowhere.size, 1.0)
        .ok_or("there is no lens")?;
    let board = Rc::new(RefCell::new(Board {
        map: Canvas::find(&window, "town", lens)?,
        crowds: Canvas::find(&window, "crowds", lens)?,
        life: Canvas::find(&window, "life", lens)?,
        window: window.clone(),
        town: None,
        grid: Grid::of(&nowhere),
        view: None,
        journeys: Journeys::new(is_still),
        lettering: Default::default(),
        batch_began: 0.0,
        draft: None,
        followed,
        screen: screen.clone(),
        is_still,
        stale: Stale::Map,
        drawn_for: None,
    }));
    page::set_state("use", if followed.is_some() { "inset" } else { "display" });
    if followed.is_none() {
        clicker::listen(&window, &board);
        calibrating::listen(&window, &board).ok_or("a control is missing")?;
    }
    next_frame(board.clone());
    figurines_live::follow(Watch::Board { follow: followed, screen }, move |signal| {
        board.borrow_mut().hear(signal);
    })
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

fn lens(calibration: &Calibration, table: Millimetres, density: f64) -> Option<Lens> {
    Some(Lens {
        homography: calibration.homography(table).ok()?,
        region: calibration.region(table),
        window: calibration.window,
        density,
    })
}

impl Board {
    fn hear(&mut self, signal: Signal) {
        let status = match signal {
            Signal::Offline => "Out of date. Reconnecting…",
            Signal::Update(Update::Refused) => {
                "This screen needs a projector's link, from an admin."
            }
            Signal::Update(_) => "",
        };
        page::set_text("status", status);
        match (signal, &self.town) {
            (Signal::Update(Update::Refused), _) => (self.view, self.stale) = (None, Stale::Map),
            (Signal::Update(Update::Town(town)), _) => {
                (self.grid, self.town, self.view) = (Grid::of(&town.map), Some(*town), None);
            }
            (Signal::Update(Update::Board(view)), Some(town))
                if self.view.as_ref() != Some(&view) =>
            {
                let (now, old) = (self.now(), self.view.as_ref());
                let differs = |is_same: fn(&BoardView, &BoardView) -> bool| {
                    old.is_none_or(|old| !is_same(old, &view))
                };
                let is_restyled =
                    differs(|a, b| (&a.look, &a.calibration) == (&b.look, &b.calibration));
                let is_new_batch = differs(|a, b| {
                    a.batch.as_ref().map(|it| (it.update, it.batch))
                        == b.batch.as_ref().map(|it| (it.update, it.batch))
                });
                if is_restyled || is_new_batch || differs(|a, b| a.lit == b.lit) {
                    self.lettering =
                        [Lettering::of_batch(town, &view), Lettering::of_lit(town, &view)];
                }
                if is_new_batch && !self.is_still {
                    self.batch_began = now;
                }
                plaque::show(town, &view);
                self.journeys.follow(&view.travellers, now);
                self.stale = self.stale.max(if is_restyled { Stale::Map } else { Stale::Crowds });
                self.view = Some(*view);
            }
            _ => {}
        }
    }

    fn refresh(&mut self) {
        self.stale = Stale::Map;
    }

    fn draw(&mut self) -> Drawn {
        let (now, window, density) =
            (self.now(), self.window_size(), self.window.device_pixel_ratio());
        let is_resized = self.drawn_for.replace((window, density)) != Some((window, density));
        let stale = std::mem::replace(&mut self.stale, Stale::Nothing).max(if is_resized {
            Stale::Map
        } else {
            Stale::Nothing
        });
        if stale == Stale::Nothing {
            return Ok(());
        }
        let shown = self.town.as_ref().zip(self.view.as_ref());
        let calibration = shown.map(|(town, view)| {
            self.draft
                .clone()
                .or(view.calibration.clone())
                .unwrap_or_else(|| Calibration::centred(town.map.size, window, 1.0))
        });
        let misfit = calibration.as_ref().map(|it| it.window).filter(|&it| it != window).map(|[width, height]| {
            format!("This projector was calibrated at {width} × {height}, and is now {} × {}. Click for full screen, or press C to calibrate it again.", window[0], window[1])
        });
        page::set_text("warning", misfit.as_deref().unwrap_or_default());
        let lens = shown
            .zip(calibration)
            .and_then(|((town, _), it)| lens(&it, town.map.size, density))
            .filter(|_| misfit.is_none());
        let Some(((town, view), lens)) =
            shown.zip(lens).filter(|((_, view), _)| view.look.projection || self.draft.is_some())
        else {
            page::set_state("scene", "dark");
            [&mut self.map, &mut self.crowds, &mut self.life].into_iter().for_each(Canvas::wipe);
            return Ok(());
        };
        let is_living = self.draft.is_none() && view.batch.is_none() && view.lit.is_empty();
        page::set_state("scene", if is_living { "living" } else { "working" });
        page::set_state(
            "surface",
            if self.draft.is_some() || view.calibration.is_some() { "table" } else { "screen" },
        );
        match (stale, view.look.map) {
            (Stale::Map, true) => self.map.draw(lens, |canvas| town::draw(canvas, town))?,
            (Stale::Map, false) => self.map.wipe(),
            _ => {}
        }
        match is_living {
            true if stale >= Stale::Crowds => {
                self.crowds.draw(lens, |canvas| life::crowds(canvas, town, &self.grid, view))?;
            }
            true => {}
            false => self.crowds.wipe(),
        }
        let drawn = 1.0 - (1.0 - ((now - self.batch_began) / BATCH_MILLIS).clamp(0.0, 1.0)).powi(3);
        let beat = if self.is_still { 0.2 } else { now / BEAT_MILLIS };
        self.life.draw(lens, |canvas| match &view.batch {
            _ if self.draft.is_some() => calibrating::test_grid(canvas, town),
            _ if is_living => {
                life::journeys(canvas, town, view, self.journeys.at(now), self.followed)
            }
            batch => {
                batch.iter().try_for_each(|it| {
                    moves::batch(canvas, town.map.size, &view.look, it, &self.lettering[0], drawn)
                })?;
                moves::spotlight(canvas, &view.look, &view.lit, &self.lettering[1], beat)
            }
        })?;
        let is_moving = if is_living {
            self.journeys.are_moving(now)
        } else {
            drawn < 1.0 || (view.lit.len() == 1 && !self.is_still)
        };
        self.stale = if is_moving { Stale::Life } else { Stale::Nothing };
        Ok(())
    }

    fn window_size(&self) -> [u32; 2] {
        [self.window.inner_width(), self.window.inner_height()]
            .map(|side| side.ok().and_then(|it| it.as_f64()).unwrap_or(0.0) as u32)
    }

    fn now(&self) -> f64 {
        self.window.performance().map_or(0.0, |clock| clock.now())
    }
}
