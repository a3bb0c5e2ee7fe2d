//! Finding what a few words name, despite typos.

use smol_str::SmolStr;

use super::Target;

/// One name of something.
#[derive(Debug, Clone)]
pub struct Candidate<T> {
    pub id: T,
    pub words: Vec<SmolStr>,
    joined: String,
    /// A thing's own name beats another's alias, so that every suggestion works when typed back.
    is_name: bool,
}

impl<T> Candidate<T> {
    pub fn new(id: T, words: Vec<SmolStr>, is_name: bool) -> Self {
        Self { id, joined: words.concat(), words, is_name }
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
    let fixed: Vec<bool> = typed.iter().map(is_everyday).collect();
    let query = Query { typed, joined: typed.concat(), fixed, leeway };
    let fits: Vec<(Fit, &T)> =
        candidates.into_iter().filter_map(|it| Some((query.fit(it)?, &it.id))).collect();
    let Some(best) = fits.iter().map(|(fit, _)| *fit).min() else { return Target::Unknown };
    let mut found = Vec::new();
    for (fit, id) in fits {
        // Only an exact name outranks an alias. Between two guesses, the player is asked.
        let is_guess = best.spare_words > 0 || best.edits > 0 || best.is_partial;
        let ties = fit == best || (is_guess && Fit { is_alias: best.is_alias, ..fit } == best);
        if ties && !found.contains(id) {
            found.push(id.clone());
        }
    }
    if found.len() == 1 { Target::One(found.remove(0)) } else { Target::Several(found) }
}

struct Query<'a> {
    typed: &'a [SmolStr],
    joined: String,
    /// For each word, whether it must match as it stands.
    fixed: Vec<bool>,
    leeway: Leeway,
}

impl Query<'_> {
    fn fit<T>(&self, candidate: &Candidate<T>) -> Option<Fit> {
        let whole =
            |edits| Fit { spare_words: 0, edits, is_partial: false, is_alias: !candidate.is_name };
        if self.joined == candidate.joined {
            return Some(whole(0));
        } else if self.leeway == Leeway::Exact {
            return None;
        }
        // Spaces may be missing or misplaced: `light house`, `policestation`.
        let may_run_together = self.typed.len() != candidate.words.len()
            && !self.fixed.contains(&true)
            && self.leeway != Leeway::Verbatim;
        let run_together = may_run_together
            .then(|| typo(&self.joined, &candidate.joined, Leeway::Whole))
            .flatten()
            .map(whole);

        let (mut unused, mut fit) = (candidate.words.iter().collect::<Vec<_>>(), whole(0));
        for (word, &fixed) in self.typed.iter().zip(&self.fixed) {
            let edits_to = |known: &str| match fixed {
                true => (word == known).then_some(0),
                false => typo(word, known, self.leeway),
            };
            let near =
                unused.iter().enumerate().filter_map(|(i, known)| Some((edits_to(known)?, i)));
            match near.min() {
                Some((edits, position)) => {
                    fit.edits += edits;
                    unused.remove(position);
                }
                None => fit.spare_words += 1,
            }
        }
        fit.is_partial = !unused.is_empty();
        let allowed = match (fit.spare_words > 0, fit.is_partial) {
            (false, false) => true,
            (false, true) => self.leeway != Leeway::Whole,
            // Among other words, a far-fetched typo is more likely one of them.
            (true, false) => {
                self.leeway == Leeway::Among && fit.edits <= candidate.joined.len() / 5
            }
            (true, true) => false,
        };
        allowed.then_some(fit).into_iter().chain(run_together).min()
    }
}

/// The edits that make `typed` of `known`, if they are few enough for a typo.
pub fn typo(typed: &str, known: &str, leeway: Leeway) -> Option<usize> {
    if typed == known {
        return Some(0);
    }
    let (typed_length, length) = (typed.chars().count(), known.chars().count());
    if typed_length.abs_diff(length) > 3 || typed_length < 2 {
        return None;
    }
    let edits = strsim::osa_distance(typed, known);
    let same_start = typed.chars().next() == known.chars().next();
    let allowed = match (leeway, length) {
        (Leeway::Exact | Leeway::Verbatim, _) => 0,
        (Leeway::Whole, ..=5) => usize::from(is_slip(typed, known)),
        (Leeway::Whole, 6..=8) => usize::from(same_start),
        (Leeway::Whole, _) => 2,
        (_, ..=2) => usize::from(is_slip(typed, known)),
        (_, 3) => usize::from(same_start || is_slip(typed, known)),
        (_, 4..=5) if same_start && typed_length > 2 && sounds_alike(typed, known) => 2,
        (_, 4..=5) => 1,
        (_, 6..=8) => 2,
        _ => 2 + usize::from(same_start),
    };
    (edits <= allowed).then_some(edits)
}

/// Two letters swapped, or one doubled or not: what a thumb does, and no other word.
pub fn is_slip(typed: &str, known: &str) -> bool {
    let (mut typed, mut known): (Vec<char>, Vec<char>) =
        (typed.chars().collect(), known.chars().collect());
    if typed.len() == known.len() {
        let differing: Vec<usize> = (0..typed.len()).filter(|&i| typed[i] != known[i]).collect();
        return matches!(differing[..], [i, j] if j == i + 1 && typed[i] == known[j] && typed[j] == known[i]);
    }
    typed.dedup();
    known.dedup();
    typed == known
}

/// Whether the consonants are all but the same. Two edits turn a short word into many others, and
/// this tells `scoul` for `scowl` from `shop` for `silo`.
fn sounds_alike(typed: &str, known: &str) -> bool {
    let consonants = |word: &str| {
        let mut letters: Vec<char> = word.chars().filter(|c| !"aeiouy".contains(*c)).collect();
        letters.sort_unstable();
        letters.dedup();
        letters
    };
    let (typed, known) = (consonants(typed), consonants(known));
    let lacking = |a: &[char], b: &[char]| a.iter().filter(|letter| !b.contains(letter)).count();
    lacking(&typed, &known) <= 1 && lacking(&known, &typed) <= 1
}
