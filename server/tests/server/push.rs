//! Notifications, against a push service that checks and decrypts as a real one and its browser do.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine as _};
use serde_json::{Value, json};
use web_push_native::p256::SecretKey;
use web_push_native::p256::ecdsa::signature::Verifier;
use web_push_native::p256::ecdsa::{Signature, VerifyingKey};

use crate::database::{Database, strings};
use crate::gateways::mock::Mock;
use crate::gateways::rig::Rig;
use crate::live::OpenPage;
use crate::process::{Browser, Server, outcome, token, until};
use crate::venue::{Venue, Visitor, form};

on_both_databases!(notifications_take_the_place_of_texts_until_they_are_gone);

// The browser in section 5 of RFC 8291.
const PUBLIC: &str =
    "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
const PRIVATE: &str = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94";
const AUTH: &str = "BTBZMqHH6r4Tts7J_aSIgg";

fn decrypted(body: Vec<u8>) -> String {
    let key = SecretKey::from_slice(&BASE64.decode(PRIVATE).unwrap()).unwrap();
    let auth = <[u8; 16]>::try_from(BASE64.decode(AUTH).unwrap()).unwrap();
    assert_eq!(body[16..21], [0, 0, 16, 0, 65], "one record of up to 4,096 bytes, and a whole key");
    String::from_utf8(web_push_native::decrypt(body, &key, &auth.into()).unwrap()).unwrap()
}

#[test]
fn the_mock_reads_the_example_in_rfc_8291() {
    let example = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6Tlz\
                   AC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
    assert_eq!(
        decrypted(BASE64.decode(example).unwrap()),
        "When I grow up, I want to be a watermelon"
    );
}

#[derive(Clone)]
struct Pushed {
    path: String,
    key: String,
    claims: Value,
    ttl: u64,
    notification: Value,
    at: Instant,
}

/// A status, and a header to go with it.
type Answer = (u16, &'static str, String);

struct Service {
    mock: Mock,
    pushed: Arc<Mutex<Vec<Pushed>>>,
    answers: Arc<Mutex<VecDeque<Answer>>>,
}

impl Service {
    fn start() -> Self {
        let (pushed, answers) = <(Arc<Mutex<Vec<_>>>, Arc<Mutex<VecDeque<Answer>>>)>::default();
        let shared = (pushed.clone(), answers.clone());
        let router =
            axum::Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: Bytes| {
                let header = |name: &str| headers[name].to_str().unwrap();
                assert!(header("content-encoding") == "aes128gcm" && body.len() <= 4_096);
                let (jwt, key) = header("authorization")
                    .strip_prefix("vapid t=")
                    .unwrap()
                    .split_once(", k=")
                    .unwrap();
                let (signed, signature) = jwt.rsplit_once('.').unwrap();
                let signature = Signature::from_slice(&BASE64.decode(signature).unwrap()).unwrap();
                let signer = VerifyingKey::from_sec1_bytes(&BASE64.decode(key).unwrap()).unwrap();
                signer.verify(signed.as_bytes(), &signature).unwrap();
                shared.0.lock().unwrap().push(Pushed {
                    path: uri.path().into(),
                    key: key.into(),
                    claims: serde_json::from_slice(
                        &BASE64.decode(signed.split_once('.').unwrap().1).unwrap(),
                    )
                    .unwrap(),
                    ttl: header("ttl").parse().unwrap(),
                    notification: serde_json::from_str(&decrypted(body.into())).unwrap(),
                    at: Instant::now(),
                });
                let (status, name, value) =
                    shared.1.lock().unwrap().pop_front().unwrap_or(plain(201));
                (StatusCode::from_u16(status).unwrap(), [(name, value)])
            });
        Self { mock: Mock::serving(router), pushed, answers }
    }

    fn setting(&self) -> String {
        format!("[push]\nservices = ['{}']", self.mock.url)
    }

    fn subscribe(&self, browser: &Browser, path: &str) {
        browser.ok("/play/subscription", subscription(&format!("{}{path}", self.mock.url)));
    }

    fn with(&self, words: &str) -> Vec<Pushed> {
        let has_them = |it: &&Pushed| it.notification["body"].as_str().unwrap().contains(words);
        self.pushed.lock().unwrap().iter().filter(has_them).cloned().collect()
    }

    /// Has staff write, and the service give these answers first. Gives all of its requests.
    fn answer(&self, venue: &Venue, to: &Visitor, words: &str, answers: &[Answer]) -> Vec<Pushed> {
        self.answers.lock().unwrap().extend(answers.iter().cloned());
        venue.write(to, words);
        let start = &words[..words.len().min(20)];
        venue.awaits_as(to, start, "shown");
        self.with(start)
    }
}

fn plain(status: u16) -> Answer {
    (status, "x-nothing", String::new())
}

fn subscription(endpoint: &str) -> Value {
    json!({ "subscription": { "endpoint": endpoint, "expirationTime": null, "keys": { "p256dh": PUBLIC, "auth": AUTH } } })
}

