//! The settings of an installation, wherever each is kept.

mod calendar;
mod checks;
mod gateway;
mod push;
mod sources;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;

use anyhow::Result;
pub use calendar::{Dates, Planned};
pub use checks::Fault;
use figurines_core::ids::ScheduleId;
use figurines_core::protocol::accounts::{Sending, Tariff};
use figurines_core::protocol::settings::{Key, Kind, Setting};
use figurines_core::rules::Channel;
use figurines_core::sms;
use figurines_core::time::Span;
use figurines_core::tools::rehearsal::Mix;
use figurines_core::town::{Edition, Phrase};
pub use gateway::{Credentials, GatewayKind, GatewaySettings, Secret};
pub use push::Push;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use sources::{Sources, Stored};

use crate::address::{Address, NotANumber, region_named};
use crate::towns;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// Without it, this machine's.
    pub time_zone: Option<String>,
    /// One of the town's schedules. Without it, the first.
    pub schedule: Option<ScheduleId>,
    /// Without it, a random one.
    pub seed: Option<u64>,
    /// Where visitors and the gateway reach this server. Without it, wherever each request came to.
    pub public_url: Option<String>,
    /// The country whose numbers may be typed without a country code, such as "GB".
    pub region: Option<String>,
    /// Anyone who can reach the server may join with a simulated phone, and watch the board.
    pub demo: bool,
    /// Where the table stands, for the front page.
    pub venue: Option<String>,
    /// Who runs it, for the first text, the sign-up form and the card.
    pub organiser: Option<String>,
    /// How players reach them, for the privacy notice.
    pub contact: Option<String>,
    pub https: Https,
    pub calendar: Dates,
    pub sign_up: SignUp,
    pub play: Play,
    pub bill: Bill,
    pub gateway: GatewaySettings,
    pub push: Push,
    pub backups: Backups,
    /// The bearer token for `/metrics`. Without it, only an admin may look.
    pub metrics_token: Option<Secret>,
    /// Where `https` serves.
    #[serde(skip)]
    pub own_url: Option<String>,
    #[serde(skip)]
    pub sources: Sources,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Https {
    /// With one, the server gets and renews a certificate for it.
    pub domain: Option<String>,
    pub listen: SocketAddr,
    /// Where plain HTTP is sent on to HTTPS.
    pub redirect_from: SocketAddr,
    /// The ACME directory of the certificate authority.
    pub directory: String,
    /// A PEM file of the roots to trust that directory by, for a private authority.
    pub directory_roots: Option<String>,
}

