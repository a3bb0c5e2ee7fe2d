//! Where an audience reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::PlayerId;
use crate::rules::Channel;

/// In percent. The rest get every text by SMS.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mix {
    /// On the web, with notifications.
    pub push: u8,
    /// On the web, with one text a day.
    pub web_and_daily: u8,
    /// On the web, with nothing to tell them of news.
    pub web: u8,
}

#[derive(Debug, thiserror::Error)]
#[error("the shares of the channels come to {0}%; they can come to 100% at most")]
pub struct OverTheWhole(u32);

/// How one player reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Habit {
    pub channel: Channel,
    pub is_notified: bool,
}

impl Mix {
    /// The share that is left for SMS.
    pub fn sms(self) -> Result<u32, OverTheWhole> {
        let rest = [self.push, self.web_and_daily, self.web].into_iter().map(u32::from).sum();
        100_u32.checked_sub(rest).ok_or(OverTheWhole(rest))
    }

    /// Each hundred players have exactly these shares, evenly spread.
    pub(super) fn habit_of(self, player: PlayerId) -> Habit {
        let place = (player.0 % 100 * 61 % 100) as u8;
        let habit = |channel, is_notified| Habit { channel, is_notified };
        match place.checked_sub(self.push) {
            None => habit(Channel::Web, true),
            Some(place) if place < self.web_and_daily => habit(Channel::WebAndDaily, false),
            Some(place) if place - self.web_and_daily < self.web => habit(Channel::Web, false),
            Some(_) => habit(Channel::Sms, false),
        }
    }
}

impl std::fmt::Display for Mix {
    /// "70% on push and 30% by text".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shares = [
            (self.push.into(), "on push"),
            (self.web_and_daily.into(), "with one text a day"),
            (self.web.into(), "on the web alone"),
            (self.sms().unwrap_or(0), "by text"),
        ];
        let shares = shares.into_iter().filter(|(share, _)| *share > 0);
        let mut shares = Vec::from_iter(shares.map(|(share, way)| format!("{share}% {way}")));
        let last = shares.pop().unwrap_or_default();
        if shares.is_empty() {
            f.write_str(&last)
        } else {
            write!(f, "{} and {last}", shares.join(", "))
        }
    }
}
