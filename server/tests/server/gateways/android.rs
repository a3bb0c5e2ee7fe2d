//! Against a local server that keeps the app's documented contract.

use std::sync::{Arc, Mutex};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::ADA;
use super::mock::Mock;
use crate::database::Database;
use crate::process::{outcome, token, until};
use crate::venue::{Venue, form};

#[test]
fn a_phone_and_its_sim_carry_a_game() {
    let messages = Arc::<Mutex<Vec<Value>>>::default();
    let taken = messages.clone();
    // It takes each text and then fails to say so, and knows the repeat by its id.
    let mock = Mock::start(move |request| {
        assert_eq!(request.authorization, "Basic dTpw");
        let (mut taken, message) = (
            taken.lock().unwrap(),
            serde_json::from_str::<Value>(&request.body).unwrap_or_default(),
        );
        let status = match &*request.path {
            "/webhooks" => 200,
            "/messages" if taken.iter().any(|it| it["id"] == message["id"]) => 409,
            "/messages" => {
                taken.push(message);
                502
            }
            _ => 404,
        };
        (status, "{}".into())
    });
    let database = Database::sqlite();
    let gateway = format!(
        "kind = 'android'\nbase_url = '{}'\nfrom = '+447700900000'\nuser = 'u'\npassword = 'p'\nsecret = 'key'\nrate = 100\nretry_after = '20ms'",
        mock.url
    );
    let venue = Venue::open(
        &database,
        &format!("public_url = 'https://game.example.org'\n[gateway]\n{gateway}"),
    );
    let post = |key: &str, age: i64, id: &str, event: &str, payload: Value| {
        let body = json!({ "id": id, "event": event, "deviceId": "d", "webhookId": "w", "payload": payload }).to_string();
        let stamp = (figurines::clock::machine_time().0 / 1_000 - age).to_string();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes())
            .unwrap()
            .chain_update(format!("{body}{stamp}"));
        let signature: String =
            mac.finalize().into_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        venue
            .server
            .browser()
            .request(
                "POST",
                "/sms/android",
                &[("x-timestamp", &stamp), ("x-signature", &signature)],
                Some(body.as_bytes()),
            )
            .status
    };
    let text = |key, age, id, words: &str| {
        post(
            key,
            age,
            id,
            "sms:received",
            json!({ "sender": "07400 123451", "message": words, "messageId": "1f" }),
        )
    };
    let ada = venue.join_by(form(&token(), "Ada", ADA), ADA, |code| {
        assert_eq!(text("key", 0, "a", code), 200);
    });
    assert_eq!(
        [text("other", 0, "b", "say forged"), text("key", 400, "b", "say stale")],
        [403, 403]
    );
    assert_eq!(["c", "c", "d"].map(|id| text("key", 200, id, "update")), [200; 3]);
    venue.awaits_as(&ada, "Welcome", "sent");
    let welcomes = || {
        let messages = messages.lock().unwrap().clone().into_iter();
        Vec::from_iter(messages.filter(|it| it.to_string().contains("Welcome")))
    };
    let no_signal =
        json!({ "messageId": welcomes()[0]["id"], "reason": "RESULT_ERROR_NO_SERVICE" });
    assert_eq!(post("key", 0, "e", "sms:failed", no_signal), 200);
    let welcome = until("another try", || welcomes().into_iter().nth(1));
    assert!(welcome["id"].as_str().unwrap().len() <= 36 && welcome["phoneNumbers"] == json!([ADA]));
    assert!(welcome["textMessage"]["text"].as_str().unwrap().contains("Welcome"));
    for event in ["sms:delivered", "sms:sent", "sms:failed"] {
        assert_eq!(
            post("key", 0, event, event, json!({ "messageId": welcome["id"], "reason": "late" })),
            200
        );
    }
    assert_eq!(venue.awaits(&ada, "Welcome")["delivery"], "delivered");
    let story = venue.operator.get(&format!("/player/texts?player={}", ada.player));
    assert_eq!(story.as_array().unwrap().iter().filter(|it| it["direction"] == "in").count(), 2);
    let (is_well, said) = outcome(&mut database.command("doctor"));
    assert!(is_well && said.matches("https://game.example.org/sms/android").count() == 4, "{said}");
}
