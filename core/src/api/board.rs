//! Where everyone is, for the projector.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TownClock;
use crate::game::Game;
use crate::ids::{DestinationId, PlayerId};
use crate::time::WallTime;

calls! {
    /// Where everyone is.
    Onlookers may Get "/board" GetBoard {} -> BoardView;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BoardView {
    pub clock: TownClock,
    pub standing: Vec<Standing>,
    pub travellers: Vec<Traveller>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    pub player: PlayerId,
    pub at: DestinationId,
    pub is_incapacitated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Traveller {
    pub player: PlayerId,
    pub name: String,
    pub from: DestinationId,
    pub to: DestinationId,
}

impl BoardView {
    pub fn of(game: &Game, now: WallTime) -> Self {
        let standing = game.players().filter_map(|(player, record)| {
            let at = game.spot(player)?.destination.clone();
            Some(Standing { player, at, is_incapacitated: record.is_incapacitated() })
        });
        let travellers = game.players().filter_map(|(player, record)| {
            let (journey, name) = (record.journey.as_ref()?, record.profile.nickname.clone());
            Some(Traveller { player, name, from: journey.from.clone(), to: journey.to.clone() })
        });
        Self {
            clock: TownClock::of(game, now),
            standing: standing.collect(),
            travellers: travellers.collect(),
        }
    }
}
