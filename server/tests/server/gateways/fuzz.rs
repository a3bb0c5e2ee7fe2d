//! Whatever a gateway sends, on damaged samples here and under libFuzzer in `./x fuzz`.

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, HeaderName, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines::address::Address;
use figurines::messaging::channels::{
    self, Gateway, Heard, Reference, SendRequest, SendResult, Unheard, Webhook,
};
use figurines::settings::Settings;
use figurines_core::time::{Span, WallTime};
use figurines_fuzz::check;
use hmac::{Hmac, KeyInit, Mac};

use super::ADA;
use super::mock::Mock;
use super::rig::{FROM, PUBLIC_URL, TOKEN};

const NOW: WallTime = WallTime(1_800_000_000_000);

fn gateways(url: &str) -> AssertUnwindSafe<[Arc<dyn Gateway>; 3]> {
    let password = "user = 'u'\npassword = 'p'";
    let token = format!("account_sid = 'AC1'\nauth_token = '{TOKEN}'");
    AssertUnwindSafe([("twilio", &*token), ("kannel", password), ("android", password)].map(
        |(kind, credentials)| {
            let folder = tempfile::tempdir().unwrap();
            let settings = format!(
                "public_url = '{PUBLIC_URL}'\n[gateway]\nkind = '{kind}'\nbase_url = '{url}'\n\
             from = '{FROM}'\nsecret = '{TOKEN}'\ncountries = ['GB']\n{credentials}"
            );
            std::fs::write(folder.path().join(Settings::FILE), settings).unwrap();
            channels::of(&Settings::in_folder(folder.path()).unwrap()).unwrap()
        },
    ))
}

/// Signed as Twilio and the Android app would sign them.
fn signatures(uri: &Uri, body: &[u8]) -> HeaderMap {
    let fields = BTreeSet::from_iter(url::form_urlencoded::parse(body));
    let fields = String::from_iter(fields.iter().flat_map(|(name, value)| [&**name, value]));
    let twilio = Hmac::<sha1::Sha1>::new_from_slice(TOKEN.as_bytes()).unwrap();
    let twilio = twilio.chain_update(format!("{PUBLIC_URL}{uri}{fields}")).finalize().into_bytes();
    let stamp = (NOW.0 / 1_000).to_string();
    let android = Hmac::<sha2::Sha256>::new_from_slice(TOKEN.as_bytes()).unwrap();
    let android = android.chain_update(body).chain_update(&stamp).finalize().into_bytes();
    let headers = [
        ("x-twilio-signature", BASE64_STANDARD.encode(twilio)),
        ("x-signature", android.iter().map(|byte| format!("{byte:02x}")).collect()),
        ("x-timestamp", stamp),
    ];
    headers
        .into_iter()
        .map(|(name, value)| (HeaderName::from_static(name), value.parse().unwrap()))
        .collect()
}

