//! Against a local server that keeps the app's documented contract.

use std::sync::{Arc, Mutex};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::ADA;
use super::mock::{Mock, Request};
use crate::database::{Database, execute};
use crate::process::{Server, outcome, token, until};
use crate::venue::{Venue, Visitor, form};

const HOOK: &str = "https://game.example.org/sms/android";

/// A run whose phone has these messages, each with its `state`.
struct Rig {
    venue: Venue,
    messages: Arc<Mutex<Vec<Value>>>,
    _mock: Mock,
}

/// It takes each text and then fails to say so. It sends a text
/// at once, unless that has the word "held" in it.
fn answer(messages: &mut Vec<Value>, request: Request) -> (u16, Value) {
    assert_eq!(request.authorization, "Basic dTpw");
    let mut message = serde_json::from_str::<Value>(&request.body).unwrap_or_default();
    let id = request.path.strip_prefix("/messages/").or(message["id"].as_str());
    let known = messages.iter_mut().find(|it| it["id"].as_str() == id);
    match (request.method.as_str(), known) {
        _ if request.path == "/webhooks" => {
            let events = ["received", "sent", "delivered", "failed"];
            (200, events.map(|it| json!({ "url": HOOK, "event": format!("sms:{it}") })).into())
        }
        ("POST", Some(_)) => (409, json!({})),
        ("POST", None) => {
            message["state"] =
                if request.body.contains("held") { "Pending" } else { "Sent" }.into();
            messages.push(message);
            (502, json!({}))
        }
        ("GET", Some(known)) => (200, known.clone()),
        ("DELETE", Some(known)) if known["state"] == "Pending" => {
            known["state"] = "Cancelled".into();
            (200, known.clone())
        }
        _ => (404, json!({})),
    }
}

impl Rig {
    fn new(database: &Database) -> Self {
        let messages = Arc::<Mutex<Vec<Value>>>::default();
        let shared = messages.clone();
        let mock = Mock::start(move |request| {
            let (status, body) = answer(&mut shared.lock().unwrap(), request);
            (status, body.to_string())
        });
        let settings = format!(
            "public_url = 'https://game.example.org'\n[gateway]\nkind = 'android'\nbase_url = '{}'\nfrom = '+447700900000'\n\
             user = 'u'\npassword = 'p'\nsecret = 'key'\nrate = 100\nretry_after = '20ms'\nconfirm_within = '1s'",
            mock.url
        );
        Self { venue: Venue::open(database, &settings), messages, _mock: mock }
    }

    fn post_signed(&self, key: &str, age: i64, event: &str, payload: Value) -> u16 {
        let body = json!({ "id": token(), "event": event, "deviceId": "d", "webhookId": "w", "payload": payload }).to_string();
        let stamp = (figurines::clock::machine_time().0 / 1_000 - age).to_string();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes())
            .unwrap()
            .chain_update(format!("{body}{stamp}"));
        let signature: String =
            mac.finalize().into_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        let headers = [("x-timestamp", &*stamp), ("x-signature", &signature)];
        self.venue
            .server
            .browser()
            .request("POST", "/sms/android", &headers, Some(body.as_bytes()))
            .status
    }

    #[track_caller]
    fn post(&self, event: &str, payload: Value) {
        assert_eq!(self.post_signed("key", 0, event, payload), 200);
    }

    fn join(&self) -> Visitor {
        let prove = |code: &str| self.post("sms:received", text(code, 0));
        let ada = self.venue.join_by(form(&token(), "Ada", ADA), ADA, prove);
        self.venue.awaits_as(&ada, "Welcome", "sent");
        ada
    }

    #[track_caller]
    fn nth_try(&self, words: &str, nth: usize) -> Value {
        until("a try", || {
            let messages = self.messages.lock().unwrap();
            messages.iter().filter(|it| it.to_string().contains(words)).nth(nth).cloned()
        })
    }
}

/// Its id is a short hash, which other texts may have too.
fn text(words: &str, hours_ago: i64) -> Value {
    let at = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(hours_ago);
    json!({ "sender": "07400 123451", "message": words, "messageId": "1f", "receivedAt": at.to_string() })
}

#[test]
fn a_phone_and_its_sim_carry_a_game() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    let post = |key, age| rig.post_signed(key, age, "sms:received", text("update", 0));
    assert_eq!([post("other", 0), post("key", 400), post("key", 200)], [403, 403, 200]);

    let faults =
        ["RESULT_ERROR_NO_SERVICE", "RESULT_RIL_SMS_SEND_FAIL_RETRY", "RESULT_MODEM_ERROR"];
    for (nth, reason) in faults.iter().enumerate() {
        rig.post(
            "sms:failed",
            json!({ "messageId": rig.nth_try("Welcome", nth)["id"], "reason": reason }),
        );
    }
    let welcome = rig.nth_try("Welcome", faults.len());
    assert!(welcome["id"].as_str().unwrap().len() <= 36 && welcome["phoneNumbers"] == json!([ADA]));
    assert!(welcome["textMessage"]["text"].as_str().unwrap().contains("Welcome"));
    for event in ["sms:delivered", "sms:sent", "sms:failed"] {
        rig.post(event, json!({ "messageId": welcome["id"], "reason": "late" }));
    }
    assert_eq!(rig.venue.awaits(&ada, "Welcome")["delivery"], "delivered");
    let (is_well, said) = outcome(&mut database.command("doctor"));
    assert!(is_well && said.matches(HOOK).count() == 4, "{said}");
}

#[test]
fn a_text_on_the_phone_is_not_yet_sent_and_stop_takes_it_back() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.venue.write(&ada, "held");
    assert!(rig.nth_try("held", 0)["ttl"].as_u64().unwrap() <= 3_600);
    rig.venue.awaits_trouble("do not leave its queue");
    assert_eq!(rig.venue.awaits(&ada, "held")["delivery"], "sending");
    rig.post("sms:received", text("STOP", 0));
    rig.venue.awaits_as(&ada, "held", "expired");
    assert_eq!(rig.nth_try("held", 0)["state"], "Cancelled");
}

#[tokio::test]
async fn a_text_from_staff_that_lapses_on_the_phone_is_sent_again() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    rig.venue.write(&ada, "held");
    rig.venue.awaits_trouble("do not leave its queue");
    let settings = std::fs::read_to_string(database.folder.path().join("figurines.toml")).unwrap();
    drop(rig.venue);
    let lapse = "UPDATE outbox SET queued_until = 1 WHERE status = 'sending'";
    execute(&database.open().await.unwrap(), lapse).await;
    let _server = Server::again(&database, &settings);
    until("a second try", || {
        let messages = rig.messages.lock().unwrap();
        let states =
            messages.iter().filter(|it| it.to_string().contains("held")).map(|it| &it["state"]);
        states.eq(["Cancelled", "Pending"].iter()).then_some(())
    });
}

#[test]
fn a_text_that_comes_twice_is_played_once_and_a_stale_one_not_at_all() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let ada = rig.join();
    let twice = text("say once", 0);
    for payload in [twice.clone(), twice, text("go mill", 30)] {
        rig.post("sms:received", payload);
    }
    rig.venue.awaits(&ada, "took hours to reach");
    let story = rig.venue.operator.get("/player/texts?player=1").to_string();
    assert_eq!((story.matches("say once").count(), story.contains("You set off")), (1, false));
}
