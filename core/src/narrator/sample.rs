//! A text as it would be, for someone who has yet to join.

use std::sync::Arc;

use super::page::Page;
use crate::game::{Game, Input, Place, Registration, Setup};
use crate::time::{Calendar, WallTime, Zone};
use crate::town::{Release, Schedule, Wording};

/// What others would read on meeting this player, if the registration is sound.
pub fn introduction(release: Arc<Release>, registration: Registration) -> Option<String> {
    let (schedule, now) = (Schedule::default(), WallTime(0));
    let calendar = Calendar::plan(&schedule, Zone::default(), now).ok()?;
    let mut game = Game::new(release, Setup { calendar, tuning: schedule.tuning, seed: 0, now });
    let player = game.step(now, &Input::Register(Box::new(registration))).registered()?;
    let text = Page::new(&game, player, &Place::Offboard, 0).player(player).say(Wording::Met);
    Some(text.prose.as_str().to_owned())
}
