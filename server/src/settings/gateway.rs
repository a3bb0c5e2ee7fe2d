//! `[gateway]` in `figurines.toml`.

use anyhow::{Result, bail, ensure};
use figurines_core::time::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::address::region_named;

const SHORTEST_TOKEN: usize = 16;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GatewaySettings {
    /// Without it there is none, except in a demo.
    pub kind: Option<GatewayKind>,
    /// The number that players text.
    pub from: Option<String>,
    /// Where the gateway is. Twilio and Android have their public services as defaults.
    pub base_url: Option<String>,
    /// Twilio's credentials.
    pub account_sid: String,
    pub auth_token: Secret,
    /// The Messaging Service that `from` belongs to at Twilio, if any.
    pub messaging_service_sid: Option<String>,
    /// Kannel's or the Android app's.
    pub user: String,
    pub password: Secret,
    /// What proves a webhook: Kannel's token, Android's signing key, or Twilio's shared key.
    pub secret: Secret,
    /// In segments a second.
    pub rate: f64,
    /// Where texts may go, as two letters each. Without it, the run's own country.
    pub countries: Vec<String>,
    /// A text that has waited this long is not sent, and goes into the player's next recap.
    pub stale_after: Span,
    /// How long to wait for the gateway's answer.
    pub timeout: Span,
    /// How long after an unanswered send to wait for its report, before sending again.
    pub confirm_within: Span,
    /// How long after a report of a passing failure to send again. It doubles each time.
    pub retry_after: Span,
    /// Hear texts, but send none.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GatewayKind {
    /// Phones drawn on a page.
    Simulator,
    /// Everyone plays from their page, and nobody is asked for a number.
    None,
    Twilio,
    Kannel,
    /// SMS Gateway for Android.
    Android,
}

pub struct Credentials<'a> {
    pub user: &'a str,
    pub password: &'a str,
    /// What the settings call them.
    pub keys: &'static str,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Secret(String);

impl Secret {
    pub(crate) fn from_environment(name: &str) -> Option<Self> {
        std::env::var(name).ok().map(Self)
    }

    pub fn reveal(&self) -> &str {
        self.0.trim()
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl Default for GatewaySettings {
    fn default() -> Self {
        Self {
            kind: None,
            from: None,
            base_url: None,
            account_sid: String::new(),
            auth_token: Secret::default(),
            messaging_service_sid: None,
            user: String::new(),
            password: Secret::default(),
            secret: Secret::default(),
            rate: 1.0,
            countries: Vec::new(),
            stale_after: Span::hours(1),
            timeout: Span::seconds(15),
            confirm_within: Span::minutes(2),
            retry_after: Span::minutes(1),
            dry_run: false,
        }
    }
}

impl GatewaySettings {
    pub(crate) fn read_environment(&mut self) {
        for (name, secret) in [
            ("FIGURINES_GATEWAY_AUTH_TOKEN", &mut self.auth_token),
            ("FIGURINES_GATEWAY_PASSWORD", &mut self.password),
            ("FIGURINES_GATEWAY_SECRET", &mut self.secret),
        ] {
            if let Some(value) = Secret::from_environment(name) {
                *secret = value;
            }
        }
    }

    pub(crate) fn check(&self, public_url: Option<&str>) -> Result<()> {
        let is_a_rate = (0.001..=100_000.0).contains(&self.rate);
        ensure!(is_a_rate, "`rate` is in segments a second, from 0.001 to 100000");
        ensure!(self.timeout > Span::ZERO, "`timeout` must be longer than nothing");
        if let Some(country) = self.countries.iter().find(|it| region_named(it).is_none()) {
            bail!("`{country}` in `countries` is not a country's two letters, such as \"GB\"");
        }
        if !self.is_real() {
            ensure!(
                self.account_sid.is_empty() && self.user.is_empty(),
                "[gateway] has credentials, so set its `kind` to \"twilio\", \"kannel\" or \"android\""
            );
            return Ok(());
        }
        ensure!(
            public_url.is_some(),
            "a gateway needs `public_url`, at which it reaches this server"
        );
        ensure!(self.from.is_some(), "[gateway] needs `from`, the number that players text");
        let Credentials { user, password, keys } = self.credentials();
        ensure!(!user.is_empty() && !password.is_empty(), "[gateway] needs {keys}");
        let is_web = |url: &String| {
            url::Url::parse(url).is_ok_and(|it| matches!(it.scheme(), "http" | "https"))
        };
        ensure!(
            self.base_url.as_ref().is_none_or(is_web),
            "write the gateway's `base_url` like \"http://127.0.0.1:13013\""
        );
        let is_service = |sid: &String| {
            sid.trim()
                .strip_prefix("MG")
                .is_some_and(|it| it.bytes().all(|it| it.is_ascii_alphanumeric()))
        };
        ensure!(
            self.messaging_service_sid.as_ref().is_none_or(is_service),
            "write `messaging_service_sid` as Twilio shows it, beginning with MG"
        );
        let secret = self.secret.reveal();
        match self.kind {
            Some(GatewayKind::Android) => {
                ensure!(!secret.is_empty(), "[gateway] needs `secret`, the app's signing key");
            }
            Some(GatewayKind::Kannel) => {
                ensure!(
                    self.base_url.is_some(),
                    "[gateway] needs `base_url`, where Kannel's sendsms listens"
                );
                // Kannel would expand anything that had to be escaped.
                let is_safe = secret.len() >= SHORTEST_TOKEN
                    && secret.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
                ensure!(
                    is_safe,
                    "[gateway] needs `secret`: {SHORTEST_TOKEN} or more random letters, digits and dashes"
                );
            }
            _ => {}
        }
        Ok(())
    }

    pub fn credentials(&self) -> Credentials<'_> {
        let (user, password, keys) = match self.kind {
            Some(GatewayKind::Twilio) => {
                (&self.account_sid, &self.auth_token, "`account_sid` and `auth_token`")
            }
            _ => (&self.user, &self.password, "`user` and `password`"),
        };
        Credentials { user: user.trim(), password: password.reveal(), keys }
    }

    /// Whether it is one that reaches phones.
    pub fn is_real(&self) -> bool {
        !matches!(self.kind, None | Some(GatewayKind::Simulator | GatewayKind::None))
    }
}
