//! A wish for no more texts, as people type it. The host asks before it has a text played.

use smol_str::SmolStr;

use super::phone::QUOTES;
use super::phrases::{Phrase, Phrases};
use super::{Anywhere, Command, Noise, Reading, fold};
use crate::sms;
use crate::town::Keyword::{
    self, Courtesy, LeadIn, MaybeStop, Messages, No, NoMore, Signature, Start, Stop, StopFiller,
    Yes,
};
use crate::town::{Release, Voice};

/// One slip in a shorter word gives too many others.
const SHORTEST_MISTYPED: usize = 4;

/// What a text says about being texted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Preference {
    Stop,
    /// It is worth one question.
    MaybeStop,
    /// Only from a number that has stopped. From any other, these words are for the game.
    Start,
}

/// The words for it, of every base as well as of the town: anyone may come to hold the phone.
#[derive(Debug, Clone, Default)]
pub struct OptOuts {
    words: Phrases,
    /// The words for STOP that a typo may hide.
    spellings: Vec<SmolStr>,
}

impl Release {
    /// None for a text that is part of the game.
    pub fn preference_in(&self, text: &str) -> Option<Preference> {
        let opt_outs = &self.opt_outs;
        let words = fold(text);
        let is_mistyped = opt_outs.is_mistyped(&words);
        if sms::is_carriers_stop(text) {
            return Some(Preference::Stop);
        } else if opt_outs.is_only(&words, Start) {
            return Some(Preference::Start);
        } else if !is_mistyped && !opt_outs.has(&words, &[Stop, MaybeStop, Messages]) {
            return None;
        }
        // Our own texts speak of stopping, and a phone may quote them. A quotation alone may be meant.
        let own = self.lexicon().own_words(text).unwrap_or_else(|_| outside_quotation(text));
        let text = if fold(&own).is_empty() { text } else { &own };
        let words = fold(text);
        let reading = self.lexicon().read(text, &Anywhere);
        let mut last = reading.clone();
        while let Reading::Chain(_, rest) = &last {
            last = self.lexicon().read_plainly(rest, &Anywhere);
        }
        let is_quoted = matches!(last, Reading::Command(Command::Say(_) | Command::Report(_)));
        let clauses = clauses(text).map(fold).filter(|it| !opt_outs.is_only_manners(it));
        // What follows these belongs to them: `SAY Help! Stop!`
        let mut clauses = clauses.take(if is_quoted { 1 } else { usize::MAX });
        if clauses.any(|clause| opt_outs.is_request(&clause)) {
            return Some(Preference::Stop);
        }
        let is_doubtful = match reading {
            Reading::Noise(Noise::AutoReply) => false,
            // `Stop the van` may answer a dilemma.
            _ if words.len() > 1 && self.lexicon().is_an_option(&words) => false,
            Reading::NotUnderstood | Reading::Command(Command::Enquire(_)) => {
                is_mistyped || opt_outs.hints(&words)
            }
            _ => opt_outs.is_only(&words, MaybeStop) || opt_outs.opens_doubtfully(&words),
        };
        is_doubtful.then_some(Preference::MaybeStop)
    }

    /// The answer to a question, if the text is no more than yes or no.
    pub fn yes_or_no(&self, text: &str) -> Option<bool> {
        let opt_outs = &self.opt_outs;
        let words = fold(text);
        [Yes, No].into_iter().find(|&kind| opt_outs.is_only(&words, kind)).map(|kind| kind == Yes)
    }
}

fn outside_quotation(text: &str) -> String {
    let Some((before, rest)) = text.split_once(QUOTES) else { return text.to_owned() };
    [before, rest.rsplit_once(QUOTES).map_or("", |(_, after)| after)].join(". ")
}

/// A hyphen within a word, as in `opt-out`, ends nothing.
fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r', '.', ',', ';', '!', '?', '–', '—', '~', '(', '。'])
        .flat_map(|clause| clause.split(" -"))
}

