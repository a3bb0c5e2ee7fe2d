//! `[gateway]` in `figurines.toml`.

use figurines_core::protocol::settings::{HIDDEN, Key};
use figurines_core::time::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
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
    pub keys: [Key; 2],
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Secret(String);

impl Secret {
    pub fn reveal(&self) -> &str {
        self.0.trim()
    }
}

/// It says only whether there is one.
impl Serialize for Secret {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(if self.reveal().is_empty() { "" } else { HIDDEN })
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
    pub fn credentials(&self) -> Credentials<'_> {
        let (user, password, keys) = match self.kind {
            Some(GatewayKind::Twilio) => {
                (&self.account_sid, &self.auth_token, [Key::AccountSid, Key::AuthToken])
            }
            _ => (&self.user, &self.password, [Key::User, Key::Password]),
        };
        Credentials { user: user.trim(), password: password.reveal(), keys }
    }

    /// Whether it is one that reaches phones.
    pub fn is_real(&self) -> bool {
        !matches!(self.kind, None | Some(GatewayKind::Simulator | GatewayKind::None))
    }
}
