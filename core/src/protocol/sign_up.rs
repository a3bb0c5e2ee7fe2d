//! From a visitor at the desk to a figurine on the table.

use super::{ApiError, QrCode, Token, TownView};
use crate::ids::{DestinationId, LanguageId, PlayerId};
use crate::rules::Registration;
use crate::time::TimeOfDay;
use crate::town::{Phrases, Release};

calls! {
    /// What the sign-up form shows.
    Visitors may Get "/desk" GetDesk { language: Option<LanguageId> } -> SignUpOptions;
    /// How a name and description would read in a text, or what is wrong with them.
    Visitors may Post "/desk/preview" Preview { registration: Registration } -> Sample;
    /// Sign up, or change a sign-up. The page makes up `key`, and keeps it secret.
    Visitors may Post "/sign-ups" SignUp { key: Token, entry: Entry, number: String } -> Progress;
    /// How far a sign-up has come.
    Anyone may Post "/sign-ups/progress" GetProgress { key: Token } -> Progress;
    /// Have the simulator text a sign-up's code from its number.
    Demo may Post "/sign-ups/pretend" Pretend { key: Token } -> ();
    /// A sign-up whose number has been proved.
    Operators may Get "/sign-ups" GetApplicant { id: Token } -> Applicant;
    /// Let a visitor in, with their registration as it has been corrected.
    Operators may Post "/sign-ups/approve" Approve { id: Token, registration: Registration } -> Placement;
    /// Turn a sign-up down, and forget it.
    Operators may Post "/sign-ups/decline" Decline { id: Token } -> ();
    /// Add a character for staff to play.
    Operators may Post "/characters" AddCharacter { id: Token, registration: Registration } -> Placement;
}

data! {
    pub struct SignUpOptions {
        pub town: TownView,
        pub languages: Vec<Language>,
        /// The form's own words, and the language that they are in.
        pub phrases: Phrases,
        pub language: LanguageId,
        pub admits_minors: bool,
        /// At a kiosk, a code that leads to the same form on the visitor's own phone.
        pub own_phone: Option<QrCode>,
        pub is_kiosk: bool,
        /// A run with no gateway has no use for one.
        pub asks_number: bool,
        /// Who will be texting, and how to stop it.
        pub texts_from: Option<String>,
        /// They mean nothing on the last day of a run.
        pub asks_play_times: bool,
/// The times at which they can usefully begin or end.
pub open_hours: Vec<TimeOfDay>,
        pub is_over: bool,
        pub is_demo: bool,
        pub is_rehearsal: bool,
    }

    pub struct Language {
        pub id: LanguageId,
        pub name: String,
    }

    #[derive(Default)]
    pub struct Sample {
        pub text: Option<String>,
        pub mistake: Option<ApiError>,
        /// Names that are free. If theirs is not, the first is the nearest to it.
        pub names: Vec<String>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Entry {
        pub registration: Registration,
        /// The name of the parent or guardian who has agreed, for someone under 18.
        pub guardian: String,
    }

    pub enum Progress {
        /// The visitor is to text `code` to `to`, from the number that they gave.
        Unproved { code: String, to: Option<String>, qr: Option<QrCode> },
        /// It waits for an operator.
        Proved,
        Approved(Placement),
        /// The number has texted STOP, and hears nothing until it texts START to `to`.
        Stopped { to: Option<String> },
        /// The number turned out to have a figurine already.
        AlreadyPlaying,
/// Staff have turned it down.
Declined,
        /// It was never proved, or was declined over a week ago, and has been forgotten.
        Gone,
    }

    pub struct Applicant {
        pub entry: Entry,
        pub number_ends: String,
        /// The number has texted STOP.
        pub has_stopped: bool,
    }

    /// Where a new figurine goes.
    pub struct Placement {
        pub player: PlayerId,
        pub nickname: String,
        pub at: Option<DestinationId>,
    }
}

impl Language {
    /// The town's own comes first.
    pub fn all(release: &Release) -> Vec<Self> {
        let each = release.editions();
        each.map(|it| Self { id: it.language.clone(), name: it.grammar.name.clone() }).collect()
    }
}
