//! Which arrows are on the table. Each draws itself in as a journey starts, and fades when it ends.

use figurines_core::api::board::Traveller;

const DRAW_IN_MILLIS: f64 = 1_100.0;
const FADE_MILLIS: f64 = 2_200.0;

pub struct Journeys {
    shown: Vec<Shown>,
    /// The viewer has asked for no motion.
    is_still: bool,
}

struct Shown {
    traveller: Traveller,
    began: f64,
    ended: Option<f64>,
}

/// An arrow at one moment. Both numbers run from 0 to 1.
pub struct Glimpse<'a> {
    pub traveller: &'a Traveller,
    pub drawn: f64,
    pub brightness: f64,
}

impl Journeys {
    pub fn new(is_still: bool) -> Self {
        Self { shown: Vec::new(), is_still }
    }

    pub fn follow(&mut self, travellers: &[Traveller], now: f64) {
        for shown in self.shown.iter_mut().filter(|it| !travellers.contains(&it.traveller)) {
            shown.ended.get_or_insert(now);
        }
        let fade = if self.is_still { 0.0 } else { FADE_MILLIS };
        self.shown.retain(|it| it.ended.is_none_or(|ended| now - ended < fade));
        for traveller in travellers {
            if !self.shown.iter().any(|it| it.ended.is_none() && it.traveller == *traveller) {
                let began = if self.is_still { f64::NEG_INFINITY } else { now };
                self.shown.push(Shown { traveller: traveller.clone(), began, ended: None });
            }
        }
    }

    pub fn at(&self, now: f64) -> impl Iterator<Item = Glimpse<'_>> {
        self.shown.iter().map(move |shown| Glimpse {
            traveller: &shown.traveller,
            drawn: 1.0 - (1.0 - ((now - shown.began) / DRAW_IN_MILLIS).clamp(0.0, 1.0)).powi(3),
            brightness: shown
                .ended
                .map_or(1.0, |ended| (1.0 - (now - ended) / FADE_MILLIS).max(0.0)),
        })
    }

    pub fn are_moving(&self, now: f64) -> bool {
        self.at(now).any(|it| it.drawn < 1.0 || (it.brightness > 0.0 && it.brightness < 1.0))
    }
}
