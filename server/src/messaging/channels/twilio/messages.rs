//! Twilio's list of messages, which has what its answers and webhooks failed to bring.

use anyhow::{Context, Result, bail};
use figurines_core::time::{Span, WallTime};
use serde::Deserialize;
use url::form_urlencoded::Serializer;

use super::{Twilio, USUAL_URL, errors};
use crate::messaging::channels::{Finding, Incoming, IncomingList, SendRequest};

const MOST_PAGES: usize = 2_000;
/// Twilio's times are whole seconds, on a clock of its own.
const LEEWAY: Span = Span::seconds(2);
const WORST_CLOCK: Span = Span::DAY;

#[derive(Deserialize)]
struct Page {
    /// Newest first.
    messages: Vec<Message>,
    next_page_uri: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Message {
    sid: String,
    from: Option<String>,
    to: String,
    body: String,
    direction: String,
    status: String,
    error_code: Option<u64>,
    date_created: Option<String>,
    date_sent: Option<String>,
}

impl Message {
    fn time(&self) -> Option<WallTime> {
        let date = self.date_created.as_ref().or(self.date_sent.as_ref())?;
        Some(jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?.into())
    }
}

impl Twilio {
    fn list(&self, filters: &[(&str, &str)]) -> String {
        let query = Serializer::new(String::new()).extend_pairs(filters).finish();
        self.account(&format!("/Messages.json?{query}"))
    }

    /// Twilio takes no id of ours, so a text is known by its words and its time.
    pub(super) fn look_for(
        &self,
        request: &SendRequest,
        attempted_at: WallTime,
    ) -> Result<Finding> {
        let to = request.to.reveal();
        let page: Page = self.0.fetch(&self.list(&[("To", to), ("PageSize", "100")]))?;
        // An account may be set to keep no words.
        let has_our_words = |it: &&Message| it.body.is_empty() || it.body.ends_with(&request.words);
        let latest = page.messages.iter().filter(|it| it.to == to).find(has_our_words);
        Ok(match latest.and_then(|it| Some((it, attempted_at - it.time()?))) {
            Some((ours, early)) if early <= LEEWAY => {
                Finding::Has(errors::of_status(&ours.status, ours.error_code))
            }
            // It is an earlier text with the same words, or this machine's clock is fast.
            Some((_, early)) if early <= WORST_CLOCK => Finding::CannotSay,
            _ => Finding::NeverHad,
        })
    }
}

impl IncomingList for Twilio {
    fn since(&self, time: WallTime) -> Result<Vec<Incoming>> {
        let since = format!("{:.0}", time.timestamp().context("the clock is out of range")?);
        let mut url =
            self.list(&[("To", self.0.from()), ("DateSent>", &since), ("PageSize", "1000")]);
        let mut texts = Vec::new();
        for _ in 0..MOST_PAGES {
            let Page { messages, next_page_uri } = self.0.fetch(&url)?;
            let inbound = messages.into_iter().filter(|it| it.direction == "inbound");
            texts.extend(inbound.filter_map(|it| {
                let sent = it.time().filter(|&at| at >= time - LEEWAY)?;
                Some(Incoming { sent: Some(sent), ..Incoming::new(it.sid, it.from?, it.body) })
            }));
            // The credentials go with it, so it must not be able to name another host.
            let Some(next) = next_page_uri.filter(|it| it.starts_with('/')) else {
                texts.reverse();
                texts.sort_by_key(|it| it.sent);
                return Ok(texts);
            };
            url = self.0.url(USUAL_URL, &next);
        }
        bail!("its list has over {MOST_PAGES} pages")
    }
}
