//! SMS Gateway for Android: one phone and its SIM.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::wire::{self, Wire};
use super::{Gateway, Heard, Hook, Outcome, Parcel, Unheard};
use crate::store::Reference;

const USUAL_URL: &str = "https://api.sms-gate.app/3rdparty/v1";
const LEEWAY_SECONDS: u64 = 300;
/// Android's words for a phone that is throttled, or has no signal.
const PASSING: [&str; 3] = ["LIMIT_EXCEEDED", "NO_SERVICE", "RADIO_OFF"];

pub struct Android(pub Wire);

impl Gateway for Android {
    fn send(&self, Parcel { reference, to, words }: &Parcel) -> Outcome {
        let ttl = (self.0.settings.stale_after.millis() / 1_000).max(5);
        let message = json!({ "id": reference.to_string(), "textMessage": { "text": words }, "phoneNumbers": [to.reveal()], "ttl": ttl });
        let request = self
            .0
            .agent
            .post(self.0.url(USUAL_URL, "/messages"))
            .header("authorization", self.0.basic_auth());
        // It knows a repeat by its id, so trying again is always safe.
        match wire::reply(request.send_json(message)).map_or_else(
            |it| it,
            |it| if it.status == 409 { Outcome::Accepted } else { it.outcome() },
        ) {
            Outcome::Unknown(why) => Outcome::Later(why),
            outcome => outcome,
        }
    }

    fn hear(&self, hook: &Hook<'_>) -> Result<Heard, Unheard> {
        self.is_signed(hook).filter(|&it| it).ok_or(Unheard::Unsigned)?;
        let event: Value = serde_json::from_slice(hook.body).unwrap_or_default();
        let field = |within: &Value, name| {
            within[name].as_str().map(str::to_owned).ok_or(Unheard::Incomplete(name))
        };
        let payload = &event["payload"];
        let outcome = match &*field(&event, "event")? {
            "sms:received" => {
                let from = field(payload, "phoneNumber");
                return Ok(Heard::Text {
                    id: field(&event, "id")?,
                    from: field(payload, "sender").or(from)?,
                    words: field(payload, "message")?,
                });
            }
            "sms:sent" => Outcome::Accepted,
            "sms:delivered" => Outcome::Delivered,
            "sms:failed" => {
                let why = field(payload, "reason").unwrap_or("the phone could not send it".into());
                let is_passing = PASSING.iter().any(|it| why.contains(it));
                if is_passing { Outcome::Later(why) } else { Outcome::Refused(why) }
            }
            _ => return Ok(Heard::Nothing),
        };
        Ok(Reference::read(&field(payload, "messageId")?)
            .map_or(Heard::Nothing, |it| Heard::Report(it, outcome)))
    }

    fn check(&self) -> anyhow::Result<()> {
        let request = self
            .0
            .agent
            .get(self.0.url(USUAL_URL, "/webhooks"))
            .header("authorization", self.0.basic_auth());
        wire::ensure_accepted(wire::reply(request.call()).map_or_else(|it| it, |it| it.outcome()))
    }

    fn instructions(&self) -> String {
        let commands = ["received", "sent", "delivered", "failed"].map(|event| {
            let webhook = json!({ "id": format!("figurines-{event}"), "url": format!("{}/sms/android", self.0.public_url), "event": format!("sms:{event}") });
            format!("\n  curl -u {} --json '{webhook}' {}", self.0.settings.credentials().user, self.0.url(USUAL_URL, "/webhooks"))
        });
        format!("Register these four webhooks, once:{}", commands.concat())
    }
}

impl Android {
    fn is_signed(&self, hook: &Hook<'_>) -> Option<bool> {
        let stamp = hook.header("x-timestamp")?;
        let mac = Hmac::<sha2::Sha256>::new_from_slice(self.0.settings.secret.reveal().as_bytes())
            .ok()?;
        let right = crate::secrets::hex(
            &mac.chain_update(hook.body).chain_update(stamp).finalize().into_bytes(),
        );
        Some(
            stamp.parse::<i64>().ok()?.abs_diff(hook.now.0 / 1_000) <= LEEWAY_SECONDS
                && wire::is_same(hook.header("x-signature")?, &right),
        )
    }
}
