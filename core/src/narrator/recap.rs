//! What a reader missed while they were dormant, or while texts could not reach them. How much is
//! never said without what: a count alone tells nothing.

use super::Prose;
use super::item::{NewsItem, Pace, paced};
use super::mind::{Draft, Topic};
use super::page::Page;
use crate::town::Wording;

/// For one who has come back. What matters most is told in place of the rest.
pub fn on_return(page: Page<'_>, pace: Pace) -> Vec<NewsItem> {
    let missed = &page.mind.missed;
    let item = |draft| paced(draft, Topic::Recap, pace);
    if missed.kept.is_empty() {
        return Vec::from_iter(missed.last.iter().map(|it| item(introduced(page, &it.prose))));
    }
    let kept = missed.kept.iter().enumerate().map(|(nth, prose)| {
        let draft = if nth == 0 { introduced(page, prose) } else { prose.clone().into() };
        NewsItem { to_keep: Some(prose.clone()), ..item(draft) }
    });
    kept.collect()
}

/// A day's opening, with word of what was missed if that fits. What matters more than the hour's own
/// words takes their place. It never costs a second text, and the rest waits for the reader's return.
pub fn at_opening(page: Page<'_>, opening: &Draft) -> Option<Draft> {
    let gist = page.mind.missed.last.as_ref()?;
    let mut both = introductions(page, &gist.prose).map(|it| page.then(opening.clone(), it));
    both.find(|it| page.fits(it)).or_else(|| gist.matters().then(|| introduced(page, &gist.prose)))
}

/// It gives up its count, and then its introduction, before it adds a segment.
fn introduced(page: Page<'_>, missed: &Prose) -> Draft {
    introductions(page, missed).find(|it| page.fits(it)).unwrap_or_else(|| missed.clone().into())
}

/// The fullest first.
fn introductions(page: Page<'_>, missed: &Prose) -> impl Iterator<Item = Draft> {
    let plain = page.piece(&missed.clone().into()).say(Wording::LastMissed);
    let count = Some(page.mind.missed.count as usize).filter(|&it| it > 0);
    let counted = count.map(|it| page.then(page.count(it).say(Wording::Missed), plain.clone()));
    counted.into_iter().chain([plain])
}