/// The first line is the query, and the rest is the body.
#[test]
fn fuzz_webhooks() {
    let samples = [
        "\nBody=go+mill&From=%2B447400123451&MessageSid=SM1&OptOutType=STOP",
        "text=7_1800000000000_0\nMessageStatus=undelivered&ErrorCode=30003",
        "id=1&from=%2B447400123451&coding=2&charset=UTF-16BE&text=%03%BA%D8%3D%DE%00\n",
        "report=-7_1800000000000_2&status=16&why=validity+expired\n",
        "\n{\"id\":\"a\",\"event\":\"sms:received\",\"payload\":{\"messageId\":\"b\",\"message\":\"hi\",\
         \"phoneNumber\":\"+447400123451\",\"receivedAt\":\"2027-01-15T08:00:00.000+07:00\"}}",
        "\n{\"event\":\"sms:failed\",\"payload\":{\"messageId\":\"7_1_0\",\"reason\":\"Delivery result from SC 1: 96\"}}",
    ];
    let gateways = gateways("http://127.0.0.1:9");
    check(samples, 2_000, |bytes| {
        let (query, body) = bytes.split_at(bytes.iter().take_while(|&&it| it != b'\n').count());
        let body = body.get(1..).unwrap_or_default();
        let uri = |token: &str| {
            Uri::try_from([format!("/sms?token={token}&").as_bytes(), query].concat())
        };
        let (Ok(right), Ok(wrong)) = (uri(TOKEN), uri("guess")) else { return };
        let headers = signatures(&right, body);
        for gateway in gateways.iter() {
            let hear =
                |uri, body| gateway.hear(&Webhook { uri, headers: &headers, body, now: NOW });
            let forged = [body, b"&and=more"].concat();
            assert_eq!(hear(&wrong, &forged), Err(Unheard::Unsigned));
            match hear(&right, body) {
                Ok(Heard::Report(reference, _)) => {
                    assert_eq!(Reference::read(&reference.to_string()), Some(reference));
                }
                heard => assert_ne!(heard, Err(Unheard::Unsigned)),
            }
        }
    });
}

/// The first byte is the status, less 200, and the rest is the body.
#[test]
fn fuzz_gateway_replies() {
    let samples = [
        (201, r#"{"sid":"SM1","status":"queued","error_code":null}"#),
        (400, r#"{"code":21610,"message":"unsubscribed"}"#),
        (
            200,
            r#"{"next_page_uri":null,"messages":[{"sid":"SM1","from":"+1","to":"+447400123451","body":"Hello.",
            "direction":"inbound","status":"failed","error_code":30003,"date_created":"Fri, 15 Jan 2027 08:00:00 +0000"}]}"#,
        ),
        (
            200,
            r#"{"type":"Trial","status":"active","incoming_phone_numbers":[{"sms_url":"x","sms_method":"GET"}]}"#,
        ),
        (202, "3: Queued for later delivery"),
        (403, "Not routable. Do not try again."),
        (200, r#"{"state":"Failed","recipients":[{"error":"RESULT_ERROR_NO_SERVICE"}]}"#),
        (200, r#"[{"url":"https://game.example.org/sms/android","event":"sms:sent"}]"#),
    ];
    let reply = Arc::new(Mutex::new(None));
    let next = reply.clone();
    // Each reply is given once, so that a list whose next page is itself comes to an end.
    let mock = Mock::start(move |_| next.lock().unwrap().take().unwrap_or((503, String::new())));
    let gateways = gateways(&mock.url);
    let request = SendRequest {
        reference: Reference::read("7_1800000000000_0").unwrap(),
        to: Address::typed(ADA, None).unwrap(),
        words: "Hello.".into(),
        valid_for: Span::hours(1),
    };
    let samples =
        samples.map(|(status, body): (u16, _)| [&[(status - 200) as u8], body.as_bytes()].concat());
    check(samples, 150, |bytes| {
        let Some((&status, body)) = bytes.split_first() else { return };
        let status = 200 + u16::from(status);
        let prime =
            || *reply.lock().unwrap() = Some((status, String::from_utf8_lossy(body).into()));
        for gateway in gateways.iter() {
            prime();
            let result = gateway.send(&request);
            // To the Android gateway, 409 means that it has the text already.
            let is_taken = status < 300 || status == 409;
            assert!(is_taken || result.clone().fault().is_some(), "{status} gives {result:?}");
            assert!(status >= 300 || !matches!(result, SendResult::Later(_)), "it would go twice");
            prime();
            gateway.enquire(&request, NOW);
            prime();
            let texts = gateway.list().and_then(|it| it.since(NOW).ok()).unwrap_or_default();
            assert!(texts.is_sorted_by_key(|it| it.sent));
            prime();
            assert!(gateway.check().is_err() || status < 300 || status == 400);
            prime();
            assert!(gateway.check_webhooks().is_none_or(|it| it.is_err() || status < 300));
        }
    });
}
