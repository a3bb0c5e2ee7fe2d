//! What makes settings unusable. Each fault is worded for the file and the console alike.

use figurines_core::protocol::settings::Key;
use figurines_core::rules::Channel;
use figurines_core::time::Span;

use super::{Credentials, GatewayKind, Settings};
use crate::address::{Address, region_named};

const MAX_ORGANISER_LENGTH: usize = 60;
const SHORTEST_TOKEN: usize = 16;

#[derive(Debug, thiserror::Error)]
#[error("`{key}`: {why}")]
pub struct Fault {
    pub key: String,
    pub why: String,
}

impl Fault {
    pub fn new(key: impl ToString, why: impl ToString) -> Self {
        Self { key: key.to_string(), why: why.to_string() }
    }
}

fn need(holds: bool, key: impl ToString, why: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(key, why)) }
}

impl Settings {
    pub(super) fn checked(mut self) -> Result<Self, Fault> {
        self.zone()?;
        self.check_address()?;
        self.check_run()?;
        self.check_gateway()?;
        self.push.check()?;
        self.complete_from()?;
        Ok(self)
    }

    fn check_address(&mut self) -> Result<(), Fault> {
        if let Some(domain) = &mut self.https.domain {
            *domain =
                domain.trim().trim_start_matches("https://").trim_end_matches('/').to_lowercase();
            let is_name =
                matches!(url::Host::parse(domain), Ok(url::Host::Domain(it)) if it == *domain);
            need(is_name, Key::Domain, "write it like town.example.org")?;
            let port = Some(self.https.listen.port()).filter(|&it| it != 443);
            let port = port.map(|it| format!(":{it}")).unwrap_or_default();
            self.own_url = Some(format!("https://{domain}{port}"));
        }
        let is_origin = |url: &str| {
            url.split_once("://").is_some_and(|(scheme, host)| {
                matches!(scheme, "http" | "https")
                    && !host.is_empty()
                    && !host.contains(['/', '?', '#', '@', ' '])
            })
        };
        let why = "write it like https://town.example.org, with no path";
        need(self.public_url().is_none_or(is_origin), Key::PublicUrl, why)
    }

    fn check_run(&self) -> Result<(), Fault> {
        let Self { play, bill, .. } = self;
        let is_country = self.region.is_none() || self.region().is_some();
        need(is_country, Key::Region, "write a country's two letters, such as GB or US")?;
        need(
            play.from_page || (play.channel == Channel::Sms && self.has_gateway()),
            Key::FromPage,
            "players who get no texts must be able to play from their page",
        )?;
        need((0.0..=1e6).contains(&bill.price), Key::Price, "give a number from 0 up")?;
        bill.mix().sms().map_err(|why| Fault::new(Key::OnPush, why))?;
        let can_be_spent = bill.budget.is_none_or(|it| it >= 0.0 && bill.price > 0.0);
        need(can_be_spent, Key::Budget, "a budget is a number from 0 up, and needs a price")?;
        let is_slow_enough = self.backups.every >= Span::seconds(1);
        need(is_slow_enough, Key::BackupEvery, "backups are made every second at most")?;
        need(
            self.organiser.as_ref().is_none_or(|it| it.chars().count() <= MAX_ORGANISER_LENGTH),
            Key::Organiser,
            &format!("it goes into texts, so it can have up to {MAX_ORGANISER_LENGTH} characters"),
        )?;
        let has_token = self.metrics_token.as_ref().is_none_or(|it| !it.reveal().is_empty());
        need(has_token, "metrics_token", "it is empty; give it one, or leave it out")
    }

    fn check_gateway(&self) -> Result<(), Fault> {
        let gateway = &self.gateway;
        let is_a_rate = (0.001..=100_000.0).contains(&gateway.rate);
        need(is_a_rate, Key::Rate, "it is in segments a second, from 0.001 to 100000")?;
        need(gateway.timeout > Span::ZERO, "gateway.timeout", "it must be longer than nothing")?;
        if let Some(country) = gateway.countries.iter().find(|it| region_named(it).is_none()) {
            let why = format!("`{country}` is not a country's two letters, such as GB");
            return Err(Fault::new(Key::Countries, why));
        }
        if !gateway.is_real() {
            return need(
                gateway.kind.is_some()
                    || (gateway.account_sid.is_empty() && gateway.user.is_empty()),
                Key::Gateway,
                "the gateway has credentials, so set its `kind` to twilio, kannel or android",
            );
        }
        let why = "a gateway needs the address at which it reaches this server";
        need(self.public_url().is_some(), Key::PublicUrl, why)?;
        need(gateway.from.is_some(), Key::From, "a gateway needs the number that players text")?;
        let Credentials { user, password, keys } = gateway.credentials();
        need(!user.is_empty(), keys[0], "the gateway needs this")?;
        need(!password.is_empty(), keys[1], "the gateway needs this")?;
        let is_web = |url: &String| {
            url::Url::parse(url).is_ok_and(|it| matches!(it.scheme(), "http" | "https"))
        };
        let why = "write it like http://127.0.0.1:13013";
        need(gateway.base_url.as_ref().is_none_or(is_web), Key::BaseUrl, why)?;
        let is_service = |sid: &String| {
            let rest = sid.trim().strip_prefix("MG");
            rest.is_some_and(|it| it.bytes().all(|it| it.is_ascii_alphanumeric()))
        };
        need(
            gateway.messaging_service_sid.as_ref().is_none_or(is_service),
            Key::MessagingService,
            "write it as Twilio shows it, beginning with MG",
        )?;
        let secret = gateway.secret.reveal();
        match gateway.kind {
            Some(GatewayKind::Android) => {
                need(!secret.is_empty(), Key::Secret, "the gateway needs the app's signing key")
            }
            Some(GatewayKind::Kannel) => {
                let why = "the gateway needs to know where Kannel's sendsms listens";
                need(gateway.base_url.is_some(), Key::BaseUrl, why)?;
                // Kannel would expand anything that had to be escaped.
                let is_safe = secret.len() >= SHORTEST_TOKEN
                    && secret.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
                let why =
                    format!("give {SHORTEST_TOKEN} or more random letters, digits and dashes");
                need(is_safe, Key::Secret, &why)
            }
            _ => Ok(()),
        }
    }

    /// Gateways want the number whole. A short code stays as it is.
    fn complete_from(&mut self) -> Result<(), Fault> {
        let Some(from) = &self.gateway.from else { return Ok(()) };
        let plain = from.replace([' ', '-', '(', ')', '.'], "");
        let is_short_code =
            (3..=6).contains(&plain.len()) && plain.bytes().all(|it| it.is_ascii_digit());
        let whole = || Some(Address::from_gateway(&plain, self.region())?.reveal().to_owned());
        self.gateway.from = if is_short_code { Some(plain.clone()) } else { whole() };
        let why = "write it like +447700900000, or as a short code; a Messaging Service has a \
            setting of its own";
        need(self.gateway.from.is_some(), Key::From, why)?;
        let has_country = !self.gateway.is_real() || !self.countries().is_empty();
        need(has_country, Key::Region, "say in which country mobiles may be texted, such as GB")
    }
}