impl Default for Https {
    fn default() -> Self {
        Self {
            domain: None,
            listen: ([0; 4], 443).into(),
            redirect_from: ([0; 4], 80).into(),
            directory: "https://acme-v02.api.letsencrypt.org/directory".into(),
            directory_roots: None,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SignUp {
    /// Whether under-18s may join, with a guardian's consent.
    pub minors: bool,
    /// Whether visitors are kept from signing up on their own phones.
    pub kiosk_only: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Play {
    /// Whether players may play from their page, and choose it in place of SMS.
    pub from_page: bool,
    /// For those who have not chosen.
    pub channel: Channel,
    /// How long after the run its phone numbers are kept.
    #[schemars(range(max = 3_650))]
    pub keep_numbers_days: u32,
    /// How long after its ending a run's keepsakes are kept, once another has begun.
    #[schemars(range(max = 3_650))]
    pub keep_keepsakes_days: u32,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            from_page: true,
            channel: Channel::Sms,
            keep_numbers_days: 30,
            keep_keepsakes_days: 365,
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Bill {
    /// What one segment costs to send.
    pub price: f64,
    pub currency: String,
    /// For the whole run, in that currency.
    pub budget: Option<f64>,
    /// How many are expected, for the rehearsed cost.
    #[schemars(range(min = 1, max = 100_000))]
    pub players: u32,
    /// The percentages of them who are expected to have notifications, one text a day, and the web alone.
    #[schemars(range(max = 100))]
    pub push: u8,
    #[schemars(range(max = 100))]
    pub web_and_daily: u8,
    #[schemars(range(max = 100))]
    pub web: u8,
}

impl Bill {
    pub fn mix(&self) -> Mix {
        Mix { push: self.push, web_and_daily: self.web_and_daily, web: self.web }
    }
}

impl Default for Bill {
    fn default() -> Self {
        Self {
            price: 0.04,
            currency: String::new(),
            budget: None,
            players: 1_000,
            push: 0,
            web_and_daily: 0,
            web: 0,
        }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Backups {
    pub every: Span,
    /// How many to keep. With 0, none is made.
    pub keep: u32,
    /// Within the data folder, unless it is a whole path.
    pub folder: String,
}

impl Default for Backups {
    fn default() -> Self {
        Self { every: Span::hours(6), keep: 8, folder: "backups".into() }
    }
}

impl Settings {
    pub const FILE: &str = "figurines.toml";

    /// The folder's own, with nothing from the console.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        Sources::in_folder(folder)?.settings()
    }

    /// Each as it would be typed.
    pub fn as_typed(&self) -> BTreeMap<Key, Setting> {
        fn typed(value: &Value) -> String {
            match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                Value::Array(items) => Vec::from_iter(items.iter().map(typed)).join(", "),
                other => other.as_f64().map_or_else(|| other.to_string(), |it| it.to_string()),
            }
        }
        let all = serde_json::json!(self);
        let keys = Key::ALL.iter().filter(|it| it.kind() != Kind::Calendar).map(|&key| {
            let value = key.to_string().split('.').fold(&all, |table, name| &table[name]);
            (key, Setting { value: typed(value), lock: self.sources.lock(key) })
        });
        keys.collect()
    }

    /// In segments.
    pub fn budget(&self) -> Option<u64> {
        self.bill.budget.map(|money| (money / self.bill.price + 1e-6) as u64)
    }

    pub fn public_url(&self) -> Option<&str> {
        let url = self.public_url.as_deref().or(self.own_url.as_deref())?;
        Some(url.trim().trim_end_matches('/'))
    }

    pub fn region(&self) -> Option<phonenumber::country::Id> {
        region_named(self.region.as_ref()?)
    }

    /// A typed number that this run may send to.
    pub fn textable(&self, typed: &str) -> Result<Address, NotANumber> {
        let address = Address::typed(typed, self.region())?;
        self.vet(&address).map(|()| address)
    }

    /// Only mobiles are texted, and only those of the run's countries.
    pub fn vet(&self, address: &Address) -> Result<(), NotANumber> {
        address.vet(&self.countries())
    }

    /// Empty only where nothing says, and then no real text is sent.
    fn countries(&self) -> Vec<phonenumber::country::Id> {
        let of_number = || Address::from_gateway(self.gateway.from.as_ref()?, None)?.region();
        match &self.gateway.countries[..] {
            [] => Vec::from_iter(self.region().or_else(of_number)),
            listed => listed.iter().filter_map(|it| region_named(it)).collect(),
        }
    }

    pub fn gateway_kind(&self) -> GatewayKind {
        let usual = if self.demo { GatewayKind::Simulator } else { GatewayKind::None };
        self.gateway.kind.unwrap_or(usual)
    }

    /// Whether players are texted, if only by the simulator.
    pub fn has_gateway(&self) -> bool {
        self.gateway_kind() != GatewayKind::None
    }

    /// Whether a text to this address would go anywhere but its player's page.
    pub fn can_text(&self, to: &Address) -> bool {
        match self.gateway_kind() {
            _ if self.gateway.dry_run => false,
            GatewayKind::None => false,
            GatewayKind::Simulator => true,
            _ => to.number().is_some(),
        }
    }

    pub fn sending(&self) -> Sending {
        match self.gateway_kind() {
            _ if self.gateway.dry_run => Sending::Off,
            GatewayKind::None => Sending::Off,
            GatewayKind::Simulator if !self.demo => Sending::Simulated,
            _ => Sending::Real,
        }
    }

    /// One of the phrases that say who is texting.
    pub fn signed(&self, phrase: Phrase, edition: &Edition) -> String {
        let town = edition.town.about.name.as_str();
        let sender = match self.organiser.as_deref().map(sms::tidy).filter(|it| !it.is_empty()) {
            Some(organiser) => format!("{town} ({organiser})"),
            None => town.to_owned(),
        };
        towns::phrases(edition).fill(phrase, &[("sender", &sender), ("town", town)])
    }

    /// Those whom `bill` does not place read where the run has everyone start.
    pub fn expected_mix(&self) -> Mix {
        let mut mix = self.bill.mix();
        let rest = mix.sms().unwrap_or(0) as u8;
        match self.play.channel {
            _ if !self.play.from_page => return Mix::default(),
            Channel::Sms => {}
            Channel::WebAndDaily => mix.web_and_daily += rest,
            Channel::Web => mix.web += rest,
        }
        mix
    }

    pub fn tariff(&self) -> Tariff {
        Tariff { price: self.bill.price, currency: self.bill.currency.clone() }
    }
}
