//! Kannel, and through it SMPP links and GSM modems.

use figurines_core::sms;

use super::client::{self, GatewayClient, Reply};
use super::{Gateway, Heard, Incoming, SendRequest, SendResult, Unheard, Webhook};
use crate::secrets;
use crate::settings::Credentials;

const UCS2: &str = "2";
const LAPSED: &str = "it waited too long on its way";
const NO_ROUTE: &str = "Kannel has no route to the number, or a list of its own bars it";

pub struct Kannel(pub GatewayClient);

impl Gateway for Kannel {
    fn send(&self, SendRequest { reference, to, words, valid_for }: &SendRequest) -> SendResult {
        // Left to itself, Kannel turns all that GSM lacks into question marks.
        let coding = if sms::is_gsm(words) { "0" } else { UCS2 };
        let report = format!("{}&report={reference}&status=%d&why=%A", self.webhook());
        let minutes = valid_for.millis().unsigned_abs().div_ceil(60_000).max(1).to_string();
        let query = [
            ("from", self.0.from()),
            ("to", to.reveal()),
            ("text", words),
            ("charset", "UTF-8"),
            ("coding", coding),
            ("validity", &minutes),
            ("dlr-mask", "31"),
            ("dlr-url", &report),
        ];
        self.request(&query).map_or_else(|it| it, |it| meaning(&it))
    }

    fn hear(&self, webhook: &Webhook<'_>) -> Result<Heard, Unheard> {
        // A text in UCS-2 is not UTF-8, so the query is read as bytes.
        let bytes = |name: &'static str| {
            let query = webhook.uri.query().unwrap_or_default();
            let mut pairs = query.split('&').filter_map(|it| it.split_once('='));
            let (_, value) = pairs.find(|it| it.0 == name).ok_or(Unheard::Incomplete(name))?;
            Ok(Vec::from_iter(percent_encoding::percent_decode_str(&value.replace('+', " "))))
        };
        let field = |name| bytes(name).map(|it: Vec<u8>| String::from_utf8_lossy(&it).into_owned());
        let secret = self.0.settings.secret.reveal();
        if !field("token").is_ok_and(|token| secrets::is_same(&token, secret)) {
            return Err(Unheard::Unsigned);
        }
        if let Ok(reference) = field("report") {
            let why = field("why").unwrap_or_default();
            let outcome = match &*field("status")? {
                "1" => SendResult::Delivered,
                "2" => SendResult::Refused("the carrier could not deliver it".into()),
                "34" => SendResult::Later(LAPSED.into()),
                "16" if why.contains("validity expired") => SendResult::Later(LAPSED.into()),
                "16" if why.contains("no SMSC") || why.contains("-list") => {
                    SendResult::Barred(NO_ROUTE.into())
                }
                "16" => SendResult::Refused("the carrier rejected it".into()),
                _ => SendResult::Accepted,
            };
            return Ok(Heard::report(&reference, outcome));
        }
        let words = match field("coding").is_ok_and(|it| it == UCS2)
            && !field("charset").is_ok_and(|it| it.eq_ignore_ascii_case("UTF-8"))
        {
            true => String::from_utf16_lossy(&Vec::from_iter(
                bytes("text")?.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)),
            )),
            false => field("text")?,
        };
        Ok(Heard::Text(Incoming::new(field("id")?, field("from")?, words)))
    }

    /// With nobody to send to, good credentials are answered with 400 and bad ones with 403.
    fn check(&self) -> anyhow::Result<()> {
        let outcome =
            |it: Reply| if it.status == 400 { SendResult::Accepted } else { it.outcome() };
        self.request(&[]).map_or_else(|it| it, outcome).into_result()
    }

    fn instructions(&self) -> String {
        format!(
            "In kannel.conf, give the default sms-service\n  \
             get-url = \"{}&id=%I&from=%p&coding=%c&charset=%C&text=%b\"",
            self.webhook()
        )
    }
}

/// One status stands for several things, which only the words tell apart.
fn meaning(reply: &Reply) -> SendResult {
    let says = |words| reply.body.contains(words);
    match reply.status {
        202 if says("3: Queued") => {
            SendResult::Stuck("Kannel's link to the carrier is down".into())
        }
        403 if says("Not routable") => SendResult::Barred(NO_ROUTE.into()),
        400 if says("black-lists") => SendResult::Barred(NO_ROUTE.into()),
        _ => reply.outcome(),
    }
}

impl Kannel {
    fn webhook(&self) -> String {
        format!("{}/sms/kannel?token={}", self.0.public_url, self.0.settings.secret.reveal())
    }

    fn request(&self, query: &[(&str, &str)]) -> Result<Reply, SendResult> {
        let Credentials { user, password, .. } = self.0.settings.credentials();
        let mut pairs = url::form_urlencoded::Serializer::new(String::new());
        pairs.append_pair("username", user).append_pair("password", password).extend_pairs(query);
        let url = self.0.url("", &format!("/cgi-bin/sendsms?{}", pairs.finish()));
        client::reply(self.0.agent.get(url).call())
    }
}
