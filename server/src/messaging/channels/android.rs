//! SMS Gateway for Android: one phone and its SIM.

use figurines_core::time::WallTime;
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{self, GatewayClient};
use super::{
    Finding, Gateway, Heard, Incoming, Reference, SendRequest, SendResult, Unheard, Webhook,
};
use crate::secrets;

const USUAL_URL: &str = "https://api.sms-gate.app/3rdparty/v1";
const LEEWAY_SECONDS: u64 = 300;
const EVENTS: [&str; 4] = ["received", "sent", "delivered", "failed"];
/// The rest wait on disk, where STOP and the order of sending still have their say.
const MOST_ON_THE_PHONE: usize = 8;
/// Parts of the app's names for faults that pass: no signal, a call, a throttle, a busy modem.
const PASSING: [&str; 15] = [
    "NO_SERVICE",
    "RADIO_OFF",
    "RADIO_NOT_AVAILABLE",
    "LIMIT_EXCEEDED",
    "RATE_LIMITED",
    "NETWORK_ERR",
    "NETWORK_NOT_READY",
    "MODEM_ERR",
    "NO_RESOURCES",
    "NO_MEMORY",
    "RETRY",
    "DUE_TO_CALL",
    "SMS_AND_CALL",
    "DURING_EMERGENCY",
    "TTL expired",
];

pub struct Android(pub GatewayClient);

#[derive(Deserialize)]
struct Message {
    state: State,
    #[serde(default)]
    recipients: Vec<Recipient>,
}

#[derive(Deserialize)]
enum State {
    Pending,
    Processed,
    Cancelling,
    Cancelled,
    Sent,
    Delivered,
    Failed,
}

#[derive(Deserialize)]
struct Recipient {
    error: Option<String>,
}

#[derive(Deserialize)]
struct Registered {
    url: String,
    event: String,
}

impl Gateway for Android {
    fn send(&self, SendRequest { reference, to, words, valid_for }: &SendRequest) -> SendResult {
        let ttl = (valid_for.millis() / 1_000).max(5);
        let message = json!({
            "id": reference.to_string(),
            "textMessage": { "text": words },
            "phoneNumbers": [to.reveal()],
            "ttl": ttl,
        });
        let request = self.0.signed(self.0.agent.post(self.0.url(USUAL_URL, "/messages")));
        let outcome = match client::reply(request.send_json(message)) {
            Ok(reply) if reply.status == 409 => SendResult::Accepted,
            Ok(reply) => reply.outcome(),
            Err(outcome) => outcome,
        };
        match outcome {
            // The phone may have it, and can be asked.
            SendResult::Accepted | SendResult::Unknown(_) => SendResult::Queued,
            outcome => outcome,
        }
    }

    fn enquire(&self, request: &SendRequest, _: WallTime) -> Finding {
        let Ok(reply) = self.0.get(&self.message(request.reference)) else {
            return Finding::CannotSay;
        };
        let Ok(Message { state, recipients }) = serde_json::from_str(&reply.body) else {
            return if reply.status == 404 { Finding::NeverHad } else { Finding::CannotSay };
        };
        Finding::Has(match state {
            State::Pending | State::Processed | State::Cancelling => SendResult::Queued,
            State::Sent => SendResult::Accepted,
            State::Delivered => SendResult::Delivered,
            State::Cancelled => SendResult::Refused("it was cancelled at the gateway".into()),
            State::Failed => failure(recipients.into_iter().find_map(|it| it.error)),
        })
    }

    /// The cloud answers `Cancelling`, and then tells the phone.
    fn recall(&self, reference: Reference) -> bool {
        let request = self.0.signed(self.0.agent.delete(self.message(reference)));
        client::reply(request.call()).is_ok_and(|it| it.outcome() == SendResult::Accepted)
    }

    fn most_at_once(&self) -> usize {
        MOST_ON_THE_PHONE
    }

