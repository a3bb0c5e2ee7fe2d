//! Telling what a phone has added from what its owner wrote.

use std::borrow::Cow;

use super::reader::Reader;
use super::{Anywhere, Command, Lexicon, MAX_TEXT_LENGTH, Noise, fold, split};
use crate::town::Keyword::{
    Attachment, AutoReply, Courtesy, Device, Filler, Footer, LeadIn, Prompt, Reaction, Wrote,
};

pub const QUOTES: [char; 9] = ['"', '“', '”', '„', '‟', '«', '»', '「', '」'];
/// A quotation of this many words is one of the game's own texts.
const LONG_QUOTATION: usize = 4;
/// `Liked`, `Removed a heart from`, `A ajouté un « J'aime » à`.
const LONGEST_INTRODUCTION: usize = 6;
/// In words: `Sent from my Verizon Samsung Galaxy smartphone`.
const LONGEST_FOOTER: usize = 10;

impl Lexicon {
    /// A text without what it quotes, its signature and its footer.
    pub fn own_words(&self, text: &str) -> Result<String, Noise> {
        self.unwrapped(text).map(|own| {
            let (words, ends): (Vec<_>, Vec<_>) = split(&own).into_iter().unzip();
            Reader::new(self, &Anywhere, &own, &words, &ends).before_footer().text().to_owned()
        })
    }

    /// The same, but for a footer that has no line of its own.
    pub(super) fn unwrapped<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, Noise> {
        let cut = text.char_indices().nth(MAX_TEXT_LENGTH).map_or(text.len(), |(end, _)| end);
        let text = self.past_quotation(text[..cut].trim())?;
        if !text.starts_with('>') && !text.contains(['\n', '\r']) {
            return Ok(unquoted(text).into());
        }
        let mut own = Vec::new();
        for line in text.split(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty()) {
            let words = fold(line);
            let is_rule = words.is_empty() && line.starts_with(['-', '—', '–', '_']);
            let is_footer =
                words.len() <= LONGEST_FOOTER && self.phrases.begins(&words, &[Footer]).is_some();
            let announces_a_quote = line.ends_with(':') && self.phrases.has(&words, Wrote);
            if !own.is_empty()
                && (is_rule || is_footer || announces_a_quote || line.starts_with("--"))
            {
                break;
            } else if !announces_a_quote && !line.starts_with('>') {
                own.push(line);
            }
        }
        Ok(unquoted(&own.join("\n")).to_owned().into())
    }

    /// Phones react in their own language, which need not be one of the town's. So the shape
    /// counts as well as the words: a few words that are no command, and then a quotation.
    fn past_quotation<'a>(&self, text: &'a str) -> Result<&'a str, Noise> {
        let opening = text
            .split_once(QUOTES)
            .or_else(|| text.split_once(" ‘"))
            .or_else(|| text.split_once(" '"));
        let Some((before, rest)) = opening.filter(|(before, _)| !before.contains(['\n', '>']))
        else {
            return Ok(text);
        };
        let introduction = fold(before);
        let request = self.phrases.past(&introduction, &[Courtesy, LeadIn, Prompt]);
        if self.phrases.begins(&introduction, &[Reaction]).is_some() {
            return Err(Noise::Reaction);
        } else if self.phrases.begins_with_a_verb(request) || !text.contains(QUOTES) {
            return Ok(text);
        }
        let (quoted, after) = rest.rsplit_once(QUOTES).unwrap_or((rest, ""));
        let is_long = fold(quoted).len() >= LONG_QUOTATION;
        let has_emoji = before.chars().any(|c| !c.is_ascii() && !c.is_alphanumeric());
        let reply = fold(after);
        if self.phrases.has(&reply, Reaction) && reply.len() <= LONGEST_INTRODUCTION {
            return Err(Noise::Reaction);
        }
        if is_long && !reply.is_empty() && self.read_plainly(after, &Anywhere).command().is_some() {
            return Ok(after);
        }
        let around = request.len() + self.phrases.without(&reply, &[Courtesy]).len();
        let is_reaction = around <= LONGEST_INTRODUCTION && (has_emoji || (is_long && around > 0));
        if is_reaction { Err(Noise::Reaction) } else { Ok(text) }
    }
}

impl Reader<'_> {
    /// Within a line, only a footer that names a device is surely one.
    pub fn before_footer(self) -> Self {
        let mut ends = self.words.len().saturating_sub(LONGEST_FOOTER)..self.words.len();
        let end = ends.find(|&at| {
            let footer = &self.words[at..];
            self.phrases.begins(footer, &[Footer]).is_some() && self.phrases.has(footer, Device)
        });
        end.map_or(self, |end| self.part(0..end))
    }

    pub fn noise(&self) -> Option<Noise> {
        let is_picture = |words| {
            let words = self.phrases.past(words, &[Filler]);
            self.phrases.begins(words, &[Attachment]).is_some_and(|length| {
                let rest = self.phrases.without(&words[length..], &[Attachment]);
                rest.iter().all(|word| word.chars().all(char::is_numeric))
            })
        };
        let reaction = self.phrases.begins(self.words, &[Reaction]);
        if reaction.is_some_and(|length| is_picture(&self.words[length..])) {
            Some(Noise::Reaction)
        } else if self.words.is_empty() {
            (!self.text().contains(['?', '？'])).then_some(Noise::Empty)
        } else if is_picture(self.words) {
            // A town may have a photo to pick up.
            self.strictly().clause().is_none().then_some(Noise::Empty)
        } else {
            self.is_auto_reply().then_some(Noise::AutoReply)
        }
    }

    /// `I'm driving to the pier` is none, and nor is `SAY I'm driving`.
    fn is_auto_reply(&self) -> bool {
        let is_meant = |command: Command| match command {
            Command::Help(_) | Command::Report(_) => true,
            other => other.has_found(),
        };
        self.phrases.has(self.words, AutoReply)
            && !self.begins_as_taught(self.phrases.past(self.words, &[Courtesy, Prompt]))
            && !self.strictly().clause().is_some_and(is_meant)
    }
}

/// Without quotation marks that stand around the whole of it.
pub fn unquoted(text: &str) -> &str {
    let inner = text.strip_prefix(QUOTES).and_then(|text| text.strip_suffix(QUOTES));
    inner.filter(|inner| !inner.contains(QUOTES)).unwrap_or(text)
}
