//! Getting a run ready: its town, what it will cost, and whether all is in order.

use super::settings::Lock;
use super::studio::Upload;
use crate::ids::{LanguageId, ReleaseId};
use crate::time::{Span, WallTime};
use crate::town::Phrase;

pub const MAX_PARAGRAPH_LENGTH: usize = 4_000;

calls! {
    /// What there is to choose from.
    Admins may Get "/set-up" GetChoices {} -> Choices;
    /// Stage another town in place of release `from`, while nobody has joined.
    Admins may Post "/set-up/town" ChooseTown { from: ReleaseId, town: TownChoice } -> ();
    /// What bots' play of this run sends. It takes a while, so ask again until it is there.
    Admins may Get "/set-up/costing" GetCosting {} -> Costing;
    /// Send one real text, which asks for a reply.
    Admins may Post "/set-up/test-text" SendTestText { id: super::Token, number: String } -> ();
    /// How far the last one has come.
    Admins may Get "/set-up/test-text" GetTestText {} -> TestText;
    /// What `figurines doctor` knows. It asks the gateway.
    Admins may Get "/set-up/checklist" GetChecklist {} -> Vec<Check>;
    /// Have the console open on the day's play from now on.
    Admins may Post "/set-up/finish" FinishSetUp {} -> ();
    /// The privacy notice, in one of the town's languages.
    Admins may Get "/notice" GetNotice { language: Option<LanguageId> } -> Notice;
    /// Reword one of its paragraphs. With nothing in `to`, it has its usual words again.
    Admins may Post "/notice" Reword { language: LanguageId, paragraph: Phrase, from: String, to: String } -> ();
}

data! {
    pub struct Choices {
        pub release: ReleaseId,
        /// Why the town cannot be changed here, if it cannot.
        pub town_lock: Option<Lock>,
        pub has_players: bool,
        /// The studio has edits that another town would replace.
        pub has_unpublished: bool,
        pub towns: Vec<BundledTown>,
        pub time_zones: Vec<String>,
        pub countries: Vec<String>,
    }

    pub struct BundledTown {
        pub id: String,
        pub name: String,
        pub invitation: String,
        pub destinations: u32,
    }

    pub enum TownChoice {
        Bundled(String),
        Files(Vec<Upload>),
    }

    pub enum Costing {
        /// In thousandths.
        Playing(u64),
        Played { players: u32, segments: u64, longest_wait: Span },
        Failed(String),
    }

    pub struct TestText {
        /// What to tell the gateway about this server.
        pub instructions: Option<String>,
        /// None if the gateway's settings have changed since.
        pub last: Option<Trial>,
    }

    pub struct Trial {
        pub number_ends: String,
        pub sent: WallTime,
        pub code: String,
        pub answered: Option<WallTime>,
    }

    pub struct Check {
        pub subject: Subject,
        pub verdict: Verdict,
        pub words: String,
    }

    #[derive(Copy)]
    #[schemars(rename = "CheckSubject")]
    pub enum Subject {
        Settings,
        Database,
        Calendar,
        Address,
        Organiser,
        Gateway,
        Webhooks,
        TestText,
        Rate,
        Budget,
        Table,
        Staff,
    }

    #[derive(Copy)]
    pub enum Verdict {
        Ok,
        /// The run can go on without it.
        Advice,
        Fault,
        Waiting,
    }

    pub struct Notice {
        pub language: LanguageId,
        pub paragraphs: Vec<Paragraph>,
    }

    pub struct Paragraph {
        pub id: Phrase,
        /// With `{organiser}` and the like, which follow the settings.
        pub template: String,
        pub is_reworded: bool,
        pub text: String,
    }
}

impl Subject {
    pub fn title(self) -> String {
        if self == Self::TestText { "Test text".to_owned() } else { format!("{self:?}") }
    }
}
