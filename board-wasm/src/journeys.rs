//! Which arrows are on the table. Each draws itself in as a journey starts, and fades when it ends.

use figurines_core::protocol::table::Traveller;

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
            drawn: eased((now - shown.began) / DRAW_IN_MILLIS),
            brightness: (1.0 - (now - shown.ended.unwrap_or(now)) / FADE_MILLIS).max(0.0),
        })
    }

    pub fn are_moving(&self, now: f64) -> bool {
        self.at(now).any(|it| it.drawn < 1.0 || (it.brightness > 0.0 && it.brightness < 1.0))
    }
}

/// From 0 to 1, quickly at first.
pub fn eased(share: f64) -> f64 {
    1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ada() -> Traveller {
        Traveller {
            player: Default::default(),
            name: "Ada".into(),
            from: "mill".into(),
            to: "pier".into(),
        }
    }

    fn seen(journeys: &Journeys, now: f64) -> Vec<[f64; 2]> {
        journeys.at(now).map(|it| [it.drawn, it.brightness]).collect()
    }

    #[test]
    fn an_arrow_draws_itself_in_once_and_fades_when_the_journey_ends() {
        let mut journeys = Journeys::new(false);
        journeys.follow(&[ada()], 0.0);
        assert_eq!(seen(&journeys, 0.0), [[0.0, 1.0]]);
        journeys.follow(&[ada()], 5_000.0);
        assert!(!journeys.are_moving(5_000.0));
        journeys.follow(&[], 6_000.0);
        assert_eq!(seen(&journeys, 6_000.0 + FADE_MILLIS / 2.0), [[1.0, 0.5]]);
        journeys.follow(&[], 6_000.0 + FADE_MILLIS);
        assert!(seen(&journeys, 9_000.0).is_empty());
    }

    #[test]
    fn without_motion_arrows_come_and_go_at_once() {
        let mut journeys = Journeys::new(true);
        journeys.follow(&[ada()], 0.0);
        assert_eq!(seen(&journeys, 0.0), [[1.0, 1.0]]);
        journeys.follow(&[], 1.0);
        assert!(seen(&journeys, 1.0).is_empty());
    }
}
