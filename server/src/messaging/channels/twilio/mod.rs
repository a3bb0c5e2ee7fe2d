//! Twilio's Programmable Messaging.

mod account;
mod errors;
mod messages;

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use errors::meaning;
use figurines_core::time::WallTime;
use figurines_core::town::parser::Preference;
use hmac::{Hmac, KeyInit, Mac};
use url::form_urlencoded;

use super::client::{self, GatewayClient};
use super::{
    Finding, Gateway, Heard, Incoming, IncomingList, SendRequest, SendResult, Unheard, Webhook,
};

const USUAL_URL: &str = "https://api.twilio.com";
/// By default, Twilio does not try again after a slow answer or a 5xx.
const RETRIES: &str = "#rc=3&rp=ct,rt,5xx";

pub struct Twilio(pub GatewayClient);

impl Gateway for Twilio {
    fn send(&self, SendRequest { reference, to, words, valid_for }: &SendRequest) -> SendResult {
        let callback = format!("{}/sms/twilio?text={reference}{RETRIES}", self.0.public_url);
        let valid_for = (valid_for.millis() / 1_000).clamp(1, 36_000).to_string();
        let form = [
            ("To", to.reveal()),
            ("From", self.0.from()),
            ("Body", words),
            ("StatusCallback", &callback),
            ("ValidityPeriod", &valid_for),
        ];
        let service = self.0.settings.messaging_service_sid.as_deref();
        let form = form.into_iter().chain(service.map(|it| ("MessagingServiceSid", it.trim())));
        let request = self.0.signed(self.0.agent.post(self.account("/Messages.json")));
        let reply = match client::reply(request.send_form(form)) {
            Ok(reply) => reply,
            Err(outcome) => return outcome,
        };
        let body: serde_json::Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let code = body["code"].as_u64();
        code.filter(|_| (400..500).contains(&reply.status)).map_or_else(|| reply.outcome(), meaning)
    }

    fn enquire(&self, request: &SendRequest, attempted_at: WallTime) -> Finding {
        self.look_for(request, attempted_at).unwrap_or(Finding::CannotSay)
    }

    fn list(&self) -> Option<&dyn IncomingList> {
        Some(self)
    }

    fn hear(&self, webhook: &Webhook<'_>) -> Result<Heard, Unheard> {
        let fields: BTreeSet<_> = form_urlencoded::parse(webhook.body).collect();
        let signed: String = fields.iter().flat_map(|(name, value)| [&**name, &**value]).collect();
        if !self.is_signed(webhook, &signed) {
            return Err(Unheard::Unsigned);
        }
        let field = |name| {
            let value = fields.iter().find(|it| it.0 == name).map(|it| it.1.to_string());
            value.ok_or(Unheard::Incomplete(name))
        };
        let mut query = form_urlencoded::parse(webhook.uri.query().unwrap_or_default().as_bytes());
        let Some((_, reference)) = query.find(|it| it.0 == "text") else {
            let preference = match field("OptOutType").as_deref() {
                Ok("STOP") => Some(Preference::Stop),
                Ok("START") => Some(Preference::Start),
                _ => None,
            };
            let text = Incoming::new(field("MessageSid")?, field("From")?, field("Body")?);
            return Ok(Heard::Text(Incoming { preference, ..text }));
        };
        let code = field("ErrorCode").ok().and_then(|it| it.parse().ok());
        let outcome = errors::of_status(&field("MessageStatus")?, code);
        Ok(Heard::report(&reference, outcome))
    }

    fn check(&self) -> anyhow::Result<()> {
        self.check_account()
    }

    fn check_webhooks(&self) -> Option<anyhow::Result<()>> {
        Some(self.check_number())
    }

    fn instructions(&self) -> String {
        format!(
            "In Twilio's console, set the number's \"A message comes in\" to HTTP POST and\n  {}/sms/twilio{RETRIES}",
            self.0.public_url
        )
    }
}

impl Twilio {
    fn account(&self, rest: &str) -> String {
        let sid = self.0.settings.credentials().user;
        self.0.url(USUAL_URL, &format!("/2010-04-01/Accounts/{sid}{rest}"))
    }

    /// It signs the public address, which a proxy hides, and may or may not count the port.
    fn is_signed(&self, webhook: &Webhook<'_>, fields: &str) -> bool {
        let Ok(public) = url::Url::parse(&self.0.public_url) else { return false };
        let signature = webhook.header("x-twilio-signature").map(|it| BASE64_STANDARD.decode(it));
        let Some(Ok(signature)) = signature else { return false };
        let settings = &self.0.settings;
        let path = webhook.uri.path_and_query().map_or("", |it| it.as_str());
        let method = webhook.header("x-twilio-webhooks-signature-settings");
        let is_sha256 = method.is_some_and(|it| it.contains("HMAC_SHA256"));
        let ports = [String::new(), format!(":{}", public.port_or_known_default().unwrap_or(443))];
        ports.iter().any(|port| {
            let host = public.host_str().unwrap_or_default();
            let signed = format!("{}://{host}{port}{path}{fields}", public.scheme());
            match is_sha256 {
                true => verify::<Hmac<sha2::Sha256>>(settings.secret.reveal(), &signed, &signature),
                false => {
                    verify::<Hmac<sha1::Sha1>>(settings.credentials().password, &signed, &signature)
                }
            }
        })
    }
}

fn verify<M: Mac + KeyInit>(key: &str, signed: &str, signature: &[u8]) -> bool {
    // Anyone can sign with an empty key.
    !key.is_empty()
        && M::new_from_slice(key.as_bytes())
            .is_ok_and(|mac| mac.chain_update(signed).verify_slice(signature).is_ok())
}
