//! Where a player reads. What costs nothing need not be held back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Game, Thrift};
use crate::ids::PlayerId;

/// How a player's texts reach them. The site always has them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    #[default]
    Sms,
    /// The day's first text also goes to their phone.
    WebAndDaily,
    Web,
}

impl Game {
    pub(crate) fn reads_for_free(&self, player: PlayerId) -> bool {
        self.players[player].channel != Channel::Sms
    }

    /// Nothing is saved by saying less on the web.
    pub(crate) fn thrift_for(&self, player: PlayerId) -> Thrift {
        if self.reads_for_free(player) { Thrift::None } else { self.thrift() }
    }

    /// Whether what happens around a player is written down for them.
    pub(crate) fn is_kept_informed(&self, player: PlayerId) -> bool {
        self.reads_for_free(player) || !self.is_dormant(player)
    }

    pub(crate) fn set_channel(&mut self, player: PlayerId, channel: Channel) {
        self.players.edit(player).channel = channel;
    }
}
