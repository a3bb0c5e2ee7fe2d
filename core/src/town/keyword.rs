//! The kinds of word that players type. `content/base/en.toml` says what each is for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of word that the parser knows. The first word of each command is the one that the
/// game teaches.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Keyword {
    Go,
    // These come before the commands whose words they share, and so are tried first.
    Talk,
    Ask,
    LookAt,
    Give,
    Vote,
    Say,
    Find,
    PickUp,
    Drop,
    Use,
    Update,
    Rest,
    Help,
    LeaveTown,
    Block,
    Report,
    Tell,
    Greeting,
    HowToPlay,
    HowTo,
    WhereTo,
    WhereIs,
    WhatHeld,
    WhoIsHere,
    WhatIsHere,
    Again,
    Back,
    AnswerA,
    AnswerB,
    AnswerC,
    AnswerOther,
    AnswerIntro,
    First,
    Second,
    Third,
    Fourth,
    Fifth,
    Last,
    Agree,
    Disagree,
    Courtesy,
    LeadIn,
    Prompt,
    SignOff,
    Then,
    Or,
    Filler,
    Vague,
    Personal,
    Hedge,
    Negation,
    Idiom,
    Everyday,
    Reaction,
    AutoReply,
    Attachment,
    Footer,
    Device,
    Wrote,
    Indoors,
    Staying,
    Landmark,
    Towards,
    About,
    Recipient,
    On,
    With,
    Pronoun,
    He,
    She,
    Myself,
    It,
    There,
    Hours,
    Minutes,
    Numbers,
    Endings,
    Sounds,
    Vowels,
    Keyboard,
    Address,
    Stop,
    NoMore,
    Messages,
    StopFiller,
    MaybeStop,
    Signature,
    Start,
    Yes,
    No,
}

impl Keyword {
    pub const VERBS: [Self; 17] = [
        Self::Go,
        Self::Talk,
        Self::Ask,
        Self::LookAt,
        Self::Give,
        Self::Vote,
        Self::Say,
        Self::Find,
        Self::PickUp,
        Self::Drop,
        Self::Use,
        Self::Update,
        Self::Rest,
        Self::Help,
        Self::LeaveTown,
        Self::Block,
        Self::Report,
    ];

    /// Its key in a town file.
    pub fn key(self) -> String {
        let key = serde_json::to_value(self).unwrap_or_default();
        key.as_str().unwrap_or_default().to_owned()
    }

    /// The command that its words make when they name no character or thing.
    pub fn falls_back_on(self) -> Option<Self> {
        match self {
            Self::Talk | Self::Ask => Some(Self::Say),
            Self::LookAt => Some(Self::Update),
            _ => None,
        }
    }

    /// Whether it begins a command.
    pub fn is_verb(self) -> bool {
        self <= Self::Report
    }

    /// Whether it is a whole question about playing.
    pub fn is_an_enquiry(self) -> bool {
        matches!(
            self,
            Self::HowToPlay | Self::WhereTo | Self::WhatHeld | Self::WhoIsHere | Self::WhatIsHere
        )
    }

    /// Whether its entries are looked for in the texts that are played.
    pub fn is_a_phrase_of_play(self) -> bool {
        self < Self::Numbers
    }

    /// Whether it is for stopping and starting texts, which is no part of the game.
    pub fn is_about_texting(self) -> bool {
        self >= Self::Stop
    }
}
