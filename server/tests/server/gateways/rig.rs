//! A local server that keeps Twilio's documented contract, and a run that uses it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::ADA;
use super::mock::{Mock, Request};
use crate::database::Database;
use crate::process::{agent, token};
use crate::venue::{Venue, Visitor, form};

pub const PUBLIC_URL: &str = "https://game.example.org";
pub const FROM: &str = "+15005550100";
pub const TOKEN: &str = "werewolf-test-token";

pub type Form = BTreeMap<String, String>;

pub fn settings(mock: &Mock) -> String {
    format!(
        "public_url = '{PUBLIC_URL}'\n[gateway]\nkind = 'twilio'\nbase_url = '{}'\nfrom = '{FROM}'\naccount_sid = 'AC1'\nauth_token = '{TOKEN}'\n\
         secret = '{TOKEN}'\ncountries = ['GB']\nrate = 10000\ntimeout = '2s'\nconfirm_within = '2s'\nretry_after = '20ms'",
        mock.url
    )
}

/// What Twilio's other resources say. A test may change it.
pub struct Account {
    pub details: Value,
    pub number: Value,
    pub service: Value,
    /// Oldest first. With none, the list cannot be read.
    pub messages: Option<Vec<Value>>,
}

impl Default for Account {
    fn default() -> Self {
        Self {
            details: json!({ "type": "Full", "status": "active" }),
            number: json!({ "phone_number": FROM, "sms_url": format!("{PUBLIC_URL}/sms/twilio#rc=3"), "sms_method": "POST" }),
            service: json!({ "use_inbound_webhook_on_number": true }),
            messages: None,
        }
    }
}

impl Account {
    pub fn list(&mut self, sid: &str, from: &str, to: &str, words: &str) {
        let date = jiff::Timestamp::now().strftime("%a, %d %b %Y %T +0000").to_string();
        let (direction, status) =
            if to == FROM { ("inbound", "received") } else { ("outbound-api", "sent") };
        let message = json!({ "sid": sid, "from": from, "to": to, "body": words, "direction": direction, "status": status, "error_code": null, "date_created": date, "date_sent": date });
        self.messages.get_or_insert_default().push(message);
    }

    /// Its pages are short, so that there are several.
    fn page(&self, query: &Form) -> Option<Value> {
        let to = &query["To"];
        let found =
            Vec::from_iter(self.messages.iter().flatten().rev().filter(|it| it["to"] == **to));
        let nth: usize = query.get("Page").map_or(0, |it| it.parse().unwrap());
        let next = format!(
            "/2010-04-01/Accounts/AC1/Messages.json?To={}&Page={}",
            to.replace('+', "%2B"),
            nth + 1
        );
        let pages = Vec::from_iter(found.chunks(if to == FROM { 2 } else { 100 }));
        let page = json!({ "messages": pages.get(nth).unwrap_or(&&[][..]), "next_page_uri": (nth + 1 < pages.len()).then_some(next) });
        self.messages.is_some().then_some(page)
    }
}

/// `send` answers each well-made request to send a text.
pub fn twilio(send: impl Fn(Form) -> (u16, String) + Send + Sync + 'static) -> Mock {
    twilio_of(Arc::default(), send)
}

pub fn twilio_of(
    account: Arc<Mutex<Account>>,
    send: impl Fn(Form) -> (u16, String) + Send + Sync + 'static,
) -> Mock {
    Mock::start(move |Request { method, path, query, authorization, body }| {
        if authorization != format!("Basic {}", BASE64_STANDARD.encode(format!("AC1:{TOKEN}"))) {
            return refusal(401, 20003);
        }
        let path = path.trim_start_matches("/2010-04-01/Accounts/AC1");
        if (method.as_str(), path) == ("POST", "/Messages.json") {
            return send(form_urlencoded::parse(body.as_bytes()).into_owned().collect());
        }
        let account = account.lock().unwrap();
        let found = match path {
            ".json" => Some(account.details.clone()),
            "/IncomingPhoneNumbers.json" => {
                Some(json!({ "incoming_phone_numbers": [account.number] }))
            }
            "/v1/Services/MG1" => Some(account.service.clone()),
            "/Messages.json" => account.page(&query),
            _ => return refusal(404, 20404),
        };
        found.map_or((503, String::new()), |it| (200, it.to_string()))
    })
}

