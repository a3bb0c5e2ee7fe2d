//! SAY.

use crate::ids::PlayerId;
use crate::rules::{Game, Happening, Refusal, acquaintance, has_contact_details, hub};
use crate::sms;

/// How much of what a player heard goes with their report.
const REMEMBERED: usize = 10;
/// The characters allowed for the town's words around a name and a remark. It is fixed, so that no
/// wording or translation changes what may be said.
const FRAME: usize = 9;

/// Whoever else is there hears it too.
pub(super) fn tell(
    game: &mut Game,
    player: PlayerId,
    whom: PlayerId,
    words: &str,
) -> Result<(), Refusal> {
    game.ensure_present(player, whom)?;
    say(game, player, words)
}

pub(super) fn say(game: &mut Game, player: PlayerId, words: &str) -> Result<(), Refusal> {
    // Within its double quotes, speech must not be able to pass for the game or for others.
    let words = sms::tidy(words).replace('"', "'");
    let record = &game.players[player];
    let limits = &game.tuning().limits;
    let day = game.world.day.id;
    let hearers = game.company(player);
    let segments = segments(game, player, &hearers, &words);
    let allowance = limits.daily_speech.saturating_sub(record.texting.spoken.on(day));
    if words.is_empty() {
        return Err(Refusal::NothingSaid);
    } else if record.is_muted || game.release.town.joining.is_some() {
        return Err(Refusal::Muted);
    } else if has_contact_details(&words) {
        return Err(Refusal::SpeechHasContact);
    } else if allowance == 0 {
        return Err(Refusal::SpeechUsedUp);
    } else if segments > limits.speech_segments.min(allowance) {
        return Err(Refusal::SpeechTooLong);
    }
    if !hearers.is_empty() {
        game.players.edit(player).texting.spoken.add(day, segments);
    }
    acquaintance::note_speech(game, player, &hearers);
    hub::prolong_meeting(game, player);
    game.emit_in_silo(player, Happening::Said { words });
    for hearer in hearers {
        if !game.is_kept_informed(hearer) {
            continue;
        }
        let heard = &mut game.players.edit(hearer).past.heard;
        heard.push_back(game.world.last.event);
        heard.drain(..heard.len().saturating_sub(REMEMBERED));
    }
    Ok(())
}

/// What the words count for against the speaker's limits.
fn segments(game: &Game, speaker: PlayerId, hearers: &[PlayerId], words: &str) -> u32 {
    let name = &game.players[speaker].profile.spelling;
    let words = game.with_names_respelt(speaker, hearers, words);
    sms::segments(&[name.as_str(), &"x".repeat(FRAME), &words].concat())
}
