//! Finding what a few words name, despite typos.

use smol_str::SmolStr;

use super::typos::{Cost, DEAREST_EDIT, ENDING, Ear, LEFT_OUT, SLIP, Spelling};
use super::{Lexicon, Target};
use crate::town::Keyword;

/// Words beyond these are not an attempt at a name.
const MAX_WORDS: usize = 16;
/// Many aliases are everyday words, which a longer text may have by chance.
const MOST_AROUND_AN_ALIAS: usize = 2;
const MOST_AROUND_A_NAME: usize = 4;
/// What it costs to give only a part of a name.
const IN_PART: Cost = 6;
/// Of two guesses that cost no further apart than this, the player is asked.
const CLOSE: Cost = 5;

/// One name of something.
#[derive(Debug, Clone)]
pub struct Candidate<T> {
    pub id: T,
    words: Vec<Spelling>,
    joined: Spelling,
    pub rank: Rank,
}

/// Players mostly type what they have read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It beats all others that are spelt the same, so that every suggestion works when typed back.
    Name,
    /// A plural, or a label on the map.
    Form,
    Long,
    Alias,
}

impl<T> Candidate<T> {
    pub fn new(id: T, words: &[SmolStr], rank: Rank, ear: &Ear) -> Self {
        let joined = ear.spelling(&words.concat());
        Self { id, joined, words: words.iter().map(|word| ear.spelling(word)).collect(), rank }
    }

    /// The same name, with its id made into another type.
    pub fn of<U>(&self, id: impl Fn(T) -> U) -> Candidate<U>
    where
        T: Clone,
    {
        let Self { words, joined, rank, .. } = self.clone();
        Candidate { id: id(self.id.clone()), words, joined, rank }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|known| known.is(word))
    }
}

/// How far the words may stray. The surer the keyword, the further.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Leeway {
    /// A whole name, as written.
    Exact,
    /// Any part of a name, as written or with an ending.
    Verbatim,
    /// A whole name and nothing else, with at most a small typo.
    Whole,
    /// Any part of a name and nothing else, with typos.
    Part,
    /// The same, or a whole name among other words.
    Among,
    /// The same, or something far enough off that the player must be asked.
    Far,
}

