//! A question that the whole audience answers together.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Changes, Condition, Letter, Name, Template, Wordings};
use crate::ids::{ArcId, QualityId, VoteId, WordId};
use crate::time::TimeOfDay;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vote {
    pub id: VoteId,
    pub arc: Option<ArcId>,
    pub from: Option<TimeOfDay>,
    pub to: Option<TimeOfDay>,
    /// Who has a vote.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// The question, for the spectator screen.
    pub label: Name,
    /// In its place on the stage, where it must vary.
    pub caption: Option<Template>,
    /// Puts the question and names the letters. Without it nobody is texted, and the screen asks.
    pub text: Option<Wordings>,
    /// The question in brief, for UPDATE.
    pub reminder: Option<Wordings>,
    pub a: VoteOption,
    pub b: VoteOption,
    pub c: Option<VoteOption>,
    /// The town's quality that takes the result. With it, give `tie`, `empty` and each `means`.
    pub quality: Option<QualityId>,
    /// The word that it takes if the lead is shared.
    pub tie: Option<WordId>,
    /// The word that it takes if nobody votes.
    pub empty: Option<WordId>,
    /// When the spectator screen shows the count.
    #[serde(default)]
    pub tally: TallyShown,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VoteOption {
    /// For the spectator screen.
    pub label: Name,
    /// The word that the quality takes if this wins.
    pub means: Option<WordId>,
    /// Tells the voter that they have been counted.
    pub text: Option<Wordings>,
    #[serde(flatten)]
    pub changes: Changes,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TallyShown {
    #[default]
    Live,
    AtClose,
}

impl Vote {
    pub fn option(&self, letter: Letter) -> Option<&VoteOption> {
        match letter {
            Letter::A => Some(&self.a),
            Letter::B => Some(&self.b),
            Letter::C => self.c.as_ref(),
        }
    }

    pub fn options(&self) -> impl Iterator<Item = (Letter, &VoteOption)> {
        Letter::ALL.into_iter().filter_map(|letter| Some((letter, self.option(letter)?)))
    }

    pub fn letters(&self) -> Vec<Letter> {
        self.options().map(|(letter, _)| letter).collect()
    }

    /// What an answer has changed cannot be taken back, so neither can the answer.
    pub fn is_final(&self) -> bool {
        self.options().any(|(_, it)| it.changes != Changes::default())
    }

    /// What it comes to, with this many for each letter.
    pub fn result(&self, counts: [u32; 3]) -> Option<&WordId> {
        let count = |letter: Letter| counts[letter as usize];
        let most = self.options().map(|(letter, _)| count(letter)).max().unwrap_or(0);
        match Vec::from_iter(self.options().filter(|(letter, _)| count(*letter) == most))[..] {
            _ if most == 0 => &self.empty,
            [(_, winner)] => &winner.means,
            _ => &self.tie,
        }
        .as_ref()
    }
}