    fn hear(&self, webhook: &Webhook<'_>) -> Result<Heard, Unheard> {
        self.is_signed(webhook).filter(|&it| it).ok_or(Unheard::Unsigned)?;
        let event: Value = serde_json::from_slice(webhook.body).unwrap_or_default();
        let field = |within: &Value, name| {
            within[name].as_str().map(str::to_owned).ok_or(Unheard::Incomplete(name))
        };
        let payload = &event["payload"];
        let outcome = match &*field(&event, "event")? {
            "sms:received" => {
                let from = field(payload, "phoneNumber");
                let received_at = field(payload, "receivedAt").ok();
                let sent = received_at.and_then(|it| it.parse::<jiff::Timestamp>().ok());
                let sent = sent.map(WallTime::from);
                // One text can come as two webhooks, and its own id is only a short hash.
                let hash = field(payload, "messageId").ok();
                let own_id = hash.zip(sent).map(|(id, at)| format!("{id}@{}", at.0));
                return Ok(Heard::Text(Incoming {
                    id: own_id.map_or_else(|| field(&event, "id"), Ok)?,
                    from: field(payload, "sender").or(from)?,
                    words: field(payload, "message")?,
                    sent,
                    preference: None,
                }));
            }
            "sms:sent" => SendResult::Accepted,
            "sms:delivered" => SendResult::Delivered,
            "sms:failed" => failure(field(payload, "reason").ok()),
            _ => return Ok(Heard::Nothing),
        };
        Ok(Heard::report(&field(payload, "messageId")?, outcome))
    }

    fn check(&self) -> anyhow::Result<()> {
        self.0.get(&self.webhooks()).map_or_else(|it| it, |it| it.outcome()).into_result()
    }

    fn check_webhooks(&self) -> Option<anyhow::Result<()>> {
        let ours = format!("{}/sms/android", self.0.public_url);
        let listed = self.0.fetch(&self.webhooks());
        Some(listed.and_then(|webhooks: Vec<Registered>| {
            let has =
                |event: &String| webhooks.iter().any(|it| it.url == ours && it.event == *event);
            let events = EVENTS.iter().map(|it| format!("sms:{it}"));
            let missing = Vec::from_iter(events.filter(|it| !has(it)));
            anyhow::ensure!(missing.is_empty(), "none is registered for {}", missing.join(", "));
            Ok(())
        }))
    }

    fn instructions(&self) -> String {
        let commands = EVENTS.map(|event| {
            let webhook = json!({
                "id": format!("figurines-{event}"),
                "url": format!("{}/sms/android", self.0.public_url),
                "event": format!("sms:{event}"),
            });
            format!(
                "\n  curl -u {} --json '{webhook}' {}",
                self.0.settings.credentials().user,
                self.webhooks()
            )
        });
        format!("Register these four webhooks, once:{}", commands.concat())
    }
}

fn failure(reason: Option<String>) -> SendResult {
    let why = reason.unwrap_or("the phone could not send it".into());
    // In a carrier's report, these codes are for faults that pass (3GPP TS 23.040, TP-Status).
    let code = why
        .strip_prefix("Delivery result")
        .and_then(|it| it.rsplit(' ').next()?.parse::<u8>().ok());
    match why {
        why if PASSING.iter().any(|it| why.contains(it)) => SendResult::Later(why),
        why if why.contains("GENERIC_FAILURE") || matches!(code, Some(96..=127)) => {
            SendResult::Missed(why)
        }
        why => SendResult::Refused(why),
    }
}

impl Android {
    fn message(&self, reference: Reference) -> String {
        self.0.url(USUAL_URL, &format!("/messages/{reference}"))
    }

    fn webhooks(&self) -> String {
        self.0.url(USUAL_URL, "/webhooks")
    }

    fn is_signed(&self, webhook: &Webhook<'_>) -> Option<bool> {
        let stamp = webhook.header("x-timestamp")?;
        let key = self.0.settings.secret.reveal().as_bytes();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(key).ok()?;
        let right = mac.chain_update(webhook.body).chain_update(stamp).finalize().into_bytes();
        let is_fresh = stamp.parse::<i64>().ok()?.abs_diff(webhook.now.0 / 1_000) <= LEEWAY_SECONDS;
        Some(is_fresh && secrets::is_same(webhook.header("x-signature")?, &hex::encode(right)))
    }
}
