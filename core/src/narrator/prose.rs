//! Text that knows whose words are in it, so that a person can be erased from it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::TextKind;
use crate::ids::PlayerId;
use crate::rules::{BLANK, Erasure};
use crate::sms;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prose {
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    quotes: Vec<Quote>,
}

/// A player's name, description, answer or speech, within a text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub bytes: Range<usize>,
    pub author: PlayerId,
}

impl Prose {
    /// Words of the town's or of staff.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), quotes: Vec::new() }
    }

    pub fn by(author: PlayerId, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { quotes: vec![Quote { bytes: 0..text.len(), author }], text }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(crate) fn segments(&self) -> u32 {
        sms::segments(&self.text)
    }

    pub fn quotes(&self) -> &[Quote] {
        &self.quotes
    }

    pub fn is_quoting(&self, author: PlayerId) -> bool {
        self.quotes.iter().any(|quote| quote.author == author)
    }

    /// The town's own words stay, though a nickname may be one of them.
    pub(super) fn forget(&mut self, erasure: &Erasure, kind: TextKind) {
        let unnamed = |words: &str| {
            let mut words = words.to_owned();
            erasure.blank_name(&mut words);
            words
        };
        *self = self.rewritten(|author, words| match author {
            Some(author) if author == erasure.player => Self::plain(BLANK),
            Some(author) => Self::by(author, unnamed(words)),
            None if kind.is_from_staff() => Self::plain(unnamed(words)),
            None => Self::plain(words),
        });
    }

    /// The same, with other words wherever `stand_in` gives some for a quote.
    pub fn requoted(&self, stand_in: impl Fn(PlayerId, &str) -> Option<String>) -> Self {
        self.rewritten(|author, words| match author {
            Some(by) => stand_in(by, words).map_or_else(|| Self::by(by, words), Self::plain),
            None => Self::plain(words),
        })
    }

    /// `rewrite` is given each quote with its author, and what lies between them.
    fn rewritten(&self, rewrite: impl Fn(Option<PlayerId>, &str) -> Self) -> Self {
        let mut changed = Self::default();
        let mut done = 0;
        let part = |bytes: Range<usize>| self.text.get(bytes).unwrap_or_default();
        for quote in &self.quotes {
            changed.append(&rewrite(None, part(done..quote.bytes.start)));
            changed.append(&rewrite(Some(quote.author), part(quote.bytes.clone())));
            done = quote.bytes.end;
        }
        changed.append(&rewrite(None, part(done..self.text.len())));
        changed
    }

    pub(super) fn push(&mut self, text: &str) {
        self.make_room();
        self.text.push_str(text);
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.make_room();
        let offset = self.text.len();
        self.text.push_str(&other.text);
        self.quotes.extend(other.quotes.iter().map(|quote| Quote {
            bytes: quote.bytes.start + offset..quote.bytes.end + offset,
            author: quote.author,
        }));
    }

    /// Takes off the spaces at its end, short of any quote.
    pub(super) fn trim_end(&mut self) {
        let quoted = self.quotes.last().map_or(0, |quote| quote.bytes.end);
        self.text.truncate(self.text.trim_end().len().max(quoted));
    }

    /// Text grows a few words at a time, and would otherwise be moved at each doubling.
    fn make_room(&mut self) {
        if self.text.capacity() == 0 {
            self.text.reserve(sms::Encoding::Gsm7.single() as usize);
        }
    }

    /// Makes a capital of the character at `offset`, within GSM if it was in GSM.
    pub(super) fn capitalise(&mut self, offset: usize) {
        let Some(letter) = self.text[offset..].chars().next().filter(|c| c.is_lowercase()) else {
            return;
        };
        // Georgian has capitals for headings only.
        if ('\u{10a0}'..='\u{10ff}').contains(&letter) {
            return;
        }
        let mut capital: String = letter.to_uppercase().collect();
        if sms::septets(letter).is_some() {
            capital = sms::gsm_spelling(&capital);
        }
        self.text.replace_range(offset..offset + letter.len_utf8(), &capital);
        let bounds = self.quotes.iter_mut().flat_map(|it| [&mut it.bytes.start, &mut it.bytes.end]);
        for bound in bounds.filter(|bound| **bound > offset) {
            *bound = *bound + capital.len() - letter.len_utf8();
        }
    }

    /// Whether what comes next would begin a sentence.
    pub(super) fn is_between_sentences(&self) -> bool {
        let before = self.text.strip_suffix(' ').map(|text| text.trim_end_matches('"'));
        self.is_empty()
            || before.is_some_and(|text| text.ends_with(['.', '!', '?']) && !text.ends_with("..."))
    }

    /// Whether its last sentence has yet to be given a stop.
    pub(super) fn is_unfinished(&self) -> bool {
        let last = self.text.trim_end_matches(['"', ')', '\'']).chars().last();
        last.is_some_and(|last| !".!?:;。！？؟।-".contains(last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_player_can_be_blanked_from_a_text() {
        let ada = PlayerId(1);
        let bo = PlayerId(2);
        let mut prose = Prose::by(ada, "àda");
        prose.push(" greets ");
        prose.append(&Prose::by(bo, "Bo"));
        prose.capitalise(0);
        assert_eq!(prose.as_str(), "Ada greets Bo");
        let blank = |prose: &Prose, who| prose.requoted(|by, _| (by == who).then(|| BLANK.into()));
        prose = blank(&prose, ada);
        assert_eq!(prose.as_str(), "[...] greets Bo");
        prose = blank(&prose, bo);
        assert_eq!(prose.as_str(), "[...] greets [...]");
    }
}
