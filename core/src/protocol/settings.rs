//! The settings, as the console shows and changes them.

use std::collections::BTreeMap;

use super::word_for;

calls! {
    /// Each setting that has a place in the console. No secret is ever given back.
    Admins may Get "/settings" GetSettings {} -> BTreeMap<Key, Setting>;
    /// Change settings, all or none. They count at once.
    Admins may Post "/settings" ChangeSettings { changes: BTreeMap<Key, Change> } -> ();
}

/// Each key, as `figurines.toml` spells it, and what it holds.
macro_rules! keys {
    ($($key:ident $name:literal $kind:ident,)*) => {
        data! {
            #[derive(Copy, Eq, PartialOrd, Ord)]
            #[schemars(rename = "SettingKey")]
            pub enum Key { $(#[serde(rename = $name)] $key,)* }
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            pub fn kind(self) -> Kind {
                match self { $(Self::$key => Kind::$kind,)* }
            }
        }
    };
}

keys! {
    TimeZone "time_zone" Text,
    Region "region" Text,
    Organiser "organiser" Text,
    Contact "contact" Text,
    Venue "venue" Text,
    PublicUrl "public_url" Text,
    Domain "https.domain" Text,
    Schedule "schedule" Calendar,
    FirstDay "calendar.first_day" Calendar,
    Days "calendar.days" Calendar,
    Opens "calendar.opens" Calendar,
    Closes "calendar.closes" Calendar,
    ClosedOn "calendar.closed_on" Calendar,
    SpecialDays "calendar.special_day" Calendar,
    Minors "sign_up.minors" Flag,
    KioskOnly "sign_up.kiosk_only" Flag,
    FromPage "play.from_page" Flag,
    Channel "play.channel" Text,
    KeepNumbersDays "play.keep_numbers_days" Number,
    KeepKeepsakesDays "play.keep_keepsakes_days" Number,
    Players "bill.players" Number,
    OnPush "bill.push" Number,
    OnDaily "bill.web_and_daily" Number,
    OnWeb "bill.web" Number,
    Price "bill.price" Number,
    Currency "bill.currency" Text,
    Budget "bill.budget" Number,
    Gateway "gateway.kind" Text,
    From "gateway.from" Text,
    BaseUrl "gateway.base_url" Text,
    AccountSid "gateway.account_sid" Text,
    AuthToken "gateway.auth_token" Secret,
    MessagingService "gateway.messaging_service_sid" Text,
    User "gateway.user" Text,
    Password "gateway.password" Secret,
    Secret "gateway.secret" Secret,
    Rate "gateway.rate" Number,
    Countries "gateway.countries" List,
    StaleAfter "gateway.stale_after" Text,
    DryRun "gateway.dry_run" Flag,
    BackupEvery "backups.every" Text,
    BackupsKept "backups.keep" Number,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Number,
    /// `true` or `false`.
    Flag,
    /// Words, with commas between.
    List,
    Secret,
    /// It changes only with a preview, by the calendar's own calls.
    Calendar,
}

data! {
    pub struct Setting {
        /// As it is typed. For a secret that has been given, [`HIDDEN`].
        pub value: String,
        /// Where it is fixed, if the console cannot change it.
        pub lock: Option<Lock>,
    }

    #[derive(Copy, Eq)]
    pub enum Lock {
        File,
        Environment,
        CommandLine,
        /// A secret that is fixed elsewhere would be sent to this address.
        WithSecret,
        Demo,
    }

    #[schemars(rename = "SettingChange")]
    pub struct Change {
        /// What the page showed. If it is no longer that, nothing is changed.
        pub from: String,
        /// An empty one goes back to the default.
        pub to: String,
    }
}

pub const HIDDEN: &str = "(hidden)";
pub const MAX_SETTING_LENGTH: usize = 500;

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&word_for(self))
    }
}

impl Lock {
    pub fn reason(self) -> &'static str {
        match self {
            Self::File => "It is set in figurines.toml, and can be changed only there.",
            Self::Environment => "It is set in the server's environment.",
            Self::CommandLine => "It is set by the command that starts the server.",
            Self::WithSecret => {
                "It belongs in figurines.toml, as the gateway's secret is not set here."
            }
            Self::Demo => "The demo's set-up is fixed. A real run's can be changed here.",
        }
    }
}
