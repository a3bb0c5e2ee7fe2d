//! The projector. It draws the town once, and over it whoever is standing or travelling there.

mod canvas;
mod journeys;
mod life;
mod plaque;
mod town;

use std::cell::RefCell;
use std::rc::Rc;

use canvas::{Canvas, Drawn};
use figurines_core::api::{BoardView, TownView, Update, Watch};
use figurines_core::ids::PlayerId;
use figurines_live::Signal;
use journeys::Journeys;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Window;

struct Board {
    window: Window,
    map: Canvas,
    life: Canvas,
    town: Option<TownView>,
    view: Option<BoardView>,
    journeys: Journeys,
    /// The player whose arrow stands out: `/board?follow=7`.
    followed: Option<PlayerId>,
    is_map_stale: bool,
    is_life_stale: bool,
}

fn main() {
    console_error_panic_hook::set_once();
    spawn_local(async {
        if let Err(error) = run().await {
            plaque::set_status("The board has stopped. Please reload it.");
            wasm_bindgen::throw_val(error);
        }
    });
}

async fn run() -> Drawn {
    let window = web_sys::window().ok_or("there is no window")?;
    canvas::load_fonts(&window).await?;
    let follow =
        window.location().search()?.strip_prefix("?follow=").and_then(|id| id.parse().ok());
    let is_still = window
        .match_media("(prefers-reduced-motion: reduce)")?
        .is_some_and(|query| query.matches());
    let board = Rc::new(RefCell::new(Board {
        map: Canvas::find(&window, "town")?,
        life: Canvas::find(&window, "life")?,
        window: window.clone(),
        town: None,
        view: None,
        journeys: Journeys::new(is_still),
        followed: follow.map(PlayerId),
        is_map_stale: true,
        is_life_stale: true,
    }));
    let listener = board.clone();
    spawn_local(figurines_live::follow(Watch::Board, move |signal| {
        listener.borrow_mut().hear(signal);
    }));
    loop {
        let frame =
            js_sys::Promise::new(&mut |resolve, _| _ = window.request_animation_frame(&resolve));
        JsFuture::from(frame).await?;
        board.borrow_mut().draw()?;
    }
}

impl Board {
    fn hear(&mut self, signal: Signal) {
        plaque::set_status(match signal {
            Signal::Offline => "Out of date. Reconnecting…",
            Signal::Update(Update::Refused) => {
                "This screen needs a projector's link, from an admin."
            }
            Signal::Update(_) => "",
        });
        match (signal, &self.town) {
            (Signal::Update(Update::Town(town)), _) => {
                (self.town, self.is_map_stale) = (Some(*town), true);
            }
            (Signal::Update(Update::Board(view)), Some(town)) => {
                plaque::show(town, &view);
                self.journeys.follow(&view.travellers, self.now());
                (self.view, self.is_life_stale) = (Some(view), true);
            }
            _ => {}
        }
    }

    /// Draws only what has changed, so that a quiet town costs nothing.
    fn draw(&mut self) -> Drawn {
        let now = self.now();
        let (Some(town), Some(view)) = (&self.town, &self.view) else { return Ok(()) };
        let is_resized = self.map.fit(&self.window, town.map.size)?
            | self.life.fit(&self.window, town.map.size)?;
        if std::mem::take(&mut self.is_map_stale) || is_resized {
            town::draw(&self.map, town)?;
        }
        if self.is_life_stale || is_resized {
            life::draw(&self.life, town, view, self.journeys.at(now), self.followed)?;
            self.is_life_stale = self.journeys.are_moving(now);
        }
        Ok(())
    }

    fn now(&self) -> f64 {
        self.window.performance().map_or(0.0, |clock| clock.now())
    }
}
