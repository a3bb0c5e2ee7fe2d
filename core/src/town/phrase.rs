//! The wording of the players' pages.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    When,
    Where,
    Dates,
    HowToPlay,
    HowToJoin,
    SignUp,
    Hints,
    Map,
    MyFigurine,
    TextTo,
    CardName,
    CardNumber,
    AboutGo,
    AboutSay,
    AboutFind,
    AboutPickUp,
    AboutUse,
    AboutDrop,
    AboutUpdate,
    AboutRest,
    AboutHelp,
    AboutReport,
    AboutLeaveTown,
    SignIn,
    SignInHint,
    Number,
    SendCode,
    CodeSent,
    Code,
    CodeText,
    WrongCode,
    StrangerText,
    Offline,
    Now,
    Story,
    Journey,
    Settings,
    Closed,
    InTown,
    NotStarted,
    Over,
    Resting,
    OnTheWay,
    Feeling,
    Carrying,
    Company,
    Question,
    Errand,
    Since,
    Latest,
    YourText,
    Send,
    Search,
    Earlier,
    Nothing,
    TimeOfDay,
    Health,
    People,
    Helped,
    Choices,
    Completed,
    Failed,
    PlayTimes,
    AnyTime,
    Between,
    From,
    Until,
    Save,
    FromTomorrow,
    Channel,
    ByText,
    DailyText,
    WebOnly,
    Rest,
    Leave,
    LeaveWarning,
    Download,
    Erase,
    EraseWarning,
    Erased,
    NotNow,
    SignOut,
    Keepsake,
    KeepsakeTitle,
    Share,
    Shared,
    Withdraw,
    Someone,
    Print,
}

/// All of them, in one language.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Phrases(pub BTreeMap<Phrase, String>);

impl Phrases {
    pub fn get(&self, phrase: Phrase) -> &str {
        self.0.get(&phrase).map_or("", String::as_str)
    }

    /// With each `{name}` filled in. What fills one is never read for another.
    pub fn fill(&self, phrase: Phrase, values: &[(&str, &str)]) -> String {
        let mut pieces = self.get(phrase).split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let known = piece
                .split_once('}')
                .and_then(|(name, rest)| Some([values.iter().find(|it| it.0 == name)?.1, rest]));
            text + &known.unwrap_or(["{", piece]).concat()
        })
    }
}
