//! `figurines.toml`, in the data folder.

mod calendar;
mod gateway;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
pub use calendar::Dates;
use figurines_core::ids::ScheduleId;
use figurines_core::protocol::accounts::{Sending, Tariff};
use figurines_core::protocol::play::Channel;
use figurines_core::sms;
use figurines_core::time::Span;
use figurines_core::town::{self, Edition, Phrase};
pub use gateway::{Credentials, GatewayKind, GatewaySettings, Secret};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::address::{Address, NotANumber, region_named};
use crate::towns;

const TEMPLATE: &str = include_str!("template.toml");
const MAX_ORGANISER_LENGTH: usize = 60;

#[derive(Debug, Default, Deserialize, JsonSchema)]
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
    pub calendar: Dates,
    pub sign_up: SignUp,
    pub play: Play,
    pub bill: Bill,
    pub gateway: GatewaySettings,
    pub backups: Backups,
    /// The bearer token for `/metrics`. Without it, only an admin may look.
    pub metrics_token: Option<Secret>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SignUp {
    /// Whether under-18s may join, with a guardian's consent.
    pub minors: bool,
    /// Whether visitors are kept from signing up on their own phones.
    pub kiosk_only: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Play {
    /// Whether players may play from their page, and choose it in place of SMS.
    pub from_page: bool,
    /// For those who have not chosen.
    pub channel: Channel,
    /// How long after the run its phone numbers are kept.
    #[schemars(range(max = 3_650))]
    pub keep_numbers_days: u32,
}

impl Default for Play {
    fn default() -> Self {
        Self { from_page: true, channel: Channel::Sms, keep_numbers_days: 30 }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Bill {
    /// What one segment costs to send.
    pub price: f64,
    pub currency: String,
    /// For the whole run, in that currency.
    pub budget: Option<f64>,
}

impl Default for Bill {
    fn default() -> Self {
        Self { price: 0.04, currency: String::new(), budget: None }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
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

    /// Reads the folder's settings. Where it has none, it is given a commented file of defaults.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            crate::secrets::make_private(&path);
            towns::write(&path, TEMPLATE)?;
        }
        let mut settings: Self = town::read_settings(&towns::read(&path)?).map_err(|problems| {
            anyhow!("the settings cannot be used:\n{}", towns::listed(&problems))
        })?;
        settings.gateway.read_environment();
        settings.metrics_token =
            Secret::from_environment("FIGURINES_METRICS_TOKEN").or(settings.metrics_token);
        let checked = settings.check().and_then(|()| settings.complete_from());
        checked.with_context(|| path.display().to_string())?;
        Ok(settings)
    }

    /// Gateways want the number whole. A short code stays as it is.
    fn complete_from(&mut self) -> Result<()> {
        let Some(from) = &self.gateway.from else { return Ok(()) };
        let plain = from.replace([' ', '-', '(', ')', '.'], "");
        let is_short_code =
            (3..=6).contains(&plain.len()) && plain.bytes().all(|it| it.is_ascii_digit());
        let whole = || Some(Address::from_gateway(&plain, self.region())?.reveal().to_owned());
        let from = if is_short_code { Some(plain.clone()) } else { whole() };
        self.gateway.from = Some(from.context(
            "write `from` like \"+447700900000\", or as a short code; \
                a Messaging Service goes in `messaging_service_sid`",
        )?);
        ensure!(
            !self.gateway.is_real() || !self.countries().is_empty(),
            "set `region` to the country whose mobiles may be texted, such as \"GB\""
        );
        Ok(())
    }

    fn check(&self) -> Result<()> {
        self.zone()?;
        let is_origin = |url: &str| {
            url.split_once("://").is_some_and(|(scheme, host)| {
                matches!(scheme, "http" | "https")
                    && !host.is_empty()
                    && !host.contains(['/', '?', '#', '@', ' '])
            })
        };
        ensure!(
            self.public_url().is_none_or(is_origin),
            "write `public_url` like \"https://town.example.org\", with no path"
        );
        ensure!(
            self.region.is_none() || self.region().is_some(),
            "write `region` as a country's two letters, such as \"GB\" or \"US\""
        );
        ensure!(
            self.play.from_page || (self.play.channel == Channel::Sms && self.has_gateway()),
            "players who get no texts must be able to play from their page; remove `from_page = false`"
        );
        ensure!((0.0..=1e6).contains(&self.bill.price), "`price` is a number from 0 up");
        ensure!(
            self.bill.budget.is_none_or(|it| it >= 0.0 && self.bill.price > 0.0),
            "a `budget` is a number from 0 up, and needs a `price`"
        );
        ensure!(self.backups.every >= Span::seconds(1), "backups are made `every` second at most");
        ensure!(
            self.organiser.as_ref().is_none_or(|it| it.chars().count() <= MAX_ORGANISER_LENGTH),
            "`organiser` goes into texts, so it can have up to {MAX_ORGANISER_LENGTH} characters"
        );
        ensure!(
            self.metrics_token.as_ref().is_none_or(|it| !it.reveal().is_empty()),
            "`metrics_token` is empty; give it one, or leave it out"
        );
        self.gateway.check(self.public_url())
    }

    /// In segments.
    pub fn budget(&self) -> Option<u64> {
        self.bill.budget.map(|money| (money / self.bill.price + 1e-6) as u64)
    }

    pub fn public_url(&self) -> Option<&str> {
        self.public_url.as_deref().map(|url| url.trim().trim_end_matches('/'))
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

    pub fn tariff(&self) -> Tariff {
        Tariff { price: self.bill.price, currency: self.bill.currency.clone() }
    }
}
