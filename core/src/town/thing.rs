//! What players can carry and use.

use super::reaction::usually_taken;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Audience, Changes, Condition, Effect, Fact, Keyword, Name, OneOrMany, Reaction, Side, Wordings,
};
use crate::ids::{ArcId, DestinationId, QualityId, ThingId, WordId};
use crate::time::{Span, TimeOfDay};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Thing {
    pub id: ThingId,
    pub arc: Option<ArcId>,
    pub kind: ThingKind,
    /// Without an article: "ladder".
    pub name: Name,
    /// For several instances: "ladders", "bags of chips".
    pub plural: Name,
    /// For the first time that a player meets it: "paint-spattered ladder".
    pub long_name: Option<Name>,
    pub long_plural: Option<Name>,
    #[serde(default)]
    pub cardinality: Cardinality,
    /// Its "a", where the language's grammar would choose the wrong one.
    pub article: Option<Name>,
    /// Its "the", where the language has several.
    pub definite_article: Option<Name>,
    /// What else players may call it.
    #[serde(default)]
    pub aliases: Vec<Name>,
    /// For LOOK AT.
    pub look: Option<Wordings>,
    #[serde(default)]
    pub spawns: Vec<Spawn>,
    /// Players' qualities. Each instance is dealt a word of each, which whoever takes it is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub carries: Vec<QualityId>,
    /// With `to` and `if`, when it is seen where it lies. Whoever holds one keeps it.
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    #[serde(rename = "if")]
    pub condition: Option<Condition>,

    /// Without it, food is destroyed and anything else is kept.
    pub after_use: Option<Afterwards>,
    #[serde(default)]
    pub when_destroyed: WhenDestroyed,
    /// Left lying away from its spawn point for this much game time, it counts as destroyed.
    pub abandoned_after: Option<Span>,
    /// On the user, when there is no subject. Food and clothing never have one.
    pub on_self: Option<Effect>,
    /// On the user, when there is a subject.
    pub on_user: Option<Effect>,
    pub on_subject: Option<Effect>,
    /// On the others in the silo.
    pub on_bystanders: Option<Effect>,
    /// On those in the other silos on that side.
    pub on_nearby: Option<Effect>,
    /// The first that holds replaces all the effects above.
    #[serde(default, rename = "use", skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<ThingUse>,
    #[serde(default, rename = "drop", skip_serializing_if = "Vec::is_empty")]
    pub drops: Vec<ThingDrop>,
}

/// What comes of using a thing, when its `if` holds.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThingUse {
    #[serde(flatten)]
    pub reaction: Reaction,
    /// What becomes of the thing, if not what usually does.
    pub after_use: Option<Afterwards>,
}

/// What comes of leaving a thing somewhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ThingDrop {
    #[serde(flatten)]
    pub reaction: Reaction,
    pub at: OneOrMany<DestinationId>,
    /// Whether the thing is used up. If not, it lies there.
    #[serde(default = "usually_taken")]
    pub taken: bool,
}

/// Decides who the subject of a use is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ThingKind {
    /// Acts on the user.
    Food,
    /// Acts on the user, who wears it while they carry it.
    Clothing,
    /// Acts on an incapacitated player in the silo.
    Medicine,
    /// Acts on a random other active player in the silo.
    Other,
    /// Acts on every other active player at the destination.
    BigBang,
}

/// How one instance is counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cardinality {
    /// "A ladder is here."
    #[default]
    One,
    /// "Some soup is here."
    Some,
    /// "Some chips are here."
    Many,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spawn {
    pub at: DestinationId,
    pub side: Side,
    #[serde(default = "just_one")]
    #[schemars(range(max = 100_000))]
    pub count: u32,
    /// The words that are dealt here. For a quality that has none of them, any is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<WordId>,
}

fn just_one() -> u32 {
    1
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Afterwards {
    Kept,
    Destroyed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WhenDestroyed {
    /// It goes back to its spawn point.
    #[default]
    Returns,
    /// It is gone for good.
    Vanishes,
}

/// Something that comes of taking a thing to a place.
pub struct Errand<'a> {
    pub at: DestinationId,
    pub verb: Keyword,
    pub changes: &'a Changes,
}

impl Thing {
    /// Those that change a quality.
    pub fn errands(&self) -> Vec<Errand<'_>> {
        let drops = self
            .drops
            .iter()
            .flat_map(|it| it.at.iter().map(|at| (at.clone(), Keyword::Drop, &it.reaction)));
        let uses = self.uses.iter().map(|it| &it.reaction).filter_map(|it| {
            Some((it.condition.as_ref()?.demand_of(&Fact::Place)?.into(), Keyword::Use, it))
        });
        let all = drops.chain(uses).map(|(at, verb, it)| Errand {
            at,
            verb,
            changes: &it.effect.changes,
        });
        all.filter(|it| it.changes.targets().next().is_some()).collect()
    }

    pub fn effect(&self, audience: Audience) -> Option<&Effect> {
        match audience {
            Audience::Player => self.on_self.as_ref(),
            Audience::User => self.on_user.as_ref(),
            Audience::Subject => self.on_subject.as_ref(),
            Audience::Bystanders => self.on_bystanders.as_ref(),
            Audience::Nearby => self.on_nearby.as_ref(),
        }
    }

    pub fn afterwards(&self) -> Afterwards {
        let is_food = self.kind == ThingKind::Food;
        self.after_use.unwrap_or(if is_food { Afterwards::Destroyed } else { Afterwards::Kept })
    }

    pub fn is_clothing(&self) -> bool {
        self.kind == ThingKind::Clothing
    }
}