impl Leeway {
    /// The most that a typo in a word of this many letters may cost.
    pub fn allows(self, length: usize) -> Cost {
        let by_length = |costs: &[Cost; 8]| costs[length.saturating_sub(2).min(7)];
        match self {
            Self::Exact => 0,
            Self::Verbatim => ENDING,
            Self::Whole => by_length(&[6, 6, 6, 6, 10, 10, 13, 17]),
            Self::Part | Self::Among => by_length(&[6, 7, 10, 12, 16, 20, 22, 26]),
            Self::Far => by_length(&[6, 13, 17, 18, 21, 23, 26, 30]),
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Fit {
    spare_words: usize,
    cost: Cost,
    is_partial: bool,
    /// Whether it is near enough to act on.
    is_sure: bool,
    rank: Rank,
    /// A bit for each typed word that has gone to the name.
    spent: u32,
}

impl Fit {
    /// Lower is better.
    fn score(&self) -> (usize, Cost) {
        let unread = match self.rank {
            Rank::Name | Rank::Form => 0,
            Rank::Long | Rank::Alias => CLOSE + 1,
        };
        (self.spare_words, self.cost + unread + if self.is_partial { IN_PART } else { 0 })
    }

    fn is_a_name(&self) -> bool {
        self.rank <= Rank::Form && !self.is_partial
    }

    fn rivals(&self, best: &Self) -> bool {
        let [(spare, score), (fewest, lowest)] = [self, best].map(Self::score);
        // `Binge` is nearer to `bingo` than to `bridge`, but only the bridge is on the map.
        let is_better_known = self.is_a_name()
            && !best.is_a_name()
            && (best.cost > SLIP || (best.is_partial && self.is_sure && best.rank >= Rank::Long));
        // Of two names side by side, the longer is no likelier.
        let is_beside = self.spent & best.spent == 0 && self.cost <= best.cost;
        let is_one_edit_too = self.is_a_name() && self.cost <= DEAREST_EDIT && best.cost > SLIP;
        // There is only one shop on the map, but others are called one too.
        let is_a_part_too = self.is_partial && best.is_partial && self.cost <= best.cost;
        let is_close =
            score <= lowest + CLOSE || is_better_known || is_one_edit_too || is_a_part_too;
        is_beside || (spare == fewest && is_close)
    }
}

impl Lexicon {
    /// A keyword among other words is no typo, so with none to spare they name nothing.
    pub(super) fn has_a_stray_verb(&self, words: &[SmolStr]) -> bool {
        let is_stray = |word| self.phrases.is_a_verb(word) && !self.vocabulary.contains(word);
        words.len() > 1 && words.iter().any(is_stray)
    }

    /// `typed` has no filler in it.
    pub(super) fn nearest<'a, T: Clone + PartialEq + 'a>(
        &self,
        typed: &[SmolStr],
        candidates: impl IntoIterator<Item = &'a Candidate<T>> + Clone,
        leeway: Leeway,
    ) -> Target<T> {
        if typed.is_empty() {
            return Target::Missing;
        } else if typed.len() > MAX_WORDS {
            return Target::Unknown;
        }
        // Most names are spelt right, and then nothing need be measured.
        let joined = typed.concat();
        let exact =
            Vec::from_iter(candidates.clone().into_iter().filter(|it| it.joined.is(&joined)));
        if let Some(is_name) = exact.iter().map(|it| it.rank == Rank::Name).max() {
            let best = exact.iter().filter(|it| is_name == (it.rank == Rank::Name));
            return Target::of(distinct(best.map(|it| &it.id)));
        } else if leeway == Leeway::Exact
            || (leeway < Leeway::Among && self.has_a_stray_verb(typed))
        {
            return Target::Unknown;
        }
        let query = Query::new(self, typed, leeway);
        let fits = candidates.into_iter().filter_map(|it| Some((query.fit(it)?, &it.id)));
        let mut fits = Vec::from_iter(fits);
        fits.sort_by_key(|(fit, _)| (!fit.is_sure, fit.score()));
        let Some(&(best, _)) = fits.first().filter(|(it, _)| it.is_sure || leeway == Leeway::Far)
        else {
            return Target::Unknown;
        };
        let found = distinct(fits.iter().filter(|(fit, _)| fit.rivals(&best)).map(|(_, id)| *id));
        if best.is_sure { Target::of(found) } else { Target::Several(found) }
    }
}

pub fn distinct<'a, T: Clone + PartialEq + 'a>(all: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(one) {
            kept.push(one.clone());
        }
    }
    kept
}

struct Query<'a> {
    ear: &'a Ear,
    /// Each with how far it may stray.
    words: Vec<(Spelling, Leeway)>,
    /// For when spaces are missing or misplaced: `lite house`, `policestaton`.
    joined: Spelling,
    may_run_together: bool,
    leeway: Leeway,
}

impl<'a> Query<'a> {
    fn new(lexicon: &'a Lexicon, typed: &[SmolStr], leeway: Leeway) -> Self {
        let Lexicon { ear, phrases, .. } = lexicon;
        // Far-off names are measured too, as one of them may cast doubt on a nearer alias.
        let reach = if leeway >= Leeway::Part { Leeway::Far } else { leeway };
        let words = Vec::from_iter(typed.iter().map(|word| {
            let is_a_word = phrases.is_a_verb(word) || phrases.is(word, Keyword::Everyday);
            (ear.spelling(word), if is_a_word { Leeway::Exact } else { reach })
        }));
        let may_run_together = words.iter().all(|(_, reach)| *reach >= Leeway::Whole);
        Self { ear, words, joined: ear.spelling(&typed.concat()), may_run_together, leeway }
    }

    fn fit<T>(&self, candidate: &Candidate<T>) -> Option<Fit> {
        // With no word to spare, most names lack too many of the letters.
        let most_strange = match self.leeway {
            Leeway::Exact | Leeway::Verbatim | Leeway::Whole => 2,
            Leeway::Part => 3,
            Leeway::Among | Leeway::Far if self.words.len() == 1 => 3,
            Leeway::Among | Leeway::Far => u32::MAX,
        };
        if self.joined.letters_not_in(&candidate.joined) > most_strange {
            return None;
        }
        let run_together = self.run_together(candidate);
        let by_word = self.word_by_word(candidate);
        by_word.into_iter().chain(run_together).min_by_key(|it| (!it.is_sure, it.score()))
    }

