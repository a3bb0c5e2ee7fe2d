//! What the projector shows. It has three layers, and draws each only when it has changed.

use std::cell::RefCell;
use std::rc::Rc;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{Calibration, Grid};
use figurines_core::protocol::{BoardView, TownView, Update};
use figurines_core::town::Map;
use figurines_live::LiveEvent;
use wasm_bindgen::JsValue;
use web_sys::Window;

use crate::canvas::{Canvas, Drawn, Lens};
use crate::journeys::{Journeys, eased};
use crate::lettering::Lettering;
use crate::{dressing, life, moves, page, plaque, test_grid, town};

const BATCH_MILLIS: f64 = 700.0;
const BEAT_MILLIS: f64 = 2_400.0;

pub type Shared = Rc<RefCell<Board>>;

pub struct Board {
    pub window: Window,
    pub town: Option<TownView>,
    pub view: Option<BoardView>,
    /// The calibration that is being made.
    pub draft: Option<Calibration>,
    /// From the address: `/board?follow=7`, `/board?screen=left`.
    followed: Option<PlayerId>,
    pub screen: String,
    pub stale: Stale,
    /// From the bottom up.
    map: Canvas,
    crowds: Canvas,
    life: Canvas,
    grid: Grid,
    journeys: Journeys,
    batch_names: Lettering,
    lit_names: Lettering,
    batch_began: f64,
    is_still: bool,
    drawn_for: Option<([u32; 2], f64)>,
}

/// The lowest layer that must be drawn again. So must all above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    Nothing,
    Life,
    Crowds,
    Map,
}

/// What is new in a view, beyond who is where.
#[derive(Debug, Default, PartialEq)]
struct Changed {
    look: bool,
    batch: bool,
    lit: bool,
}

impl Changed {
    fn between(old: Option<&BoardView>, new: &BoardView) -> Self {
        let batch = |view: &BoardView| view.batch.as_ref().map(|it| (it.update, it.batch));
        Self {
            look: old.is_none_or(|old| old.look != new.look || old.calibration != new.calibration),
            batch: old.is_none_or(|old| batch(old) != batch(new)),
            lit: old.is_none_or(|old| old.lit != new.lit),
        }
    }
}

impl Board {
    pub fn new(
        window: Window,
        followed: Option<PlayerId>,
        screen: String,
    ) -> Result<Self, JsValue> {
        let is_still =
            window.match_media("(prefers-reduced-motion: reduce)")?.is_some_and(|it| it.matches());
        let nowhere = Map { size: [100; 2], ..Map::default() };
        let centred = Calibration::centred(nowhere.size, [100; 2], 1.0);
        let lens = Lens::of(&centred, nowhere.size, 1.0).ok_or("there is no lens")?;
        Ok(Self {
            map: Canvas::find(&window, "town", lens)?,
            crowds: Canvas::find(&window, "crowds", lens)?,
            life: Canvas::find(&window, "life", lens)?,
            window,
            town: None,
            view: None,
            draft: None,
            followed,
            screen,
            stale: Stale::Map,
            grid: Grid::of(&nowhere),
            journeys: Journeys::new(is_still),
            batch_names: Lettering::default(),
            lit_names: Lettering::default(),
            batch_began: 0.0,
            is_still,
            drawn_for: None,
        })
    }

    pub fn hear(&mut self, event: LiveEvent) {
        let mut status = "";
        match event {
            LiveEvent::Offline => status = "Out of date. Reconnecting…",
            LiveEvent::Update(Update::Refused) => {
                status = "This screen needs a projector's link, from an admin.";
                self.view = None;
                self.stale = Stale::Map;
            }
            LiveEvent::Update(Update::Town(town)) => {
                dressing::put_on(&town);
                self.grid = Grid::of(&town.map);
                self.town = Some(*town);
                self.view = None;
            }
            LiveEvent::Update(Update::Board(view)) => self.show(*view),
            LiveEvent::Update(_) => {}
        }
        page::set_text("status", status);
    }

    fn show(&mut self, view: BoardView) {
        let Some(town) = self.town.as_ref().filter(|_| self.view.as_ref() != Some(&view)) else {
            return;
        };
        let now = self.now();
        let changed = Changed::between(self.view.as_ref(), &view);
        if changed != Changed::default() {
            self.batch_names = Lettering::of_batch(town, &view);
            self.lit_names = Lettering::of_lit(town, &view);
        }
        if changed.batch && !self.is_still {
            self.batch_began = now;
        }
        plaque::show(town, &view);
        self.journeys.follow(&view.travellers, now);
        self.stale = self.stale.max(if changed.look { Stale::Map } else { Stale::Crowds });
        self.view = Some(view);
    }