/// A run with no gateway at all, and a player who has turned notifications on.
fn web_only(database: &Database, service: &Service) -> (Venue, Visitor, Browser) {
    let venue = Venue::of(Server::with(database, &service.setting()));
    let ada = join_on_the_web(&venue, "Ada");
    let browser = venue.signed_in(&ada);
    service.subscribe(&browser, "/ada");
    (venue, ada, browser)
}

fn join_on_the_web(venue: &Venue, name: &str) -> Visitor {
    let form = form(&token(), name, "");
    venue.operator.ok("/sign-ups", form.clone());
    let approval = json!({ "id": venue.needs("sign_up")[0]["sign_up"], "registration": form["entry"]["registration"] });
    let player = venue.operator.ok("/sign-ups/approve", approval)["player"].as_u64().unwrap();
    let visitor = Visitor { key: String::new(), number: "", player };
    venue.awaits_as(&visitor, "Welcome", "shown");
    visitor
}

async fn notifications_take_the_place_of_texts_until_they_are_gone(database: Database) {
    let service = Service::start();
    let rig = Rig::with(&database, &service.setting());
    let (venue, ada) = (&rig.venue, rig.join());
    let browser = venue.signed_in(&ada);
    let readers = || venue.admin.get("/traffic")["bill"]["readers"].clone();
    service.subscribe(&browser, "/ada");
    until("the game to know", || (readers() == json!([0, 0, 1])).then_some(()));
    let spent = venue.server.metric("segments_spent");

    let [pushed] = &service.answer(venue, &ada, "Mind the tide, Zoë.", &[])[..] else {
        panic!("not pushed once")
    };
    let line = venue.awaits(&ada, "Mind the tide");
    let id: u64 = line["id"].as_str().unwrap().parse().unwrap();
    assert_eq!(
        pushed.notification,
        json!({ "title": "Quickstep", "body": line["text"], "line": id })
    );
    assert_eq!(
        (&pushed.path[..], pushed.ttl, &line["reason"]),
        ("/ada", 3_600, &json!("with a notification"))
    );
    assert_eq!(browser.get("/play/now")["push_key"], pushed.key);
    assert_eq!(
        [&pushed.claims["aud"], &pushed.claims["sub"]],
        [&service.mock.url, "https://game.example.org"]
    );
    let lasts = pushed.claims["exp"].as_i64().unwrap() - jiff::Timestamp::now().as_second();
    assert!((3_600..24 * 3_600).contains(&lasts));
    assert_eq!(
        (rig.sent("Mind the tide").len(), venue.server.metric("segments_spent")),
        (0, spent)
    );

    // A service that wants a long rest is not waited for, and has the next text all the same.
    service.answers.lock().unwrap().push_back((429, "retry-after", "600".into()));
    venue.write(&ada, "No time to lose.");
    venue.awaits_as(&ada, "No time to lose.", "sent");
    venue.awaits_trouble("A push service is busy");
    assert_eq!(service.answer(venue, &ada, "By push again.", &[]).len(), 1);

    for status in [404, 410, 403] {
        service.subscribe(&browser, "/again");
        service.answers.lock().unwrap().push_back(plain(status));
        until("the game to know", || (readers() == json!([0, 0, 1])).then_some(()));
        for words in [format!("Gone {status}."), format!("After {status}.")] {
            venue.write(&ada, &words);
            venue.awaits_as(&ada, &words, "sent");
            assert_eq!(rig.sent(&words).len(), 1);
        }
        assert!(service.with(&format!("After {status}")).is_empty());
        assert_eq!(browser.get("/play/now")["is_notified"], false);
        until("the game to know", || (readers() == json!([1, 0, 0])).then_some(()));
    }

    // Someone who wants no texts gets none in place of notifications.
    browser.ok("/play/deeds", json!({ "id": token(), "wish": { "channel": "web" } }));
    service.subscribe(&browser, "/last");
    until("the game to know", || (readers() == json!([0, 0, 1])).then_some(()));
    assert_eq!(service.answer(venue, &ada, "Only here.", &[plain(410)]).len(), 1);
    assert!(rig.sent("Only here.").is_empty());
}

#[test]
fn a_services_answers_are_honoured() {
    let (database, service) = (Database::sqlite(), Service::start());
    let (venue, ada, browser) = web_only(&database, &service);
    let answer = |words: &str, answers: &[Answer]| service.answer(&venue, &ada, words, answers);

    let tries = answer("Slow down.", &[(429, "retry-after", "2".into())]);
    assert!(tries.len() == 2 && tries[1].at - tries[0].at >= Duration::from_secs(2));
    let date = httpdate::fmt_http_date(std::time::SystemTime::now() + Duration::from_secs(3));
    let tries = answer("Not before then.", &[(503, "retry-after", date)]);
    assert!(tries.len() == 2 && tries[1].at - tries[0].at >= Duration::from_secs(1));
    assert_eq!(answer("Out of order.", &[plain(500), plain(502)]).len(), 3);

    let long = format!("A long one, all told. {}", "海".repeat(120));
    let lengths = answer(&long, &[plain(413)])
        .into_iter()
        .map(|it| it.notification["body"].as_str().unwrap().len());
    assert!(
        matches!(Vec::from_iter(lengths)[..], [whole, cut] if whole == long.len() && cut <= 203)
    );

    let elsewhere = (307, "location", format!("{}/elsewhere", service.mock.url));
    assert_eq!(
        Vec::from_iter(answer("Stay here.", &[elsewhere]).into_iter().map(|it| it.path)),
        ["/ada"]
    );
    venue.awaits_trouble("refused a notification (307)");
    assert_eq!(browser.get("/play/now")["is_notified"], true);
}

