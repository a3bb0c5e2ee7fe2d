//! Twilio's Programmable Messaging.

mod account;
mod errors;
mod messages;

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use errors::meaning;
use figurines_core::parser::Preference;
use figurines_core::time::WallTime;
use hmac::{Hmac, KeyInit, Mac};
use url::form_urlencoded;

use super::wire::{self, Wire};
use super::{Finding, Gateway, Heard, Hook, Inbox, Incoming, Outcome, Parcel, Unheard};
use crate::store::Reference;

const USUAL_URL: &str = "https://api.twilio.com";
/// By default, Twilio does not try again after a slow answer or a 5xx.
const RETRIES: &str = "#rc=3&rp=ct,rt,5xx";

pub struct Twilio(pub Wire);

impl Gateway for Twilio {
    fn send(&self, Parcel { reference, to, words, valid_for }: &Parcel) -> Outcome {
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
        let request = self
            .0
            .agent
            .post(self.account("/Messages.json"))
            .header("authorization", self.0.basic_auth());
        let reply = match wire::reply(request.send_form(form)) {
            Ok(reply) => reply,
            Err(outcome) => return outcome,
        };
        let code = serde_json::from_str::<serde_json::Value>(&reply.body)
            .ok()
            .and_then(|it| it["code"].as_u64());
        code.filter(|_| (400..500).contains(&reply.status)).map_or_else(|| reply.outcome(), meaning)
    }

    fn enquire(&self, parcel: &Parcel, attempted_at: WallTime) -> Finding {
        self.look_for(parcel, attempted_at).unwrap_or(Finding::CannotSay)
    }

    fn inbox(&self) -> Option<&dyn Inbox> {
        Some(self)
    }

    fn hear(&self, hook: &Hook<'_>) -> Result<Heard, Unheard> {
        let fields: BTreeSet<_> = form_urlencoded::parse(hook.body).collect();
        let signed: String = fields.iter().flat_map(|(name, value)| [&**name, &**value]).collect();
        if !self.is_signed(hook, &signed) {
            return Err(Unheard::Unsigned);
        }
        let field = |name| {
            fields
                .iter()
                .find(|it| it.0 == name)
                .map(|it| it.1.to_string())
                .ok_or(Unheard::Incomplete(name))
        };
        let mut query = form_urlencoded::parse(hook.uri.query().unwrap_or_default().as_bytes());
        let Some((_, reference)) = query.find(|it| it.0 == "text") else {
            let preference = match field("OptOutType").as_deref() {
                Ok("STOP") => Some(Preference::Stop),
                Ok("START") => Some(Preference::Start),
                _ => None,
            };
            return Ok(Heard::Text(Incoming {
                id: field("MessageSid")?,
                from: field("From")?,
                words: field("Body")?,
                sent: None,
                preference,
            }));
        };
        let code = field("ErrorCode").ok().and_then(|it| it.parse().ok());
        let outcome = errors::of_status(&field("MessageStatus")?, code);
        Ok(Reference::read(&reference).map_or(Heard::Nothing, |it| Heard::Report(it, outcome)))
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
        self.0.url(
            USUAL_URL,
            &format!("/2010-04-01/Accounts/{}{rest}", self.0.settings.credentials().user),
        )
    }

    /// It signs the public address, which a proxy hides, and may or may not count the port.
    fn is_signed(&self, hook: &Hook<'_>, fields: &str) -> bool {
        let (Ok(public), Some(Ok(signature))) = (
            url::Url::parse(&self.0.public_url),
            hook.header("x-twilio-signature").map(|it| BASE64_STANDARD.decode(it)),
        ) else {
            return false;
        };
        let (settings, path) =
            (&self.0.settings, hook.uri.path_and_query().map_or("", |it| it.as_str()));
        let is_sha256 = hook
            .header("x-twilio-webhooks-signature-settings")
            .is_some_and(|it| it.contains("HMAC_SHA256"));
        let ports = [String::new(), format!(":{}", public.port_or_known_default().unwrap_or(443))];
        ports.iter().any(|port| {
            let signed = format!(
                "{}://{}{port}{path}{fields}",
                public.scheme(),
                public.host_str().unwrap_or_default()
            );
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