pub fn accepted() -> (u16, String) {
    (201, r#"{"sid":"SM1","status":"queued","num_segments":"1","error_code":null}"#.into())
}

pub fn refusal(status: u16, code: u32) -> (u16, String) {
    (status, format!(r#"{{"code":{code}}}"#))
}

/// Signs for the public address and posts to `url`, as if through a proxy. `fields` are in order.
pub fn post(url: &str, path: &str, fields: &[(&str, &str)]) -> bool {
    let signed: String = fields.iter().flat_map(|&(name, value)| [name, value]).collect();
    let mac = Hmac::<sha1::Sha1>::new_from_slice(TOKEN.as_bytes())
        .unwrap()
        .chain_update(format!("{PUBLIC_URL}{path}{signed}"));
    let request = agent()
        .post(format!("{url}{path}"))
        .header("x-twilio-signature", BASE64_STANDARD.encode(mac.finalize().into_bytes()));
    request.send_form(fields.iter().copied()).is_ok_and(|it| it.status() == 200)
}

pub fn text(url: &str, id: &str, from: &str, words: &str) -> bool {
    post(url, "/sms/twilio", &[("Body", words), ("From", from), ("MessageSid", id)])
}

pub fn report(url: &str, sent: &Form, status: &str, code: &str) -> bool {
    let path = sent["StatusCallback"].strip_prefix(PUBLIC_URL).unwrap().split('#').next().unwrap();
    post(url, path, &[("ErrorCode", code), ("MessageSid", "SM1"), ("MessageStatus", status)])
}

pub fn join(venue: &Venue, name: &str, number: &'static str) -> Visitor {
    venue.join_by(form(&token(), name, number), number, |code| {
        assert!(text(&venue.server.url, &token(), number, code));
    })
}

/// A run whose gateway takes every text, unless it has been given other answers.
pub struct Rig {
    pub venue: Venue,
    pub sent: Arc<Mutex<Vec<Form>>>,
    pub answers: Arc<Mutex<VecDeque<(u16, String)>>>,
    pub account: Arc<Mutex<Account>>,
    pub mock: Mock,
}

impl Rig {
    pub fn new(database: &Database) -> Self {
        Self::with(database, "")
    }

    /// `more` are settings of the gateway.
    pub fn with(database: &Database, more: &str) -> Self {
        let sent = Arc::<Mutex<Vec<_>>>::default();
        let answers = Arc::<Mutex<VecDeque<_>>>::default();
        let shared = (sent.clone(), answers.clone());
        let account = Arc::<Mutex<_>>::default();
        let mock = twilio_of(account.clone(), move |form| {
            shared.0.lock().unwrap().push(form);
            shared.1.lock().unwrap().pop_front().unwrap_or_else(accepted)
        });
        let venue = Venue::open(database, &format!("{}\n{more}", settings(&mock)));
        Self { venue, sent, answers, account, mock }
    }

    pub fn join(&self) -> Visitor {
        let ada = join(&self.venue, "Ada", ADA);
        self.venue.awaits_as(&ada, "Welcome", "sent");
        ada
    }

    pub fn text(&self, id: &str, from: &str, words: &str) {
        assert!(text(&self.venue.server.url, id, from, words));
    }

    pub fn sent(&self, words: &str) -> Vec<Form> {
        self.sent.lock().unwrap().iter().filter(|it| it["Body"].contains(words)).cloned().collect()
    }

    /// Has staff write to a player, and the gateway give these answers first.
    pub fn write(&self, visitor: &Visitor, words: &str, answers: &[(u16, String)]) {
        self.answers.lock().unwrap().extend(answers.iter().cloned());
        self.venue.write(visitor, words);
    }
}