#[test]
fn a_subscription_is_taken_only_for_a_known_service_and_with_sound_keys() {
    let (database, service) = (Database::sqlite(), Service::start());
    let (_venue, _, browser) = web_only(&database, &service);
    let refusal = |body| browser.post("/play/subscription", body).refusal();
    let unlisted = Service::start();
    let words =
        "422 subscription This browser's push service is not one that this server sends to.";
    assert_eq!(refusal(subscription(&unlisted.mock.url)), words);
    assert!(
        refusal(subscription(&format!("{}/{}", service.mock.url, "a".repeat(2_000))))
            .contains("up to 2000 bytes")
    );
    for key in ["p256dh", "auth"] {
        let mut body = subscription(&service.mock.url);
        body["subscription"]["keys"][key] = json!("AAAA");
        assert!(refusal(body).contains("a P-256 key and a secret of 16 bytes"));
    }
}

#[test]
fn nobody_is_notified_of_a_reply_that_they_are_looking_at_or_while_they_rest() {
    let (database, service) = (Database::sqlite(), Service::start());
    let (venue, ada, browser) = web_only(&database, &service);
    let bo = join_on_the_web(&venue, "Bo");
    let play = |browser: &Browser, text| {
        browser.ok("/play/deeds", json!({ "id": token(), "wish": { "text": text } }))
    };
    let _page = OpenPage::of(&venue, &browser, "story");
    play(&browser, "rest 2");
    venue.awaits_as(&ada, "rest", "shown");
    play(&venue.signed_in(&bo), "say wake up");
    venue.awaits(&bo, "hear");
    // Staff reach a sleeper, as they would by text, and each player's texts keep their order.
    service.answer(&venue, &ada, "From staff.", &[]);
    assert!(service.with("rest").is_empty() && service.with("wake up").is_empty());
}

#[tokio::test]
async fn a_browser_is_notified_only_while_its_player_is_signed_in_there() {
    let (database, service) = (Database::sqlite(), Service::start());
    let (venue, ada, browser) = web_only(&database, &service);
    let bo = join_on_the_web(&venue, "Bo");
    let pushes = |words| service.answer(&venue, &ada, words, &[]).len();
    let scan = |visitor: &Visitor| {
        let card = venue.operator.page(&format!("/cards?player={}", visitor.player)).text;
        browser.page(card[card.find("/play/enter/").unwrap()..].split('"').next().unwrap());
    };
    scan(&ada);
    assert_eq!(pushes("Her card again."), 1);
    scan(&bo);
    assert_eq!(pushes("Bo has her phone."), 0);

    scan(&ada);
    service.subscribe(&browser, "/ada");
    browser.ok("/play/session/end", json!({}));
    assert_eq!(pushes("Signed out."), 0);

    service.subscribe(&venue.signed_in(&ada), "/lost");
    venue.operator.ok("/player/card/cancel", json!({ "player": ada.player }));
    assert_eq!(pushes("Card cancelled."), 0);

    for nth in 0..7 {
        service.subscribe(&venue.signed_in(&ada), &format!("/{nth}"));
    }
    assert_eq!(pushes("Five at most."), 5);
    venue.signed_in(&ada).ok("/play/deeds", json!({ "id": token(), "wish": "erase" }));
    assert!(
        strings(&database.open().await.unwrap(), "SELECT endpoint FROM subscriptions")
            .await
            .is_empty()
    );
}

#[test]
fn the_key_and_the_subscriptions_come_back_with_a_backup() {
    let (database, service) = (Database::sqlite(), Service::start());
    let (venue, ada, browser) = web_only(&database, &service);
    let key = browser.get("/play/now")["push_key"].clone();
    let file = database.folder.path().join("kept.db");
    assert!(outcome(database.command("backup").arg(&file)).0);
    drop(venue);

    let (old, database) = (database, Database::sqlite());
    std::fs::copy(
        old.folder.path().join("ledger.json"),
        database.folder.path().join("ledger.json"),
    )
    .unwrap();
    let (is_restored, words) = outcome(database.command("restore").arg(&file));
    assert!(is_restored, "{words}");
    let server = Server::again(&database, &service.setting());
    let venue = Venue { admin: server.sign_in("Root"), operator: server.sign_in("Olive"), server };
    assert_eq!(key, service.answer(&venue, &ada, "Back again.", &[])[0].key);
}