    fn run_together<T>(&self, Candidate { joined, words, rank, .. }: &Candidate<T>) -> Option<Fit> {
        (self.may_run_together && self.words.len() != words.len()).then_some(())?;
        let cost = self.ear.cost(&self.joined, joined, Leeway::Whole.allows(joined.length))?;
        // In `bandage Bo` the name is there already, and the rest is no typo.
        let is_spelt_out =
            self.words.iter().any(|(it, _)| self.ear.cost(it, joined, ENDING).is_some());
        let fit = Fit {
            spare_words: 0,
            cost,
            is_partial: false,
            is_sure: true,
            rank: *rank,
            spent: u32::MAX,
        };
        (!is_spelt_out).then_some(fit)
    }

    fn word_by_word<T>(&self, candidate: &Candidate<T>) -> Option<Fit> {
        let may_be_spare = self.leeway >= Leeway::Among;
        let counts = self.words.len().cmp(&candidate.words.len());
        if (counts.is_gt() && !may_be_spare) || (counts.is_lt() && self.leeway == Leeway::Whole) {
            return None;
        }
        let rank = candidate.rank;
        let mut fit =
            Fit { spare_words: 0, cost: 0, is_partial: false, is_sure: true, rank, spent: 0 };
        // A bit for each of the name's words that has been matched.
        let mut used = 0_u32;
        for (nth, (word, reach)) in self.words.iter().enumerate() {
            let known = candidate.words.iter().take(MAX_WORDS).enumerate();
            let costs = known.filter(|(at, _)| used >> at & 1 == 0).filter_map(|(at, known)| {
                Some((self.ear.cost(word, known, reach.allows(known.length))?, at, known.length))
            });
            match costs.min() {
                Some((cost, at, length)) => {
                    fit.cost += cost;
                    fit.is_sure &=
                        cost <= self.sure_limit(rank, word.length, length, candidate.words.len());
                    fit.spent |= 1 << nth;
                    used |= 1 << at;
                }
                None if may_be_spare => fit.spare_words += 1,
                None => return None,
            }
        }
        let matched = used.count_ones() as usize;
        fit.is_partial = matched < candidate.words.len();
        // A `boat` is not the `boat oar`, and a `gull` is not even like the `full moon`.
        fit.is_sure &= !(fit.is_partial && rank == Rank::Alias && matched == 1);
        let is_allowed = match (fit.spare_words > 0, fit.is_partial) {
            (false, false) if rank == Rank::Alias => {
                fit.is_sure || fit.cost <= Leeway::Part.allows(candidate.joined.length)
            }
            (false, false) => {
                fit.is_sure || fit.cost <= Leeway::Far.allows(candidate.joined.length)
            }
            (false, true) if self.leeway == Leeway::Whole => false,
            (false, true) => (fit.is_sure && rank <= Rank::Form) || fit.cost <= LEFT_OUT,
            // Among other words, a far-fetched typo is more likely one of them.
            (true, false) => {
                let most_spare =
                    if rank == Rank::Alias { MOST_AROUND_AN_ALIAS } else { MOST_AROUND_A_NAME };
                fit.is_sure
                    && fit.cost <= Leeway::Whole.allows(candidate.joined.length)
                    && fit.spare_words <= most_spare
            }
            (true, true) => false,
        };
        is_allowed.then_some(fit)
    }

    /// The other words of a name vouch for a typo in one, and an alias has fewer to spare.
    fn sure_limit(&self, rank: Rank, typed: usize, known: usize, of_words: usize) -> Cost {
        // `Fridge` is too short to be a typo for `footbridge`.
        let length = known.min(typed + 2);
        match self.leeway {
            Leeway::Whole if rank == Rank::Alias && length < 8 => SLIP,
            leeway if leeway < Leeway::Part => leeway.allows(length),
            _ if of_words > 1 && self.words.len() >= of_words => Leeway::Far.allows(known),
            _ if rank == Rank::Alias => Leeway::Part.allows(length.saturating_sub(1)).max(LEFT_OUT),
            _ => Leeway::Part.allows(length),
        }
    }
}
