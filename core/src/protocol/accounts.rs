//! Who works here, and signing in.

use super::figures::money;
use super::{Role, Token, TownView};
use crate::ids::{AccountId, PlayerId, ScheduleId};
use crate::time::{WallTime, Zone};

pub const PASSWORD_LENGTH: std::ops::RangeInclusive<usize> = 10..=200;
pub const MAX_ACCOUNT_NAME_LENGTH: usize = 60;

calls! {
    /// Who this browser is signed in as.
    Anyone may Get "/session" GetSession {} -> Vec<Account>;
    /// Sign in. The answer sets a cookie.
    Anyone may Post "/session" SignIn { name: String, password: String } -> Account;
    /// Sign out.
    Anyone may Post "/session/end" SignOut {} -> ();
    /// Change one's own password. It ends the account's other sessions.
    Staff may Post "/session/password" ChangePassword { current: String, password: String } -> ();
    /// Whom an invitation is for.
    Anyone may Post "/invitation" ReadInvitation { token: Token } -> Account;
    /// Use up an invitation: choose a name and a password, and sign in.
    Anyone may Post "/invitation/accept" Accept { token: Token, name: String, password: String } -> Account;
    /// What every staff page needs to know.
    Staff may Get "/venue" GetVenue {} -> Venue;
    /// Everyone who works here, and every display.
    Admins may Get "/accounts" GetAccounts {} -> Vec<Account>;
    /// Add a person or a display. A repeat for one that has never been used gives a new link.
    Admins may Post "/accounts" Invite { name: String, role: Role } -> Link;
    /// Withdraw an account's password, links and sessions, and give it a new link.
    Admins may Post "/accounts/reset" Reset { account: AccountId } -> Link;
    /// Shut an account out at once, or let it back in. It is refused if that is so already.
    Admins may Post "/accounts/disable" Disable { account: AccountId, disabled: bool } -> ();
    /// What staff have done, newest first.
    Admins may Get "/audit" GetAudit { before: Option<WallTime> } -> Vec<AuditLine>;
}

data! {
    pub struct Account {
        pub id: AccountId,
        pub name: String,
        pub role: Role,
        pub standing: Standing,
    }

    #[derive(Copy, Eq)]
    #[schemars(rename = "AccountStanding")]
    pub enum Standing {
        /// Its link has yet to be used.
        Invited,
        Active,
        Disabled,
    }

    /// It is shown this once.
    pub struct Link {
        pub account: Account,
        pub url: String,
        pub qr: QrCode,
    }

    /// Its dark modules, as an SVG path in a square of this side. That includes its quiet zone.
    pub struct QrCode {
        pub side: u32,
        pub path: String,
    }

    pub struct AuditLine {
        pub at: WallTime,
        pub by: String,
        pub did: String,
        pub player: Option<PlayerId>,
    }

    pub struct Venue {
        pub town: TownView,
        pub zone: Zone,
        pub tariff: Tariff,
        pub sending: Sending,
        /// The one that the run is on, where the settings name one.
        pub schedule: Option<ScheduleId>,
        /// The town's own comes first.
        pub languages: Vec<super::sign_up::Language>,
        pub is_rehearsal: bool,
        /// An admin has yet to go through the set-up.
        pub is_new: bool,
    }

    /// Where the game's texts go.
    #[derive(Copy)]
    pub enum Sending {
        /// To phones, at the tariff. The demo stands for such a run.
        Real,
        /// To the simulator, and no further.
        Simulated,
        /// Only to players' pages.
        Off,
    }

    pub struct Tariff {
        /// Of one segment.
        pub price: f64,
        pub currency: String,
    }
}

impl Venue {
    /// None where nothing is sent, and so nothing is paid.
    pub fn cost(&self, segments: u64) -> Option<String> {
        (self.sending == Sending::Real).then(|| self.tariff.of(segments))
    }
}

impl Tariff {
    pub fn of(&self, segments: u64) -> String {
        format!("{} {}", money(segments as f64 * self.price), self.currency).trim_end().to_owned()
    }
}