impl OptOuts {
    pub(crate) fn new<'a>(voices: impl Iterator<Item = &'a Voice>) -> Self {
        let mut opt_outs = Self::default();
        for (&keyword, phrases) in voices.flat_map(|voice| &voice.keywords) {
            if keyword.is_about_texting() || matches!(keyword, Courtesy | LeadIn) {
                phrases.iter().for_each(|it| opt_outs.words.learn(Phrase::new(keyword, it)));
            }
            if keyword == Stop {
                let words = phrases.iter().filter_map(|it| <[_; 1]>::try_from(fold(it)).ok());
                let long = words.flatten().filter(|it| it.len() >= SHORTEST_MISTYPED);
                opt_outs.spellings.extend(long);
            }
        }
        opt_outs
    }

    /// `STOP`, or `stop sending me messages` and whatever follows that.
    fn is_request(&self, words: &[SmolStr]) -> bool {
        let is_bare = |rest| {
            let mut ends = self.past_any(rest, &[Stop, Courtesy]).into_iter();
            ends.any(|end| end.is_empty() || self.words.begins(end, &[Signature]).is_some())
        };
        let names_texts = |rest| {
            let mut ends = self.past_any(rest, &[StopFiller, Courtesy]).into_iter();
            ends.any(|end| self.words.begins(end, &[Messages]).is_some())
        };
        let mut plain = self.past_any(words, &[Courtesy, LeadIn]).into_iter();
        let mut wordy = self.past_any(words, &[Courtesy, LeadIn, StopFiller, Stop]).into_iter();
        plain.any(|start| self.past_one(start, &[Stop]).any(is_bare))
            || wordy.any(|start| self.past_one(start, &[Stop, NoMore]).any(names_texts))
    }

    fn hints(&self, words: &[SmolStr]) -> bool {
        let starts = self.past_any(words, &[Courtesy, LeadIn]);
        self.has(words, &[MaybeStop])
            || self.has(words, &[Stop, NoMore]) && self.has(words, &[Messages])
            || starts.into_iter().any(|start| self.words.begins(start, &[Stop]).is_some())
    }

    /// `take me off this` only looks like a command. One word, as in `stop at the pub`, is too few.
    fn opens_doubtfully(&self, words: &[SmolStr]) -> bool {
        self.past_one(words, &[MaybeStop]).any(|rest| rest.len() + 1 < words.len())
    }

    fn is_mistyped(&self, words: &[SmolStr]) -> bool {
        let [word] = &self.words.without(words, &[Courtesy])[..] else { return false };
        self.spellings.iter().any(|stop| strsim::osa_distance(word, stop) == 1)
    }

    /// Whether one phrase of this kind is all that there is, manners aside.
    fn is_only(&self, words: &[SmolStr], kind: Keyword) -> bool {
        let starts = self.past_any(words, &[Courtesy]).into_iter();
        let kinds = [kind];
        let mut rests = starts.flat_map(|start| self.past_one(start, &kinds));
        rests.any(|rest| self.words.without(rest, &[Courtesy]).is_empty())
    }

    fn is_only_manners(&self, words: &[SmolStr]) -> bool {
        self.words.without(words, &[Courtesy, Yes, No]).is_empty()
    }

    fn has(&self, words: &[SmolStr], kinds: &[Keyword]) -> bool {
        self.words.find(words, kinds).is_some()
    }

    /// What is left after each phrase of these kinds that `words` begin with.
    fn past_one<'a>(
        &'a self,
        words: &'a [SmolStr],
        kinds: &[Keyword],
    ) -> impl Iterator<Item = &'a [SmolStr]> {
        let phrases = self.words.leading(words).filter(|(kind, _)| kinds.contains(kind));
        phrases.map(|(_, length)| &words[length..])
    }

    /// The same after any number of them, none included.
    fn past_any<'a>(&'a self, words: &'a [SmolStr], kinds: &[Keyword]) -> Vec<&'a [SmolStr]> {
        let mut rests = vec![words];
        let mut done = 0;
        while let Some(&rest) = rests.get(done) {
            for next in self.past_one(rest, kinds) {
                if rests.iter().all(|known| known.len() != next.len()) {
                    rests.push(next);
                }
            }
            done += 1;
        }
        rests
    }
}
