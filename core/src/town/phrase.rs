//! The wording of the players' pages.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Keyword;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    When,
    Where,
    Dates,
    Date,
    HowToPlay,
    HowToJoin,
    HowToJoinWeb,
    SignUp,
    Hints,
    Map,
    MyFigurine,
    TextTo,
    CardName,
    CardNumber,
    CardScan,
    AboutGo,
    AboutSay,
    AboutTalk,
    AboutAsk,
    AboutGive,
    AboutLookAt,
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
    SignInByCard,
    Number,
    SendCode,
    CodeSent,
    Code,
    CodeText,
    WrongCode,
    StrangerText,
    FirstText,
    StopQuestion,
    TextsFrom,
    Offline,
    Stopped,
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
    #[serde(rename = "errand")]
    Mission,
    Vote,
    TheTown,
    TheEnding,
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
    AddHours,
    RemoveHours,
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
    Stranger,
    Print,
    JoinTown,
    StartAgain,
    ClearsSoon,
    StepOf,
    Back,
    Next,
    Finish,
    ChooseFigurine,
    OwnPhone,
    Language,
    WhoWillYouBe,
    Nickname,
    FreeNames,
    OrTry,
    NameTaken,
    YouAre,
    Pronouns,
    She,
    He,
    They,
    Sample,
    NoSample,
    Questions,
    QuestionsHint,
    YourPhone,
    AboutYou,
    NumberHint,
    Age,
    Adult,
    Minor,
    Guardian,
    GuardianHint,
    ConsentPlay,
    ConsentScreen,
    ConsentResearch,
    Prove,
    ProveTo,
    DeskNumber,
    ProveHint,
    WriteText,
    ChangeNumber,
    ToTheDesk,
    ToTheDeskHint,
    NextVisitor,
    Welcome,
    Placed,
    YourCard,
    AlreadyPlaying,
    AlreadyPlayingHint,
    TextStart,
    TextStartHint,
    Lapsed,
    LapsedHint,
    TryAgain,
    TooLate,
    Rehearsal,
    CardFor,
    Privacy,
    PrivacyWho,
    PrivacyContact,
    PrivacyWhat,
    PrivacyPhone,
    PrivacyMinors,
    PrivacyChoices,
    PrivacyHowLong,
    PrivacyRights,
    TheOrganisers,
    KeptUntil,
    EraseKeepsake,
    NoSuchPage,
    NoSuchPageHint,
    NotAllowed,
    NotAllowedHint,
    OutOfOrder,
    OutOfOrderHint,
    FrontPage,
}

impl Phrase {
    /// What follows a command where it is explained: "to a place on the map".
    pub fn about(command: Keyword) -> Option<Self> {
        Some(match command {
            Keyword::Go => Self::AboutGo,
            Keyword::Say => Self::AboutSay,
            Keyword::Talk => Self::AboutTalk,
            Keyword::Ask => Self::AboutAsk,
            Keyword::Give => Self::AboutGive,
            Keyword::LookAt => Self::AboutLookAt,
            Keyword::Find => Self::AboutFind,
            Keyword::PickUp => Self::AboutPickUp,
            Keyword::Use => Self::AboutUse,
            Keyword::Drop => Self::AboutDrop,
            Keyword::Update => Self::AboutUpdate,
            Keyword::Rest => Self::AboutRest,
            Keyword::Help => Self::AboutHelp,
            Keyword::Report => Self::AboutReport,
            Keyword::LeaveTown => Self::AboutLeaveTown,
            _ => return None,
        })
    }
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
        Self::filled(self.get(phrase), values)
    }

    pub fn filled(template: &str, values: &[(&str, &str)]) -> String {
        let mut pieces = template.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let known = piece
                .split_once('}')
                .and_then(|(name, rest)| Some([values.iter().find(|it| it.0 == name)?.1, rest]));
            text + &known.unwrap_or(["{", piece]).concat()
        })
    }
}
