//! Packing a player's pending news into as few texts as will hold it. News is never cut.

use super::filler::{self, Topic};
use super::mind::{Draft, News, Receipt};
use super::{OutgoingText, TextKind};
use crate::game::{Game, TimerKind};
use crate::ids::PlayerId;
use crate::sms;
use crate::town::Grammar;

/// The news of one text.
struct Packet {
    draft: Draft,
    news: Vec<News>,
}

/// Sends all that is pending for a player, in the order in which it happened.
pub fn flush(game: &mut Game, player: PlayerId) -> Vec<OutgoingText> {
    game.stop_timer(player, TimerKind::Telling);
    if game.players[player].mind.pending.is_empty() {
        return Vec::new();
    }
    let now = game.now();
    let mind = &mut game.players.edit(player).mind;
    mind.last_text = Some(now);
    let pending = std::mem::take(&mut mind.pending);
    let all_topics: Vec<Topic> = pending.iter().map(|news| news.topic).collect();
    let grammar = &game.release().edition(&game.players[player].profile.language).grammar;
    let packets = pack(pending, grammar, game.tuning().limits.speech_segments);

    // Filler is about the present, so it goes only where no later news has changed the scene.
    let last_move =
        packets.iter().rposition(|it| it.news.iter().any(|news| news.topic.changes_scene()));
    let last = packets.iter().rposition(|it| it.news.iter().any(|news| news.topic != Topic::Bare));
    let texts = packets.into_iter().enumerate().map(|(position, packet)| {
        let own: Vec<Topic> = packet.news.iter().map(|news| news.topic).collect();
        let topics = match position {
            _ if Some(position) == last => &all_topics[..],
            _ if Some(position) == last_move && own.contains(&Topic::Arrival) => {
                &[Topic::EarlierArrival]
            }
            _ => &[],
        };
        send(game, player, packet, topics)
    });
    texts.collect()
}

fn pack(pending: Vec<News>, grammar: &Grammar, speech_segments: u32) -> Vec<Packet> {
    let mut packets: Vec<Packet> = Vec::new();
    let segments = |draft: &Draft| sms::segments(draft.prose.as_str());
    for news in pending {
        if let Some(packet) = packets.last_mut() {
            let mut joined = packet.draft.clone();
            joined.continue_with(&grammar.space, &news.draft);
            // Gathered speech may make a longer text, if that costs no more than sending it apart.
            let is_speech =
                news.speaker.is_some() && packet.news.iter().any(|it| it.speaker.is_some());
            let apart = segments(&packet.draft) + segments(&news.draft);
            let room = if is_speech { speech_segments.min(apart) } else { 0 };
            // A person's words to a player are not run together with the game's.
            let is_from_staff =
                [&news].into_iter().chain(&packet.news).any(|it| it.kind.is_from_staff());
            if !is_from_staff && segments(&joined) <= room.max(grammar.segments) {
                packet.draft = joined;
                packet.news.push(news);
                continue;
            }
        }
        packets.push(Packet { draft: news.draft.clone(), news: vec![news] });
    }
    packets
}

fn send(game: &mut Game, player: PlayerId, packet: Packet, topics: &[Topic]) -> OutgoingText {
    let (news, id) = (packet.news, game.world.last.text.advance());
    let space =
        game.release().edition(&game.players[player].profile.language).grammar.space.clone();
    let (mut before, mut question) = (Draft::default(), Draft::default());
    for (position, it) in news.iter().enumerate() {
        let ends_with_question = it.asks.is_some() && position + 1 == news.len();
        if ends_with_question { &mut question } else { &mut before }
            .continue_with(&space, &it.draft);
    }
    let mut filled = filler::fill(game, player, before, &question, topics);
    filled.continue_with(&space, &question);
    // An epilogue that shares a text with other news must still pass a spent budget.
    let kinds = news.iter().map(|it| it.kind);
    let kind = kinds.min_by_key(|it| (!it.keeps(), *it)).unwrap_or(TextKind::News);
    if matches!(kind, TextKind::News | TextKind::Speech) {
        game.count_unasked(player);
    }
    let gist = news.iter().rev().find_map(News::gist);
    OutgoingText {
        id,
        player,
        wall: game.now(),
        game: game.game_time(),
        kind,
        prose: filled.prose,
        news_segments: sms::segments(packet.draft.prose.as_str()),
        events: news.iter().map(|it| it.event).collect(),
        tells_of_slip: news.iter().any(|it| it.is_slip),
        asks: news.iter().rev().find_map(|it| it.asks.clone()),
        scene: game.spot(player).filter(|_| topics.contains(&Topic::Arrival)).cloned(),
        receipt: Receipt { taught: filled.teaches, gist },
    }
}
