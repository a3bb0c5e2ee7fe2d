//! What a short piece needs: a way in with no desk, and a screen that leads it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Colour, Name, Town};
use crate::ids::{QualityId, WordId};

/// Anyone who scans the code or sends a text is in, under a name that the game gives. As nobody has
/// vouched for them, players cannot speak to each other.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Joining {
    /// Beside the code on the screen.
    pub call: Name,
    /// Under that, with the number, if the run has a gateway.
    pub by_text: Option<Name>,
    /// On the page that the code opens: the question, or with no `sorts` the button.
    pub ask: Name,
    /// A player's quality, whose first word their birth month chooses. The month is not kept.
    pub sorts: Option<QualityId>,
}

/// It takes the place of the texts on the spectator screen.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stage {
    /// A player's quality, each of whose words is a team. The screen shows how many are in each.
    pub teams: Option<QualityId>,
    /// One for each team.
    pub colours: Vec<Colour>,
    /// What each team stands for, which is shown only at the end.
    pub meanings: Vec<Name>,
    /// A number of the town's, shown as a share of its `max`.
    pub gauge: Option<QualityId>,
    /// A quality of the town's that `collects`. The screen shows which words it has and lacks.
    pub collection: Option<QualityId>,
    /// A player's number. The screen lists who has most.
    pub score: Option<QualityId>,
    /// Whether a player's page is only their team and the question's buttons.
    pub buttons: bool,
}

impl Town {
    /// The word that a birth month, from 1, gives a newcomer.
    pub fn sorted_by(&self, month: u8) -> Option<WordId> {
        let words = &self.qualities.get(self.joining.as_ref()?.sorts.as_ref()?)?.one_of;
        words.get(usize::from(month).checked_rem(words.len())?).cloned()
    }

    /// The name of the newcomer who has this number, if they have given none.
    pub fn name_for(&self, number: u32) -> String {
        let names = &self.bots.names;
        let name = (number.saturating_sub(1) as usize)
            .checked_rem(names.len())
            .map_or("", |at| &names[at]);
        format!("{} {number}", String::from_iter(name.chars().take(12))).trim().to_owned()
    }
}
