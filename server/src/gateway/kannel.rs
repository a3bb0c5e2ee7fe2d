//! Kannel, and through it SMPP links and GSM modems.

use figurines_core::sms;

use super::wire::{self, Reply, Wire};
use super::{Gateway, Heard, Hook, Incoming, Outcome, Parcel, Unheard};
use crate::store::Reference;

const UCS2: &str = "2";
const LAPSED: &str = "it waited too long on its way";
const NO_ROUTE: &str = "Kannel has no route to the number, or a list of its own bars it";

pub struct Kannel(pub Wire);

impl Gateway for Kannel {
    fn send(&self, Parcel { reference, to, words, valid_for }: &Parcel) -> Outcome {
        // Left to itself, Kannel turns all that GSM lacks into question marks.
        let coding = if sms::is_gsm(words) { "0" } else { UCS2 };
        let report = format!("{}&report={reference}&status=%d&why=%A", self.hook());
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

    fn hear(&self, hook: &Hook<'_>) -> Result<Heard, Unheard> {
        // A text in UCS-2 is not UTF-8, so the query is read as bytes.
        let bytes = |name: &'static str| {
            let mut pairs =
                hook.uri.query().unwrap_or_default().split('&').filter_map(|it| it.split_once('='));
            let (_, value) = pairs.find(|it| it.0 == name).ok_or(Unheard::Incomplete(name))?;
            Ok(Vec::from_iter(percent_encoding::percent_decode_str(&value.replace('+', " "))))
        };
        let field = |name| bytes(name).map(|it: Vec<u8>| String::from_utf8_lossy(&it).into_owned());
        if !field("token").is_ok_and(|token| wire::is_same(&token, self.0.settings.secret.reveal()))
        {
            return Err(Unheard::Unsigned);
        }
        if let Ok(reference) = field("report") {
            let why = field("why").unwrap_or_default();
            let outcome = match &*field("status")? {
                "1" => Outcome::Delivered,
                "2" => Outcome::Refused("the carrier could not deliver it".into()),
                "34" => Outcome::Later(LAPSED.into()),
                "16" if why.contains("validity expired") => Outcome::Later(LAPSED.into()),
                "16" if why.contains("no SMSC") || why.contains("-list") => {
                    Outcome::Barred(NO_ROUTE.into())
                }
                "16" => Outcome::Refused("the carrier rejected it".into()),
                _ => Outcome::Accepted,
            };
            return Ok(
                Reference::read(&reference).map_or(Heard::Nothing, |it| Heard::Report(it, outcome))
            );
        }
        let words = match field("coding").is_ok_and(|it| it == UCS2)
            && !field("charset").is_ok_and(|it| it.eq_ignore_ascii_case("UTF-8"))
        {
            true => String::from_utf16_lossy(&Vec::from_iter(
                bytes("text")?.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)),
            )),
            false => field("text")?,
        };
        Ok(Heard::Text(Incoming {
            id: field("id")?,
            from: field("from")?,
            words,
            sent: None,
            preference: None,
        }))
    }

    /// With nobody to send to, good credentials are answered with 400 and bad ones with 403.
    fn check(&self) -> anyhow::Result<()> {
        let outcome = |it: Reply| if it.status == 400 { Outcome::Accepted } else { it.outcome() };
        self.request(&[]).map_or_else(|it| it, outcome).into_result()
    }

    fn instructions(&self) -> String {
        format!(
            "In kannel.conf, give the default sms-service\n  get-url = \"{}&id=%I&from=%p&coding=%c&charset=%C&text=%b\"",
            self.hook()
        )
    }
}

/// One status stands for several things, which only the words tell apart.
fn meaning(reply: &Reply) -> Outcome {
    let says = |words| reply.body.contains(words);
    match reply.status {
        202 if says("3: Queued") => Outcome::Stuck("Kannel's link to the carrier is down".into()),
        403 if says("Not routable") => Outcome::Barred(NO_ROUTE.into()),
        400 if says("black-lists") => Outcome::Barred(NO_ROUTE.into()),
        _ => reply.outcome(),
    }
}

impl Kannel {
    fn hook(&self) -> String {
        format!("{}/sms/kannel?token={}", self.0.public_url, self.0.settings.secret.reveal())
    }

    fn request(&self, query: &[(&str, &str)]) -> Result<Reply, Outcome> {
        let (credentials, mut pairs) =
            (self.0.settings.credentials(), url::form_urlencoded::Serializer::new(String::new()));
        pairs
            .append_pair("username", credentials.user)
            .append_pair("password", credentials.password)
            .extend_pairs(query);
        wire::reply(
            self.0
                .agent
                .get(self.0.url("", &format!("/cgi-bin/sendsms?{}", pairs.finish())))
                .call(),
        )
    }
}
