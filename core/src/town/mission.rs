//! Something for a player to do, and how the game judges it.

use super::condition::{Comparison, ConditionOrTable, Operand, Test};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Afterwards, Audience, Condition, Effect, Fact, HUB, Scope, Side, Thing, ThingKind, Wordings,
};
use crate::ids::{ArcId, CriterionId, DestinationId, DilemmaId, MissionId, ThingId};
use crate::time::Span;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mission {
    pub id: MissionId,
    pub arc: Option<ArcId>,
    #[serde(default)]
    pub scopes: Vec<Scope>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,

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
    #[serde(default, rename = "if", deserialize_with = "ConditionOrTable::read")]
    #[schemars(with = "Option<ConditionOrTable>")]
    pub condition: Option<Condition>,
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
    pub ends: Option<MissionEnd>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissionEnd {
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
        self.criteria.iter().filter(|criterion| criterion.ends == Some(MissionEnd::Success))
    }

    pub fn criterion(&self, id: &CriterionId) -> Option<&Criterion> {
        self.criteria.iter().find(|criterion| criterion.id == *id)
    }
}

impl Criterion {
    fn demand_of(&self, fact: &Fact) -> Option<&str> {
        self.condition.as_ref()?.demand_of(fact)
    }

    fn demands(&self) -> &[Test] {
        self.condition.as_ref().map_or(&[], Condition::demands)
    }

    /// The destination that the player must be at.
    pub fn destination(&self) -> Option<DestinationId> {
        match &self.when {
            Trigger::Arrives(at) => Some(at.clone()),
            _ => self.demand_of(&Fact::Place).filter(|it| *it != HUB).map(Into::into),
        }
    }

    /// The side that they must be on.
    pub fn side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.demand_of(&Fact::Side) == Some(side.key()))
    }

    pub fn needs_the_player_in_need(&self) -> bool {
        self.demands().contains(&Test::Is(Fact::WithInNeed))
    }

    /// How many other players must be there.
    pub fn company(&self) -> usize {
        let least = self.demands().iter().find_map(|test| match *test {
            Test::Compare(Fact::Others, Comparison::AtLeast, Operand::Number(least)) => Some(least),
            Test::Compare(Fact::Others, Comparison::More, Operand::Number(fewer)) => {
                fewer.checked_add(1)
            }
            _ => None,
        });
        least.unwrap_or(0).max(0) as usize
    }

    /// Whether the player must have this thing in hand, or could meet the trigger with it.
    pub fn calls_for(&self, thing: &Thing) -> bool {
        match (&self.when, self.demand_of(&Fact::Held)) {
            (Trigger::PicksUp(id) | Trigger::Uses(id), _) => *id == thing.id,
            (_, Some(id)) => id == thing.id.as_str(),
            (Trigger::PicksUpKind(kind) | Trigger::UsesKind(kind), _) => *kind == thing.kind,
            _ => false,
        }
    }

    pub fn needs_a_thing(&self) -> bool {
        use Trigger::{PicksUp, PicksUpKind, Uses, UsesKind};
        self.demand_of(&Fact::Held).is_some()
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
