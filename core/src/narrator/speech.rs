//! Passing on a player's own words.

use super::Prose;
use super::mind::Draft;
use super::page::Page;
use crate::game::Game;
use crate::ids::PlayerId;
use crate::parser::{fold, name_key};
use crate::sms;
use crate::town::Wording;

/// The most segments that any hearer would be sent for these words.
pub fn speech_segments(game: &Game, speaker: PlayerId, hearers: &[PlayerId], words: &str) -> u32 {
    let mut readers = [hearers, &[speaker][..usize::from(hearers.is_empty())]].concat();
    readers.sort_by_key(|&reader| &game.players[reader].profile.language);
    readers.dedup_by_key(|reader| &game.players[*reader].profile.language);
    let place = game.place(speaker);
    let costs = readers.into_iter().filter_map(|reader| {
        let page = Page::new(game, reader, &place, 0).player(speaker);
        let quoted = quote(page, speaker, hearers, words);
        let wordings = page.edition.wording(Wording::Heard)?.iter();
        wordings.map(|it| sms::segments(page.piece(&quoted).sentence(it).prose.as_str())).max()
    });
    costs.max().unwrap_or(1)
}

/// The words as they were said. If players' names are all that keeps them out of the GSM alphabet,
/// those take their GSM spelling, so that greeting Zoë costs no more than greeting Zoe.
pub fn quote(page: Page<'_>, speaker: PlayerId, hearers: &[PlayerId], words: &str) -> Draft {
    if page.edition.grammar.unicode || sms::is_gsm(words) {
        return Prose::by(speaker, words).into();
    }
    let present = hearers.iter().chain([&speaker]);
    let name_parts: Vec<_> =
        present.flat_map(|&it| fold(&page.game.players[it].profile.nickname)).collect();
    let is_name = |word: &str| {
        page.game.player_named(word).is_some() || name_parts.contains(&name_key(word).into())
    };
    let characters: Vec<char> = words.chars().collect();
    let runs = characters
        .chunk_by(|a, b| a.is_alphanumeric() == b.is_alphanumeric())
        .map(String::from_iter);
    let respelt: String =
        runs.map(|run| if is_name(&run) { sms::gsm_spelling(&run) } else { run }).collect();
    Prose::by(speaker, if sms::is_gsm(&respelt) { &respelt } else { words }).into()
}
