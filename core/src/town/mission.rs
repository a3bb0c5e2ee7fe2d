//! Something for a player to do, and how the game judges it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Afterwards, Audience, Effect, Scope, Side, Thing, ThingKind, Wordings};
use crate::ids::{ArcId, CriterionId, DestinationId, DilemmaId, MissionId, ThingId};
use crate::time::Span;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mission {
    pub id: MissionId,
    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    /// The opening effect on the player.
    #[serde(flatten)]
    pub opening: Effect,
    /// One sentence that says what to do.
    pub reminder: Wordings,
    /// In game time.
    pub time_limit: Option<Span>,
    /// How many missions the player must have had before.
    #[serde(default)]
    pub after_missions: u8,
    /// Only for a player who has failed this one.
    pub after_failing: Option<MissionId>,
    /// Only for a player who has completed this one.
    pub after_completing: Option<MissionId>,
    /// Whether it is about a player in need, and so given only when there is one.
    #[serde(default)]
    pub in_need: bool,
    pub on_in_need: Option<Effect>,
    pub on_bystanders: Option<Effect>,
    #[serde(default, rename = "criterion")]
    pub criteria: Vec<Criterion>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    pub id: CriterionId,
    pub when: Trigger,
    #[serde(default, rename = "if")]
    pub conditions: Conditions,
    /// Where several match, the highest rank wins, and then the first one written.
    #[serde(default)]
    pub rank: u8,
    /// The effect on the player.
    #[serde(flatten)]
    pub effect: Effect,
    pub on_in_need: Option<Effect>,
    /// On the others in the silo.
    pub on_bystanders: Option<Effect>,
    /// On those in the other silos on that side.
    pub on_nearby: Option<Effect>,
    /// What becomes of the thing on a use, if not what usually does.
    pub after_use: Option<Afterwards>,
    /// A dilemma to give the player.
    pub dilemma: Option<DilemmaId>,
    pub ends: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    PicksUp(ThingId),
    PicksUpKind(ThingKind),
    Uses(ThingId),
    UsesKind(ThingKind),
    Arrives(DestinationId),
    InNeedPicksUp(ThingId),
    InNeedPicksUpKind(ThingKind),
    InNeedUses(ThingId),
    InNeedUsesKind(ThingKind),
    InNeedArrives(DestinationId),
    /// Their health comes to this or passes it, up or down. They recover at 21.
    InNeedReachesHealth(#[schemars(range(max = 100))] u8),
    InNeedWakes,
    InNeedDies,
    InNeedLeaves,
    TimeRunsOut,
}

/// All that are given must hold.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub carrying: Option<ThingId>,
    pub at: Option<DestinationId>,
    pub side: Option<Side>,
    /// The player in need is in the same silo, and awake.
    #[serde(default)]
    pub with_in_need: bool,
    /// At least this many other active players are in the silo. The player in need counts.
    #[serde(default)]
    pub with_others: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Success,
    Failure,
}

impl Mission {
    pub fn effect(&self, audience: Audience) -> Option<&Effect> {
        match audience {
            Audience::Player => Some(&self.opening),
            Audience::Subject => self.on_in_need.as_ref(),
            Audience::Bystanders => self.on_bystanders.as_ref(),
            Audience::User | Audience::Nearby => None,
        }
    }

    pub fn ways_to_win(&self) -> impl Iterator<Item = &Criterion> {
        self.criteria.iter().filter(|criterion| criterion.ends == Some(Ending::Success))
    }

    pub fn criterion(&self, id: &CriterionId) -> Option<&Criterion> {
        self.criteria.iter().find(|criterion| criterion.id == *id)
    }
}

impl Criterion {
    /// The destination that the player must be at.
    pub fn destination(&self) -> Option<&DestinationId> {
        match &self.when {
            Trigger::Arrives(at) => Some(at),
            _ => self.conditions.at.as_ref(),
        }
    }

    /// Whether the player must have this thing in hand, or could meet the trigger with it.
    pub fn calls_for(&self, thing: &Thing) -> bool {
        match (&self.when, &self.conditions.carrying) {
            (Trigger::PicksUp(id) | Trigger::Uses(id), _) | (_, Some(id)) => *id == thing.id,
            (Trigger::PicksUpKind(kind) | Trigger::UsesKind(kind), _) => *kind == thing.kind,
            _ => false,
        }
    }

    pub fn needs_a_thing(&self) -> bool {
        use Trigger::{PicksUp, PicksUpKind, Uses, UsesKind};
        self.conditions.carrying.is_some()
            || matches!(self.when, PicksUp(_) | PicksUpKind(_) | Uses(_) | UsesKind(_))
    }

    pub fn effect(&self, audience: Audience) -> Option<&Effect> {
        match audience {
            Audience::Player => Some(&self.effect),
            Audience::Subject => self.on_in_need.as_ref(),
            Audience::Bystanders => self.on_bystanders.as_ref(),
            Audience::Nearby => self.on_nearby.as_ref(),
            Audience::User => None,
        }
    }
}

impl Trigger {
    pub fn concerns_player_in_need(&self) -> bool {
        use Trigger::{Arrives, PicksUp, PicksUpKind, TimeRunsOut, Uses, UsesKind};
        !matches!(
            self,
            PicksUp(_) | PicksUpKind(_) | Uses(_) | UsesKind(_) | Arrives(_) | TimeRunsOut
        )
    }
}
