//! How push services know that a request is from this server (RFC 8292).

use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use figurines_core::time::{Span, WallTime};
use serde_json::json;
use url::Url;
use web_push_native::p256::ecdsa::signature::Signer;
use web_push_native::p256::ecdsa::{Signature, SigningKey};

use crate::db::{Db, Fact};
use crate::secrets;

/// Every subscription is tied to it, so it is kept for good, and is in every backup.
const KEY: Fact<Option<String>> = Fact::named("push_key");
/// Apple wants a token renewed no more than once an hour, and none may last over a day.
const RENEWED_EVERY: Span = Span::hours(6);

#[derive(Clone)]
pub struct ServerKey(SigningKey);

impl ServerKey {
    /// The first start makes it.
    pub async fn of(db: &Db) -> Result<Self> {
        let stored = match KEY.get(db).await? {
            Some(stored) => stored,
            None => {
                let made = [secrets::token()?.as_str(), secrets::token()?.as_str()].concat();
                KEY.update(db, None, |it| it.get_or_insert(made).clone()).await?
            }
        };
        Ok(Self(SigningKey::from_slice(&hex::decode(stored)?)?))
    }

    /// As a browser takes it, to subscribe.
    pub fn public(&self) -> String {
        BASE64.encode(self.0.verifying_key().to_encoded_point(false))
    }

    /// The `Authorization` for a request to `endpoint`. It is the same until it is due for renewal.
    pub(super) fn authorisation(&self, endpoint: &Url, site: &str, now: WallTime) -> String {
        let period = RENEWED_EVERY.millis();
        let expires = (now.0 / period + 2) * period / 1_000;
        let claims =
            json!({ "aud": endpoint.origin().ascii_serialization(), "exp": expires, "sub": site });
        let parts = [json!({ "typ": "JWT", "alg": "ES256" }), claims];
        let signed = parts.map(|it| BASE64.encode(it.to_string())).join(".");
        let signature: Signature = self.0.sign(signed.as_bytes());
        format!("vapid t={signed}.{}, k={}", BASE64.encode(signature.to_bytes()), self.public())
    }
}
