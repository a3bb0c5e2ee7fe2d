//! Finding what a few words name, despite typos.

use smol_str::SmolStr;

use super::Target;
use super::typos::Spelling;

/// One name of something.
#[derive(Debug, Clone)]
pub struct Candidate<T> {
    pub id: T,
    words: Vec<Spelling>,
    joined: Spelling,
    /// A thing's own name beats another's alias, so that every suggestion works when typed back.
    pub is_name: bool,
}

impl<T> Candidate<T> {
    pub fn new(id: T, words: &[SmolStr], is_name: bool) -> Self {
        let joined = Spelling::new(&words.concat());
        Self { id, joined, words: words.iter().map(|word| Spelling::new(word)).collect(), is_name }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|known| known.text == word)
    }
}

/// How far the words may stray. The surer the keyword, the further.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leeway {
    /// A whole name, as written.
    Exact,
    /// Any part of a name, as written.
    Verbatim,
    /// A whole name and nothing else, with at most a small typo.
    Whole,
    /// Any part of a name and nothing else, with typos.
    Part,
    /// The same, or a whole name among other words.
    Among,
}

/// Lower is better, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    spare_words: usize,
    edits: usize,
    is_partial: bool,
    is_alias: bool,
}

/// A bit for each typed word that has gone to a name.
type Spent = u32;

/// Words beyond these are not an attempt at a name.
const MAX_WORDS: usize = 16;

/// `is_everyday` tells a word in its own right, such as `home`, from a typo.
pub fn nearest<'a, T: Clone + PartialEq + 'a>(
    typed: &[SmolStr],
    candidates: impl IntoIterator<Item = &'a Candidate<T>>,
    leeway: Leeway,
    is_everyday: impl Fn(&SmolStr) -> bool,
) -> Target<T> {
    if typed.is_empty() {
        return Target::Missing;
    } else if typed.len() > MAX_WORDS {
        return Target::Unknown;
    }
    let joined = Spelling::new(&typed.concat());
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    // Most names are spelt right, and then nothing else need be measured.
    if leeway == Leeway::Exact || candidates.iter().any(|it| it.joined == joined) {
        candidates.retain(|it| it.joined == joined);
    }
    let words = typed
        .iter()
        .map(|word| (Spelling::new(word), if is_everyday(word) { Leeway::Exact } else { leeway }));
    let query = Query { words: words.collect(), joined, leeway };
    let fits: Vec<((Fit, Spent), &T)> =
        candidates.into_iter().filter_map(|it| Some((query.fit(it)?, &it.id))).collect();
    let Some((best, best_spent)) = fits.iter().map(|(fit, _)| *fit).min() else {
        return Target::Unknown;
    };
    let mut found = Vec::new();
    for ((fit, spent), id) in fits {
        // Only an exact name outranks an alias. Between two guesses, the player is asked.
        let is_guess = best.spare_words > 0 || best.edits > 0 || best.is_partial;
        let ties = fit == best || (is_guess && Fit { is_alias: best.is_alias, ..fit } == best);
        // Of two names side by side, the longer is no likelier.
        let is_beside = spent & best_spent == 0 && fit.edits <= best.edits;
        if (ties || is_beside) && !found.contains(id) {
            found.push(id.clone());
        }
    }
    if found.len() == 1 { Target::One(found.remove(0)) } else { Target::Several(found) }
}

struct Query {
    /// Each with how far it may stray.
    words: Vec<(Spelling, Leeway)>,
    joined: Spelling,
    leeway: Leeway,
}

impl Query {
    fn fit<T>(&self, candidate: &Candidate<T>) -> Option<(Fit, Spent)> {
        let whole =
            |edits| Fit { spare_words: 0, edits, is_partial: false, is_alias: !candidate.is_name };
        if self.joined == candidate.joined {
            return Some((whole(0), Spent::MAX));
        }
        // Spaces may be missing or misplaced: `light house`, `policestation`.
        let is_strict = |leeway| matches!(leeway, Leeway::Exact | Leeway::Verbatim);
        let may_run_together = self.words.len() != candidate.words.len()
            && !self.words.iter().any(|&(_, leeway)| is_strict(leeway));
        let run_together =
            may_run_together.then(|| self.joined.typo_of(&candidate.joined, Leeway::Whole));

        // A bit for each of the name's words that has been matched.
        let mut used = 0_u32;
        let mut spent = 0;
        let mut fit = whole(0);
        for (nth, (word, leeway)) in self.words.iter().enumerate() {
            let known = candidate.words.iter().take(MAX_WORDS).enumerate();
            let unused = known.filter(|(at, _)| used >> at & 1 == 0);
            match unused.filter_map(|(at, known)| Some((word.typo_of(known, *leeway)?, at))).min() {
                Some((edits, at)) => {
                    fit.edits += edits;
                    used |= 1 << at;
                    spent |= 1 << nth;
                }
                None => fit.spare_words += 1,
            }
        }
        fit.is_partial = (used.count_ones() as usize) < candidate.words.len();
        let allowed = match (fit.spare_words > 0, fit.is_partial) {
            (false, false) => true,
            (false, true) => self.leeway != Leeway::Whole,
            // Among other words, a far-fetched typo is more likely one of them.
            (true, false) => {
                self.leeway == Leeway::Among && fit.edits <= candidate.joined.length / 5
            }
            (true, true) => false,
        };
        let run_together = run_together.flatten().map(|edits| (whole(edits), Spent::MAX));
        allowed.then_some((fit, spent)).into_iter().chain(run_together).min()
    }
}
