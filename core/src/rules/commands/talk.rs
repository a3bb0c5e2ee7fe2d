//! TALK TO and ASK.

use super::kept;
use crate::ids::{CharacterId, PlayerId, TopicId};
use crate::rules::state::{HeardReply, Talk};
use crate::rules::{Game, Happening, Refusal, characters, reactions};
use crate::town::Source;
use crate::town::parser::{Target, Verb};

pub(super) fn talk(
    game: &mut Game,
    player: PlayerId,
    to: Target<CharacterId>,
) -> Result<(), Refusal> {
    let character = characters::only(characters::addressed(game, player, to)?)?;
    let talk = speak_to(game, player, &character);
    talk.greetings = talk.greetings.saturating_add(1);
    game.emit(player, Happening::Greeted { character });
    Ok(())
}

/// Of several characters, it is for the one who knows of the topic, and then the one last spoken to.
pub(super) fn ask(
    game: &mut Game,
    player: PlayerId,
    whom: Target<CharacterId>,
    words: &str,
) -> Result<(), Refusal> {
    let mut candidates = characters::addressed(game, player, whom)?;
    let last = &game.players[player].texting.spoke_to;
    let preferences: [&dyn Fn(&CharacterId) -> bool; 2] =
        [&|it| topic_in(game, player, it, words).is_some(), &|it| Some(it) == last.as_ref()];
    for is_preferred in preferences {
        if candidates.iter().any(is_preferred) {
            candidates.retain(is_preferred);
        }
    }
    let character = characters::only(candidates)?;
    if answer(game, player, &character, words).is_none() {
        let talk = speak_to(game, player, &character);
        talk.shrugs = talk.shrugs.saturating_add(1);
        let words = kept(game, words);
        game.emit(player, Happening::Stumped { character, words });
    }
    Ok(())
}

/// None if the character has nothing to say to that.
fn answer(game: &mut Game, player: PlayerId, who: &CharacterId, words: &str) -> Option<()> {
    let topic = topic_in(game, player, who, words)?;
    let reply = game.reply_to(player, who, game.release.character(who)?.topic(&topic)?)?.id.clone();
    let source = Source::Reply(who.clone(), topic.clone(), reply.clone());
    let talk = speak_to(game, player, who);
    let before = talk.position(&topic, &reply).map_or(0, |at| talk.replies.remove(at).2);
    talk.replies.push(HeardReply(topic, reply, before.saturating_add(1)));
    game.emit(player, Happening::Asked { source: source.clone(), is_again: before > 0 });
    if before == 0 {
        reactions::react(game, player, &source, None);
    }
    Some(())
}

fn topic_in(game: &Game, player: PlayerId, who: &CharacterId, words: &str) -> Option<TopicId> {
    let character = game.release.character(who)?;
    let is_open = |id: &TopicId| {
        character.topic(id).is_some_and(|it| game.reply_to(player, who, it).is_some())
    };
    game.lexicon().topics_in(words, who, is_open).into_iter().next()
}

/// The player's next text may be no more than a topic.
fn speak_to<'a>(game: &'a mut Game, player: PlayerId, character: &CharacterId) -> &'a mut Talk {
    let record = game.players.edit(player);
    record.texting.asked = Some(Verb::Ask);
    record.texting.spoke_to = Some(character.clone());
    record.past.talks.entry(character.clone()).or_default()
}