    pub fn draw(&mut self) -> Drawn {
        let window = self.window_size();
        let density = self.window.device_pixel_ratio();
        if self.drawn_for.replace((window, density)) != Some((window, density)) {
            self.stale = Stale::Map;
        }
        let stale = std::mem::replace(&mut self.stale, Stale::Nothing);
        if stale == Stale::Nothing {
            return Ok(());
        }
        let lens = self.lens(window, density);
        let warning = lens.as_ref().err().map_or("", String::as_str);
        page::set_text("warning", warning);
        let (Some(town), Some(view), Ok(Some(lens))) = (&self.town, &self.view, lens) else {
            page::set_state("scene", "dark");
            self.town.as_ref().map(|town| dressing::lay_ground(town, None));
            [&mut self.map, &mut self.crowds, &mut self.life].into_iter().for_each(Canvas::wipe);
            return Ok(());
        };
        let is_living = self.draft.is_none() && view.batch.is_none() && view.lit.is_empty();
        let is_on_table = self.draft.is_some() || view.calibration.is_some();
        page::set_state("scene", if is_living { "living" } else { "working" });
        page::set_state("surface", if is_on_table { "table" } else { "screen" });
        if stale == Stale::Map {
            dressing::lay_ground(town, view.look.map.then_some(lens));
        }
        match stale {
            Stale::Map if view.look.map => {
                self.map.draw(lens, |canvas| town::draw(canvas, town))?;
            }
            Stale::Map => self.map.draw(lens, |canvas| town::draw_on_model(canvas, town))?,
            _ => {}
        }
        if !is_living {
            self.crowds.wipe();
        } else if stale >= Stale::Crowds {
            self.crowds.draw(lens, |canvas| life::crowds(canvas, town, &self.grid, view))?;
        }
        let now = self.now();
        let drawn = eased((now - self.batch_began) / BATCH_MILLIS);
        let beat = if self.is_still { 0.2 } else { now / BEAT_MILLIS };
        self.life.draw(lens, |canvas| {
            if self.draft.is_some() {
                return test_grid::draw(canvas, town);
            } else if is_living {
                return life::journeys(canvas, town, view, self.journeys.at(now), self.followed);
            } else if let Some(batch) = &view.batch {
                moves::batch(canvas, town.map.size, &view.look, batch, &self.batch_names, drawn)?;
            }
            moves::spotlight(canvas, &view.look, &view.lit, &self.lit_names, beat)
        })?;
        let is_moving = match is_living {
            true => self.journeys.are_moving(now),
            false => drawn < 1.0 || (view.lit.len() == 1 && !self.is_still),
        };
        self.stale = if is_moving { Stale::Life } else { Stale::Nothing };
        Ok(())
    }

    /// With none the projector stays dark. An error is a warning for the operator.
    fn lens(&self, window: [u32; 2], density: f64) -> Result<Option<Lens>, String> {
        let (Some(town), Some(view)) = (&self.town, &self.view) else { return Ok(None) };
        let centred = Calibration::centred(town.map.size, window, 1.0);
        let calibration = self.draft.as_ref().or(view.calibration.as_ref()).unwrap_or(&centred);
        if calibration.window != window {
            let [then, now] = [calibration.window, window].map(|[x, y]| format!("{x} × {y}"));
            return Err(format!(
                "This projector was calibrated at {then}, and is now {now}. \
                Click for full screen, or press C to calibrate it again."
            ));
        }
        let is_on = view.look.projection || self.draft.is_some();
        Ok(Lens::of(calibration, town.map.size, density).filter(|_| is_on))
    }

    pub fn window_size(&self) -> [u32; 2] {
        [self.window.inner_width(), self.window.inner_height()]
            .map(|side| side.ok().and_then(|it| it.as_f64()).unwrap_or(0.0) as u32)
    }

    fn now(&self) -> f64 {
        self.window.performance().map_or(0.0, |clock| clock.now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample;

    #[test]
    fn ticking_off_a_move_does_not_bring_the_batch_up_again() {
        let old = sample::updating(0, &[false, false]);
        let changed = |new| Changed::between(Some(&old), &new);
        assert_eq!(changed(sample::updating(0, &[true, false])), Changed::default());
        assert_eq!(
            changed(sample::updating(1, &[false])),
            Changed { batch: true, ..Changed::default() }
        );
    }

    #[test]
    fn a_first_view_or_another_look_draws_the_map_again() {
        let mut new = sample::view();
        assert!(Changed::between(None, &new).look);
        new.look.font_size += 1;
        assert!(Changed::between(Some(&sample::view()), &new).look);
    }
}
