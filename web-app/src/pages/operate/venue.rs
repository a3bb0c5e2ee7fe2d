//! The venue, its clocks and its prices, which every page of the console needs.

use figurines_core::ids::{DestinationId, FigurineId};
use figurines_core::protocol::TownView;
use figurines_core::protocol::accounts::Venue;
use figurines_core::time::WallTime;
use figurines_core::town::Figurine;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Console {
    pub venue: Memo<Venue>,
    pub is_admin: bool,
    /// Has the venue read again.
    pub changed: Trigger,
}

pub fn console() -> Console {
    expect_context()
}

impl Console {
    /// On the venue's clocks.
    pub fn time(self, at: WallTime) -> String {
        self.venue.read_untracked().zone.time(at).to_string()
    }

    pub fn date(self, at: WallTime) -> String {
        self.venue.read_untracked().zone.day(at).date().strftime("%a %-d %b").to_string()
    }

    pub fn moment(self, at: WallTime) -> String {
        format!("{}, {}", self.date(at), self.time(at))
    }

    pub fn town(self) -> TownView {
        self.venue.read_untracked().town.clone()
    }

    pub fn label(self, at: &DestinationId) -> String {
        self.venue.read_untracked().town.label(at).to_owned()
    }

    pub fn figurine(self, id: Option<&FigurineId>) -> Option<Figurine> {
        self.venue.read_untracked().town.figurine(id).cloned()
    }

    /// The destinations to pick from, and the one that is picked.
    pub fn destinations(self) -> (Vec<(DestinationId, String)>, RwSignal<DestinationId>) {
        let mut places = Vec::from_iter(self.town().places.into_iter().map(|it| (it.id, it.label)));
        places.sort_by(|a, b| a.1.cmp(&b.1));
        let first = places.first().map_or("".into(), |it| it.0.clone());
        (places, RwSignal::new(first))
    }
}
